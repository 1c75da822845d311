// Pan and zoom, by mouse, touch and keys.

/** @import { Point } from "./scene.js" */

/** @typedef {{ middle: Point, scale: number } | null} Aim Null while the view fits the board. */

/** Room for the axes. */
const MARGIN = 30;
const MAX_SCALE = 160;
/** A press that moves less than this many pixels is a click. */
const CLICK_DISTANCE = 5;

export class Camera {
  /** Pixels for one cell. */
  scale = 1;
  /** The pixel at which the origin is drawn. */
  origin = { x: 0, y: 0 };
  #minScale = 1;
  /** @type {[Point, Point]} The corners of the board. */
  #corners = [{ x: 0, y: 0 }, { x: 1, y: 1 }];
  /** Until the user moves the view, it goes on fitting the board. */
  #isFitted = true;
  #size = { x: 0, y: 0 };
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
      // On a page that scrolls, the wheel is the page's until the board is clicked.
      if (document.documentElement.scrollHeight > innerHeight && document.activeElement !== canvas && !event.ctrlKey) return;
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / (event.deltaMode === 0 ? 400 : 12)), { x: event.offsetX, y: event.offsetY });
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
    new ResizeObserver(() => this.#resize()).observe(canvas);
  }

  fit(corners = this.#corners) {
    const [[first, last], { clientWidth: width, clientHeight: height }] = [corners, this.#canvas];
    [this.#corners, this.#size, this.#isFitted] = [corners, { x: width, y: height }, true];
    const scales = [(width - 2 * MARGIN) / (last.x - first.x), (height - 2 * MARGIN) / (last.y - first.y)];
    this.scale = Math.max(0.01, Math.min(...scales, MAX_SCALE / 2));
    this.#minScale = this.scale / 2;
    this.origin = { x: (width - this.scale * (first.x + last.x)) / 2, y: (height - this.scale * (first.y + last.y)) / 2 };
    this.#onChange();
  }

  /** @returns {Aim} */
  get aim() {
    return this.#isFitted ? null : { middle: this.toBoard({ x: this.#size.x / 2, y: this.#size.y / 2 }), scale: this.scale };
  }

  set aim(aim) {
    if (!aim) return;
    this.scale = aim.scale;
    const { x, y } = this.toPixel(aim.middle);
    this.pan(this.#size.x / 2 - x, this.#size.y / 2 - y);
  }

  /**
   * @param {number} factor
   * @param {Point} pivot The pixel that stays put.
   */
  zoom(factor, pivot = { x: this.#canvas.clientWidth / 2, y: this.#canvas.clientHeight / 2 }) {
    const fixed = this.toBoard(pivot);
    this.scale = Math.min(MAX_SCALE, Math.max(this.#minScale, this.scale * factor));
    const moved = this.toPixel(fixed);
    this.pan(pivot.x - moved.x, pivot.y - moved.y);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.origin = { x: this.origin.x + right, y: this.origin.y + down };
    this.#isFitted = false;
    this.#onChange();
  }

  /**
   * Keeps a point of the board in the middle of the view, unless the whole board is in sight.
   * @param {Point} point
   */
  follow(point) {
    if (this.#corners.every((corner) => this.sees(corner, 0))) return;
    const [{ x, y }, size] = [this.toPixel(point), this.#size];
    const shift = (/** @type {number} */ at, /** @type {number} */ side) => Math.min(Math.max(at, 0.35 * side), 0.65 * side) - at;
    const [right, down] = [shift(x, size.x), shift(y, size.y)];
    if (right !== 0 || down !== 0) this.pan(right, down);
  }

  /**
   * Whether a point of the board is within so many cells of the view.
   * @param {Point} point
   * @returns {boolean}
   */
  sees(point, cells = 1) {
    const { x, y } = this.toPixel(point);
    return Math.min(x, y, this.#size.x - x, this.#size.y - y) >= -cells * this.scale;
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

  #resize() {
    if (this.#isFitted) return this.fit();
    const before = this.#size;
    this.#size = { x: this.#canvas.clientWidth, y: this.#canvas.clientHeight };
    this.pan((this.#size.x - before.x) / 2, (this.#size.y - before.y) / 2);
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
    } else if (this.#dragged >= CLICK_DISTANCE) {
      this.pan(x - before.x, y - before.y);
    }
  }
}
