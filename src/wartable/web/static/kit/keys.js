/** Playing by keyboard. */

import { set } from "./dom.js";
import { isForGame } from "./input.js";
import { whileOnPage } from "./lifetime.js";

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
