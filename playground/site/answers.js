// What a run's answers come to.

/** @import { Answer, Reading } from "./worker.js" */
import { grouped, timed } from "./chart.js";

/**
 * A search that is cut short does not replace a better answer.
 * @param {Answer} fresh
 * @param {Answer | undefined} earlier
 * @returns {Answer}
 */
export function better(fresh, earlier) {
  const costOf = (/** @type {Answer} */ { history, length }) => history.at(-1)?.[1] ?? length ?? Infinity;
  return earlier && fresh.stopped && (!earlier.stopped || costOf(earlier) < costOf(fresh)) ? earlier : fresh;
}

/**
 * How the whole run went, and then the case that is shown.
 * @param {Reading} reading
 * @param {Answer[]} answers
 * @param {number} index
 * @returns {string}
 */
export function standingOf({ count, error }, answers, index) {
  const finished = answers.filter(({ stopped }) => !stopped).length;
  const sentences = [
    error && `The input has an error after case ${count}.`,
    count > 1 && `${finished < count ? `Only ${finished} of` : "All"} ${count} cases are finished.`,
  ];
  if (answers[index]) {
    const { stopped, seconds, states } = answers[index];
    const spent = `${timed(seconds)}${states > 0 ? ` and ${grouped(states)} ${states === 1 ? "state" : "states"}` : ""}`;
    sentences.push(stopped ? `Unfinished after ${spent}: ${stopped}.` : `${count > 1 ? "This one took" : "Finished in"} ${spent}.`);
  }
  return sentences.filter(Boolean).join(" ");
}
