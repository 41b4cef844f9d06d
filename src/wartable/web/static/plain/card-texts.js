/** Shows what a card does, when it is pointed at, tapped or given the focus. */

import { fill, h, set } from "../kit/dom.js";

export class CardTexts {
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
