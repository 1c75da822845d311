// Light or dark: as the system is, until the user chooses. Each change is a `theme` event on the document.

import { element, say } from "./dom.js";

/** @type {Map<string, string>} Asking for a style is too slow to do in every frame. */
const themeColours = new Map();

/**
 * @param {string} name
 * @returns {string}
 */
export function themeColour(name) {
  const colour = themeColours.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  themeColours.set(name, colour);
  return colour;
}

export const isDark = () => document.documentElement.dataset.theme === "dark";
export const toggleTheme = () => setTheme(!isDark());

/** @param {boolean} dark */
export function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  say("theme", dark ? "Light" : "Dark");
  themeColours.clear();
  document.dispatchEvent(new Event("theme"));
}

export const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.addEventListener("change", () => setTheme(darkness.matches));
element("theme", HTMLButtonElement).addEventListener("click", toggleTheme);
setTheme(darkness.matches);
