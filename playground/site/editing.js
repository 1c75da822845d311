// Turns typing, drawing and undoing into edits of the state, and keeps the drawing in step with it.

/** @import { Values } from "./draft.js" */
import { BLUE, GREEN, ORANGE } from "./chart.js";
import { element } from "./dom.js";
import { DEFAULTS, control, form } from "./draft.js";
import { Editor } from "./editor.js";
import { questionOf } from "./question.js";
import { changes, edit, state } from "./state.js";
import { Undo } from "./undo.js";

/** Keys that follow each other within this many milliseconds are undone together. */
const PAUSE = 1000;

const [area, drawing, undoButton] = [control("text"), element("drawing", HTMLElement), element("undo", HTMLButtonElement)];
const undo = new Undo();
const editor = new Editor([BLUE, ORANGE, GREEN], (text, isSameStroke) => write(text, isSameStroke));

let lastKey = { type: "", time: 0 };
/** @type {string | null} The text, if it was last changed by a key or a stroke, and so may be half written. */
let byHand = null;

/**
 * @param {string} text
 * @param {boolean} goesOn
 */
function write(text, goesOn, isWhole = false) {
  undo.record(text, goesOn);
  byHand = isWhole ? null : text;
  edit({ text, name: DEFAULTS.name });
}

/** @param {Values} values Of an earlier question. Undo brings back the text that they replace. */
export function returnTo(values) {
  undo.record(values.text, false);
  edit(questionOf(values));
}

/** @param {InputEvent} event */
function type({ inputType, data, timeStamp }) {
  const isKey = inputType === "insertText" ? data?.length === 1 : /^(deleteContent|insertLineBreak|insertComposition)/.test(inputType);
  const goesOn = isKey && inputType === lastKey.type && timeStamp - lastKey.time < PAUSE;
  lastKey = { type: isKey ? inputType : "", time: timeStamp };
  write(area.value, goesOn, !isKey && !inputType?.startsWith("delete"));
}

/**
 * @param {Event} event
 * @param {boolean} isRedo
 */
function revert(event, isRedo) {
  event.preventDefault();
  const earlier = undo.step(isRedo);
  if (!earlier) return;
  write(earlier.text, false);
  area.setSelectionRange(earlier.caret, earlier.caret);
}

function show() {
  const { values, picked, reading, isRead, isDrawing } = state;
  undo.follow(values.text);
  undoButton.disabled = !undo.canUndo;
  [drawing.hidden, element("texts", HTMLElement).hidden] = [!isDrawing, isDrawing];
  [element("as-drawing", HTMLElement).ariaPressed, element("as-text", HTMLElement).ariaPressed] = [String(isDrawing), String(!isDrawing)];
  if (isDrawing) editor.open(values.text, picked);
  // A map that was pasted in the puzzle's place goes to its own.
  if (isRead && reading?.format === "map" && values.text !== byHand) edit({ text: "", map: values.text, mapName: values.name === DEFAULTS.name ? DEFAULTS.mapName : values.name });
}

form.addEventListener("input", (event) => {
  const { name } = /** @type {HTMLInputElement} */ (event.target);
  if (name === "text") type(/** @type {InputEvent} */ (event));
  else if (name) edit(name === "map" ? { mapName: DEFAULTS.mapName } : {});
});
form.addEventListener("keydown", (event) => {
  const [key, isField] = [event.key.toLowerCase(), event.target !== area && /** @type {Element} */ (event.target).matches("input, textarea")];
  if ((event.ctrlKey || event.metaKey) && !event.altKey && !isField && (key === "z" || key === "y")) revert(event, key === "y" || event.shiftKey);
});
area.addEventListener("beforeinput", (event) => event.inputType.startsWith("history") && revert(event, event.inputType === "historyRedo"));
undoButton.addEventListener("click", (event) => revert(event, false));
changes.addEventListener("change", show);
