// The controls. Text from a record is only ever set as `textContent`.

/** @import { Frame } from "./painter.js" */
/** @import { Point, Scene } from "./scene.js" */
import { Camera } from "./camera.js";
import { Painter } from "./painter.js";
import { cellIn, duration, extent, locate } from "./scene.js";

const PAN_PIXELS = 60;
const ZOOM_FACTOR = 1.4;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @param {string} id
 * @param {string} text
 */
function say(id, text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

const canvas = element("board", HTMLCanvasElement);
const picker = element("picker", HTMLSelectElement);
const speed = element("speed", HTMLSelectElement);
const scrubber = element("scrubber", HTMLInputElement);
/** Each is parsed only when it is picked. */
const sources = [...document.querySelectorAll("script.scene")];

/** @type {Frame} */
let frame;
/** The time that the plan is gliding toward. */
let target = 0;
let isPlaying = false;
let isFrameDue = false;
let lastTick = 0;

const painter = new Painter(canvas);
const camera = new Camera(canvas, restyle, selectAt);
const lastStep = () => frame.scene.positions.length - 1;

function redraw() {
  if (isFrameDue) return;
  isFrameDue = true;
  lastTick = performance.now();
  requestAnimationFrame(tick);
}

function restyle() {
  painter.invalidate();
  redraw();
}

function tick() {
  const now = performance.now();
  const gap = target - frame.time;
  // Steps that are asked for faster than they glide must not pile up.
  const pace = isPlaying ? Number(speed.value) : Math.max(1.5, 3 * Math.abs(gap));
  const step = gap > 0 ? Math.floor(frame.time) : Math.ceil(frame.time) - 1;
  const stride = (pace * Math.min(now - lastTick, 200)) / 1000 / duration(frame.scene, step);
  frame.time = stride >= Math.abs(gap) ? target : frame.time + Math.sign(gap) * stride;
  isPlaying &&= frame.time !== target;
  painter.paint(camera, frame);
  describe();
  lastTick = now;
  isFrameDue = frame.time !== target;
  if (isFrameDue) requestAnimationFrame(tick);
}

function describe() {
  const { scene, selected } = frame;
  const step = frame.time < target ? Math.floor(frame.time) : Math.ceil(frame.time);
  scrubber.value = String(isPlaying ? step : target);
  say("clock", `${scene.directions === 0 ? "Step" : "Move"} ${step} of ${lastStep()}`);
  say("play", isPlaying ? "Pause" : "Play");
  element("selection", HTMLElement).ariaLive = isPlaying ? "off" : "polite";
  if (selected === null) {
    say("selection", "Outlines mark the goals. Click a piece, or press [ or ], for its route. Drag to pan, and scroll to zoom.");
    return;
  }
  const ends = scene.directions === 0 ? scene.goals : scene.positions[lastStep()];
  const [now, start, end] = [scene.positions[step], scene.positions[0], ends]
    .map((cells) => cellIn(cells, selected))
    .map(({ x, y }) => `(${x},${y})`);
  say("selection", `${scene.noun} ${scene.labels[selected]} is on (x,y) = ${now}, and goes from ${start} to ${end}.`);
}

/**
 * @param {number} step
 * @param {boolean} glides
 */
function goTo(step, glides) {
  isPlaying = false;
  target = Math.min(lastStep(), Math.max(0, step));
  if (!glides) frame.time = target;
  redraw();
}

/** @param {1 | -1} direction */
function stepBy(direction) {
  const current = direction > 0 ? Math.floor(frame.time) : Math.ceil(frame.time);
  goTo((isPlaying ? current : target) + direction, true);
}

function playOrPause() {
  if (isPlaying) return goTo(Math.ceil(frame.time), true);
  if (frame.time === lastStep()) frame.time = 0;
  goTo(lastStep(), true);
  isPlaying = true;
}

/** @param {number | null} piece */
function select(piece) {
  frame.selected = piece;
  restyle();
}

/** @param {Point} point */
function selectAt(point) {
  const distances = frame.scene.labels.map((_, piece) => {
    const { x, y } = locate(frame.scene, frame.time, piece);
    return Math.hypot(x - point.x, y - point.y);
  });
  const least = Math.min(...distances);
  select(least <= Math.max(0.5, 8 / camera.scale) ? distances.indexOf(least) : null);
}

/** @param {1 | -1} direction */
function selectNext(direction) {
  const count = frame.scene.labels.length;
  if (count === 0) return;
  const piece = ((frame.selected ?? (direction > 0 ? -1 : 0)) + direction + count) % count;
  select(piece);
  camera.reveal(locate(frame.scene, frame.time, piece));
}

/**
 * @param {HTMLSelectElement} menu
 * @param {1 | -1} direction
 */
function shift(menu, direction) {
  if (!menu.options[menu.selectedIndex + direction]) return;
  menu.selectedIndex += direction;
  menu.dispatchEvent(new Event("change"));
}

function toggleRoutes() {
  frame.showsRoutes = !frame.showsRoutes;
  element("routes", HTMLElement).ariaPressed = String(frame.showsRoutes);
  restyle();
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  say("theme", isDark ? "Light" : "Dark");
  painter.reset();
  redraw();
}

const toggleTheme = () => setTheme(document.documentElement.dataset.theme !== "dark");
const fit = () => camera.fit(extent(frame.scene));

function open() {
  /** @type {Scene} */
  const scene = JSON.parse(sources[picker.selectedIndex].textContent);
  frame = { scene, time: 0, selected: null, showsRoutes: frame?.showsRoutes ?? false };
  say("verdict", scene.verdict);
  say("about", scene.about);
  say("fault", scene.fault ?? "");
  element("fault", HTMLElement).hidden = scene.fault === null;
  element("transport", HTMLFieldSetElement).disabled = lastStep() === 0;
  scrubber.max = String(lastStep());
  painter.reset();
  goTo(0, false);
  fit();
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  "back": () => stepBy(-1),
  "play": playOrPause,
  "forward": () => stepBy(1),
  "routes": toggleRoutes,
  "zoom-out": () => camera.zoom(1 / ZOOM_FACTOR),
  "zoom-in": () => camera.zoom(ZOOM_FACTOR),
  "fit": fit,
  "theme": toggleTheme,
};

/** @type {Record<string, () => void>} */
const KEYS = {
  " ": playOrPause,
  "ArrowLeft": BUTTONS.back,
  "ArrowRight": BUTTONS.forward,
  "ArrowUp": () => shift(speed, 1),
  "ArrowDown": () => shift(speed, -1),
  "Home": () => goTo(0, false),
  "End": () => goTo(lastStep(), false),
  "PageUp": () => shift(picker, -1),
  "PageDown": () => shift(picker, 1),
  "Shift ArrowLeft": () => camera.pan(PAN_PIXELS, 0),
  "Shift ArrowRight": () => camera.pan(-PAN_PIXELS, 0),
  "Shift ArrowUp": () => camera.pan(0, PAN_PIXELS),
  "Shift ArrowDown": () => camera.pan(0, -PAN_PIXELS),
  "[": () => selectNext(-1),
  "]": () => selectNext(1),
  "Escape": () => select(null),
  "-": BUTTONS["zoom-out"],
  "+": BUTTONS["zoom-in"],
  "=": BUTTONS["zoom-in"],
  "0": fit,
  "r": toggleRoutes,
  "t": toggleTheme,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = (event.shiftKey && KEYS[`Shift ${key}`]) || KEYS[key];
  const isMenuKey = event.target instanceof HTMLSelectElement && [" ", "ArrowUp", "ArrowDown"].includes(key);
  const isButtonKey = event.target instanceof HTMLButtonElement && key === " ";
  const isBrowserKey = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (!action || isMenuKey || isButtonKey || isBrowserKey) return;
  event.preventDefault();
  action();
}

for (const [id, action] of Object.entries(BUTTONS)) {
  const button = element(id, HTMLButtonElement);
  button.addEventListener("click", action);
  // A click leaves the focus alone, so that Space goes on meaning play.
  button.addEventListener("mousedown", (event) => event.preventDefault());
}
for (const source of sources) picker.add(new Option(source.getAttribute("data-name") ?? ""));
picker.hidden = sources.length < 2;
picker.addEventListener("change", open);
scrubber.addEventListener("input", () => goTo(scrubber.valueAsNumber, false));
document.addEventListener("keydown", onKey);
const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.addEventListener("change", () => setTheme(darkness.matches));
setTheme(darkness.matches);
open();
new ResizeObserver(fit).observe(canvas);
