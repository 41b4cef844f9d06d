/** Paints the field at one moment of a clash: the charge, the volley, the blow and the return. */

import { SEATS } from "./units.js";

/** @import {Units} from "./units.js" */
/**
 * @typedef {object} Scene
 * @property {Units} units
 * @property {Units | null} before as they stood before the last clash, if that was seen
 * @property {boolean} strengths false if only the fallen are to be told from the rest
 * @property {number[][]} lastFallen by seat, the units whose fall ended the battle
 */

const GOLD = "#ffd35c";
const BLOW = 0.5; // the moment when losses land
const CHARGE = 0.6; // how much of the way to the middle an attacker runs
// The least cell, in pixels, with room for each.
const FOR_NUMBERS = 60;
const FOR_WORDS = 36;
const FOR_TROOP = 24;
const FOR_FIGURE = 7;
/** Where a troop's soldiers stand, in cells from its middle. The first fall first. */
const TROOP = [
  [-0.15, -0.25],
  [0.13, -0.25],
  [-0.28, 0.03],
  [-0.02, 0.03],
  [0.24, 0.03],
];
// The field is dark in both themes, so its colours are fixed.
const COLOURS = ["#7db7ea", "#f29183"];
const DARK = "#161c17";
const LIGHT = "#ffe7b8";

// Each faces right, in a square of 32.
const FOOT = "M13 4.5a3.2 3.2 0 1 0 .01 0zM10 11.5h6l1 9.5 3 10h-3.5L13 23l-3 8H6.5L10 21z";
const RIDER =
  "M4 18q1-3 5-3h11l4-6 1-2 1 2 5 6-2 2-3-2-2 6 4 4-1 6h-2v-5l-4-3h-9l-3 3-2 5H4l2-6v-4l-4 4z" +
  "M14 1.5a2.7 2.7 0 1 1-.01 0zM11.5 7.5h5l1 9h-6z";
/** A body, and the lines of a weapon. @type {Record<string, [string, string]>} */
const SHAPES = {
  archers: [FOOT, "M21 4q10 10 0 20zM14 14h16"],
  cavalry_archers: [RIDER, "M19 1q7 6 0 12zM15 8h9"],
  heavy_cavalry: [`${RIDER}M5 16h19l1 11H4z`, "M5 13 31 3"],
  infantry: [`${FOOT}M17 14h8v6q0 4-4 6-4-2-4-6z`, "M18 12l7-10M17 8l5 4"],
  light_cavalry: [RIDER, "M16 10l4-2q3-2 2-7"],
  spearmen: [FOOT, "M2 26 31 3l-5 2 2 2z"],
};
const STANDARD_BEARER = [FOOT, "M20 26V2l9 3-9 4"]; // for a type that a rules file adds

/** @type {Map<string, HTMLCanvasElement>} */
const drawn = new Map();
// Shares of the field's width.
const DEPTH = 0.39;
const ADVANCE = 0.06;
const LARGEST_CELL = 110; // pixels
const SMALLEST_TIDY_CELL = 24; // smaller figures stand in a crowd
const MOST_DRAWN = 5000;

export class Painter {
  /**
   * @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Formation[]} formations
   * @param {number} time from 0, as the clash begins, to 1, at rest
   */
  constructor(pen, scene, formations, time) {
    this.pen = pen;
    this.scene = scene;
    this.formations = formations;
    this.time = time;
    this.earlier = scene.before ?? scene.units;
    this.shown = time < BLOW ? this.earlier : scene.units;
  }

  /** @param {[number, number] | null} singled the unit whose orders stand out */
  paint(singled) {
    for (const { seat, unit } of this.units())
      if (this.shown.sides[seat].soldiers[unit] === 0) this.fallen(seat, unit);
    if (this.time === 1) this.orders(singled);
    for (const { seat, unit } of this.units())
      if (this.shown.sides[seat].soldiers[unit] > 0) this.standing(seat, unit);
    if (this.time < BLOW) this.volley();
    else for (const { seat, unit } of this.units()) this.loss(seat, unit);
    for (const { seat, unit } of this.units()) this.label(seat, unit);
    if (this.time === 1) this.lastBlow();
    this.pen.globalAlpha = 1;
  }

  /** The units that are drawn. */
  *units() {
    for (const seat of SEATS) {
      const size = this.shown.sides[seat].type.length;
      for (let unit = 0; unit < size; unit += this.formations[seat].stride) yield { seat, unit };
    }
  }

