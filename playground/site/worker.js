// Runs the solver off the page's thread. `../src/lib.rs` writes the types that are named here.

import { watch } from "./host.js";
import load, { Cases } from "./solver.js";

/**
 * @typedef {object} Reading
 * @property {string | null} format Null for one that halfway does not read.
 * @property {number} count The cases before any error.
 * @property {{ message: string, field: string, line: number | null } | null} error
 * @property {{ brief: string, full: string }[]} warnings
 * @property {string | null} remark
 * @property {number} claims How many of the first cases are records, with answers of their own.
 * @property {number} index The nearest case to the one that was asked for. That with the error counts as one.
 * @property {string | null} scene Of that case before it is solved, unless it has the error.
 */

/** @typedef {[seconds: number, cost: number | null, bound: number]} Milestone */

/**
 * @typedef {object} Figures
 * @property {number | null} length
 * @property {string | null} stopped Why the search ended early.
 * @property {string} proof
 * @property {number} states
 * @property {number} seconds
 * @property {[forward: number[], backward: number[]] | null} layers
 */

/**
 * @typedef {object} Answer
 * @property {string | null} stopped Why another search may do better.
 * @property {number} states
 * @property {number} seconds
 * @property {Milestone[]} history
 * @property {string} line What a judge expects.
 * @property {string} summary
 * @property {string} record
 * @property {string} scene
 * @property {string} [finding] What the check found, if the answer came with the input.
 * @property {boolean} [isDoubted] Its bounds were not proved, and are left out.
 * @property {boolean} [isFutile] The last search found no better plan and no better bound.
 */

/**
 * The arguments and the result of each call.
 * @typedef {object} Calls
 * @property {[[index: number], Reading]} read
 * @property {[[index: number, allowance: string, earlierRecord?: string], Answer]} solve
 * @property {[[index: number, allowance: string], Answer]} check
 * @property {[[index: number, algorithm: string, allowance: string], Figures]} measure
 */

/** @type {Cases} */
let cases;

/** @param {MessageEvent<{ draft?: string, token: string, name: keyof Calls, args: unknown[] }>} event */
async function answer({ data: { draft, token, name, args } }) {
  try {
    // This does nothing once it has succeeded.
    await load({ module_or_path: new URL("solver_bg.wasm", import.meta.url) });
    if (draft !== undefined) {
      cases?.free();
      cases = new Cases(draft);
    }
    watch(token);
    const result = JSON.parse(Reflect.apply(cases[name], cases, args));
    postMessage({ result: "record" in result ? { ...result, summary: JSON.parse(result.scene).summary } : result });
  } catch (error) {
    postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
}

addEventListener("message", answer);
