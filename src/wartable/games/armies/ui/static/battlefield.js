/** The field: it keeps the canvas to size, runs each clash's animation, and names a unit when asked. */

import { figure, fill, h, motion, set } from "/static/kit/dom.js";
import { Formation } from "./formation.js";
import { Painter } from "./painter.js";
import { SEATS } from "./parts.js";

/** @import {Scene} from "./painter.js" */

const CAPTION_HEIGHT = 22; // pixels
const FINGER = 24;
const LABEL = "The battlefield. To read it as text, press “List the units”.";

export class Battlefield {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Formation[]} */
  #formations = [];
  /** @type {[number, number] | null} */
  #singled = null;
  #began = 0;
  #lasts = 0;
  #request = 0;
  #canvas = h("canvas", { role: "img", "aria-label": LABEL });
  #pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  #caption = h("p", { class: "caption" });
  #sealed = SEATS.map((seat) => h("p", { class: `sealed seat-${seat}` }, "Drafted in secret"));
  element = h("div", { class: "battlefield" }, this.#canvas, ...this.#sealed, this.#caption);

  constructor() {
    new ResizeObserver(() => this.#layOut()).observe(this.#canvas);
    const point = (/** @type {PointerEvent} */ event) => this.#single(this.#unitAt(event));
    set(this.#canvas, {
      onpointerdown: point,
      onpointermove: point,
      onpointerleave: (event) => event.pointerType === "mouse" && this.#single(null),
    });
  }

  /** @param {Scene} scene @param {number} milliseconds for the clash that led here; 0 shows it at rest */
  show(scene, milliseconds) {
    const { view } = scene.units;
    if (view.phase !== "battle" || this.#scene?.units.view.phase !== "battle") this.#singled = null;
    this.#scene = scene;
    this.#began = performance.now();
    this.#lasts = scene.before && motion() ? milliseconds : 0;
    for (const seat of SEATS) this.#sealed[seat].hidden = view.armies[seat].enlisted !== null;
    this.#layOut();
  }

  #layOut() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (!this.#scene || height <= CAPTION_HEIGHT) return;
    const sizes = this.#scene.units.view.armies.map(({ size }) => size);
    this.#formations = SEATS.map(
      (seat) => new Formation(seat, sizes, width, height - CAPTION_HEIGHT),
    );
    this.#canvas.width = Math.round(width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
    this.#single(this.#singled);
  }

  #paint() {
    if (!this.#scene) return;
    const time = this.#lasts ? Math.min((performance.now() - this.#began) / this.#lasts, 1) : 1;
    this.#pen.clearRect(0, 0, this.#canvas.clientWidth, this.#canvas.clientHeight);
    new Painter(this.#pen, this.#scene, this.#formations, time).paint(this.#singled);
    cancelAnimationFrame(this.#request);
    if (time < 1) this.#request = requestAnimationFrame(() => this.#paint());
  }

  /** @param {PointerEvent} event @returns {[number, number] | null} */
  #unitAt({ offsetX, offsetY }) {
    if (!this.#scene) return null;
    const painter = new Painter(this.#pen, this.#scene, this.#formations, 1);
    /** @type {[number, number] | null} */
    let nearest = null;
    let least = Math.max(FINGER, ...this.#formations.map(({ cell }) => cell * 0.6));
    for (const { seat, unit } of painter.units()) {
      const [x, y] = painter.place(seat, unit);
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < least) [nearest, least] = [[seat, unit], distance];
    }
    return nearest;
  }

  /** @param {[number, number] | null} unit */
  #single(unit) {
    if (!this.#scene) return;
    const { units, before, strengths, lastFallen } = this.#scene;
    const { stride } = this.#formations[0];
    this.#singled = unit;
    if (unit) {
      const facts = units.describe(...unit, before, strengths);
      fill(this.#caption, `${units.name(...unit)}${facts && `: ${facts}`}`);
    } else if (lastFallen.flat().length > 0)
      fill(this.#caption, "A gold ring marks where the last blow fell.");
    else if (stride > 1)
      fill(this.#caption, `The picture shows 1 unit in every ${figure(stride)}.`);
    else fill(this.#caption, units.view.phase === "battle" && "Pick a unit to see whom it fights.");
    this.#paint();
  }
}
