// One run over the cases of a question, in a worker that nothing else holds up.

/** @import { Result } from "./state.js" */
/** @import { Answer, Milestone, Reading } from "./worker.js" */
import { Client } from "./client.js";
import { draftOf } from "./question.js";

const WARM_UP = { milliseconds: 250, characters: 20_000, allowance: JSON.stringify({ seconds: 0.03, mebibytes: 64 }) };
/** Stop is Solve's button too, so a search lasts this many milliseconds more: the rest of a double click then starts no other. */
const LINGER = 500;

const client = new Client();
/** @type {Set<Reading["format"]>} */
const warmed = new Set();
let warming = new AbortController();

/**
 * A browser compiles a function at its first call, and optimises it only once it has run for a while. That takes far longer than
 * a small puzzle does. So the first of each format is solved in the idle moment before Solve is pressed, and the answers are dropped.
 * @param {string} draft
 * @param {Reading} reading
 */
export async function warmUp(draft, { format, count }) {
  if (count === 0 || warmed.has(format) || draft.length > WARM_UP.characters) return;
  warmed.add(format);
  warming.abort();
  const { signal } = (warming = new AbortController());
  for (const end = performance.now() + WARM_UP.milliseconds; performance.now() < end && !signal.aborted; ) {
    await client.call(draft, signal, "solve", [0, WARM_UP.allowance]).catch(() => signal.aborted || warming.abort());
  }
}

export class Search {
  /** The case that is being worked on. */
  index = 0;
  began = performance.now();
  /** @type {Milestone[]} */
  milestones = [];
  #stop = new AbortController();
  /** @type {Promise<unknown> | undefined} */
  #lingering;

  /**
   * @param {Result} result
   * @param {number} count Of its cases.
   * @param {"solve" | "check"} job
   */
  constructor(result, count, job) {
    this.result = result;
    this.count = count;
    this.job = job;
  }

  get isStopped() {
    return this.#stop.signal.aborted;
  }

  stop() {
    this.#stop.abort();
    this.#lingering ??= new Promise((resolve) => setTimeout(resolve, LINGER));
  }

  /** Puts its answers in the result, even if it is stopped or fails part way. */
  async run() {
    warming.abort();
    const [draft, answers] = [draftOf(this.result.values), [...this.result.answers]];
    try {
      for (let index = 0; index < this.count && !this.isStopped; index++) {
        [this.index, this.began, this.milestones] = [index, performance.now(), []];
        answers[index] = await this.#improve(draft, answers[index]);
      }
    } catch (error) {
      if (error !== this.#stop.signal.reason) throw error;
    } finally {
      this.result.answers = answers;
      await this.#lingering;
    }
  }

  /**
   * @param {string} draft
   * @param {Answer | undefined} earlier
   * @returns {Promise<Answer>}
   */
  async #improve(draft, earlier) {
    if (earlier && !earlier.stopped) return { ...earlier, isFutile: true };
    const args = /** @type {[number, string, string?]} */ ([this.index, this.result.allowance, earlier?.record]);
    const fresh = await client.call(draft, this.#stop.signal, this.job, args, (milestone) => this.milestones.push(milestone));
    return earlier && fresh.isFutile ? { ...earlier, stopped: fresh.stopped, isFutile: true } : fresh;
  }
}
