// Draws each frame: the backdrop, which is kept until the view changes, and the pieces on it.

/** @import { Camera } from "./camera.js" */
/** @import { Scene } from "./scene.js" */
import { MIN_DETAIL_SCALE, drawArrows, drawGoal, drawLabel, drawLattice, drawMaze, drawRoute, themeColour, wallPicture } from "./backdrop.js";
import { locate } from "./scene.js";

/**
 * @typedef {object} Frame
 * @property {Scene} scene
 * @property {number} time
 * @property {number | null} selected
 * @property {boolean} showsRoutes
 */

/** With more pieces than this, goals are drawn faintly. */
const CROWD = 12;

export class Painter {
  #context;
  #backdrop = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  #isBackdropStale = true;
  /** @type {HTMLCanvasElement | null} */
  #walls = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /** Call when anything but the time has changed. */
  invalidate() {
    this.#isBackdropStale = true;
  }

  /** Call when the scene or the theme has changed. */
  reset() {
    this.#walls = null;
    this.invalidate();
  }

  /**
   * @param {Camera} camera
   * @param {Frame} frame
   */
  paint(camera, frame) {
    const context = this.#context;
    const { clientWidth: width, clientHeight: height } = context.canvas;
    if (width === 0 || height === 0) return;
    if (this.#isBackdropStale) {
      for (const layer of [context, this.#backdrop]) {
        Object.assign(layer.canvas, { width: Math.ceil(width * devicePixelRatio), height: Math.ceil(height * devicePixelRatio) });
        layer.scale(devicePixelRatio, devicePixelRatio);
      }
      this.#paintBackdrop(camera, frame);
      this.#isBackdropStale = false;
    }
    context.drawImage(this.#backdrop.canvas, 0, 0, context.canvas.width / devicePixelRatio, context.canvas.height / devicePixelRatio);
    this.#paintPieces(camera, frame);
  }

  /**
   * @param {Camera} camera
   * @param {Frame} frame
   */
  #paintBackdrop(camera, { scene, selected, showsRoutes }) {
    const context = this.#backdrop;
    context.fillStyle = themeColour("paper");
    context.fillRect(0, 0, context.canvas.width / devicePixelRatio, context.canvas.height / devicePixelRatio);
    if (scene.directions === 0) drawMaze(context, camera, (this.#walls ??= wallPicture(scene)));
    else drawLattice(context, camera, scene);
    drawArrows(context, camera, scene);
    // Where pieces jump, no goal is one piece's own.
    const own = scene.directions === 0 ? selected : null;
    const opacity = own !== null ? 0.25 : scene.directions === 0 && scene.labels.length > CROWD ? 0.55 : 1;
    if (showsRoutes) for (const piece of scene.labels.keys()) drawRoute(context, camera, scene, piece, false);
    for (const piece of scene.labels.keys()) drawGoal(context, camera, scene, piece, opacity);
    if (selected !== null) drawRoute(context, camera, scene, selected, true);
    if (own !== null) drawGoal(context, camera, scene, own, 1);
  }

  /**
   * @param {Camera} camera
   * @param {Frame} frame
   */
  #paintPieces(camera, { scene, time, selected }) {
    const context = this.#context;
    const { clientWidth: width, clientHeight: height } = context.canvas;
    const pieces = scene.labels.map((_, piece) => ({ piece, ...locate(scene, time, piece) }));
    const isRaised = (/** @type {typeof pieces[number]} */ { piece, height }) => height > 0 || piece === selected;
    const ink = themeColour("ink");
    for (const { piece, x, y, height: lift } of [...pieces.filter((piece) => !isRaised(piece)), ...pieces.filter(isRaised)]) {
      const pixel = camera.toPixel({ x, y: y - 0.3 * lift });
      const radius = Math.max(piece === selected ? 10 : 1.6, camera.scale * (0.38 + 0.08 * lift));
      if (Math.min(pixel.x, pixel.y, width - pixel.x, height - pixel.y) < -radius) continue;
      context.globalAlpha = selected === null || piece === selected || scene.labels.length <= CROWD ? 1 : 0.4;
      context.beginPath();
      context.arc(pixel.x, pixel.y, radius, 0, 2 * Math.PI);
      context.fillStyle = scene.colours[piece];
      context.fill();
      if (piece === selected) {
        context.strokeStyle = ink;
        context.lineWidth = Math.max(2, 0.05 * camera.scale);
        context.stroke();
      }
      if (camera.scale >= MIN_DETAIL_SCALE || piece === selected) {
        context.fillStyle = "#fff";
        drawLabel(context, scene.labels[piece], pixel, 2 * radius);
      }
    }
    context.globalAlpha = 1;
  }
}
