// One maze within contest input, as rows of marks that can be changed and written back. The solver alone judges the text.

export const MAX_SIDE = 32;

/** @param {string[][]} rows */
const transposed = (rows) => rows[0].map((_, x) => rows.map((row) => row[x]));
/** @param {string[]} line */
const isWall = (line) => line.every((mark) => mark === "#");

/**
 * @param {string[][]} rows
 * @param {number} count
 */
function stretched(rows, count) {
  const edge = rows.slice(-1).filter(isWall);
  const fresh = transposed(rows).map((column) => (isWall(column) ? "#" : " "));
  return [...Array.from({ length: count - edge.length }, (_, y) => (y < rows.length - edge.length ? rows[y] : fresh)), ...edge];
}

export class Maze {
  #before;
  #after;

  /**
   * @param {string[][]} rows
   * @param {string[]} before The lines of the input before this maze.
   * @param {string[]} after
   */
  constructor(rows, before, after) {
    this.rows = rows;
    this.#before = before;
    this.#after = after;
  }

  /**
   * An empty room, with one ghost.
   * @param {number} width At least 4.
   * @param {number} height
   */
  static room(width, height) {
    const isEdge = (/** @type {number} */ at, /** @type {number} */ side) => at === 0 || at === side - 1;
    /** @type {string[][]} */
    const rows = Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => (isEdge(x, width) || isEdge(y, height) ? "#" : " ")));
    [rows[1][1], rows[height - 2][width - 2]] = ["a", "A"];
    return new Maze(rows, [], ["0 0 0", ""]);
  }

  /**
   * @param {string} text
   * @param {number} index
   * @returns {Maze | null} Null if there is no such maze, or if drawing on it would drop any of it.
   */
  static within(text, index) {
    const lines = text.split("\n");
    const headers = [...lines.keys()].filter((line) => /^\s*\d+\s+\d+\s+\d+\s*$/.test(lines[line]));
    if (index >= headers.length) return null;
    const [first, [width, height]] = [headers[index] + 1, lines[headers[index]].trim().split(/\s+/).map(Number)];
    if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_SIDE || first + height > (headers[index + 1] ?? lines.length)) return null;
    const rows = lines.slice(first, first + height).map((line) => [...line.trimEnd().padEnd(width)]);
    return rows.every((row) => row.length === width) ? new Maze(rows, lines.slice(0, first - 1), lines.slice(first + height)) : null;
  }

  get width() {
    return this.rows[0].length;
  }

  /**
   * A letter moves from where it was.
   * @param {number} x
   * @param {number} y
   * @param {string} mark
   */
  put(x, y, mark) {
    if (/[a-z]/i.test(mark)) this.rows = this.rows.map((row) => row.map((old) => (old === mark ? " " : old)));
    this.rows[y][x] = mark;
  }

  /**
   * A wall along the right or the bottom edge moves with it.
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.rows = transposed(stretched(transposed(stretched(this.rows, height)), width));
  }

  /** The whole input. */
  text() {
    const rows = this.rows.map((row) => row.join(""));
    const ghosts = Math.max(0, ...[...rows.join("").matchAll(/[a-z]/gi)].map(([letter]) => parseInt(letter, 36) - 9));
    return [...this.#before, `${this.width} ${rows.length} ${ghosts}`, ...rows, ...this.#after].join("\n");
  }
}
