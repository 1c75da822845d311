// The controls in `player.html`.

/** @import { Aim } from "./camera.js" */
/** @import { Point, Scene } from "./scene.js" */
import { Camera } from "./camera.js";
import { element, say } from "./dom.js";
import { Painter } from "./painter.js";
import { Playback } from "./playback.js";
import { hasRoomForRoutes } from "./routes.js";
import { callName, describePiece, lastStep, locate, pointOf } from "./scene.js";
import { toggleTheme } from "./theme.js";

/** @typedef {{ step: number, selected: number | null, aim: Aim, showsRoutes: boolean }} View How a scene is looked at. */

const MAX_LISTED_NAMES = 8;
const PAN_PIXELS = 60;
const ZOOM_FACTOR = 1.4;
/** After a longer gap between frames, the plan goes on from where it was. */
const MAX_FRAME_SECONDS = 0.2;

const canvas = element("board", HTMLCanvasElement);
export const picker = element("picker", HTMLSelectElement);
const speed = element("speed", HTMLSelectElement);
const scrubber = element("scrubber", HTMLInputElement);
const finder = element("finder", HTMLInputElement);

/**
 * @param {HTMLSelectElement} menu
 * @param {1 | -1} direction
 */
function shift(menu, direction) {
  if (!menu.options[menu.selectedIndex + direction]) return;
  menu.selectedIndex += direction;
  menu.dispatchEvent(new Event("change"));
}

/**
 * @param {string[]} names Of the scenes that can be picked.
 * @param {number} index Of the one that is open.
 */
export function listScenes(names, index) {
  // A menu that is rebuilt closes under the hand.
  if (names.length !== picker.length || names.some((name, at) => name !== picker.options[at].text)) {
    picker.replaceChildren();
    for (const name of names) picker.add(new Option(name));
  }
  if (picker.selectedIndex !== index) picker.selectedIndex = index;
  picker.hidden = names.length < 2;
}

export class Player {
  /** Called after each frame. */
  onDraw = () => {};
  #painter = new Painter(canvas);
  #camera = new Camera(canvas, () => this.#restyle(), (point) => this.#selectAt(point));
  #playback;
  /** @type {number | null} */
  #selected = null;
  #showsRoutes = false;
  #isFrameDue = false;
  #lastTick = 0;
  /** The time that was drawn last. */
  #drawn = 0;

