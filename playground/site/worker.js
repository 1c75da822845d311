// Runs the solver off the page's thread. `../src/lib.rs` writes the types that are named here.

import { watch } from "./host.js";
import load, { Cases } from "./solver.js";

/**
 * @typedef {object} Reading
 * @property {"ghosts" | "solitaire" | "jump" | "record" | "map" | "scenario" | "paths" | "yaml"} format
 * @property {number} count The cases before any error.
 * @property {{ message: string, field: "text" | "map", line: number | null } | null} error
 * @property {string[]} warnings
 */

/** @typedef {[seconds: number, cost: number | null, bound: number]} Milestone */

/**
 * @typedef {object} Figures
 * @property {number | null} length
 * @property {string} status
 * @property {string | null} stopped Why the search ended early.
 * @property {string} proof
 * @property {number} states
 * @property {number} seconds
 * @property {[forward: number[], backward: number[]] | null} layers
 * @property {Milestone[]} history
 */

/** @typedef {Figures & { line: string, summary: string, record: string, scene: string }} Answer */

/**
 * The arguments and the result of each call.
 * @typedef {object} Calls
 * @property {[[], Reading]} reading
 * @property {[[index: number], import("./scene.js").Scene]} preview
 * @property {[[index: number, allowance: string], Answer]} solve
 * @property {[[index: number, algorithm: string, allowance: string], Figures]} measure
 */

const loading = load({ module_or_path: new URL("solver_bg.wasm", import.meta.url) });
/** @type {Cases} */
let cases;

/** @param {MessageEvent<{ draft?: string, token: string, name: keyof Calls, args: unknown[] }>} event */
async function answer({ data: { draft, token, name, args } }) {
  try {
    await loading;
    if (draft !== undefined) {
      cases?.free();
      cases = new Cases(draft);
    }
    watch(token);
    const result = JSON.parse(Reflect.apply(cases[name], cases, args));
    postMessage({ result: name === "solve" ? { ...result, summary: JSON.parse(result.scene).summary } : result });
  } catch (error) {
    postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
}

addEventListener("message", answer);
