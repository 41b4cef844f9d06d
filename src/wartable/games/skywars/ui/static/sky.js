/** Draws the sky and its ships. */

import { animate, button, fill, h, rulers, set, sprite, svg, upTo } from "/static/kit/dom.js";
import { enemyArt } from "./ships.js";

/** @typedef {[number, number]} Square */
/**
 * @typedef {object} View
 * @property {number} size
 * @property {boolean} steer
 * @property {Square} master
 * @property {string} mode
 * @property {number | null} aggressive_left
 * @property {{type: number, square: Square}[]} enemies
 * @property {import("./ships.js").EnemyType[]} types
 * @property {number} moves
 * @property {number} kills
 */
/** @typedef {Record<string, number>} Limits how many enemies destroy the ship, by mode */
/** @typedef {import("/static/types.js").Frame<View>} Frame */

const GLIDE = 320;

/** @param {Node} art @param {Square} square */
function craft(art, [x, y], className = "") {
  return h("div", { class: `craft ${className}`, "--x": x - 1, "--y": y - 1 }, art);
}

/** Ships on one square stand in rows, shrunk so that every one shows.
 * @param {[HTMLElement, Square][]} ships */
function arrange(ships) {
  for (const place of new Set(ships.map(([, square]) => String(square)))) {
    const crowd = ships.filter(([, square]) => String(square) === place);
    const columns = Math.ceil(Math.sqrt(crowd.length));
    const rows = Math.ceil(crowd.length / columns);
    crowd.forEach(([ship, [x, y]], index) => {
      const [column, row] = [index % columns, Math.floor(index / columns)];
      const inRow = Math.min(columns, crowd.length - row * columns);
      set(ship, {
        "--x": x - 1 + (column - (inRow - 1) / 2) / columns,
        "--y": y - 1 + (row - (rows - 1) / 2) / columns,
        "--scale": columns === 1 ? 0.7 : 0.92 / columns,
      });
    });
  }
}

/** Enemies stay on the ship's square only when they have destroyed it. @param {View} view */
function isDestroyed({ enemies, master }) {
  return enemies.some(({ square }) => String(square) === String(master));
}

/** The squares. Those that the ship may steer to are buttons.
 * @param {Frame} frame @param {(heading: string) => unknown} fly */
function squares({ view, legal }, fly) {
  const own = isDestroyed(view) ? "square fatal" : "square own";
  return Array.from({ length: view.size ** 2 }, (_, index) => {
    const square = [(index % view.size) + 1, Math.floor(index / view.size) + 1];
    const [across, down] = square.map((at, axis) => at - view.master[axis] + 1);
    const heading = `${["north", "", "south"][down]}${["west", "", "east"][across]}`;
    if (!legal.some((name) => name.startsWith(`${heading} `)))
      return h("div", { class: heading ? "square" : own });
    const lit = button("", () => fly(heading), { class: "square", "data-heading": heading });
    return fill(lit, h("span", { class: "unseen" }, `Fly ${heading}`));
  });
}

/** The line that a ship last flew along. @param {Square} from @param {Square} to */
function trail(from, to) {
  const [x1, y1, x2, y2] = [...from, ...to].map((at) => at - 0.5);
  return [svg("line", { x1, y1, x2, y2 }), svg("circle", { cx: x1, cy: y1, r: 0.06 })];
}

