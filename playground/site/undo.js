// One history for typing and drawing. The browser's own is wiped whenever a script sets the text.

/** Of all the texts that are held. */
const MAX_CHARACTERS = 50_000_000;

export class Undo {
  /** @type {string[]} */
  #past = [];
  /** @type {string[]} */
  #future = [];
  #text = "";

  get canUndo() {
    return this.#past.length > 0;
  }

  /** @param {string} text If it is not the last that was recorded, it is another puzzle's, which has no history. */
  follow(text) {
    if (text !== this.#text) [this.#past, this.#future, this.#text] = [[], [], text];
  }

  /**
   * @param {string} text
   * @param {boolean} goesOn Whether it is undone with the change before it.
   */
  record(text, goesOn) {
    if (text === this.#text) return;
    if (!goesOn || !this.canUndo || this.#future.length > 0) this.#past.push(this.#text);
    [this.#future, this.#text] = [[], text];
    for (let held = this.#past.reduce((sum, { length }) => sum + length, 0); held > MAX_CHARACTERS; ) held -= this.#past.shift()?.length ?? held;
  }

  /**
   * @param {boolean} isRedo
   * @returns {{ text: string, caret: number } | null} The caret is at the end of what has changed.
   */
  step(isRedo) {
    const [from, to] = isRedo ? [this.#future, this.#past] : [this.#past, this.#future];
    const [before, text] = [this.#text, from.pop()];
    if (text === undefined) return null;
    to.push(before);
    this.#text = text;
    let same = 0;
    while (same < text.length && text.at(-1 - same) === before.at(-1 - same)) same++;
    return { text, caret: text.length - same };
  }
}
