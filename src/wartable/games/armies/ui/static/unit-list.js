/** The list of every unit in both armies, a page at a time. */

import { button, enable, figure, fill, h, set } from "/static/kit/dom.js";
import { emblem, SEATS } from "./parts.js";

/** @import {Scene} from "./painter.js" */

const PAGE = 100;

export class UnitList {
  /** @type {Scene | null} */
  #scene = null;
  #lists = SEATS.map((seat) => h("ul", { class: `seat-${seat}` }));
  #sheet = h(
    "section",
    { class: "sheet", tabindex: 0, "aria-label": "Units of both armies" },
    ...this.#lists,
  );
  #page = h("select", { "aria-label": "Units shown", onchange: () => this.#turn(0) });
  #back = this.#turner(-1, "back", "Earlier units");
  #next = this.#turner(1, "next", "Later units");
  #pager = h("div", { class: "pager" }, this.#back, this.#page, this.#next);
  element = h("div", { class: "unit-list" }, this.#sheet, this.#pager);

  /** @param {Scene} scene @param {string[]} names */
  show(scene, names) {
    const most = Math.max(...scene.units.view.armies.map(({ size }) => size));
    if (!this.#scene) {
      const pages = Array.from({ length: Math.ceil(most / PAGE) }, (_, page) => {
        const [first, last] = [page * PAGE + 1, Math.min((page + 1) * PAGE, most)];
        return h("option", {}, `Units ${figure(first)} to ${figure(last)}`);
      });
      fill(this.#page, ...pages);
    }
    this.#scene = scene;
    this.#pager.hidden = most <= PAGE;
    for (const seat of SEATS) set(this.#lists[seat], { "aria-label": `Units of ${names[seat]}` });
    this.#draw();
  }

  /** @param {number} way @param {string} icon @param {string} label */
  #turner(way, icon, label) {
    return button("", () => this.#turn(way), { icon, "aria-label": label, "data-repeat": true });
  }

  /** @param {number} way */
  #turn(way) {
    this.#page.selectedIndex += way;
    this.#sheet.scrollTop = 0;
    this.#draw();
  }

  #draw() {
    if (!this.#scene) return;
    const { units, before, strengths } = this.#scene;
    const page = this.#page.selectedIndex;
    enable(this.#back, page > 0);
    enable(this.#next, page < this.#page.length - 1);
    for (const seat of SEATS) {
      const onPage = units.sides[seat].soldiers.slice(page * PAGE, (page + 1) * PAGE);
      const lines = onPage.map((soldiers, index) => {
        const unit = page * PAGE + index;
        const facts = h("span", { class: "facts" }, units.describe(seat, unit, before, strengths));
        const words = h("span", {}, h("b", {}, units.name(seat, unit)), " ", facts);
        return h(
          "li",
          { class: soldiers ? "unit" : "unit fallen" },
          emblem(units.typeOf(seat, unit)),
          words,
        );
      });
      fill(this.#lists[seat], ...lines);
    }
  }
}
