// What the two charts share. They carry their colours in attributes, so that one can be saved as it is.

import { themeColour } from "./theme.js";

export const [BLUE, ORANGE, GREEN] = ["#2f74d0", "#d9591c", "#17916b"];

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");
/** @param {number} seconds */
export const timed = (seconds) => (seconds < 0.001 ? "under 1 ms" : seconds < 1 ? `${Math.round(1000 * seconds)} ms` : `${seconds.toFixed(1)} s`);

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, typeof value === "number" ? String(+value.toFixed(2)) : value);
  made.append(...children);
  return made;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} text
 * @param {Record<string, string | number>} style
 */
export function caption(x, y, text, style = {}) {
  return shape("text", { x, y, fill: themeColour("faint"), ...style }, text);
}

/**
 * @param {number} width
 * @param {number} height
 * @param {string} description
 * @param {Node[]} parts
 */
export function chart(width, height, description, parts) {
  const style = { "font-family": "system-ui, sans-serif", "font-size": 12, "role": "img", "aria-label": description };
  return shape("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...style }, ...parts);
}
