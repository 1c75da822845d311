// Three searches of one puzzle, side by side and to one scale: the area of each is the states that it visits.

/** @import { Figures } from "./worker.js" */
import { BLUE, GREEN, ORANGE, caption, chart, grouped, shape, timed } from "./chart.js";
import { themeColour } from "./theme.js";

/** @typedef {(Figures | undefined)[]} Runs In the order of `SEARCHES`. */

export const SEARCHES = [
  { algorithm: "bfs", title: "One-way search" },
  { algorithm: "bidirectional", title: "Two-way search" },
  { algorithm: "auto", title: "halfway's tuned path" },
];
/** In pixels, within a panel. */
const [TOP, BASE, HEIGHT, LEFT, PAD, MIN_WIDTH] = [92, 242, 276, 40, 12, 270];
/** In pixels, above the panels. */
const HEADING = 24;
const compact = new Intl.NumberFormat("en", { notation: "compact" });

/**
 * The number of moves across a panel. Where the ends did not meet, it leaves room between them.
 * @param {Runs} runs
 */
function spanOf(runs) {
  const lengths = runs.flatMap((run) => run?.length ?? []);
  return lengths.length > 0 ? Math.max(...lengths) : Math.max(1, ...runs.flatMap((run) => run?.layers?.flat().length ?? []));
}

/**
 * @param {Figures} run
 * @param {Figures | undefined} oneWay
 */
function outcome(run, oneWay) {
  const ratio = oneWay && run !== oneWay && run.states > 0 ? oneWay.states / run.states : 0;
  const saving = ratio < 1.05 ? "" : `${oneWay?.stopped ? "Over " : ""}${grouped(Number(ratio.toPrecision(2)))} times fewer than one-way · `;
  return run.stopped ? `Unfinished: ${run.stopped}` : `${saving}${timed(run.seconds)}`;
}

/**
 * @param {Figures} run
 * @param {number} span
 * @param {number} most The states that fill a panel's height.
 * @param {number} width
 */
function plot({ layers, length, states, stopped, proof }, span, most, width) {
  const [pitch, ink] = [(width - LEFT) / (span + 1), themeColour("ink")];
  const heightOf = (/** @type {number} */ size) => (size === 0 ? 0 : Math.max(1, ((BASE - TOP) * size) / most));
  const middle = { "text-anchor": "middle" };
  if (!layers) {
    const height = Math.min(BASE - TOP, heightOf(states / (span + 1)));
    const words = stopped ? "" : states === 0 ? "A bound settled it, with no search." : `It keeps no layers, so its total is spread flat. The proof is ${proof}.`;
    const lines = words.match(/\S.{0,29}(?= |$)/g) ?? [];
    return [
      shape("rect", { x: LEFT, y: BASE - height, width: width - LEFT, height, fill: GREEN }),
      shape("rect", { x: LEFT + 8, y: TOP + 22, width: width - LEFT - 16, height: lines.length && 18 * lines.length + 10, rx: 6, fill: themeColour("paper") }),
      ...lines.map((text, line) => caption((LEFT + width) / 2, TOP + 40 + 18 * line, text, middle)),
    ];
  }
  const bars = layers.flatMap((sizes, end) => sizes.map((size, depth) => {
    const at = end === 0 ? depth : span - depth;
    const y = BASE - heightOf(size) - (end === 0 ? 0 : heightOf(layers[0][at] ?? 0));
    const title = shape("title", {}, `${grouped(size)} at ${depth} from the ${end === 0 ? "start" : "goal"}`);
    return shape("rect", { x: LEFT + at * pitch, y, width: pitch > 4 ? pitch - 1 : pitch, height: heightOf(size), fill: [BLUE, ORANGE][end] }, title);
  }));
  if (layers[1].length === 0) return bars;
  if (length === null) return [...bars, caption((LEFT + width) / 2, TOP - 8, stopped ? "" : "The ends do not meet", { ...middle, fill: ink })];
  const [forward, x] = [layers[0].length - 1, LEFT + (layers[0].length - 0.5) * pitch];
  const label = caption(Math.min(Math.max(x, LEFT + 70), width - 70), TOP - 8, `They meet at ${forward} + ${length - forward}`, { ...middle, fill: ink });
  return [...bars, shape("path", { "d": `M${x} ${TOP - 4}V${BASE}`, "stroke": ink, "stroke-dasharray": "3 3" }), label];
}

/**
 * @param {Runs} runs
 * @param {string} name Of the case.
 * @param {number} width
 * @param {string} missing Stands for the total of a search that has not run.
 */
export function layersChart(runs, name, width, missing) {
  const [columns, span] = [width >= 3 * (MIN_WIDTH + 2 * PAD) ? 3 : 1, spanOf(runs)];
  const [inner, height] = [width / columns - 2 * PAD, HEADING + (3 / columns) * HEIGHT];
  const stacked = runs.flatMap((run) => run?.layers?.flatMap((sizes, end, [forward]) => sizes.map((size, depth) => size + end * (forward[span - depth] ?? 0))) ?? []);
  const most = stacked.reduce((most, size) => Math.max(most, size), 1);
  const isMet = runs.some((run) => typeof run?.length === "number");
  const totals = SEARCHES.map((_, index) => (runs[index] ? `${grouped(runs[index].states)} states` : missing));
  const panels = SEARCHES.map(({ title }, index) => {
    const [run, ink, end] = [runs[index], themeColour("ink"), { "text-anchor": "end" }];
    return shape(
      "g",
      { transform: `translate(${PAD + ((index % columns) * width) / columns} ${HEADING + Math.floor(index / columns) * HEIGHT})` },
      caption(0, 20, title, { "fill": ink, "font-size": 14, "font-weight": 600 }),
      caption(0, 45, totals[index], { "fill": ink, "font-size": 21 }),
      caption(0, 63, run ? outcome(run, runs[0]) : ""),
      shape("path", { d: `M${LEFT} ${TOP}H${inner}M${LEFT} ${BASE + 0.5}H${inner}`, stroke: themeColour("rule") }),
      caption(LEFT - 5, TOP + 4, compact.format(most), end),
      caption(LEFT - 5, BASE + 4, "0", end),
      caption(LEFT, BASE + 18, "start", { "fill": BLUE, "font-weight": 600 }),
      caption((LEFT + inner) / 2, BASE + 18, isMet ? `${span} ${span === 1 ? "move" : "moves"}` : "", { "text-anchor": "middle" }),
      caption(inner, BASE + 18, "goal", { ...end, "fill": ORANGE, "font-weight": 600 }),
      ...(run ? plot(run, span, most, inner) : []),
    );
  });
  const description = [name, ...SEARCHES.map(({ title }, index) => `${title}: ${totals[index]}`)].join(". ");
  return chart(width, height, description, [shape("rect", { width, height, fill: themeColour("paper") }), caption(PAD, 16, name), ...panels]);
}

/**
 * The chart's figures, as rows of a table under a row of headings.
 * @param {Runs} runs
 * @returns {string[][]}
 */
export function layersTable([oneWay, twoWay]) {
  const columns = [oneWay?.layers?.[0], ...(twoWay?.layers ?? [])].map((sizes) => sizes ?? []);
  const depths = Array.from({ length: Math.max(...columns.map((sizes) => sizes.length)) }, (_, depth) => depth);
  const rows = depths.map((depth) => [String(depth), ...columns.map((sizes) => (depth < sizes.length ? grouped(sizes[depth]) : ""))]);
  return [["Depth", "One-way", "Two-way, from the start", "From the goal"], ...rows];
}
