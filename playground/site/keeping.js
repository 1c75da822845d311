// Keeps the page's state in the browser's history, so that a reload and Back find it again, and a small puzzle in the address.

/** @import { Values } from "./draft.js" */
/** @import { State } from "./state.js" */
/** @import { Answer } from "./worker.js" */
import { DEFAULTS } from "./draft.js";

/**
 * @typedef {object} Kept
 * @property {Values} values
 * @property {string[]} [results] Their ids on the shelf.
 * @property {Answer[]} [answers] The first release kept these in their place.
 * @property {number} [picked]
 * @property {State["view"]} [view]
 * @property {string} [example]
 * @property {boolean} [isDrawing]
 * @property {boolean} [isDark]
 */

/** Longer links are cut short by mail and chat programs. */
const MAX_LINK = 8000;
/** Browsers refuse more than 100 changes of history in 10 seconds. */
const [BURST, WINDOW_MILLISECONDS, DELAY_MILLISECONDS] = [50, 10_000, 250];

let [recent, timer, hasFailed, isEditDue] = [0, 0, false, false];
/** @type {[state: Kept, address: string] | null} */
let latest = null;

/** Whether the browser has refused the state, as too large. */
export const isRefused = () => hasFailed;
/** Whether an edit is still to be stored. That cannot be done as the page unloads: Chromium then reloads with no state at all. */
export const isBehind = () => isEditDue;

/** Drops any change that is not stored yet. */
export function forget() {
  clearTimeout(timer);
  [latest, timer, isEditDue] = [null, 0, false];
}

function flush() {
  clearTimeout(timer);
  [timer, isEditDue] = [0, false];
  try {
    if (latest) history.replaceState(latest[0], "", latest[1]);
    hasFailed = false;
  } catch {
    hasFailed = true;
  }
}

/** @type {(...kept: NonNullable<typeof latest>) => unknown[]} All but the view. */
const essentials = ({ values, results, picked, example, isDrawing, isDark }, address) => [values, String(results), picked, example, isDrawing, isDark, address];

/**
 * A new result is stored at once, and so is an edit unless it is one of a flood. The view can wait, since it changes with every frame.
 * @param {Kept} state
 * @param {string} address
 */
export function keep(state, address) {
  const before = latest ? essentials(...latest) : [];
  const isEdit = essentials(state, address).some((part, at) => part !== before[at]);
  if (!isEdit && state.view === latest?.[0].view) return;
  const canWait = !isEdit || (recent >= BURST && String(state.results) === String(latest?.[0].results));
  [latest, isEditDue] = [[state, address], isEditDue || isEdit];
  if (canWait) {
    timer ||= setTimeout(flush, DELAY_MILLISECONDS);
    return;
  }
  recent++;
  setTimeout(() => recent--, WINDOW_MILLISECONDS);
  flush();
}

/** Leaves what is kept for Back to return to. */
export function turnPage() {
  flush();
  history.pushState(history.state, "");
}

/** @returns {Kept | null} */
export function kept() {
  const { case: number, ...linked } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return history.state ?? ("text" in linked ? { values: linked, picked: /^[1-9]\d{0,3}$/.test(number) ? Number(number) - 1 : 0 } : null);
}

/**
 * @param {Values} values
 * @param {number} picked
 * @returns {string | null} Null if it would be too long.
 */
export function linkTo(values, picked) {
  if (values.text.length + values.map.length > MAX_LINK) return null;
  const chosen = Object.entries(values).filter(([name, value]) => name === "text" || value !== DEFAULTS[name]);
  const link = new URL(`#${new URLSearchParams(picked > 0 ? [...chosen, ["case", String(picked + 1)]] : chosen)}`, location.href).href;
  return link.length <= MAX_LINK ? link : null;
}