  /** @param {number} seat @param {number} unit @param {Units} units */
  restingPlace(seat, unit, units = this.scene.units) {
    const { attacking, soldiers } = units.sides[seat];
    const isAttacking = attacking[unit] && soldiers[unit] > 0;
    return this.formations[seat].place(unit, units.view.round > 0, isAttacking);
  }

  /** @param {number} seat @param {number} unit */
  place(seat, unit) {
    const [to, y] = this.restingPlace(seat, unit);
    const { attacking, soldiers } = this.earlier.sides[seat];
    if (this.time === 1 || soldiers[unit] === 0) return [to, y];
    const [from] = this.restingPlace(seat, unit, this.earlier);
    const x = from + (to - from) * Math.min(this.time / BLOW, 1);
    if (!attacking[unit]) return [x, y];
    const reach = CHARGE * (0.7 + 0.6 * scatter(unit, 4)) * Math.sin(Math.PI * this.time) ** 2;
    return [x + (this.formations[seat].width / 2 - x) * reach, y];
  }

  /** @param {number} seat @param {number} unit */
  standing(seat, unit) {
    const { pen, shown, scene } = this;
    const { cell, forward } = this.formations[seat];
    const { soldiers, type, attacking } = shown.sides[seat];
    const share = scene.strengths ? soldiers[unit] / shown.view.soldiers : 1;
    const [x, y] = this.place(seat, unit);
    const { name } = shown.typeOf(seat, unit);
    if (cell < FOR_TROOP) {
      // A lone mark shrinks as its unit weakens.
      const size = cell * (0.5 + 0.5 * share);
      if (cell >= FOR_FIGURE) {
        pen.globalAlpha = 0.55 + 0.45 * share;
        const picture = soldierPicture(name, seat, cell * 1.3);
        pen.drawImage(picture, x - size * 0.65, y - size * 0.65, size * 1.3, size * 1.3);
        return;
      }
      pen.globalAlpha = type[unit] % 2 ? 0.75 : 1;
      pen.fillStyle = COLOURS[seat];
      pen.fillRect(x - size * 0.4, y - size * 0.4, size * 0.8, size * 0.8);
      return;
    }
    pen.globalAlpha = 1;
    const size = cell * 0.43;
    const picture = soldierPicture(name, seat, size);
    for (const [along, down] of TROOP.slice(-Math.ceil(share * TROOP.length))) {
      const [left, top] = [x + forward * along * cell - size / 2, y + down * cell - size / 2];
      pen.drawImage(picture, left, top, size, size);
    }
    if (shown.view.phase === "battle" && !attacking[unit]) this.shield(seat, x, y);
  }

  /** It stays in the unit's own cell during a charge, so that it never meets another.
   * @param {number} seat @param {number} unit */
  label(seat, unit) {
    const { pen, shown, scene } = this;
    const { cell } = this.formations[seat];
    const soldiers = shown.sides[seat].soldiers[unit];
    if (cell < FOR_WORDS || soldiers === 0) return;
    const [x, y] = this.restingPlace(seat, unit);
    const name = shown.label(seat, unit);
    const hasFigure = scene.strengths && cell >= FOR_NUMBERS;
    pen.globalAlpha = 1;
    this.write(hasFigure ? `${name}: ${soldiers}` : name, x, y + cell * 0.34, cell, COLOURS[seat]);
    if (!scene.strengths || hasFigure) return;
    const length = (cell * 0.6 * soldiers) / shown.view.soldiers;
    pen.fillRect(x - cell * 0.3, y + cell * 0.47, Math.max(length, 1), 2);
  }

  /** A ring round each unit that fell in the last clash. */
  lastBlow() {
    const { pen, scene } = this;
    Object.assign(pen, { globalAlpha: 1, strokeStyle: GOLD, lineWidth: 2.5 });
    for (const seat of SEATS)
      for (const unit of scene.lastFallen[seat]) {
        const [x, y] = this.place(seat, unit);
        pen.beginPath();
        pen.arc(x, y, Math.max(this.formations[seat].cell * 0.45, 7), 0, 2 * Math.PI);
        pen.stroke();
      }
  }

  /** An arc in front of a defender. @param {number} seat @param {number} x @param {number} y */
  shield(seat, x, y) {
    const { cell } = this.formations[seat];
    const facing = seat === 0 ? 0 : Math.PI;
    Object.assign(this.pen, { strokeStyle: COLOURS[seat], lineWidth: cell / 24 });
    this.pen.beginPath();
    this.pen.arc(x, y - cell * 0.08, cell * 0.47, facing - 0.55, facing + 0.55);
    this.pen.stroke();
  }

