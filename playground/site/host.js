// What the solver calls while it runs. Its worker can take no message until it returns.

/** In milliseconds. */
const POLL_PERIOD = 50;

let [token, began, nextPoll] = ["", 0, 0];
/** @type {import("./worker.js").Milestone | null} */
let unsent = null;

/** @param {string} url The search goes on while this object URL lasts. */
export function watch(url) {
  [token, began, unsent] = [url, performance.now(), null];
  nextPoll = began + POLL_PERIOD;
}

/**
 * Shared memory needs headers that plain files do not have. So the page revokes a URL, and this asks whether it is still there.
 * @returns {boolean}
 */
export function isStopped() {
  if (performance.now() < nextPoll) return false;
  if (unsent) postMessage({ milestone: unsent });
  unsent = null;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", token, false);
    request.send();
  } catch {
    return true;
  }
  nextPoll = performance.now() + POLL_PERIOD;
  return false;
}

/**
 * @param {number | undefined} cost
 * @param {number} bound
 */
export function report(cost, bound) {
  unsent = [(performance.now() - began) / 1000, cost ?? null, bound];
}
