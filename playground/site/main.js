// Joins the page's buttons, files and events to its state.

import "./display.js";
import { element } from "./dom.js";
import { DEFAULTS, reportValidity } from "./draft.js";
import { returnTo } from "./editing.js";
import { chosenSize } from "./editor.js";
import { download, fetchExample, readFiles, takeDrops } from "./files.js";
import { kept } from "./keeping.js";
import { Maze } from "./maze.js";
import { picker } from "./player.js";
import { changes, earlierResult, isAtRisk, link, replace, reread, restore, shownResult, solve, state, stop, update } from "./state.js";
import { darkness, isDark, setTheme } from "./theme.js";

const examples = element("examples", HTMLSelectElement);
const files = element("files", HTMLInputElement);

/** The puzzles that are on their way, which Solve waits for. */
let opening = Promise.resolve();

/** @param {() => Promise<void>} load */
function open(load) {
  opening = opening.then(load).catch((error) => update({ notice: error.message }));
}

/** @param {File[]} chosen */
function openFiles(chosen) {
  open(async () => {
    const found = await readFiles(chosen);
    // A map alone waits for its scenario, unless that is here already.
    const text = state.reading?.format === "scenario" && !state.example ? state.values.text : "";
    // A count of moves was meant for the last puzzle.
    await replace({ values: { ...state.values, text, ...("text" in found && { maxMoves: "" }), ...found } });
  });
}

/** @param {string} example */
function openExample(example) {
  open(async () => replace({ values: await readFiles(await Promise.all(example.split(" ").map(fetchExample))), example }));
}

function share() {
  const address = link();
  if (address === null) return update({ notice: "This puzzle is too large for a link. Send its files, or a record." });
  update({ isLinked: true });
  copy(address, "The link is copied.", "The link is in the address bar.");
}

/**
 * @param {string} text
 * @param {string} done
 * @param {string} otherwise
 */
async function copy(text, done, otherwise) {
  update({ notice: (await navigator.clipboard?.writeText(text).then(() => done, () => otherwise)) ?? otherwise });
}

function beginMaze() {
  const size = chosenSize();
  if (size) replace({ values: { ...state.values, text: Maze.room(...size).text(), name: DEFAULTS.name, maxMoves: "", strict: "false" }, isDrawing: true });
}

/** @param {UIEvent} event */
async function solveOrStop({ detail, target }) {
  // The second half of a double click would undo the first.
  if (detail > 1) return;
  if (state.search) return stop();
  await opening;
  if (!reportValidity()) return;
  if (!(await solve())) element(state.failure ? "failure" : "refusal", HTMLElement).scrollIntoView({ block: "nearest" });
  else if (target === element("solve-below", HTMLElement) && !state.reading?.error) element("toolbar", HTMLElement).scrollIntoView();
}

/** @type {Record<string, (event: MouseEvent) => unknown>} */
const BUTTONS = {
  "solve": solveOrStop,
  "solve-below": solveOrStop,
  "retry": (event) => (state.reading ? solveOrStop(event) : reread()),
  "return": () => returnTo(earlierResult()?.values ?? state.values),
  "open": () => files.click(),
  "share": share,
  "save": () => download("record.jsonl", shownResult()?.answers.map(({ record }) => record) ?? []),
  "as-text": () => update({ isDrawing: false }),
  "as-drawing": () => update({ isDrawing: true }),
  "new-maze": beginMaze,
  "copy-output": () => copy(`${element("answers", HTMLElement).textContent}\n`, "The output is copied.", "The browser allows no copying here."),
};
for (const [id, action] of Object.entries(BUTTONS)) element(id, HTMLButtonElement).addEventListener("click", action);
files.addEventListener("change", () => {
  if (files.files?.length) openFiles([...files.files]);
  files.value = "";
});
examples.addEventListener("change", () => openExample(examples.value));
picker.addEventListener("change", () => reread({ picked: picker.selectedIndex }));
addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat && solveOrStop(event));
addEventListener("beforeunload", (event) => isAtRisk() && event.preventDefault());
document.addEventListener("theme", () => update({ isDark: isDark() === darkness.matches ? undefined : isDark() }));
changes.addEventListener("change", () => {
  examples.value = state.example;
  if (state.isDark !== undefined && state.isDark !== isDark()) setTheme(state.isDark);
});
takeDrops(openFiles);
element("masthead", HTMLElement).append(element("theme", HTMLElement));

function arrive() {
  const found = kept();
  if (found) opening = restore(found, location.hash !== "");
  else if (state.values === DEFAULTS) openExample(examples.options[1].value);
}

addEventListener("popstate", arrive);
arrive();
