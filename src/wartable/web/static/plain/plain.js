/** The view of a game that brings none: what the seat sees, and a way to make each legal move. */

import { button, fill, h, set, titled } from "../kit/dom.js";
import { Picker } from "./picker.js";
import { drawBoard, drawCards, isBoard, isCards, movesOn, playsCard, token } from "./pieces.js";

/** @import {Cards} from "./pieces.js" */
/** @import {Frame, MatchHandle, Show} from "../types.js" */
/** @typedef {[string, any][]} Entries */

/** @param {HTMLElement} root @param {MatchHandle} match @returns {Show} */
export function mount(root, match) {
  const picker = new Picker((action) => match.play(action));
  const position = h("div", { class: "position" });
  const texts = new CardTexts(position);
  const pauses = new Pauses(match);
  const whole = h("div", {}, position, texts.element, picker.buttons);
  root.append(whole);
  match.onHint((hint) => picker.hint(hint?.action));
  whole.addEventListener("keydown", ({ key }) => key === "Escape" && picker.cancel());
  // Continue and a step put new buttons where the old ones were. A held key must not play one.
  whole.addEventListener("keydown", (e) => e.repeat && e.key === "Enter" && e.preventDefault());
  let place = "";
  whole.addEventListener("focusin", ({ target }) => {
    place = /** @type {HTMLElement} */ (target).dataset.place ?? place;
  });

  /** @type {Frame} */
  let latest;
  /** @type {object | undefined} */
  let held;
  const goOn = () => {
    pauses.pass();
    held = undefined;
    draw();
  };

  function draw() {
    const pause = pauses.first();
    // Others may move meanwhile, and a new button would lose a press that is under way.
    if (pause && JSON.stringify(pause) === JSON.stringify(held)) return;
    held = pause;
    const frame = pause ? { ...latest, view: pause.view, legal: [], to_move: -1 } : latest;
    const [hadFocus, lastPlace] = [whole.contains(document.activeElement), place];
    picker.begin(frame);
    const drawing = new Drawing(frame, picker);
    fill(position, ...drawing.parts());
    texts.show(frame.card_texts);
    const isCrowded = drawing.hasPieces || frame.names.length > 2;
    set(whole, { class: isCrowded ? "plain compact" : "plain panel" });
    picker.show();
    if (pause) {
      const onward = button("Continue", goOn, { class: "primary continue" });
      fill(picker.buttons, h("p", { class: "told" }, pause.text), onward);
    }

    // The controls are new each time, so the keyboard's place is carried over.
    if (hadFocus) {
      const controls = [...whole.querySelectorAll("button")];
      const same = controls.find((control) => control.dataset.place === lastPlace);
      (same ?? controls.find((control) => control.tabIndex === 0) ?? picker.buttons).focus();
    }
  }

  return (frame) => {
    latest = frame;
    pauses.follow(frame);
    draw();
    return held && frame.own_moves === undefined ? 2500 : 900;
  };
}

/** @type {import("../types.js").ViewModule["placesOf"]} */
export const placesOf = (actions, board, { view }) => {
  const cells = Object.entries(view).flatMap(([name, value]) =>
    isBoard(value)
      ? movesOn(value, actions).flatMap((move) => move.cells.map((cell) => `cell ${name} ${cell}`))
      : [],
  );
  const drawn = [...board.querySelectorAll("[data-card]")].reverse(); // the viewer's hand is last
  const cardOf = (/** @type {string} */ action) =>
    drawn.find((card) => playsCard(action, card.getAttribute("data-card") ?? ""));
  const cellOf = (/** @type {string} */ key) =>
    board.querySelector(`[data-place="${CSS.escape(key)}"]`);
  return [...cells.map(cellOf), ...actions.map(cardOf)].map((at) => ({ at }));
};

class Drawing {
  hasPieces = false;
  /** The viewer's hand. Its cards are played there, not from a pile with the same cards.
   * @type {Cards | undefined} */
  #hand;

