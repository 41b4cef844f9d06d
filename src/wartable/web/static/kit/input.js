/** Keys and presses: each does what it was meant for, however quickly it follows the last. */

import { set } from "./dom.js";
import { whileOnPage } from "./lifetime.js";

const DOUBLE_PRESS = 500; // milliseconds
const REACTION = 350; // nobody answers a change on the screen sooner
const MOST_AHEAD = 16;

/** @typedef {{control: Element, box: DOMRect, at: number, commanded: boolean}} Press */

/**
 * Ignores a press that was aimed at a control that has gone, and the second half of a double
 * click on a move. A control that is meant to be pressed quickly has `data-repeat`.
 */
export class PressGuard {
  /** @type {Press | null} */
  #last = null;
  #changedAt = Number.NEGATIVE_INFINITY;
  /** @type {{element: Element, at: number} | null} */
  #arrival = null;
  #movedFocus = false;
  /** @type {number | null} when a key that is being replayed was typed */
  typedAt = null;

  /** @param {HTMLElement} root */
  constructor(root) {
    root.addEventListener("click", (event) => this.#check(event), { capture: true });
    addEventListener(
      "keydown",
      ({ key }) => {
        this.#movedFocus ||= !isPress(key);
      },
      whileOnPage(),
    );
  }

  noteCommand() {
    if (this.#last) this.#last.commanded = true;
  }

  /** @param {Element} [element] something that has come up in front of the board */
  noteChange(element) {
    this.#changedAt = performance.now();
    if (element) this.#arrival = { element, at: this.#changedAt };
  }

  /** @param {MouseEvent} event */
  #check(event) {
    const target = /** @type {Element} */ (event.target);
    if (target.closest("label, input, select")) return;
    const control = target.closest("[data-repeat]") ?? target.closest("button, a") ?? target;
    const at = this.typedAt ?? performance.now();
    if (this.#isStray(control, event, at)) {
      event.preventDefault();
      event.stopPropagation();
      if (this.#last) this.#last.at = at; // a run of taps must end before one counts
      return;
    }
    this.#last = { control, box: control.getBoundingClientRect(), at, commanded: false };
    this.#movedFocus = false;
  }

  /** @param {Element} control @param {MouseEvent} event @param {number} at */
  #isStray(control, { detail, clientX: x, clientY: y }, at) {
    const [last, arrival] = [this.#last, this.#arrival];
    if (arrival?.element.contains(control) && at - arrival.at < REACTION) {
      arrival.at = at; // a run of presses must end before one counts
      return true;
    }
    if (!last) return false;
    const isQuick = at - last.at < DOUBLE_PRESS;
    if (control === last.control)
      return isQuick && last.commanded && !control.matches("[data-repeat]");
    const { left, right, top, bottom } = last.box;
    const isByKey = detail === 0;
    const hasSameAim = isByKey ? !this.#movedFocus : x > left && x < right && y > top && y < bottom;
    return hasSameAim && (isQuick || at - this.#changedAt < REACTION);
  }
}

/** Keeps the keys that are typed while a move is on its way, and presses them afterwards. */
export class TypeAhead {
  /** @type {{key: string, at: number}[]} */
  #keys = [];

  /** @param {() => boolean} isBusy @param {PressGuard} guard */
  constructor(isBusy, guard) {
    this.isBusy = isBusy;
    this.guard = guard;
    addEventListener("keydown", (event) => this.#keep(event), { capture: true, ...whileOnPage() });
  }

  clear() {
    this.#keys = [];
  }

  replay() {
    while (!this.isBusy()) {
      const typed = this.#keys.shift();
      if (!typed) return;
      const target = /** @type {HTMLElement} */ (document.activeElement);
      const again = new KeyboardEvent("keydown", {
        key: typed.key,
        bubbles: true,
        cancelable: true,
      });
      this.guard.typedAt = typed.at;
      if (target.dispatchEvent(again) && isPress(typed.key) && target.matches("button"))
        target.click();
      this.guard.typedAt = null;
    }
  }

  /** @param {KeyboardEvent} event */
  #keep(event) {
    const { key } = event;
    const isForPlay = key.length === 1 || key === "Enter" || key.startsWith("Arrow");
    if (!(event.isTrusted && isForPlay && isForGame(event) && this.isBusy())) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    // A held key would run on after it was let go.
    if (!event.repeat && this.#keys.length < MOST_AHEAD)
      this.#keys.push({ key, at: performance.now() });
  }
}

/** False for a key in a field, a dialog or the log, and for the browser's own shortcuts.
 * @param {KeyboardEvent} event */
function isForGame({ target, ctrlKey, metaKey, altKey }) {
  const others = "input, select, dialog, pre, .log, .editor";
  const isElsewhere = target instanceof Element && target.closest(others);
  return !(isElsewhere || ctrlKey || metaKey || altKey);
}

/** @param {string} key */
function isPress(key) {
  return key === "Enter" || key === " ";
}

/** @type {Record<string, [number, number]>} */
const ARROWS = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

/**
 * Makes a grid of buttons one tab stop, with the arrow keys moving inside it.
 * @param {HTMLElement[]} cells row by row
 * @param {number} size the number of columns
 * @param {number} first the cell that Tab comes to at first
 */
export function roam(cells, size, first = 0) {
  let current = first;
  cells.forEach((cell, index) => {
    cell.tabIndex = index === first ? 0 : -1;
    cell.addEventListener("focus", () => {
      cells[current].tabIndex = -1;
      cell.tabIndex = 0;
      current = index;
    });
    cell.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const [across, down] = ARROWS[event.key];
      const [x, y] = [(index % size) + across, Math.floor(index / size) + down];
      if (x >= 0 && x < size) cells[y * size + x]?.focus();
    });
  });
}

/** Lets the arrow keys reach a roamed grid from the rest of the page, while it can be played on.
 * @param {HTMLElement[]} cells */
export function reachByArrows(cells) {
  const enter = (/** @type {KeyboardEvent} */ event) => {
    const { key } = event;
    if (!(key in ARROWS) || event.defaultPrevented || !isForGame(event)) return;
    const cell = cells.find((one) => one.tabIndex === 0);
    if (!cell || cells.every((one) => one.ariaDisabled === "true")) return;
    cell.focus();
    if (document.activeElement !== cell) return; // the grid is hidden, inert or gone
    event.preventDefault();
    cell.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  };
  addEventListener("keydown", enter, whileOnPage());
}

/**
 * Keys that work anywhere but in a field, a dialog or the log.
 * @param {HTMLElement} root the keys are off while this is hidden or gone
 * @param {Record<string, () => unknown>} actions by key; letters in lower case
 */
export function shortcuts(root, actions) {
  document.addEventListener(
    "keydown",
    (event) => {
      const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      const isOff = !root.isConnected || root.closest("[hidden], [inert]");
      if (!action || !isForGame(event) || isOff) return;
      event.preventDefault();
      action();
    },
    whileOnPage(),
  );
}

/** If the control in use has gone, the keyboard goes on from the board and not from the top.
 * @param {HTMLElement} main @param {HTMLElement | undefined} board */
export function keepFocus(main, board) {
  const focused = document.activeElement;
  if (focused && main.contains(focused) && isShown(focused)) return;
  const usable = "button:not([aria-disabled=true], [tabindex='-1'])";
  const controls = [...(board?.querySelectorAll(`[data-focus], ${usable}`) ?? [])];
  const shown = /** @type {HTMLElement[]} */ (controls.filter(isShown));
  const next = shown.find((one) => "focus" in one.dataset) ?? shown[0];
  (next ?? set(main, { tabindex: -1 })).focus({ preventScroll: true });
}

/** @param {Element} element */
function isShown(element) {
  return element.getClientRects().length > 0;
}
