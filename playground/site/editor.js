// Draws on a maze with a mouse, a finger or keys.

import { element, say } from "./dom.js";
import { MAX_SIDE, Maze } from "./maze.js";

const TOOLS = ["#", " ", ..."aAbBcC"];
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** In pixels. */
const MAX_CELL = 48;

const grid = element("maze", HTMLElement);
const sides = ["width", "height"].map((id) => element(id, HTMLInputElement));

/** @returns {[number, number] | null} Null if the fields are faulty, and then the browser says why. */
export function chosenSize() {
  return sides.every((side) => side.reportValidity()) ? [sides[0].valueAsNumber, sides[1].valueAsNumber] : null;
}

/** @param {string} mark */
function roleOf(mark) {
  return mark === "#" ? "wall" : /[a-z]/.test(mark) ? "start" : /[A-Z]/.test(mark) ? "goal" : "free";
}

/**
 * @param {string} tag
 * @param {object} properties
 */
function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

export class Editor {
  /** @type {Maze | null} */
  #maze = null;
  #tool = "#";
  #cursor = { x: 1, y: 1 };
  /** @type {string | null} What the stroke that is under way draws. */
  #stroke = null;
  #hasStrokeDrawn = false;
  #colours;
  #onEdit;

  /**
   * @param {string[]} colours Of the ghosts, in order.
   * @param {(text: string, isSameStroke: boolean) => void} onEdit
   */
  constructor(colours, onEdit) {
    this.#colours = colours;
    this.#onEdit = onEdit;
    const buttons = TOOLS.map((mark) => {
      const [name, isLetter] = [{ "#": "Wall", " ": "Erase" }[mark] ?? `${mark}: the ${roleOf(mark)} of ghost ${mark.toLowerCase()}`, /\w/.test(mark)];
      const button = make("button", { type: "button", textContent: isLetter ? mark : name, title: name, ariaLabel: name, ariaPressed: String(mark === "#") });
      button.addEventListener("click", () => {
        this.#tool = mark;
        for (const other of buttons) other.ariaPressed = String(other === button);
      });
      return button;
    });
    element("tools", HTMLElement).append(...buttons);
    grid.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      grid.setPointerCapture(event.pointerId);
      this.#cursor = this.#cellAt(event);
      this.#hasStrokeDrawn = false;
      this.#put((this.#stroke = this.#markForCursor()));
    });
    grid.addEventListener("pointermove", (event) => this.#drag(event));
    grid.addEventListener("lostpointercapture", () => (this.#stroke = null));
    grid.addEventListener("keydown", (event) => this.#onKey(event));
    element("resize", HTMLElement).addEventListener("click", () => this.#resize());
  }

  /**
   * @param {string} text
   * @param {number} index
   */
  open(text, index) {
    this.#maze = Maze.within(text, index);
    const short = this.#maze?.shortRows ?? [];
    say("padding", short.length === 0 ? "" : `The text is short in the ${short.length > 1 ? "rows" : "row"} at y = ${short.join(", ")}. The rest is shown as free cells, and drawing writes it so.`);
    element("canvas", HTMLElement).hidden = element("resize", HTMLElement).hidden = this.#maze === null;
    say("drawing-help", this.#maze
      ? "Each ghost goes from its small letter to its capital. Keys: arrows move, Space draws, and any letter places itself."
      : `Only a maze of up to ${MAX_SIDE} × ${MAX_SIDE} can be drawn on. Begin a new one: Back returns to this puzzle.`);
    this.#draw();
  }

  #draw() {
    if (!this.#maze) return;
    const { rows, width } = this.#maze;
    if (grid.children.length !== rows.length || grid.children[0].children.length !== width) {
      grid.replaceChildren(...rows.map(() => make("div", { role: "row" })));
      for (const row of grid.children) row.append(...rows[0].map(() => make("div", { role: "gridcell" })));
      grid.style.maxWidth = `${width * Math.min(MAX_CELL, (10 * MAX_CELL) / rows.length)}px`;
      [sides[0].valueAsNumber, sides[1].valueAsNumber] = [width, rows.length];
      this.#cursor = this.#clamped(this.#cursor.x, this.#cursor.y);
    }
    rows.forEach((row, y) => row.forEach((mark, x) => {
      const [cell, role, letter] = [this.#cell(x, y), roleOf(mark), /\w/.test(mark) ? mark : ""];
      const tabIndex = x === this.#cursor.x && y === this.#cursor.y ? 0 : -1;
      Object.assign(cell, { className: role, textContent: letter, ariaLabel: `(${x},${y}) ${role} ${letter}`, tabIndex });
      if (letter) cell.style.setProperty("--piece", this.#colours[(parseInt(letter, 36) - 10) % this.#colours.length]);
    }));
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #cell(x, y) {
    return /** @type {HTMLElement} */ (grid.children[y].children[x]);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #clamped(x, y) {
    const within = (/** @type {number} */ at, /** @type {Element} */ line) => Math.min(Math.max(0, Math.floor(at)), line.children.length - 1);
    return { x: within(x, grid.children[0]), y: within(y, grid) };
  }

  /** @param {PointerEvent} event */
  #cellAt({ clientX, clientY }) {
    const { left, top, width, height } = this.#cell(0, 0).getBoundingClientRect();
    return this.#clamped((clientX - left) / width, (clientY - top) / height);
  }

  /** The wall tool takes a wall away again. */
  #markForCursor() {
    return this.#tool === "#" && this.#maze?.rows[this.#cursor.y][this.#cursor.x] === "#" ? " " : this.#tool;
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    if (this.#stroke === null) return;
    const [to, isLetter] = [this.#cellAt(event), /\w/.test(this.#stroke)];
    // A quick stroke skips cells, which are filled in. No stroke wipes out a letter that it passes.
    for (let { x, y } = this.#cursor; x !== to.x || y !== to.y; this.#cursor = { x, y }) {
      if (Math.abs(to.x - x) > Math.abs(to.y - y)) x += Math.sign(to.x - x);
      else y += Math.sign(to.y - y);
      const role = roleOf(this.#maze?.rows[y][x] ?? "");
      if (role === "free" || (role === "wall" && !isLetter)) this.#put(this.#stroke, { x, y });
    }
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey) return;
    const [{ key }, arrow] = [event, ARROWS[event.key]];
    if (arrow) this.#cursor = this.#clamped(this.#cursor.x + arrow[0], this.#cursor.y + arrow[1]);
    else if (key === " " || key === "Enter") this.#put(this.#markForCursor());
    else if (key === "Backspace" || key === "Delete") this.#put(" ");
    else if (/^[a-z#]$/i.test(key)) this.#put(key);
    else return;
    event.preventDefault();
    this.#draw();
    this.#cell(this.#cursor.x, this.#cursor.y).focus();
  }

  /** @param {string} mark */
  #put(mark, { x, y } = this.#cursor) {
    if (!this.#maze || this.#maze.rows[y][x] === mark) return;
    this.#maze.put(x, y, mark);
    this.#onEdit(this.#maze.text(), this.#stroke !== null && this.#hasStrokeDrawn);
    this.#hasStrokeDrawn = true;
  }

  #resize() {
    const size = chosenSize();
    if (!this.#maze || !size) return;
    this.#maze.resize(...size);
    this.#onEdit(this.#maze.text(), false);
  }
}
