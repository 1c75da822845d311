// Keeps results in the browser's database, since they are too large for its history, which only names them.

/** @import { Result } from "./state.js" */

/** Of all tabs together. Past this, those that were begun first are dropped. */
const MAX_RESULTS = 100;
const STORE = "results";

/** @type {Map<string, Result>} Those that are being worked on, or that the database has not taken. */
const unsaved = new Map();
/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("halfway");
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "id" });
    [request.onsuccess, request.onerror] = [() => resolve(request.result), reject];
  });
  const transaction = (await database).transaction(STORE, mode);
  const request = work(transaction.objectStore(STORE));
  await new Promise((resolve, reject) => ([transaction.oncomplete, transaction.onabort] = [resolve, reject]));
  return request.result;
}

/** They sort by age. */
export const newId = () => `${Date.now()}-${Math.random()}`;
export const hasUnsaved = () => unsaved.size > 0;

/** @param {Result} result It is about to change. */
export function hold(result) {
  unsaved.set(result.id, result);
}

/**
 * @param {Result} result
 * @returns {Promise<void>} Rejects if the browser has no room for it, or allows no database.
 */
export async function shelve(result) {
  hold(result);
  if (result.answers.length > 0) {
    await transact("readwrite", (store) => {
      const ids = store.getAllKeys();
      ids.onsuccess = () => ids.result.slice(0, -MAX_RESULTS).forEach((id) => id !== result.id && store.delete(id));
      return store.put(result);
    });
  }
  unsaved.delete(result.id);
}

/**
 * @param {string} id
 * @returns {Promise<Result | undefined>}
 */
export async function unshelve(id) {
  return unsaved.get(id) ?? transact("readonly", (store) => store.get(id)).catch(() => undefined);
}
