/** The armies in figures: their banners, totals by type, every unit, and the chart of soldiers left. */

import {
  button,
  counted,
  enable,
  figure,
  fill,
  h,
  set,
  sum,
  svg,
  titled,
} from "/static/kit/dom.js";
import { emblem, SEATS } from "./units.js";

/** @import {Frame} from "./units.js" */
/** @import {Scene} from "./painter.js" */
/** @typedef {number[]} Point a clash's number, and then each side's soldiers */

const PAGE = 100;
const MOST_POINTS = 1000;

/** @param {Frame} frame @param {number} seat @param {boolean} strengths */
export function banner({ view, names, recap }, seat, strengths) {
  const army = view.armies[seat];
  const { size, units } = army;
  const left = units ? sum(units.left_by_type) : size;
  const soldiers = units ? sum(units.soldiers_by_type) : size * view.soldiers;
  const strategy = recap?.strategies?.[seat] ?? army.strategy;
  return [
    h("h2", {}, names[seat]),
    h("div", {
      class: "meter",
      "--share": strengths ? soldiers / view.soldiers / size : left / size,
    }),
    h(
      "p",
      {},
      h("span", {}, briefly(left, "unit")),
      strengths && h("span", {}, briefly(soldiers, "soldier")),
    ),
    h("p", { class: "strategy" }, strategy ? titled(strategy) : units && "Secret plan"),
  ];
}

/** Large numbers are rounded, to fit a phone. @param {number} number @param {string} noun */
function briefly(number, noun) {
  if (number < 100_000) return counted(number, noun);
  return `${number.toLocaleString("en", { notation: "compact" })} ${noun}s`;
}

/** In battle: what is left of each type. @param {Frame} frame */
export function totals({ view, names }) {
  const rows = view.types.map((type, kind) => {
    const cells = view.armies.flatMap(({ units }, seat) =>
      [units?.left_by_type, units?.soldiers_by_type].map((counts) =>
        h("td", { class: `seat-${seat}` }, figure(counts?.[kind] ?? 0)),
      ),
    );
    const isPresent = view.armies.some(({ enlisted }) => enlisted?.[kind]);
    return isPresent && h("tr", {}, h("th", { scope: "row" }, titled(type.name)), ...cells);
  });
  const heads = SEATS.flatMap((seat) =>
    ["Units", "Soldiers"].map((word) =>
      h(
        "th",
        { scope: "col", class: `seat-${seat}`, "aria-label": `${word} of ${names[seat]}` },
        word,
      ),
    ),
  );
  const head = h("tr", {}, h("th", { scope: "col" }, "Type"), ...heads);
  return h("table", { class: "ruled" }, h("thead", {}, head), h("tbody", {}, ...rows));
}

/** Before the battle: how many of each type the two sides have. @param {Frame} frame */
export function muster({ view }) {
  return view.types.map((type, kind) => {
    const [ours, theirs] = view.armies.map(({ enlisted }, seat) =>
      h("b", { class: `seat-${seat}` }, enlisted ? figure(enlisted[kind]) : "?"),
    );
    return h("li", {}, ours, h("span", {}, emblem(type), titled(type.name)), theirs);
  });
}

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

export class Chart {
  /** A vast battle's recap stops early, and no line crosses the gap. @type {Point[][]} */
  #stretches = [];
  #plot = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img" });
  #end = h("span");
  element = h(
    "div",
    { class: "chart" },
    this.#plot,
    h("p", { "aria-hidden": true }, h("span", {}, "Soldiers left"), this.#end),
  );

  /** @param {Frame} frame */
  #note({ view, events, fresh, recap }) {
    if (fresh || view.round === 0) {
      const start = [0, ...view.armies.map(({ size }) => size * view.soldiers)];
      this.#stretches = [view.round === 0 ? [start] : [...recap.course]];
    }
    for (const { kind, round, soldiers } of events) {
      const stretch = this.#stretches[this.#stretches.length - 1];
      const [latest] = stretch[stretch.length - 1];
      if (kind !== "clash" || round <= latest) continue;
      if (round === latest + 1) stretch.push([round, ...soldiers]);
      else this.#stretches.push([[round, ...soldiers]]);
    }
  }

  /** @param {Frame} frame */
  show(frame) {
    this.#note(frame);
    const { view, names } = frame;
    const points = this.#stretches.flat();
    const [most, last] = [Math.max(...points[0]), Math.max(view.round, 10)];
    const stride = Math.ceil(points.length / MOST_POINTS);
    const across = (/** @type {Point} */ [round]) => ((round / last) * 100).toFixed(2);
    const curves = this.#stretches.flatMap((stretch) => {
      const drawn = stretch.filter((_, at) => at % stride === 0 || at === stretch.length - 1);
      const foot = `${across(drawn[drawn.length - 1])},100 ${across(drawn[0])},100`;
      return SEATS.flatMap((seat) => {
        const course = drawn
          .map((point) => `${across(point)},${(100 - (point[seat + 1] / most) * 100).toFixed(2)}`)
          .join(" ");
        return [
          svg("polygon", { class: `seat-${seat}`, points: `${course} ${foot}` }),
          svg("polyline", { class: `seat-${seat}`, points: course }),
        ];
      });
    });
    const left = SEATS.map(
      (seat) => `${names[seat]} ${figure(points[points.length - 1][seat + 1])}`,
    );
    const words = `Soldiers left after clash ${view.round}: ${left.join(", ")}`;
    fill(set(this.#plot, { "aria-label": words }), ...curves);
    fill(this.#end, `Clash ${figure(last)}`);
  }
}
