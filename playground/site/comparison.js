// Measures the three searches in a worker of their own, so that they never hold up an answer.

/** @import { Runs } from "./layers.js" */
import { Client } from "./client.js";
import { element, say } from "./dom.js";
import { download } from "./files.js";
import { SEARCHES, layersChart, layersTable } from "./layers.js";

const MIN_WIDTH = 260;

const box = element("layers", HTMLElement);
const [stopButton, saveButton] = ["stop-measuring", "save-chart"].map((id) => element(id, HTMLButtonElement));
const client = new Client();

/** @type {Runs} */
let runs = [];
let caseName = "";
let measuring = new AbortController();

function draw() {
  box.replaceChildren(...(runs.length > 0 ? [layersChart(runs, caseName, Math.max(MIN_WIDTH, box.clientWidth), stopButton.hidden ? "Not measured" : "…")] : []));
  saveButton.hidden = element("figures", HTMLElement).hidden = runs.length === 0;
  const table = element("layer-table", HTMLTableElement);
  table.replaceChildren();
  layersTable(runs).forEach((texts, row) => {
    table.insertRow().append(...texts.map((textContent) => Object.assign(document.createElement(row === 0 ? "th" : "td"), { textContent })));
  });
}

/** @param {string} note Why there is no chart. */
export function clearComparison(note) {
  measuring.abort();
  [runs, stopButton.hidden] = [[], true];
  say("search-note", note);
  draw();
}

/**
 * @param {string} draft
 * @param {number} index
 * @param {string} allowance
 * @param {string} name Of the case.
 */
export async function compare(draft, index, allowance, name) {
  clearComparison("Each bar is one layer, and the three have one scale.");
  const [{ signal }, mine] = [(measuring = new AbortController()), runs];
  [caseName, stopButton.hidden] = [name, false];
  try {
    // The quickest is first.
    for (const [place, { algorithm }] of [...SEARCHES.entries()].reverse()) {
      mine[place] = await client.call(draft, signal, "measure", [index, algorithm, allowance]);
      draw();
    }
  } catch (error) {
    if (runs === mine) say("search-note", signal.aborted ? "The measuring was stopped." : `This puzzle cannot be measured: ${/** @type {Error} */ (error).message}`);
  }
  if (runs !== mine) return;
  const [oneWay, twoWay] = runs;
  if (oneWay && twoWay && !oneWay.stopped && twoWay.states >= oneWay.states) {
    say("search-note", "Here the layers hardly grow, so a second end does not pay. Try a larger or more open puzzle.");
  }
  stopButton.hidden = true;
  draw();
  client.release();
}

stopButton.addEventListener("click", () => measuring.abort());
saveButton.addEventListener("click", () => download("layers.svg", [new XMLSerializer().serializeToString(box.children[0]), "\n"]));
addEventListener("resize", draw);
document.addEventListener("theme", draw);
