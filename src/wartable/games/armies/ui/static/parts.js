/** What Armies' screens share. */

import { h, sprite } from "/static/kit/dom.js";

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

/** A type with no picture of its own bears its code. @param {UnitType} type */
export function emblem({ name, code }) {
  const sign = document.getElementById(`unit-${name}`) ? sprite(`unit-${name}`) : code;
  return h("span", { class: "emblem", "aria-hidden": true }, sign);
}
