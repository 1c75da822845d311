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
  /** @type {number[]} The rows that the text has shorter than the maze is wide. */
  shortRows = [];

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
    let [first, width, height] = [0, 0, 0];
    // As the reader does, this goes from each maze to the next, so that both count the same cases.
    for (let maze = 0; maze <= index; maze++) {
      for (first += height; lines[first]?.trim() === ""; ) first++;
      [width, height] = /^\s*(\d+)\s+(\d+)\s+\d+\s*$/.exec(lines[first++] ?? "")?.slice(1).map(Number) ?? [0, 0];
      if (Math.min(width, height) < 1 || first + height > lines.length) return null;
    }
    const written = lines.slice(first, first + height);
    if (Math.max(width, height) > MAX_SIDE || written.some((line) => /\d/.test(line) || [...line.trimEnd()].length > width)) return null;
    const maze = new Maze(written.map((line) => [...line.trimEnd().padEnd(width)]), lines.slice(0, first - 1), lines.slice(first + height));
    maze.shortRows = [...written.keys()].filter((y) => written[y].length < width);
    return maze;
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
