// Draws what does not move: the board, the goals and the routes.

/** @import { Camera } from "./camera.js" */
/** @import { Point, Scene } from "./scene.js" */
import { cellIn, centre, freeCells, route } from "./scene.js";

/** Below this many pixels a cell, labels and grid lines cannot be made out. */
export const MIN_DETAIL_SCALE = 11;
const LARGE_MAP = 2000;
/** Below this many, nor can arrows. */
const MIN_ARROW_SCALE = 4;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { "<": [-1, 0], ">": [1, 0], "^": [0, -1], v: [0, 1] };

/**
 * @param {string} name
 * @returns {string}
 */
export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * Writes a label that fits within `size` pixels.
 * @param {CanvasRenderingContext2D} context
 * @param {string} label
 * @param {Point} pixel
 * @param {number} size
 */
export function drawLabel(context, label, { x, y }, size) {
  const height = Math.round(size * Math.min(0.6, 1.42 / label.length));
  const font = `600 ${height}px system-ui, sans-serif`;
  // Setting a font is slow, even to the same one.
  if (context.font !== font) context.font = font;
  context.textAlign = "center";
  context.fillText(label, x, y + 0.35 * height);
}

/**
 * A picture of the walls with one pixel a cell, which is quick to draw at any scale.
 * @param {Scene} scene
 * @returns {HTMLCanvasElement}
 */
