/** What Armies' screens share: the view's types, a type's emblem, and the armies unit by unit. */

import { counted, h, sprite, titled } from "/static/kit/dom.js";

/**
 * @typedef {{name: string, code: string, strong_against?: string[]}} UnitType
 *
 * @typedef {object} Columns One entry for each unit, in army order.
 * @property {number[]} type
 * @property {number[]} soldiers
 * @property {boolean[]} attacking
 * @property {Record<number, number>} target in a large army, only a few attackers have theirs
 * @property {boolean[]} [bonus]
 *
 * @typedef {{soldiers: string, attacking: string, target: Record<number, number>}} Packed
 * @typedef {{left_by_type: number[], soldiers_by_type: number[], packed?: Packed}} Totals
 *
 * @typedef {object} Army
 * @property {number} size
 * @property {number[] | null} enlisted
 * @property {string | null} strategy
 * @property {Totals & Partial<Columns> | null} units
 *
 * @typedef {object} View
 * @property {"draft" | "strategy" | "battle"} phase
 * @property {number} round
 * @property {number} soldiers
 * @property {UnitType[]} types
 * @property {Record<string, string>} strategies
 * @property {Army[]} armies
 *
 * @typedef {import("/static/types.js").Frame<View>} Frame
 */

export const SEATS = [0, 1];
const ZERO = "0".charCodeAt(0);

/** A type with no picture of its own bears its code. @param {UnitType} type */
export function emblem({ name, code }) {
  const sign = document.getElementById(`unit-${name}`) ? sprite(`unit-${name}`) : code;
  return h("span", { class: "emblem", "aria-hidden": true }, sign);
}

/** Both armies in one form, whatever their size and the phase. */
export class Units {
  /** @param {View} view @param {(number[] | null)[]} counts each seat's units by type, if known */
  constructor(view, counts) {
    this.view = view;
    this.sides = view.armies.map((army, seat) => columns(army, counts[seat] ?? [], view.soldiers));
  }

  /** As the log has it: HC7. @param {number} seat @param {number} unit */
  label(seat, unit) {
    return `${this.typeOf(seat, unit).code}${unit + 1}`;
  }

  /** @param {number} seat @param {number} unit */
  typeOf(seat, unit) {
    return this.view.types[this.sides[seat].type[unit]];
  }

  /** @param {number} seat @param {number} unit */
  name(seat, unit) {
    return `${titled(this.typeOf(seat, unit).name)} ${unit + 1}`;
  }

  /** The seat and place of a living unit's living target or ward.
   * @param {number} seat @param {number} unit @returns {[number, number] | null} */
  aimOf(seat, unit) {
    const { soldiers, attacking, target } = this.sides[seat];
    const side = attacking[unit] ? 1 - seat : seat;
    return soldiers[unit] && this.sides[side].soldiers[target[unit]] ? [side, target[unit]] : null;
  }

  /** @param {number} seat @param {number} unit @param {Units | null} before */
  lossOf(seat, unit, before) {
    return before ? before.sides[seat].soldiers[unit] - this.sides[seat].soldiers[unit] : 0;
  }

  /** How a unit stands, in words.
   * @param {number} seat @param {number} unit @param {Units | null} before @param {boolean} strengths */
  describe(seat, unit, before, strengths) {
    const { soldiers, attacking, bonus } = this.sides[seat];
    const [aim, loss] = [this.aimOf(seat, unit), this.lossOf(seat, unit, before)];
    const hasOrders = soldiers[unit] > 0 && this.view.phase === "battle";
    const facts = [
      soldiers[unit] === 0 ? "fallen" : strengths && counted(soldiers[unit], "soldier"),
      strengths && loss > 0 && `lost ${loss}`,
      hasOrders &&
        `${attacking[unit] ? "attacks" : "defends"}${aim ? ` ${this.name(...aim)}` : ""}`,
      hasOrders && bonus?.[unit] && "with added power",
    ];
    return facts.filter(Boolean).join(", ");
  }
}

/** @param {Army} army @param {number[]} counts @param {number} full @returns {Columns} */
function columns({ units }, counts, full) {
  if (units && !units.packed) return /** @type {Columns} */ (units);
  const type = counts.flatMap((count, kind) => Array(count).fill(kind));
  const packed = units?.packed;
  return {
    type,
    soldiers: type.map((_, unit) => (packed ? packed.soldiers.charCodeAt(unit) - ZERO : full)),
    attacking: type.map((_, unit) => packed?.attacking[unit] === "1"),
    target: packed?.target ?? {},
  };
}
