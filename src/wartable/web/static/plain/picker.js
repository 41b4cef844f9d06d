/** Turns presses on cells and cards into one of the legal actions. */

import { button, enable, fill, h, set, titled } from "../kit/dom.js";

/** @typedef {{action: string, keys: string[]}} Move `keys` are the things to press, in order */

export class Picker {
  /** @type {string[]} */
  legal = [];
  /** @type {Move[]} */
  #moves = [];
  /** @type {{key: string, control: HTMLElement}[]} */
  #controls = [];
  /** @type {string[]} */
  #picked = [];
  /** What was chosen before its turn, which the view does not show yet. @type {string[]} */
  #prepared = [];
  /** @type {string | undefined} */
  #hinted;
  /** The actions that no cell or card plays, or a choice between those that the same ones do. */
  buttons = h("div", {
    class: "row moves",
    role: "group",
    "aria-label": "Your moves",
    tabindex: -1,
  });

  /** @param {(action: string) => unknown} play */
  constructor(play) {
    this.play = play;
  }

  /** Forgets the last position. @param {string[]} legal @param {string[]} prepared */
  begin(legal, prepared) {
    this.#prepared = prepared;
    [this.legal, this.#moves, this.#controls, this.#picked] = [legal, [], [], []];
    this.#hinted = undefined;
  }

  /** @param {string} action @param {string[]} keys */
  offer(action, keys) {
    const isSame = (/** @type {Move} */ move) =>
      move.action === action && String(move.keys) === String(keys);
    if (!this.#moves.some(isSame)) this.#moves.push({ action, keys });
  }

  /** @param {string} key @param {HTMLElement} control */
  attach(key, control) {
    this.#controls.push({ key, control });
    return set(control, { onclick: () => this.#press(key) });
  }

  /** @param {string | undefined} action */
  hint(action) {
    this.#hinted = action;
    this.#mark();
  }

  cancel() {
    this.#picked = [];
    this.show();
  }

  show() {
    const picked = this.#picked;
    const offered = new Set(this.#moves.map((move) => move.action));
    const actions = picked.length
      ? this.#starting(picked).flatMap((move) =>
          picked.length === move.keys.length ? move.action : [],
        )
      : this.legal.filter((action) => !offered.has(action));
    const made = actions.map((action) =>
      button(labelOf(action), () => this.play(action), {
        class: "primary",
        value: action,
        "data-place": `move ${action}`,
      }),
    );
    const advice = this.#advice();
    fill(this.buttons, advice && h("p", { class: "faint", role: "status" }, advice), ...made);
    this.#mark();
  }

  #advice() {
    const [picked, moves] = [this.#picked, this.#starting(this.#picked)];
    if (this.#prepared.length > 0) return `Your choice: ${this.#prepared.map(labelOf).join(", ")}`;
    if (moves.length === 0) return "";
    const goesOn = moves.some((move) => move.keys.length > picked.length);
    if (picked.length > 0) return goesOn ? "Now choose where it goes." : "Which move?";
    if (moves.every((move) => move.keys[0].startsWith("card "))) return "Choose a card.";
    return moves.every((move) => move.keys.length > 1) ? "Choose a piece." : "Choose your move.";
  }

  #mark() {
    const picked = this.#picked;
    const first = new Set(this.#moves.map((move) => move.keys[0]));
    const next = new Set(this.#starting(picked).map((move) => move.keys[picked.length]));
    const hinted = this.#moves.flatMap((move) => (move.action === this.#hinted ? move.keys : []));
    for (const { key, control } of this.#controls) {
      enable(control, first.has(key) || next.has(key) || picked.includes(key));
      set(control, { "aria-pressed": picked.includes(key) || null });
      control.classList.toggle("next", next.has(key));
      control.classList.toggle("hinted", hinted.includes(key));
    }
    for (const one of this.buttons.querySelectorAll("button"))
      one.classList.toggle("hinted", one.value === this.#hinted);
  }

  /** @param {string} key */
  #press(key) {
    const onward = [...this.#picked, key];
    const afresh = this.#picked.includes(key) ? [] : [key];
    const keys = this.#starting(onward).length > 0 ? onward : afresh;
    const moves = keys.length > 0 ? this.#starting(keys) : [];
    const isDecided = moves.length === 1 && moves[0].keys.length === keys.length;
    this.#picked = isDecided || moves.length === 0 ? [] : keys;
    this.show();
    if (isDecided) this.play(moves[0].action);
    else if (moves.every((move) => move.keys.length === keys.length) && moves.length > 0)
      this.buttons.querySelector("button")?.focus();
  }

  /** @param {string[]} keys */
  #starting(keys) {
    return this.#moves.filter((move) => keys.every((key, at) => move.keys[at] === key));
  }
}

/** A cell's name stays as the board has it. @param {string} action */
function labelOf(action) {
  return /^[a-z]\d/.test(action) ? action : titled(action);
}
