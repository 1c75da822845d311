// Keeps the page's state in the browser's history, so that a reload and Back find it again, and a small puzzle in a link.

/** @import { Values } from "./draft.js" */
/** @import { Answer } from "./worker.js" */
import { DEFAULTS } from "./draft.js";

/**
 * @typedef {object} Kept
 * @property {Values} values
 * @property {Answer[]} [answers]
 * @property {number} [picked]
 * @property {string} [example]
 * @property {boolean} [isDrawing]
 * @property {boolean} [isDark] If it is not as the system is.
 */

/** Longer links are cut short by mail and chat programs. */
const MAX_LINK = 8000;
/** Browsers refuse more than 100 changes of history in 10 seconds. */
const [BURST, WINDOW_MILLISECONDS, DELAY_MILLISECONDS] = [50, 10_000, 250];

let [recent, timer] = [0, 0];

/**
 * @param {() => Kept} state
 * @param {() => void} onFailure The state is too large.
 */
export function keep(state, onFailure) {
  const store = () => {
    recent++;
    setTimeout(() => recent--, WINDOW_MILLISECONDS);
    try {
      history.replaceState(state(), "", location.pathname + location.search);
    } catch {
      onFailure();
    }
  };
  clearTimeout(timer);
  if (recent < BURST) store();
  else timer = setTimeout(store, DELAY_MILLISECONDS);
}

/** Leaves what is kept for Back to return to, unless it is an example that was only looked at. */
export function turnPage() {
  if (history.state && (!history.state.example || history.state.answers.length > 0)) history.pushState(history.state, "");
}

/** @returns {Kept | null} */
export function kept() {
  const linked = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return history.state ?? ("text" in linked ? { values: linked } : null);
}

/**
 * @param {Values} values
 * @returns {string | null} Null if it would be too long.
 */
export function linkTo(values) {
  const chosen = Object.entries(values).filter(([name, value]) => name === "text" || value !== DEFAULTS[name]);
  const link = new URL(`#${new URLSearchParams(chosen)}`, location.href).href;
  return link.length <= MAX_LINK ? link : null;
}
