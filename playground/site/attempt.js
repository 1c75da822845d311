// One puzzle on the page: its reading, its answers, and the case that is shown.

/** @import { Scene } from "./scene.js" */
/** @import { Answer, Milestone, Reading } from "./worker.js" */
import { better, standingOf } from "./answers.js";
import { Client } from "./client.js";
import { closingChart } from "./closing.js";
import { clearComparison, compare } from "./comparison.js";
import { element, say } from "./dom.js";
import { allowance, control, draft, showReading } from "./draft.js";
import { Player } from "./player.js";

const WARM_UP = { milliseconds: 250, characters: 20_000, allowance: JSON.stringify({ seconds: 0.03, mebibytes: 64 }) };

const [stage, solveButton] = [element("player", HTMLElement), element("solve", HTMLButtonElement)];
const client = new Client();
/** @type {Set<string>} */
const warmed = new Set();

/** @type {Player | undefined} */
let player;
/** The readings and searches that are under way. */
let tasks = 0;

/**
 * @param {string} words
 * @param {Milestone[]} milestones
 * @param {number} seconds
 */
function showProgress(words, milestones = [], seconds = 0) {
  element("progress", HTMLElement).hidden = words === "";
  say("standing", words);
  element("closing", HTMLElement).replaceChildren(...(milestones.length > 0 ? [closingChart(milestones, seconds)] : []));
}

export class Attempt {
  #draft = draft();
  #allowance = allowance();
  #life = new AbortController();
  /** @type {AbortController | null} */
  #solving = null;
  /** @type {Promise<Reading>} */
  #reading;
  #onChange;

  /**
   * Reads the form as it stands.
   * @param {Answer[]} answers
   * @param {number} picked
   * @param {(reading: Reading) => void} onChange Called when the answers or the picked case have changed.
   */
  constructor(answers, picked, onChange) {
    this.answers = answers;
    this.picked = picked;
    this.#onChange = onChange;
    this.#reading = client.call(this.#draft, this.#life.signal, "reading", []);
    this.#guarded(async (reading) => {
      showReading(reading);
      // A maze that is half drawn is an error, and stays the one that is picked.
      if (!reading.error) this.picked = Math.min(picked, reading.count - 1);
      await this.#show(reading);
      this.#warmUp(reading).catch(() => {});
    });
  }

  /** The form has changed, so nothing more of this is wanted. */
  end() {
    this.#life.abort();
    this.#solving?.abort();
    solveButton.textContent = "Solve";
  }

  /** @param {number} index */
  pick(index) {
    this.picked = index;
    this.#guarded((reading) => this.#show(reading));
  }

  solveOrStop() {
    if (this.#solving) {
      say("standing", "Stopping…");
      return this.#solving.abort();
    }
    const { signal } = (this.#solving = new AbortController());
    this.#guarded(async (reading) => {
      try {
        if (reading.count === 0) return element("refusal", HTMLElement).scrollIntoView({ block: "nearest" });
        await this.#solve(reading, signal);
      } finally {
        this.#solving = null;
        if (!this.#life.signal.aborted) solveButton.textContent = "Solve";
      }
    });
  }

  /** @param {(reading: Reading) => Promise<void>} work */
  async #guarded(work) {
    element("result", HTMLElement).ariaBusy = String(++tasks > 0);
    try {
      const reading = await this.#reading;
      this.#life.signal.throwIfAborted();
      await work(reading);
    } catch (error) {
      if (!this.#life.signal.aborted) showProgress(`The solver failed: ${/** @type {Error} */ (error).message}.`);
    }
    element("result", HTMLElement).ariaBusy = String(--tasks > 0);
  }

  /**
   * A browser compiles a function at its first call, and optimises it only once it has run for a while. That takes far longer than
   * a small puzzle does. So the first of each format is solved in the idle moment before Solve is pressed, and the answers are dropped.
   * @param {Reading} reading
   */
  async #warmUp({ format, count }) {
    if (count === 0 || warmed.has(format) || this.#draft.length > WARM_UP.characters) return;
    warmed.add(format);
    for (const end = performance.now() + WARM_UP.milliseconds; performance.now() < end && !this.#solving; ) {
      await client.call(this.#draft, this.#life.signal, "solve", [0, WARM_UP.allowance]);
    }
  }

  /**
   * @param {Reading} reading
   * @param {AbortSignal} stop
   */
  async #solve(reading, stop) {
    solveButton.textContent = "Stop";
    this.#allowance = allowance();
    clearComparison("");
    /** @type {Answer[]} */
    const answers = [];
    while (answers.length < reading.count && !stop.aborted) {
      const [began, milestones] = [performance.now(), /** @type {Milestone[]} */ ([])];
      const words = reading.count > 1 ? `Solving case ${answers.length + 1} of ${reading.count}…` : "Solving…";
      const tick = () => stop.aborted || showProgress(words, milestones, (performance.now() - began) / 1000);
      const timer = setInterval(tick, 100);
      const call = client.call(this.#draft, stop, "solve", [answers.length, this.#allowance], (milestone) => milestones.push(milestone));
      tick();
      answers.push(await call.finally(() => clearInterval(timer)));
    }
    this.#life.signal.throwIfAborted();
    this.answers = [...answers.map((answer, index) => better(answer, this.answers[index])), ...this.answers.slice(answers.length)];
    await this.#show(reading);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) player?.play();
    if (document.activeElement === solveButton) player?.focus();
  }

  /** @param {Reading} reading */
  async #show(reading) {
    const { count } = reading;
    const index = Math.min(this.picked, count - 1);
    const answer = /** @type {Answer | undefined} */ (this.answers[index]);
    stage.inert = index < 0;
    if (index < 0) {
      player?.pause();
      say("verdict", "Nothing to solve yet");
    } else {
      const preview = async () => ({ ...(await client.call(this.#draft, this.#life.signal, "preview", [index])), verdict: "Ready to solve" });
      /** @type {Scene} */
      const scene = answer ? JSON.parse(answer.scene) : await preview();
      this.#life.signal.throwIfAborted();
      if (index !== Math.min(this.picked, count - 1)) return;
      if (player) player.open(scene);
      else player = new Player(stage, scene, (picked) => stage.dispatchEvent(new CustomEvent("pick", { detail: picked })));
      player.list(Array.from({ length: count }, (_, at) => `Case ${at + 1}${this.answers[at] ? `: ${this.answers[at].summary}` : ""}`), index);
    }
    this.#report(reading, index);
    this.#onChange(reading);
  }

  /**
   * @param {Reading} reading
   * @param {number} index
   */
  #report(reading, index) {
    const { format } = reading;
    const [answer, isContest] = [this.answers[index], format === "ghosts" || format === "solitaire"];
    say("answers", this.answers.map(({ line }) => line).join("\n"));
    element("judged", HTMLElement).hidden = !isContest || this.answers.length === 0 || (format === "ghosts" && control("objective").value === "sum_of_costs");
    element("save", HTMLButtonElement).disabled = this.answers.length === 0;
    say("judged-by", control("maxMoves").value ? `Output within ${control("maxMoves").value} moves` : "Output");
    showProgress(this.answers.length > 0 ? standingOf(reading, this.answers, index) : "", answer?.history, answer?.seconds);
    if (answer && isContest) compare(this.#draft, index, this.#allowance);
    else clearComparison(isContest && index >= 0 ? "Press Solve to see it on this puzzle." : "To see it drawn, solve a maze or a Solitaire case.");
  }
}
