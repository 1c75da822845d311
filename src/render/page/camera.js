// Pan and zoom, by mouse, touch and keys.

/** @import { Point } from "./scene.js" */

const MARGIN = 16;
const MAX_SCALE = 160;
/** A press that moves less than this many pixels is a click. */
const CLICK_DISTANCE = 5;

export class Camera {
  /** Pixels for one cell. */
  scale = 1;
  /** The pixel at which the origin is drawn. */
  origin = { x: 0, y: 0 };
  #minScale = 1;
  #canvas;
  #onChange;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  #dragged = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onChange
   * @param {(point: Point) => void} onClick Gets a point of the board.
   */
  constructor(canvas, onChange, onClick) {
    this.#canvas = canvas;
    this.#onChange = onChange;
    canvas.addEventListener("pointerdown", (event) => {
      if (this.#pointers.size === 0) this.#dragged = 0;
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    canvas.addEventListener("pointerup", (event) => {
      if (this.#pointers.delete(event.pointerId) && this.#dragged < CLICK_DISTANCE) {
        onClick(this.toBoard({ x: event.offsetX, y: event.offsetY }));
      }
    });
    const onWheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / (event.deltaMode === 0 ? 400 : 12)), { x: event.offsetX, y: event.offsetY });
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }

  /** @param {[Point, Point]} corners */
  fit([first, last]) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const scales = [(width - 2 * MARGIN) / (last.x - first.x), (height - 2 * MARGIN) / (last.y - first.y)];
    this.scale = Math.max(0.01, Math.min(...scales, MAX_SCALE / 2));
    this.#minScale = this.scale / 2;
    this.origin = { x: (width - this.scale * (first.x + last.x)) / 2, y: (height - this.scale * (first.y + last.y)) / 2 };
    this.#onChange();
  }

  /**
   * @param {number} factor
   * @param {Point} pivot The pixel that stays put.
   */
  zoom(factor, pivot = { x: this.#canvas.clientWidth / 2, y: this.#canvas.clientHeight / 2 }) {
    const fixed = this.toBoard(pivot);
    this.scale = Math.min(MAX_SCALE, Math.max(this.#minScale, this.scale * factor));
    this.origin = { x: pivot.x - fixed.x * this.scale, y: pivot.y - fixed.y * this.scale };
    this.#onChange();
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.origin = { x: this.origin.x + right, y: this.origin.y + down };
    this.#onChange();
  }

  /**
   * Centres the view on a point of the board, if it is out of sight.
   * @param {Point} point
   */
  reveal(point) {
    const [{ x, y }, { clientWidth: width, clientHeight: height }] = [this.toPixel(point), this.#canvas];
    if (Math.min(x, y, width - x, height - y) < 0) this.pan(width / 2 - x, height / 2 - y);
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toPixel({ x, y }) {
    return { x: this.origin.x + x * this.scale, y: this.origin.y + y * this.scale };
  }

  /**
   * @param {Point} pixel
   * @returns {Point}
   */
  toBoard({ x, y }) {
    return { x: (x - this.origin.x) / this.scale, y: (y - this.origin.y) / this.scale };
  }

  /** @param {PointerEvent} event */
  #drag({ pointerId, offsetX: x, offsetY: y }) {
    const before = this.#pointers.get(pointerId);
    if (!before) return;
    const other = [...this.#pointers.values()].find((pointer) => pointer !== before);
    this.#pointers.set(pointerId, { x, y });
    this.#dragged += Math.hypot(x - before.x, y - before.y);
    if (other) {
      const span = (/** @type {Point} */ finger) => Math.max(1, Math.hypot(finger.x - other.x, finger.y - other.y));
      this.zoom(span({ x, y }) / span(before), other);
    } else {
      this.pan(x - before.x, y - before.y);
    }
  }
}
