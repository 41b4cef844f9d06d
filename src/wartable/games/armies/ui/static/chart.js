/** Soldiers left on each side, clash by clash. */

import { figure, fill, h, set, svg } from "/static/kit/dom.js";
import { SEATS } from "./parts.js";

/** @import {Frame} from "./parts.js" */
/** @typedef {number[]} Point a clash's number, and then each side's soldiers */

const MOST_POINTS = 1000;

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
