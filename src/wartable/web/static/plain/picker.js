/** Turns presses on cells and cards into one of the legal actions. */

import { button, enable, fill, h, set, titled } from "../kit/dom.js";

/** @typedef {{action: string, keys: string[]}} Move `keys` are the things to press, in order */

const MOST_FLAT = 12; // more actions than this are chosen in steps, as in plain_moves.py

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
  /** The actions that were left after each step so far. @type {string[][]} */
  #steps = [];
  /** @type {Map<string, string[]>} */
  #named = new Map();
  /** @type {string | undefined} */
  #hinted;
  /** Each button, with the actions that it leads to. @type {Map<HTMLElement, string[]>} */
  #entries = new Map();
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

  /** Forgets the last position. @param {import("../types.js").Frame} frame */
  begin({ legal, prepared = [], words = {} }) {
    [this.#prepared, this.#steps, this.#named] = [prepared, [], new Map(Object.entries(words))];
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
    if (!this.#steps.pop()) this.#picked = [];
    this.show();
  }

  show() {
    const hadFocus = this.buttons.contains(document.activeElement);
    const step = this.#steps.at(-1);
    const actions = step ?? this.#listed();
    const shared = this.#shared(actions);
    const chosen = step ? shared : [];
    /** @type {Map<string, string[]>} */
    const groups = new Map();
    for (const action of actions) {
      const isFlat = !step && actions.length <= MOST_FLAT;
      const key = isFlat ? action : (this.#words(action)[shared.length] ?? "");
      groups.set(key, [...(groups.get(key) ?? []), action]);
    }
    this.#entries = new Map([...groups.values()].map((one) => [this.#entry(one, chosen), one]));
    const advice = step ? `${chosen.join(" ")} …` : this.#advice();
    fill(
      this.buttons,
      advice && h("p", { class: step ? "chosen" : "faint", role: "status" }, advice),
      ...this.#entries.keys(),
      step && button("Back", () => this.cancel()),
    );
    this.#mark();
    if (hadFocus) this.buttons.querySelector("button")?.focus();
  }

  /** The actions for the buttons, before any step. */
  #listed() {
    const picked = this.#picked;
    if (picked.length > 0)
      return this.#starting(picked).flatMap((move) =>
        picked.length === move.keys.length ? move.action : [],
      );
    const offered = new Map(this.#moves.map((move) => [move.action, move.keys[0]]));
    const stem = (/** @type {string} */ action) => action.replace(/\S+$/, "");
    const stems = new Set(this.legal.filter((action) => !offered.has(action)).map(stem));
    // `guess King` stays beside `guess Queen`, even if a King is on the table.
    const isOneOfSet = (/** @type {string} */ action) =>
      offered.get(action)?.startsWith("card ") && stem(action) && stems.has(stem(action));
    return this.legal.filter((action) => !offered.has(action) || isOneOfSet(action));
  }

  /** @param {string[]} actions @param {string[]} chosen the words of the earlier steps */
  #entry(actions, chosen) {
    const rest = this.#shared(actions).slice(chosen.length);
    const label = (rest.length > 0 ? rest : chosen).join(" ");
    const place = { class: "primary", "data-place": `move ${actions[0]}` };
    if (actions.length === 1) return button(label, () => this.play(actions[0]), place);
    const goOn = () => {
      this.#steps.push(actions);
      this.show();
    };
    return button(`${label} …`, goOn, place);
  }

  /** A cell's name and a player's stay as they are written. @param {string} action */
  #words(action) {
    const plain = action.split(" ");
    return (this.#named.get(action) ?? plain).map((word, at) => {
      if (!plain.includes(word) || /^[a-z]\d/.test(action)) return word;
      return at === 0 ? titled(word) : word.replaceAll("_", " ");
    });
  }

  /** The words with which all these actions begin. @param {string[]} actions */
  #shared(actions) {
    const [first = [], ...others] = actions.map((action) => this.#words(action));
    const end = first.findIndex((word, at) => others.some((other) => other[at] !== word));
    return end < 0 ? first : first.slice(0, end);
  }

  #advice() {
    const [picked, moves] = [this.#picked, this.#starting(this.#picked)];
    const prepared = this.#prepared.map((action) => this.#words(action).join(" "));
    if (prepared.length > 0) return `Your choice: ${prepared.join(", ")}`;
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
    for (const [entry, actions] of this.#entries)
      entry.classList.toggle("hinted", actions.includes(this.#hinted ?? ""));
  }

  /** @param {string} key */
  #press(key) {
    const onward = [...this.#picked, key];
    const afresh = this.#picked.includes(key) ? [] : [key];
    const keys = this.#starting(onward).length > 0 ? onward : afresh;
    const moves = keys.length > 0 ? this.#starting(keys) : [];
    const isDecided = moves.length === 1 && moves[0].keys.length === keys.length;
    this.#picked = isDecided || moves.length === 0 ? [] : keys;
    this.#steps = [];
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
