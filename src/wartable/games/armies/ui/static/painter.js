/** Paints the field at one moment of a clash: the charge, the volley, the blow and the return. */

import { COLOURS, DARK, LIGHT, soldierPicture } from "./figures.js";
import { scatter } from "./formation.js";
import { SEATS } from "./parts.js";

/** @import {Formation} from "./formation.js" */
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