  /**
   * @param {HTMLElement} root The keys that are pressed within it are the player's.
   * @param {Scene} scene
   */
  constructor(root, scene) {
    this.#playback = new Playback(scene);
    const [buttons, keys] = this.#actions();
    for (const [id, action] of Object.entries(buttons)) element(id, HTMLButtonElement).addEventListener("click", () => this.#act(action));
    root.addEventListener("keydown", (event) => this.#onKey(event, keys));
    // After a click on a button, Space goes on meaning play.
    root.addEventListener("mousedown", (event) => {
      if (!(event.target instanceof Element && event.target.closest("button"))) return;
      event.preventDefault();
      this.focus();
    });
    scrubber.addEventListener("input", () => this.#act(() => this.#playback.jumpTo(scrubber.valueAsNumber)));
    finder.addEventListener("input", () => this.#find(finder.value.trim()));
    document.addEventListener("theme", () => this.#act(() => this.#painter.reset()));
    this.open(scene);
  }

  /** @param {Scene} scene */
  open(scene) {
    this.#playback = new Playback(scene);
    this.#playback.jumpTo(scene.faultyStep ?? 0);
    this.#select(null);
    say("verdict", scene.verdict);
    say("about", scene.about);
    say("fault", scene.fault ?? "");
    element("fault", HTMLElement).hidden = scene.fault === null;
    // A control that is disabled would drop the focus, and the keys with it.
    if (lastStep(scene) === 0 && document.activeElement?.closest("#transport, #routes")) this.focus();
    element("transport", HTMLFieldSetElement).disabled = element("routes", HTMLButtonElement).disabled = lastStep(scene) === 0;
    scrubber.max = String(lastStep(scene));
    finder.inputMode = scene.labels[0] === "0" && !scene.names ? "numeric" : "text";
    this.#painter.reset();
    const [first, last] = scene.geometry.extent;
    this.#camera.fit([pointOf(first), pointOf(last)]);
  }

  /** @returns {View} */
  get view() {
    return { step: this.#playback.step, selected: this.#selected, aim: this.#camera.aim, showsRoutes: this.#showsRoutes };
  }

  set view({ step, selected, aim, showsRoutes }) {
    this.#playback.jumpTo(step);
    this.#drawn = this.#playback.time;
    this.#camera.aim = aim;
    this.#showRoutes(showsRoutes);
    this.#select(selected);
  }

  playFromStart() {
    this.#playback.jumpTo(0);
    this.#act(() => this.#playback.playOrPause());
  }

  focus() {
    canvas.focus({ preventScroll: true });
  }

  get #scene() {
    return this.#playback.scene;
  }

  /** @returns {Record<string, () => void>[]} What each button does, and each key. */
  #actions() {
    const camera = this.#camera;
    const buttons = {
      "back": () => this.#playback.stepBy(-1),
      "play": () => this.#playback.playOrPause(),
      "forward": () => this.#playback.stepBy(1),
      "routes": () => this.#showRoutes(!this.#showsRoutes),
      "zoom-out": () => this.#zoom(1 / ZOOM_FACTOR),
      "zoom-in": () => this.#zoom(ZOOM_FACTOR),
      "fit": () => camera.fit(),
    };
    const keys = {
      " ": buttons.play,
      "ArrowLeft": buttons.back,
      "ArrowRight": buttons.forward,
      "ArrowUp": () => shift(speed, 1),
      "ArrowDown": () => shift(speed, -1),
      "Home": () => this.#playback.jumpTo(0),
      "End": () => this.#playback.jumpTo(Infinity),
      "PageUp": () => shift(picker, -1),
      "PageDown": () => shift(picker, 1),
      "Shift ArrowLeft": () => camera.pan(PAN_PIXELS, 0),
      "Shift ArrowRight": () => camera.pan(-PAN_PIXELS, 0),
      "Shift ArrowUp": () => camera.pan(0, PAN_PIXELS),
      "Shift ArrowDown": () => camera.pan(0, -PAN_PIXELS),
      "[": () => this.#selectNext(-1),
      "]": () => this.#selectNext(1),
      "Escape": () => this.#select(null),
      "-": buttons["zoom-out"],
      "+": buttons["zoom-in"],
      "=": buttons["zoom-in"],
      "0": buttons.fit,
      "f": () => finder.select(),
      "r": buttons.routes,
      "t": toggleTheme,
    };
    return [buttons, keys];
  }

  /**
   * A menu gets no key but Enter, which opens it: each has keys of its own here.
   * @param {KeyboardEvent} event
   * @param {Record<string, () => void>} keys
   */
  #onKey(event, keys) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (event.target === finder) {
      if (![" ", "Enter", "Escape"].includes(key)) return;
      this.focus();
    }
    const action = (event.shiftKey && keys[`Shift ${key}`]) || keys[key];
    const isButtonKey = event.target instanceof HTMLButtonElement && key === " ";
    const isBrowserKey = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (!action || isButtonKey || isBrowserKey) return;
    event.preventDefault();
    this.#act(action);
  }

  /** @param {() => void} action */
  #act(action) {
    action();
    if (this.#isFrameDue) return;
    [this.#isFrameDue, this.#lastTick] = [true, performance.now()];
    requestAnimationFrame(() => this.#tick());
  }

  #restyle() {
    this.#act(() => this.#painter.invalidate());
  }

  #tick() {
    const [now, playback] = [performance.now(), this.#playback];
    playback.advance(Number(speed.value) * Math.min((now - this.#lastTick) / 1000, MAX_FRAME_SECONDS));
    if (playback.time !== this.#drawn) this.#follow();
    this.#painter.paint(this.#camera, { scene: this.#scene, time: playback.time, selected: this.#selected, showsRoutes: this.#showsRoutes });
    this.#describe();
    [this.#isFrameDue, this.#lastTick, this.#drawn] = [playback.isMoving, now, playback.time];
    if (this.#isFrameDue) requestAnimationFrame(() => this.#tick());
    this.onDraw();
  }

  #describe() {
    const { scene, step, target, isPlaying } = this.#playback;
    scrubber.value = String(isPlaying ? step : target);
    say("clock", `${scene.directions === 0 ? "Step" : "Move"} ${step} of ${lastStep(scene)}`);
    say("play", isPlaying ? "Pause" : "Play");
    element("selection", HTMLElement).ariaLive = isPlaying ? "off" : "polite";
    say("selection", this.#selected === null ? this.#hint() : describePiece(scene, step, this.#selected));
  }

  #hint() {
    const [labels, noun] = [[...new Set(this.#scene.labels)], this.#scene.noun.toLowerCase()];
    if (finder.value.trim()) return `No ${noun} has that label. They go from ${labels[0]} to ${labels.at(-1)}.`;
    if (this.#showsRoutes && !hasRoomForRoutes(this.#scene)) return `In a crowd, each line is the way just ahead. Zoom in for more, or pick one ${noun} for all of it.`;
    const named = (this.#scene.names ?? []).slice(0, MAX_LISTED_NAMES).map((_, piece) => callName(this.#scene, piece));
    const roll = named.length === 0 ? "" : `${this.#scene.noun}s: ${named.join(", ")}${labels.length > named.length ? " and more" : ""}. `;
    return `${roll}Outlines mark the goals. Pick any ${noun} to see its route and to follow it.`;
  }

  /** @param {boolean} showsRoutes */
  #showRoutes(showsRoutes) {
    element("routes", HTMLElement).ariaPressed = String((this.#showsRoutes = showsRoutes));
  }

  #follow() {
    if (this.#selected !== null) this.#camera.follow(locate(this.#scene, this.#playback.time, this.#selected));
  }

  /** @param {number} factor */
  #zoom(factor) {
    this.#camera.zoom(factor);
    this.#follow();
  }

  /** @param {number | null} piece */
  #select(piece, typed = piece === null ? "" : this.#scene.labels[piece]) {
    this.#selected = piece;
    if (finder.value.trim() !== typed) finder.value = typed;
    this.#restyle();
  }

  /** @param {string} typed */
  #find(typed) {
    const { labels, names } = this.#scene;
    const labelled = labels.indexOf(labels.includes(typed) ? typed : typed.toLowerCase().replace(/^0+(?=\d)/, ""));
    const piece = labelled < 0 && names && typed ? names.indexOf(typed) : labelled;
    this.#select(piece < 0 ? null : piece, typed);
    this.#follow();
  }

  /** @param {Point} point */
  #selectAt(point) {
    const distances = this.#scene.labels.map((_, piece) => {
      const { x, y } = locate(this.#scene, this.#playback.time, piece);
      return Math.hypot(x - point.x, y - point.y);
    });
    const least = Math.min(...distances);
    this.#select(least <= Math.max(0.5, 16 / this.#camera.scale) ? distances.indexOf(least) : null);
  }

  /** @param {1 | -1} direction */
  #selectNext(direction) {
    const count = this.#scene.labels.length;
    if (count === 0) return;
    this.#select(((this.#selected ?? (direction > 0 ? -1 : 0)) + direction + count) % count);
    this.#follow();
  }
}
