// Joins the parts of the playground.

/** @import { Values } from "./draft.js" */
/** @import { Kept } from "./keeping.js" */
import { Attempt } from "./attempt.js";
import { BLUE, GREEN, ORANGE } from "./chart.js";
import { element, say } from "./dom.js";
import { DEFAULTS, control, fill, form, reportValidity, values } from "./draft.js";
import { Editor, chosenSize } from "./editor.js";
import { download, fetchExample, readFiles, takeDrops } from "./files.js";
import { keep, kept, linkTo, turnPage } from "./keeping.js";
import { Maze } from "./maze.js";
import { darkness, isDark, setTheme } from "./theme.js";

/** Of records. The browser copies all that is kept at every change. */
const MAX_KEPT_CHARACTERS = 2_000_000;

const examples = element("examples", HTMLSelectElement);
const files = element("files", HTMLInputElement);
const drawing = element("drawing", HTMLElement);
const editor = new Editor([BLUE, ORANGE, GREEN], (text) => {
  control("text").value = text;
  onEdit("text");
});

/** @type {Attempt | undefined} */
let attempt;
/** The files that are on their way, which Solve waits for. */
let opening = Promise.resolve();

const isMapUsed = () => !control("map").closest("[data-for][hidden]");

function remember() {
  const isLarge = (attempt?.answers ?? []).reduce((size, { record }) => size + record.length, 0) > MAX_KEPT_CHARACTERS;
  if (isLarge) say("notice", "These answers are too large to keep through a reload. Save their record.");
  const state = () => ({
    values: values(),
    answers: isLarge ? [] : attempt?.answers,
    picked: attempt?.picked,
    example: examples.value,
    isDrawing: !drawing.hidden,
    isDark: isDark() === darkness.matches ? undefined : isDark(),
  });
  if (attempt) keep(state, () => say("notice", "This is too large for the browser to keep through a reload."));
}

/** @param {Kept["answers"]} answers */
function begin(answers = [], picked = 0) {
  attempt?.end();
  attempt = new Attempt(answers, picked, ({ format }) => {
    // A map that was pasted in the puzzle's place goes to its own.
    if (format === "map") return restore({ values: { ...values(), text: "", map: control("text").value, mapName: DEFAULTS.mapName } });
    editor.open(control("text").value, attempt?.picked ?? 0);
    remember();
  });
  say("notice", "");
  remember();
}

/** @param {string} name Of the control. */
function onEdit(name) {
  // The answers hold under any limit on time or memory.
  if (name === "seconds" || name === "mebibytes") return remember();
  if (name === "text" || name === "map") examples.value = "";
  if (name === "map") control("mapName").value = DEFAULTS.mapName;
  if (name === "text") control("name").value = DEFAULTS.name;
  begin([], attempt?.picked);
}

/** @param {boolean} isDrawing */
function showDrawing(isDrawing) {
  [drawing.hidden, element("texts", HTMLElement).hidden] = [!isDrawing, isDrawing];
  [element("as-drawing", HTMLElement).ariaPressed, element("as-text", HTMLElement).ariaPressed] = [String(isDrawing), String(!isDrawing)];
  remember();
}

/** @param {Kept} state */
function restore(state) {
  fill(state.values);
  examples.value = state.example ?? "";
  begin(state.answers, state.picked);
  showDrawing(state.isDrawing ?? false);
  if (state.isDark !== undefined) setTheme(state.isDark);
}

/**
 * Puts another puzzle in the form. Back returns to this one.
 * @param {Values} given
 */
function replace(given, example = "", isDrawing = false) {
  turnPage();
  restore({ values: given, example, isDrawing });
}

/** @param {() => Promise<void>} load */
function open(load) {
  opening = opening.then(load).catch((error) => say("notice", error.message));
}

/** @param {File[]} chosen */
function openFiles(chosen) {
  open(async () => {
    const found = await readFiles(chosen);
    // A map alone waits for its scenario, unless that is here already.
    const text = isMapUsed() && !examples.value ? control("text").value : "";
    // A count of moves or agents was meant for the last puzzle.
    replace({ ...values(), text, ...("text" in found && { maxMoves: "", agents: "" }), ...found });
  });
}

/** @param {string} example */
function openExample(example) {
  open(async () => replace(await readFiles(await Promise.all(example.split(" ").map(fetchExample))), example));
}

function share() {
  const link = linkTo({ ...values(), ...(isMapUsed() ? {} : { map: DEFAULTS.map, mapName: DEFAULTS.mapName }) });
  if (link === null) return say("notice", "This puzzle is too large for a link. Send its files, or a record.");
  history.replaceState(history.state, "", link);
  copy(link, "The link is copied.", "The link is in the address bar.");
}

/**
 * @param {string} text
 * @param {string} done
 * @param {string} otherwise
 */
async function copy(text, done, otherwise) {
  say("notice", (await navigator.clipboard?.writeText(text).then(() => done, () => otherwise)) ?? otherwise);
}

function beginMaze() {
  const size = chosenSize();
  if (size) replace({ ...values(), text: Maze.room(...size).text(), name: DEFAULTS.name, maxMoves: "", strict: "false" }, "", true);
}

async function solveOrStop() {
  await opening;
  if (reportValidity()) attempt?.solveOrStop();
}

const BUTTONS = {
  "solve": solveOrStop,
  "solve-below": () => solveOrStop().then(() => element("toolbar", HTMLElement).scrollIntoView()),
  "open": () => files.click(),
  "share": share,
  "save": () => download("record.jsonl", attempt?.answers.map(({ record }) => record) ?? []),
  "as-text": () => showDrawing(false),
  "as-drawing": () => showDrawing(true),
  "new-maze": beginMaze,
  "copy-output": () => copy(`${element("answers", HTMLElement).textContent}\n`, "The output is copied.", "The browser allows no copying here."),
};
for (const [id, action] of Object.entries(BUTTONS)) element(id, HTMLButtonElement).addEventListener("click", action);
form.addEventListener("input", ({ target }) => {
  const { name } = /** @type {HTMLInputElement} */ (target);
  if (name) onEdit(name);
});
files.addEventListener("change", () => {
  if (files.files?.length) openFiles([...files.files]);
  files.value = "";
});
examples.addEventListener("change", () => openExample(examples.value));
element("player", HTMLElement).addEventListener("pick", (event) => attempt?.pick(/** @type {CustomEvent} */ (event).detail));
addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && solveOrStop());
document.addEventListener("theme", remember);
takeDrops(openFiles);
element("masthead", HTMLElement).append(element("theme", HTMLElement));

function arrive() {
  const state = kept();
  if (state) restore(state);
  else if (!attempt) openExample(examples.options[1].value);
}

addEventListener("popstate", arrive);
arrive();