export class Sky {
  #squares = h("div", { class: "squares" });
  #trail = svg("svg", { class: "trail", "aria-hidden": true });
  #master = craft(sprite("master"), [1, 1], "master");
  #space = h(
    "div",
    { class: "sky" },
    this.#squares,
    craft(sprite("hole"), [1, 1], "hole"),
    this.#trail,
    this.#master,
  );
  element = h("div", { class: "chart" }, this.#space);
  /** @type {View | null} */
  #shown = null;
  /** @type {HTMLElement[]} in the order of the view's enemies */
  #enemies = [];
  /** @type {HTMLElement | null} */
  #wreck = null;

  /** @param {(heading: string) => unknown} fly */
  constructor(fly) {
    this.fly = fly;
  }

  /** @param {Frame} frame */
  show(frame) {
    const { view, fresh, recap } = frame;
    if (!this.#shown) this.element.prepend(...rulers(upTo(view.size)));
    set(this.element, { "--size": view.size });
    fill(this.#squares, ...squares(frame, this.fly));
    if (fresh || view.moves !== this.#shown?.moves) {
      const from = fresh ? recap?.came_from : this.#shown?.master;
      set(this.#trail, { viewBox: `0 0 ${view.size} ${view.size}` });
      fill(this.#trail, ...(from ? trail(from, view.master) : []));
      /** @type {Square[]} */
      const attacks = recap?.attacked_from ?? [];
      for (const square of attacks)
        this.#trail.append(svg("g", { class: "attack" }, ...trail(square, view.master)));
      this.#showShips(frame);
    }
    this.#shown = view;
  }

  /** @param {string} mode */
  showMode(mode) {
    this.#master.classList.toggle("aggressive", mode === "aggressive");
  }

  /** Marks the hinted square with the mode that a tap on it plays. @param {string | null} action */
  showHint(action) {
    const [heading, mode] = action?.split(" ") ?? [];
    for (const lit of this.#squares.querySelectorAll("button")) {
      const isHinted = lit.dataset.heading === heading;
      lit.classList.toggle("hinted", isHinted);
      lit.querySelector(".hinted-mode")?.remove();
      if (isHinted) lit.append(h("span", { class: "hinted-mode", "aria-hidden": true }, mode));
    }
  }

  /** @param {Frame} frame */
  #showShips({ view, events, fresh }) {
    const flights = fresh ? [] : events.filter((event) => event.kind === "flight");
    const glides = flights.length === 1;
    this.#space.classList.toggle("still", !glides);
    this.#wreck?.remove();
    if (glides) this.#follow(view, flights[0].enemies, events);
    else for (const ship of this.#enemies.splice(0)) ship.remove();

    for (const { type, square } of view.enemies.slice(this.#enemies.length)) {
      const ship = craft(enemyArt(view.types[type], type), square, "enemy");
      this.#enemies.push(ship);
      this.#space.append(ship);
      if (glides) animate(ship, [{ scale: 0, rotate: "-180deg" }, {}], { duration: GLIDE });
    }
    /** @type {[HTMLElement, Square][]} */
    const enemies = view.enemies.map(({ square }, index) => [this.#enemies[index], square]);
    arrange([[this.#master, view.master], ...enemies]);
    const isLost = isDestroyed(view);
    this.#master.classList.toggle("lost", isLost);
    for (const [ship, square] of enemies)
      ship.classList.toggle("bystander", isLost && String(square) !== String(view.master));
    if (isLost) {
      this.#wreck = craft(sprite("burst"), view.master, "wreck");
      this.#master.before(set(this.#wreck, { "--scale": 1 }));
      animate(this.#wreck, [{ scale: 0 }, { scale: 1.7 }, {}], this.#afterGlide(600));
    }
  }

  /** Takes away the ships that this move destroyed, once they have flown to their end.
   * @param {View} view @param {Square[]} flownTo @param {Frame["events"]} events */
  #follow(view, flownTo, events) {
    if (!events.some((event) => event.kind === "conflict" && !event.fatal)) return;
    const [x, y] = view.master;
    this.#enemies = this.#enemies.filter((ship, index) => {
      if (String(flownTo[index]) !== String(view.master)) return true;
      set(ship, { "--x": x - 1, "--y": y - 1 });
      animate(ship, [{}, { opacity: 0 }], this.#afterGlide(150)).then(() => ship.remove());
      return false;
    });
    const flash = craft(sprite("burst"), view.master);
    this.#space.append(flash);
    const burst = [{ scale: 0 }, { scale: 1, opacity: 1 }, { scale: 1.3, opacity: 0 }];
    animate(flash, burst, this.#afterGlide(420)).then(() => flash.remove());
  }

  /** @param {number} duration @returns {KeyframeAnimationOptions} */
  #afterGlide(duration) {
    return { delay: GLIDE * 0.8, duration, fill: "backwards" };
  }
}