  /** A cross, which is bright for a unit that has just fallen. @param {number} seat @param {number} unit */
  fallen(seat, unit) {
    const { pen } = this;
    const { cell } = this.formations[seat];
    const isNew = this.time >= BLOW && this.earlier.sides[seat].soldiers[unit] > 0;
    const [x, y] = this.place(seat, unit);
    const arm = Math.min(cell * 0.2, 4 + cell / 20);
    const colour = isNew ? LIGHT : COLOURS[seat];
    pen.globalAlpha = (isNew ? 0.9 : 0.3) * (cell < FOR_FIGURE ? 0.5 : 1);
    if (cell < FOR_FIGURE) {
      pen.fillStyle = colour;
      pen.fillRect(x - arm, y - arm / 2, arm * 2, arm);
      return;
    }
    Object.assign(pen, { strokeStyle: colour, lineWidth: arm / 3 });
    this.line([x - arm, y - arm], [x + arm, y + arm]);
    this.line([x + arm, y - arm], [x - arm, y + arm]);
  }

  /** Sparks on a unit that was struck, and then its loss. @param {number} seat @param {number} unit */
  loss(seat, unit) {
    const { pen, scene, time } = this;
    const loss = scene.units.lossOf(seat, unit, scene.before);
    const { cell } = this.formations[seat];
    if (loss === 0 || (time === 1 && cell < FOR_WORDS)) return;
    const [x, y] = this.place(seat, unit);
    const age = (time - BLOW) / (1 - BLOW);
    Object.assign(pen, { globalAlpha: 1 - age, fillStyle: LIGHT });
    const size = Math.min(cell / 4, 3);
    for (let spark = 0; spark < cell / 8; spark += 1) {
      const [angle, reach] = [scatter(unit, spark) * 2 * Math.PI, (4 + cell * 0.6) * age];
      pen.fillRect(x + Math.cos(angle) * reach, y + Math.sin(angle) * reach, size, size);
    }
    pen.globalAlpha = 1;
    if (!scene.strengths || cell < FOR_WORDS) return;
    const [across, down] = this.restingPlace(seat, unit);
    this.write(`−${loss}`, across, down - cell * (0.05 + 0.2 * age), cell, LIGHT);
  }

  /** A streak flies from each attacker to its target. */
  volley() {
    Object.assign(this.pen, { globalAlpha: 0.9, strokeStyle: LIGHT, lineWidth: 1.5 });
    for (const { seat, unit, aim } of aims(this.earlier)) {
      if (aim[0] === seat) continue;
      const [[x1, y1], [x2, y2]] = [this.place(seat, unit), this.place(...aim)];
      const at = (/** @type {number} */ part) => [
        x1 + (x2 - x1) * part,
        y1 + (y2 - y1) * part - Math.sin(Math.PI * part) * Math.abs(x2 - x1) * 0.2,
      ];
      const flown = this.time / BLOW;
      this.line(at(Math.max(flown - 0.08, 0)), at(flown));
    }
  }

  /** Lines to targets, and dashes to wards. @param {[number, number] | null} singled */
  orders(singled) {
    const { pen } = this;
    const isSingled = (/** @type {number} */ seat, /** @type {number} */ unit) =>
      singled?.[0] === seat && singled[1] === unit;
    for (const { seat, unit, aim } of aims(this.shown)) {
      const isLit = isSingled(seat, unit) || isSingled(...aim);
      if (!isLit && (singled || aim[0] === seat || this.formations[seat].isCrowd)) continue;
      pen.globalAlpha = isLit ? 1 : 0.16;
      Object.assign(pen, { strokeStyle: COLOURS[seat], lineWidth: isLit ? 2 : 1 });
      pen.setLineDash(aim[0] === seat ? [4, 4] : []);
      this.line(this.place(seat, unit), this.place(...aim));
    }
    pen.setLineDash([]);
    if (!singled) return;
    const [[x, y], size] = [this.place(...singled), Math.max(this.formations[singled[0]].cell, 10)];
    Object.assign(pen, { globalAlpha: 1, strokeStyle: LIGHT, lineWidth: 1.5 });
    pen.strokeRect(x - size / 2, y - size / 2, size, size);
  }

  /** @param {number[]} from @param {number[]} to */
  line([x1, y1], [x2, y2]) {
    this.pen.beginPath();
    this.pen.moveTo(x1, y1);
    this.pen.lineTo(x2, y2);
    this.pen.stroke();
  }

