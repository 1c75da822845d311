// Brings files in and out.

/** @import { Values } from "./draft.js" */

const MAX_MEBIBYTES = 16;

/**
 * Unlike `text()`, a FileReader heeds a byte order mark, as the command does.
 * @param {File} file
 * @returns {Promise<string>}
 */
function textOf(file) {
  return new Promise((resolve, reject) => {
    if (file.size > MAX_MEBIBYTES << 20) throw new Error(`${file.name} is over ${MAX_MEBIBYTES} MiB. The command takes larger files.`);
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsText(file);
  });
}

/**
 * The values of the form that some files give: a puzzle, a map, or both.
 * @param {File[]} files
 * @returns {Promise<Values>}
 */
export async function readFiles(files) {
  /** @type {Values} */
  const found = {};
  for (const file of files) {
    const text = await textOf(file);
    const [field, name] = /\.map$/i.test(file.name) || /^\s*type\s+octile|^[.@#T][.@#T\s]*$/i.test(text) ? ["map", "mapName"] : ["text", "name"];
    if (field in found) throw new Error(`Open one puzzle at a time, or one map with its scenario: not ${found[name]} and ${file.name}.`);
    [found[field], found[name]] = [text, file.name];
  }
  return found;
}

/**
 * @param {string} name
 * @returns {Promise<File>}
 */
export async function fetchExample(name) {
  const response = await fetch(`examples/${name}`);
  if (!response.ok) throw new Error(`The example ${name} could not be fetched.`);
  return new File([await response.blob()], name);
}

/**
 * @param {string} name
 * @param {string[]} parts
 */
export function download(name, parts) {
  const href = URL.createObjectURL(new Blob(parts));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {(files: File[]) => void} onDrop */
export function takeDrops(onDrop) {
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") onDrop([...event.dataTransfer.files]);
    });
  }
}
