// The form that holds the puzzle, its rules and its limits.

/** @import { Reading } from "./worker.js" */
import { element, say } from "./dom.js";

/** @typedef {Record<string, string>} Values Each control's value, by its name. */

/** @type {Record<string, string | undefined>} */
const FORMATS = { ghosts: "maze", solitaire: "Solitaire", jump: "jump file", record: "record", scenario: "MovingAI scenario", yaml: "YAML" };
/** In pixels, as in `site.css`. */
const LINE_HEIGHT = 16;

export const form = element("draft", HTMLFormElement);
const controls = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);

/** @param {string} name */
export function control(name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/** @returns {Values} */
export function values() {
  return Object.fromEntries(controls.map(({ name, type, value, checked }) => [name, type === "checkbox" ? String(checked) : value]));
}

export const DEFAULTS = values();

/** @param {Values} given The rest take their defaults. */
export function fill(given) {
  for (const field of controls) {
    const value = given[field.name] ?? DEFAULTS[field.name];
    if (field.type === "checkbox") field.checked = value === "true";
    else field.value = value;
  }
  control("objective").value ||= DEFAULTS.objective;
}

/**
 * The controls as the solver takes them.
 * @param {string[]} names
 * @returns {string}
 */
function asJson(names) {
  const valueOf = (/** @type {HTMLInputElement} */ field) => {
    if (field.type === "number") return field.validity.valid ? field.valueAsNumber : null;
    return field.type === "checkbox" ? field.checked : field.value;
  };
  return JSON.stringify(Object.fromEntries(names.map((name) => [name, valueOf(control(name))])));
}

export const draft = () => asJson(["text", "name", "map", "mapName", "agents", "strict", "objective", "following", "rotation", "interchangeable"]);
export const allowance = () => asJson(["seconds", "mebibytes", "maxMoves"]);

/** Whether all that is shown is valid. If not, the browser says what is wrong. */
export function reportValidity() {
  return controls.every((field) => field.closest("[hidden]") || field.reportValidity());
}

/**
 * Numbers the lines of a text, and marks the faulty one.
 * @param {HTMLTextAreaElement} area
 * @param {number | null} faulty
 */
function annotate(area, faulty) {
  const field = /** @type {HTMLElement} */ (area.parentElement);
  const [gutter, mark] = /** @type {HTMLElement[]} */ ([...field.children]);
  gutter.textContent = area.value.split("\n").map((_, index) => index + 1).join("\n");
  mark.hidden = faulty === null;
  area.ariaInvalid = String(faulty !== null);
  if (faulty === null) return;
  field.style.setProperty("--faulty", String(faulty - 1));
  if (document.activeElement !== area) area.scrollTop = faulty * LINE_HEIGHT - area.clientHeight / 2;
}

/**
 * Shows what is wrong, and the controls that bear on the format.
 * @param {Reading} reading
 */
export function showReading({ format, count, error, warnings }) {
  for (const part of form.querySelectorAll("[data-for]")) part.toggleAttribute("hidden", !part.getAttribute("data-for")?.split(" ").includes(format));
  for (const area of form.querySelectorAll("textarea")) annotate(area, error?.field === area.name ? error.line : null);
  control("maxMoves").placeholder = format === "solitaire" ? "8" : "any";
  say("format", count === 0 ? "" : `${FORMATS[format]}${count > 1 ? `, ${count} cases` : ""}`);
  for (const [id, text] of [["refusal", error?.message ?? ""], ["warnings", warnings.join("\n")]]) {
    say(id, text);
    element(id, HTMLElement).hidden = text === "";
  }
}

for (const area of form.querySelectorAll("textarea")) {
  area.addEventListener("scroll", () => area.parentElement?.style.setProperty("--top", String(area.scrollTop)));
}
form.addEventListener("submit", (event) => event.preventDefault());
