// The best plan's cost and the proved bound, as they close in on each other.

/** @import { Milestone } from "./worker.js" */
import { BLUE, ORANGE, caption, chart, grouped, shape, timed } from "./chart.js";

/** In pixels. `LETTER` is the most that one takes. */
const [HEIGHT, PLOT, PAD, LETTER] = [52, 190, 4, 8.5];

/**
 * @param {Milestone[]} milestones At least one.
 * @param {number} seconds
 * @param {string} name Of the case, if there are several.
 */
export function closingChart(milestones, seconds, name) {
  const figures = milestones.flatMap(([, cost, bound]) => [cost ?? bound, bound]);
  const [low, high] = [Math.min(...figures), Math.max(...figures)];
  const heightOf = (/** @type {number} */ figure) => HEIGHT - PAD - ((HEIGHT - 2 * PAD) * (figure - low)) / Math.max(1, high - low);
  const [, cost, bound] = milestones[milestones.length - 1];
  const lines = /** @type {const} */ ([[1, BLUE], [2, ORANGE]]).flatMap(([column, stroke]) => {
    const known = milestones.filter((milestone) => milestone[column] !== null);
    const steps = known.map((milestone, index) => {
      const [x, y] = [(PLOT * milestone[0]) / Math.max(seconds, milestone[0], 1e-6), heightOf(Number(milestone[column]))];
      return index === 0 ? `M${x} ${y}` : `H${x}V${y}`;
    });
    return known.length === 0 ? [] : [shape("path", { "d": `${steps.join("")}H${PLOT + PAD}`, stroke, "fill": "none", "stroke-width": 2 })];
  });
  const words = [cost === null ? "no plan yet" : `plan ${grouped(cost)}`, `bound ${grouped(bound)}`];
  const [left, top] = [PLOT + 3 * PAD, name ? 30 : 22];
  const width = left + LETTER * Math.max(name.length, ...words.map(({ length }) => length));
  return chart(width, HEIGHT, `${name ? `${name}, after` : "After"} ${timed(seconds)}: ${words.join(", ")}`, [
    ...lines,
    caption(left, top - 17, name),
    caption(left, top, words[0], { "fill": BLUE, "font-weight": 600 }),
    caption(left, top + 17, words[1], { "fill": ORANGE, "font-weight": 600 }),
  ]);
}
