// One record, and where its pieces are at any time. A cell is one unit wide.

/**
 * What `html.rs` writes for a record. Lists of cells are flat: x, y, x, y, ...
 * @typedef {object} Scene
 * @property {string} verdict
 * @property {string} summary The verdict in a few words.
 * @property {string} about
 * @property {string | null} fault
 * @property {number | null} faultyStep
 * @property {number[]} faultyCells
 * @property {Geometry} geometry
 * @property {boolean} hasRowsAndColumns Whether cells are named (row,column) from 1, and not (x,y) from 0.
 * @property {number[] | null} kinds Of each piece, where a goal is for any piece of its kind.
 * @property {string} noun What a piece is called.
 * @property {0 | 4 | 6 | 8} directions 0 where pieces move at once.
 * @property {string[]} board
 * @property {string[]} labels
 * @property {string[] | null} [names] What the input calls the pieces.
 * @property {string[]} goalLabels
 * @property {string[]} colours
 * @property {number[]} goals
 * @property {number[][]} positions The start, and then the position after each move.
 * @property {number[][] | null} hops The cells landed on in each move.
 */

/**
 * The shapes, sizes and timing that the picture has too. `geometry.rs` explains each.
 * @typedef {object} Geometry
 * @property {Pair} row
 * @property {[Pair, Pair]} extent
 * @property {Pair[]} holes
 * @property {[Pair, Pair][]} lines
 * @property {Record<string, Pair[] | undefined>} chevrons
 * @property {number} pieceRadius
 * @property {number} goalRadius
 * @property {number} goalRounding
 * @property {number} holeRadius
 * @property {number} faultRadius
 * @property {number} lineWidth
 * @property {number} jumpHeight
 * @property {Pair} label
 * @property {Pair} seconds
 */

/** @typedef {[number, number]} Pair */
/** @typedef {{ x: number, y: number }} Point */

const MAX_LISTED_GOALS = 4;

/**
 * @param {Pair} pair
 * @returns {Point}
 */
export function pointOf([x, y]) {
  return { x, y };
}

/**
 * @param {Scene} scene
 * @param {Point} cell
 * @returns {Point}
 */
export function centre({ geometry: { row } }, { x, y }) {
  return { x: x + y * row[0], y: y * row[1] };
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
 * @param {number[]} cells
 * @returns {Point[]}
 */
export function cellsIn(cells) {
  return Array.from({ length: cells.length / 2 }, (_, index) => cellIn(cells, index));
}

/**
 * @param {Scene} scene
 * @returns {number}
 */
export function lastStep(scene) {
  return scene.positions.length - 1;
}

/**
 * The pieces whose goals would do for this one.
 * @param {Scene} scene
 * @param {number} piece
 * @returns {number[]}
 */
export function fellows({ kinds }, piece) {
  return kinds ? [...kinds.keys()].filter((other) => kinds[other] === kinds[piece]) : [piece];
}

/**
 * The cells that a piece lands on in the move after `step`; none if it waits.
 * @param {Scene} scene
 * @param {number} step
 * @param {number} piece
 * @returns {Point[]}
 */
export function landings(scene, step, piece) {
  const [from, to] = [cellIn(scene.positions[step], piece), cellIn(scene.positions[step + 1], piece)];
  const hops = scene.hops?.[step];
  if (from.x === to.x && from.y === to.y) return [];
  return hops ? cellsIn(hops) : [to];
}

/**
 * Every cell that a piece stands or lands on between two steps, in order.
 * @param {Scene} scene
 * @param {number} piece
 * @returns {Point[]}
 */
export function route(scene, piece, first = 0, last = lastStep(scene)) {
  const cells = [cellIn(scene.positions[first], piece)];
  for (let step = first; step < last; step++) cells.push(...landings(scene, step, piece));
  return cells;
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
  const progress = (time - step) * ahead.length;
  const hop = Math.floor(progress);
  const [from, to, part] = [ahead[hop - 1] ?? here, ahead[hop] ?? here, progress - hop];
  const isJump = scene.directions !== 0 && Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)) > 1;
  const height = isJump ? 4 * part * (1 - part) : 0;
  const { x, y } = centre(scene, { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part });
  return { x, y: y - scene.geometry.jumpHeight * height, height };
}

/**
 * The seconds that the move after `step` takes, at normal speed.
 * @param {Scene} scene
 * @param {number} step
 * @returns {number}
 */
export function duration({ geometry: { seconds }, hops }, step) {
  return seconds[0] + (seconds[1] * (hops?.[step]?.length ?? 2)) / 2;
}

/**
 * A piece's label, with any name that it has.
 * @param {Scene} scene
 * @param {number} piece
 * @returns {string}
 */
export function callName({ labels, names }, piece) {
  return names ? `${labels[piece]} (${names[piece]})` : labels[piece];
}

/**
 * Where a piece is and where it is bound, in the input's own coordinates.
 * @param {Scene} scene
 * @param {number} step
 * @param {number} piece
 * @returns {string}
 */
export function describePiece(scene, step, piece) {
  const name = (/** @type {Point} */ { x, y }) => (scene.hasRowsAndColumns ? `(${y + 1},${x + 1})` : `(${x},${y})`);
  const [now, start] = [step, 0].map((time) => name(cellIn(scene.positions[time], piece)));
  const goals = fellows(scene, piece).map((other) => name(cellIn(scene.goals, other)));
  const goal = goals.length > MAX_LISTED_GOALS ? `any of ${goals.length} goals` : goals.join(" or ");
  const [who, axes] = [`${scene.noun} ${callName(scene, piece)}`, scene.hasRowsAndColumns ? "(row,column)" : "(x,y)"];
  if (lastStep(scene) === 0) return `${who} starts on ${axes} = ${start}, and its goal is ${goal}.`;
  return `${who} is on ${axes} = ${now}, and goes from ${start} to ${goal}.`;
}