  /** @param {string} words @param {number} x @param {number} y @param {number} cell @param {string} colour */
  write(words, x, y, cell, colour) {
    const { pen } = this;
    pen.font = `600 ${Math.round(Math.min(6 + cell / 12, 14))}px system-ui, sans-serif`;
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    Object.assign(pen, { lineWidth: 3, strokeStyle: DARK, fillStyle: colour });
    pen.strokeText(words, x, y, cell * 0.8);
    pen.fillText(words, x, y, cell * 0.8);
  }
}

/** Each unit whose target or ward is known. @param {Units} units */
function* aims(units) {
  for (const seat of SEATS)
    for (const unit of Object.keys(units.sides[seat].target).map(Number)) {
      const aim = units.aimOf(seat, unit);
      if (aim) yield { seat, unit, aim };
    }
}

/** One soldier, facing the enemy. @param {string} type @param {number} seat @param {number} size */
function soldierPicture(type, seat, size) {
  const pixels = Math.ceil(size * devicePixelRatio);
  const key = `${type} ${seat} ${pixels}`;
  const picture = drawn.get(key) ?? draw(type, seat, pixels);
  drawn.set(key, picture);
  return picture;
}

/** @param {string} type @param {number} seat @param {number} pixels */
function draw(type, seat, pixels) {
  const canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const shape = Object.hasOwn(SHAPES, type) ? SHAPES[type] : STANDARD_BEARER;
  const [body, weapon] = shape.map((path) => new Path2D(path));
  const scale = pixels / 32;
  pen.setTransform(seat === 0 ? scale : -scale, 0, 0, scale, seat === 0 ? 0 : pixels, 0);
  Object.assign(pen, {
    lineJoin: "round",
    lineWidth: 2,
    strokeStyle: DARK,
    fillStyle: COLOURS[seat],
  });
  pen.stroke(body);
  pen.fill(body);
  Object.assign(pen, { lineWidth: 1.3, strokeStyle: pixels > 16 ? LIGHT : COLOURS[seat] });
  pen.stroke(weapon);
  return canvas;
}

/** Where an army's units stand. Seat 0 holds the left of the field, and seat 1 the right. */
export class Formation {
  /** @param {number} seat @param {number[]} sizes both armies' @param {number} width @param {number} height */
  constructor(seat, sizes, width, height) {
    this.width = width;
    this.forward = seat === 0 ? 1 : -1;
    /** One unit in this many is drawn. */
    this.stride = Math.ceil(Math.max(...sizes) / MOST_DRAWN);
    const drawn = sizes.map((size) => Math.ceil(size / this.stride));
    const cells = drawn.map((count) => cellFor(count, width * DEPTH, height));
    // A small army is drawn larger, but not so much that it looks a match for a great one.
    this.cell = Math.min(cells[seat], cells[1 - seat] * 2);
    this.isCrowd = this.cell < SMALLEST_TIDY_CELL;
    this.ranks = Math.ceil(drawn[seat] / Math.floor(height / this.cell));
    const files = Math.ceil(drawn[seat] / this.ranks);
    this.pitch = Math.min(height / files, this.cell * 1.3);
    this.top = (height - this.pitch * files) / 2;
  }

  /** The middle of a unit's place.
   * @param {number} unit @param {boolean} hasAdvanced @param {boolean} isAttacking @returns {[number, number]} */
  place(unit, hasAdvanced, isAttacking) {
    const { cell, width, isCrowd } = this;
    const index = Math.floor(unit / this.stride);
    const disorder = isCrowd ? cell * 0.7 : 0;
    const lead = isCrowd ? width * 0.04 * scatter(unit, 3) : cell * 0.1;
    const behind =
      width * (0.5 - DEPTH - (hasAdvanced ? ADVANCE : 0)) +
      ((index % this.ranks) + 0.5) * cell -
      (hasAdvanced && isAttacking ? lead : 0) -
      disorder * scatter(unit, 1);
    const down = this.top + (Math.floor(index / this.ranks) + 0.5) * this.pitch;
    return [width / 2 - this.forward * behind, down + disorder * (scatter(unit, 2) - 0.5)];
  }
}

/** The largest square of which so many fit. @param {number} count @param {number} width @param {number} height */
function cellFor(count, width, height) {
  let cell = LARGEST_CELL;
  while (cell > 0.5 && Math.floor(width / cell) * Math.floor(height / cell) < count) cell *= 0.98;
  return cell;
}

/** From 0 to 1. It looks random, but a unit always gets the same. @param {number} unit @param {number} salt */
function scatter(unit, salt) {
  return Math.abs(Math.sin(unit * 12.9898 + salt * 78.233) * 43758.5453) % 1;
}