export function wallPicture({ board }) {
  const picture = Object.assign(document.createElement("canvas"), { width: board[0].length, height: board.length });
  const context = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  const pixels = context.createImageData(picture.width, picture.height);
  board.forEach((row, y) => {
    for (let x = 0; x < row.length; x++) pixels.data[4 * (y * row.length + x) + 3] = row[x] === "#" ? 255 : 0;
  });
  context.putImageData(pixels, 0, 0);
  context.globalCompositeOperation = "source-in";
  context.fillStyle = themeColour("wall");
  context.fillRect(0, 0, picture.width, picture.height);
  return picture;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {HTMLCanvasElement} walls
 */
export function drawMaze(context, camera, walls) {
  const { x, y } = camera.toPixel({ x: -0.5, y: -0.5 });
  const [width, height] = [walls.width * camera.scale, walls.height * camera.scale];
  context.fillStyle = themeColour("floor");
  context.fillRect(x, y, width, height);
  context.fillStyle = themeColour("line");
  if (camera.scale >= MIN_DETAIL_SCALE) {
    for (let column = 1; column < walls.width; column++) context.fillRect(Math.round(x + column * camera.scale), y, 1, height);
    for (let row = 1; row < walls.height; row++) context.fillRect(x, Math.round(y + row * camera.scale), width, 1);
  }
  context.imageSmoothingEnabled = camera.scale < 2;
  // On a large map the pieces are specks, which heavy walls would drown.
  context.globalAlpha = walls.width * walls.height > LARGE_MAP ? 0.4 : 1;
  context.drawImage(walls, x, y, width, height);
  context.globalAlpha = 1;
  context.strokeStyle = themeColour("wall");
  context.lineWidth = 1.5;
  context.strokeRect(x, y, width, height);
}

/**
 * A chevron on each cell of a one-way lane that is in view.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Scene} scene
 */
export function drawArrows(context, camera, { board }) {
  if (camera.scale < MIN_ARROW_SCALE) return;
  const [chevrons, unit, corner] = [new Path2D(), camera.scale / 10, camera.toPixel({ x: 0, y: 0 })];
  const [left, top] = [corner.x, corner.y].map((pixel) => Math.max(0, Math.floor(-pixel / camera.scale)));
  const [columns, rows] = [context.canvas.width, context.canvas.height].map((size) => 2 + size / devicePixelRatio / camera.scale);
  board.slice(top, top + rows).forEach((row, down) => {
    [...row.slice(left, left + columns)].forEach((mark, right) => {
      const [dx, dy] = ARROWS[mark] ?? [0, 0];
      if (dx === dy) return;
      const { x, y } = camera.toPixel({ x: left + right, y: top + down });
      chevrons.moveTo(x - unit * (dx + 2 * dy), y - unit * (dy - 2 * dx));
      chevrons.lineTo(x + unit * dx, y + unit * dy);
      chevrons.lineTo(x - unit * (dx - 2 * dy), y - unit * (dy + 2 * dx));
    });
  });
  context.strokeStyle = themeColour("hole");
  context.lineWidth = Math.max(1, 0.7 * unit);
  context.stroke(chevrons);
}

/**
 * Holes, joined along the lines that pieces move on.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Scene} scene
 */
export function drawLattice(context, camera, scene) {
  const [lines, holes] = [new Path2D(), new Path2D()];
  for (const cell of freeCells(scene)) {
    const from = camera.toPixel(centre(scene, cell));
    for (const [right, down] of [[1, 0], [0, 1], [-1, 1], [1, 1]].slice(0, scene.directions / 2)) {
      if (scene.board[cell.y + down]?.[cell.x + right] !== ".") continue;
      const to = camera.toPixel(centre(scene, { x: cell.x + right, y: cell.y + down }));
      lines.moveTo(from.x, from.y);
      lines.lineTo(to.x, to.y);
    }
    holes.moveTo(from.x, from.y);
    holes.arc(from.x, from.y, 0.11 * camera.scale, 0, 2 * Math.PI);
  }
  context.strokeStyle = themeColour("line");
  context.lineWidth = Math.max(1, 0.04 * camera.scale);
  context.stroke(lines);
  context.fillStyle = themeColour("hole");
  context.fill(holes);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {number} piece
 * @param {number} opacity
 */
export function drawGoal(context, camera, scene, piece, opacity) {
  const pixel = camera.toPixel(centre(scene, cellIn(scene.goals, piece)));
  const [size, isHole] = [0.86 * camera.scale, scene.directions !== 0];
  context.beginPath();
  context.roundRect(pixel.x - size / 2, pixel.y - size / 2, size, size, size * (isHole ? 0.5 : 0.14));
  context.globalAlpha = isHole ? 1 : 0.75 * opacity;
  context.fillStyle = themeColour("floor");
  context.fill();
  context.fillStyle = context.strokeStyle = scene.colours[piece];
  context.globalAlpha = 0.14 * opacity;
  context.fill();
  context.globalAlpha = opacity;
  context.lineWidth = Math.max(0.6, 0.045 * camera.scale);
  context.stroke();
  if (camera.scale >= MIN_DETAIL_SCALE) drawLabel(context, scene.goalLabels[piece], pixel, 0.85 * size);
  context.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {number} piece
 * @param {boolean} isAlone Routes drawn together are thinner, and set apart where they share cells.
 */
export function drawRoute(context, camera, scene, piece, isAlone) {
  const lanes = isAlone ? 1 : Math.min(5, scene.labels.length);
  const shift = 0.11 * camera.scale * ((piece % lanes) - (lanes - 1) / 2);
  const pixels = route(scene, piece).map((cell) => camera.toPixel(centre(scene, cell)));
  context.lineWidth = isAlone ? Math.max(2.5, 0.13 * camera.scale) : Math.max(0.5, 0.06 * camera.scale);
  context.lineCap = context.lineJoin = "round";
  context.fillStyle = context.strokeStyle = scene.colours[piece];
  context.beginPath();
  for (const { x, y } of pixels) context.lineTo(x + shift, y + shift);
  context.stroke();
  context.beginPath();
  for (const { x, y } of scene.directions === 0 ? pixels.slice(0, 1) : pixels) {
    context.moveTo(x + shift, y + shift);
    context.arc(x + shift, y + shift, 1.3 * context.lineWidth, 0, 2 * Math.PI);
  }
  context.fill();
}
