// The page's end of a worker.

/** @import { Calls, Milestone } from "./worker.js" */

/** A worker that has not stopped after so many milliseconds is replaced. */
const PATIENCE = 20_000;

export class Client {
  /** @type {Worker | undefined} */
  #worker;
  /** The draft that the worker has read. */
  #draft = "";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * Calls run one after another. One that is stopped gives what it has found.
   * @template {keyof Calls} Name
   * @param {string} draft
   * @param {AbortSignal} stop
   * @param {Name} name
   * @param {Calls[Name][0]} args
   * @param {(milestone: Milestone) => void} [onProgress]
   * @returns {Promise<Calls[Name][1]>}
   */
  call(draft, stop, name, args, onProgress) {
    const result = this.#queue.then(async () => {
      stop.throwIfAborted();
      const worker = (this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
      const token = URL.createObjectURL(new Blob());
      let [timer, onStop] = [0, () => {}];
      try {
        return await new Promise((resolve, reject) => {
          onStop = () => {
            URL.revokeObjectURL(token);
            timer = setTimeout(reject, PATIENCE, new Error("it was stopped, and did not answer"));
          };
          stop.addEventListener("abort", onStop);
          worker.onerror = () => reject(new Error("it could not be loaded"));
          worker.onmessage = ({ data }) => ("milestone" in data ? onProgress?.(data.milestone) : "error" in data ? reject(new Error(data.error)) : resolve(data.result));
          worker.postMessage({ draft: draft === this.#draft ? undefined : draft, token, name, args });
          this.#draft = draft;
        });
      } catch (error) {
        this.#dismiss();
        throw error;
      } finally {
        stop.removeEventListener("abort", onStop);
        clearTimeout(timer);
        URL.revokeObjectURL(token);
      }
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Ends the worker after the calls that are due. Nothing else gives its memory back. */
  release() {
    this.#queue = this.#queue.then(() => this.#dismiss());
  }

  #dismiss() {
    this.#worker?.terminate();
    [this.#worker, this.#draft] = [undefined, ""];
  }
}
