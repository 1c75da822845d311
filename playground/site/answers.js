// What the answers and the search come to, in words.

/** @import { Values } from "./draft.js" */
/** @import { Search } from "./search.js" */
/** @import { Answer, Reading } from "./worker.js" */
import { grouped, timed } from "./chart.js";
import { isSameQuestion } from "./question.js";

/**
 * @param {Search} search
 * @param {Values} values The form's.
 * @param {boolean} namesCase
 */
export function activityOf({ job, index, count, result, isStopped }, values, namesCase) {
  const which = [namesCase && count > 1 && ` case ${index + 1} of ${count}`, !isSameQuestion(result.values, values) && " the earlier question"].filter(Boolean).join(" of");
  return isStopped ? "Stopping…" : `${job === "solve" ? "Solving" : "Checking"}${which}…`;
}

/**
 * @param {Answer} answer
 * @param {number} count Of the cases.
 */
function outcomeOf({ stopped, seconds, states, finding, isFutile }, count) {
  if (isFutile) return stopped ? `The last run gained nothing: ${stopped}. The earlier plan and bound stand.` : "This was finished already, so the last run had nothing to gain.";
  const spent = `${timed(seconds)}${states > 0 ? ` and ${grouped(states)} ${states === 1 ? "state" : "states"}` : ""}`;
  return finding ?? (stopped ? `Unfinished after ${spent}: ${stopped}.` : `${count > 1 ? "This one took" : "Finished in"} ${spent}.`);
}

/**
 * How the whole run went, and then the case that is shown.
 * @param {Reading} reading
 * @param {Answer[]} answers
 * @returns {string}
 */
export function standingOf({ count, error, index }, answers) {
  const finished = answers.filter(({ stopped }) => !stopped).length;
  const sentences = [
    error && (count > 0 ? `The input has an error after case ${count}.` : "The input now has an error."),
    count > 1 && `${finished < count ? `Only ${finished} of` : "All"} ${count} cases are finished.`,
    answers[index] && outcomeOf(answers[index], count),
  ];
  return sentences.filter(Boolean).join(" ");
}