  /** @param {Frame} frame @param {Picker} picker */
  constructor(frame, picker) {
    this.frame = frame;
    this.picker = picker;
  }

  /** The seats, the boards, the rest of the view, and the viewer's own hand. */
  parts() {
    const { view, names, seat: viewer } = this.frame;
    const bySeat =
      Array.isArray(view.seats) && view.seats.length === names.length && view.seats.every(isRecord);
    const entries = Object.entries(view).filter(([name]) => !(bySeat && name === "seats"));
    const boards = entries.filter(([, value]) => isBoard(value));
    const rest = entries.filter(([, value]) => !isBoard(value));
    /** @type {Entries[]} */
    const seats = bySeat
      ? view.seats.map((/** @type {object} */ part) =>
          Object.entries(isCards(part) ? { cards: part } : part),
        )
      : names.flatMap(() => (boards.length > 0 ? [[]] : [])); // they say whose shape is whose
    const hand = viewer === null ? undefined : seats[viewer]?.find(([, value]) => isCards(value));
    this.#hand = hand?.[1];

    const sides = seats.map((own, seat) =>
      this.#side(
        own.filter((entry) => entry !== hand),
        seat,
        boards.length > 0,
      ),
    );
    const grids = boards.map(([name, board]) =>
      h("div", {}, boards.length > 1 && h("h2", {}, titled(name)), this.#drawn(board, name)),
    );
    const columns = Math.ceil(sides.length / Math.ceil(sides.length / 4));
    return [
      sides.length > 0 && h("div", { class: "sides", "--across": columns }, ...sides),
      grids.length > 0 && h("div", { class: "boards" }, ...grids),
      rest.length > 0 && h("div", { class: "shared" }, this.#facts(rest, "")),
      hand && h("div", { class: "hand" }, this.#facts([hand], "own")),
    ];
  }

  /** @param {Entries} entries @param {number} seat @param {boolean} hasShape */
  #side(entries, seat, hasShape) {
    const { outcome, to_move, names } = this.frame;
    const moving = !outcome && seat === to_move ? " moving" : "";
    // Where a name is cut short, its number stays: it may be all that tells the seats apart.
    const parts = names[seat].split(/(?= \d+$)/).map((part) => h("span", {}, part));
    return h(
      "div",
      { class: `side stack seat-${seat}${moving}` },
      h("h2", { title: names[seat] }, hasShape && token(seat), ...parts),
      entries.length > 0 && this.#facts(entries, `seat ${seat}`),
    );
  }

  /** @param {Entries} entries @param {string} place @returns {HTMLElement} */
  #facts(entries, place) {
    const pairs = entries.map(([name, value]) =>
      h("div", {}, h("dt", {}, titled(name)), h("dd", {}, this.#drawn(value, `${place} ${name}`))),
    );
    return h("dl", { class: "stats" }, ...pairs);
  }

  /** A list is a row of tiles, and a list of lists a grid.
   * @param {any} value @param {string} place @returns {Node | string} */
  #drawn(value, place) {
    if (isBoard(value) || isCards(value)) {
      this.hasPieces = true;
      return isBoard(value)
        ? drawBoard(value, place, this.frame, this.picker)
        : drawCards(
            value,
            place,
            this.picker,
            new Set(value === this.#hand ? [] : this.#hand?.cards),
          );
    }
    if (isRecord(value)) return this.#facts(Object.entries(value), place);
    if (typeof value === "boolean") return value ? "yes" : "no";
    if (!Array.isArray(value)) return String(value ?? "?");
    const entries = value.map((entry, at) => this.#drawn(entry, `${place} ${at}`));
    if (value.some((entry) => entry !== null && typeof entry === "object"))
      return h("div", { class: value.every(isCards) ? "piles" : "rows" }, ...entries);
    const tiles = entries.map((entry, at) =>
      h("span", { class: value[at] === null && "unknown" }, entry),
    );
    return h("div", { class: "tiles" }, ...tiles);
  }
}

/** @param {unknown} value */
function isRecord(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Keeps track of the finished tricks and rounds that the viewer has yet to see. */
class Pauses {
  /** @type {Frame["pauses"]} */
  #all = [];
  /** How many of those since the viewer's last move they have seen.
   * @type {{moves?: number, count: number}} */
  #seen = { count: 0 };

  /** @param {MatchHandle} match */
  constructor(match) {
    this.match = match;
  }

  /** @param {Frame} frame */
  follow({ pauses, own_moves: moves, moment, fresh }) {
    this.#all = moment ? [] : pauses; // a review asks about the position after them
    const before = this.#seen.moves === undefined ? this.match.recall("seen") : this.#seen;
    const isUndone = fresh && moves !== undefined && before?.moves > moves;
    const count = moves !== undefined && before?.moves === moves ? before.count : 0;
    this.#note({ moves, count: isUndone ? pauses.length : Math.min(count, pauses.length) });
  }

  first() {
    return this.#all.at(this.#seen.count);
  }

  pass() {
    this.#note({ ...this.#seen, count: this.#seen.count + 1 });
  }

  /** @param {{moves?: number, count: number}} seen */
  #note(seen) {
    this.#seen = seen;
    if (seen.moves !== undefined && this.#all.length > 0) this.match.remember("seen", seen);
  }
}

/** Shows what a card does, when it is pointed at, tapped or given the focus. */
class CardTexts {
  element = h("p", { class: "card-text", tabindex: 0 });
  /** @type {Map<string | undefined, string>} */
  #texts = new Map();
  /** The card whose text a finger has asked for. @type {HTMLElement | null} */
  #tapped = null;
  #isTouch = false;

  /** @param {HTMLElement} table */
  constructor(table) {
    this.table = table;
    table.addEventListener("pointerdown", ({ pointerType }) => {
      this.#isTouch = pointerType !== "mouse";
    });
    table.addEventListener("keydown", () => {
      this.#isTouch = false;
    });
    table.addEventListener("pointerover", (event) => {
      if (event.pointerType === "mouse") this.#read(event);
    });
    table.addEventListener("focusin", (event) => this.#read(event));
    // A finger cannot hover, so its first tap on a card only reads it.
    const onTap = (/** @type {Event} */ event) => {
      const card = this.#isTouch ? this.#read(event) : null;
      if (!card || card === this.#tapped) return;
      this.#tapped = card;
      event.stopPropagation();
      if (card.matches("button"))
        this.element.append(h("span", { class: "faint" }, " Tap it again to play it."));
    };
    table.addEventListener("click", onTap, { capture: true });
  }

  /** For a table that has just been drawn. @param {Record<string, string>} texts */
  show(texts) {
    this.#texts = new Map(Object.entries(texts));
    set(this.element, { hidden: this.#texts.size === 0 || null });
    // What is being read stays while others move.
    this.element.querySelector(".faint")?.remove();
    if (!this.element.hasChildNodes())
      fill(this.element, h("span", { class: "faint" }, "Point at a card, or tap it, to read it."));
    for (const card of this.table.querySelectorAll("[data-card]")) {
      const text = this.#texts.get(card.getAttribute("data-card") ?? "");
      if (text) set(/** @type {HTMLElement} */ (card), { tabindex: 0, "aria-description": text });
    }
  }

  /** Returns the card, if it has a text. @param {Event} event */
  #read({ target }) {
    /** @type {HTMLElement | null} */
    const card = /** @type {Element} */ (target).closest("[data-card]");
    const text = this.#texts.get(card?.dataset.card);
    if (!card || !text) return null;
    this.table.querySelector(".read")?.classList.remove("read");
    card.classList.add("read");
    fill(this.element, h("b", {}, `${card.dataset.card}: `), text);
    return card;
  }
}
