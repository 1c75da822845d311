// Draws the ways that pieces take.

/** @import { Camera } from "./camera.js" */
/** @import { Point, Scene } from "./scene.js" */
import { centre, landings, lastStep, locate, route } from "./scene.js";

/** More moves than this, drawn at once, are slow and cannot be told apart. */
const MAX_DRAWN_MOVES = 4000;
const MIN_DRAWN_STEPS = 3;
/** Routes that share cells run side by side in so many tracks. */
const TRACKS = 5;

/**
 * @param {Scene} scene
 * @returns {boolean}
 */
export function hasRoomForRoutes(scene) {
  return scene.labels.length * lastStep(scene) <= MAX_DRAWN_MOVES;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} pixels
 * @param {Point[]} dots
 */
function strokeLine(context, pixels, dots) {
  context.beginPath();
  for (const { x, y } of pixels) context.lineTo(x, y);
  context.stroke();
  for (const { x, y } of dots) {
    context.beginPath();
    context.arc(x, y, 1.4 * context.lineWidth, 0, 2 * Math.PI);
    context.fill();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {number} lineWidth
 */
function takePen(context, colour, lineWidth) {
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth, lineJoin: "round" });
}

/**
 * The whole route of one piece.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {number} piece
 */
export function drawRoute(context, camera, scene, piece) {
  const pixels = route(scene, piece).map((cell) => camera.toPixel(centre(scene, cell)));
  takePen(context, scene.colours[piece], Math.max(2.5, 0.11 * camera.scale));
  strokeLine(context, pixels, scene.directions === 0 ? pixels.slice(0, 1) : pixels);
}

/**
 * Every route. In a crowd, it is the way ahead of each piece in view, and longer as they are fewer.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {number} time
 * @param {number[]} inView
 */
export function drawRoutes(context, camera, scene, time, inView) {
  const [isWhole, tracks] = [hasRoomForRoutes(scene), Math.min(TRACKS, scene.labels.length)];
  const first = isWhole ? 0 : Math.ceil(time);
  const last = Math.min(lastStep(scene), isWhole ? Infinity : first + Math.max(MIN_DRAWN_STEPS, Math.floor(MAX_DRAWN_MOVES / inView.length)));
  const isOneColour = scene.labels.length > 1 && new Set(scene.colours).size === 1;
  for (const piece of isWhole ? scene.labels.keys() : inView) {
    const shift = 0.12 * ((piece % tracks) - (tracks - 1) / 2);
    const points = route(scene, piece, first, last).map((cell) => centre(scene, cell));
    const pixels = (isWhole ? points : [locate(scene, time, piece), ...points]).map(({ x, y }) => camera.toPixel({ x: x + shift, y: y + shift }));
    // The golden angle keeps the hues of near numbers far apart.
    takePen(context, isOneColour ? `hsl(${(215 + 137.5 * piece) % 360} 65% 48%)` : scene.colours[piece], Math.max(1, 0.06 * camera.scale));
    strokeLine(context, pixels, !isWhole ? [] : scene.directions === 0 ? pixels.slice(0, 1) : pixels);
  }
}

/**
 * The arcs of the move that is under way or was made last, and a dot where each hop took off.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {number} time
 */
export function drawTrace(context, camera, scene, time) {
  const step = Math.ceil(time) - 1;
  for (const piece of step < 0 ? [] : scene.labels.keys()) {
    const hops = landings(scene, step, piece).length;
    if (hops === 0) continue;
    /** The piece's places so far, at so many times in each hop. */
    const places = (/** @type {number} */ each) => {
      const times = Array.from({ length: Math.ceil((time - step) * hops * each) }, (_, part) => step + part / (hops * each));
      return times.map((then) => camera.toPixel(locate(scene, then, piece)));
    };
    takePen(context, scene.colours[piece], Math.max(2, 0.07 * camera.scale));
    context.globalAlpha = 0.6;
    strokeLine(context, [...places(12), camera.toPixel(locate(scene, time, piece))], places(1));
    context.globalAlpha = 1;
  }
}
