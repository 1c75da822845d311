// One record, and where its pieces are at any time. A cell is one unit wide.

/**
 * What `html.rs` writes for a record. Lists of cells are flat: x, y, x, y, ...
 * @typedef {object} Scene
 * @property {string} verdict
 * @property {string} about
 * @property {string | null} fault
 * @property {string} noun What a piece is called.
 * @property {0 | 4 | 6 | 8} directions 0 where pieces move at once.
 * @property {string[]} board
 * @property {string[]} labels
 * @property {string[]} goalLabels
 * @property {string[]} colours
 * @property {number[]} goals
 * @property {number[][]} positions The start, and then the position after each move.
 * @property {number[][] | null} hops The cells landed on in each move.
 */

/** @typedef {{ x: number, y: number }} Point */

/**
 * The centre of a cell. Six directions make a triangular lattice.
 * @param {Scene} scene
 * @param {Point} cell
 * @returns {Point}
 */
export function centre(scene, { x, y }) {
  return scene.directions === 6 ? { x: x + y / 2, y: (y * Math.sqrt(3)) / 2 } : { x, y };
}

/**
 * @param {number[]} cells
 * @param {number} index
 * @returns {Point}
 */
export function cellIn(cells, index) {
  return { x: cells[2 * index], y: cells[2 * index + 1] };
}

/**
 * @param {Scene} scene
 * @returns {Point[]}
 */
export function freeCells(scene) {
  return scene.board.flatMap((row, y) => [...row].flatMap((mark, x) => (mark === "#" ? [] : [{ x, y }])));
}

/**
 * The corners of all that is drawn.
 * @param {Scene} scene
 * @returns {[Point, Point]}
 */
export function extent(scene) {
  const corners = [{ x: 0, y: 0 }, { x: scene.board[0].length - 1, y: scene.board.length - 1 }];
  const holes = scene.directions === 0 ? [] : freeCells(scene);
  const points = (holes.length > 0 ? holes : corners).map((cell) => centre(scene, cell));
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  return [
    { x: Math.min(...xs) - 0.5, y: Math.min(...ys) - 0.5 },
    { x: Math.max(...xs) + 0.5, y: Math.max(...ys) + 0.5 },
  ];
}

/**
 * The cells that a piece lands on in the move after `step`; none if it waits.
 * @param {Scene} scene
 * @param {number} step
 * @param {number} piece
 * @returns {Point[]}
 */
function landings(scene, step, piece) {
  const [from, to] = [cellIn(scene.positions[step], piece), cellIn(scene.positions[step + 1], piece)];
  const hops = scene.hops?.[step];
  if (from.x === to.x && from.y === to.y) return [];
  return hops ? Array.from({ length: hops.length / 2 }, (_, hop) => cellIn(hops, hop)) : [to];
}

/**
 * Every cell that a piece stands or lands on, in order.
 * @param {Scene} scene
 * @param {number} piece
 * @returns {Point[]}
 */
export function route(scene, piece) {
  const moves = scene.positions.slice(1).flatMap((_, step) => landings(scene, step, piece));
  return [cellIn(scene.positions[0], piece), ...moves];
}

/**
 * Where a piece is drawn at any time, and how high it is in a jump, from 0 to 1.
 * @param {Scene} scene
 * @param {number} time
 * @param {number} piece
 * @returns {Point & { height: number }}
 */
export function locate(scene, time, piece) {
  const step = Math.floor(time);
  const here = cellIn(scene.positions[step], piece);
  const ahead = time > step ? landings(scene, step, piece) : [];
  if (ahead.length === 0) return { ...centre(scene, here), height: 0 };
  const progress = (time - step) * ahead.length;
  const hop = Math.floor(progress);
  const [from, to, part] = [ahead[hop - 1] ?? here, ahead[hop], progress - hop];
  const isJump = scene.directions !== 0 && Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)) > 1;
  const between = { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
  return { ...centre(scene, between), height: isJump ? 4 * part * (1 - part) : 0 };
}

/**
 * The seconds that the move after `step` takes, at normal speed.
 * @param {Scene} scene
 * @param {number} step
 * @returns {number}
 */
export function duration(scene, step) {
  return scene.directions === 0 ? 0.3 : 0.15 + 0.35 * ((scene.hops?.[step]?.length ?? 2) / 2);
}
