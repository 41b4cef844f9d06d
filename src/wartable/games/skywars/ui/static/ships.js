/** How a type of enemy looks, and what it does, on the board and on the set-up page. */

import { counted, svg } from "/static/kit/dom.js";

/** @typedef {{name: string, look: string, speed: number, strength: number}} EnemyType */

/** The types that have a picture of their own, with the look that the picture stands for. */
const PICTURED = new Map([
  ["BattleStar", "*"],
  ["BattleCruiser", "C"],
  ["BattleShooter", "S"],
]);

/** Any other type gets a hull of its own colour, with its look on it.
 * @param {EnemyType} type @param {number} index its place among the types */
export function enemyArt({ name, look, strength }, index) {
  const badge = [
    svg("circle", { cx: 52, cy: 12, r: 11.5 }),
    svg("text", { x: 52, y: 18 }, strength),
  ];
  return svg(
    "svg",
    { class: "enemy-art", viewBox: "0 0 64 64", "aria-hidden": true, "--hue": (index * 47) % 360 },
    svg("use", { href: `#${PICTURED.has(name) ? name : "stranger"}` }),
    PICTURED.get(name) !== look && svg("text", { x: 32, y: 39 }, look),
    strength !== 1 && svg("g", { class: "strength" }, ...badge),
  );
}

/** @param {number} number */
export function enemies(number) {
  return counted(number, "enemy", "enemies");
}

/** @param {EnemyType} type */
export function traits({ speed, strength }) {
  const flight = speed === 0 ? "Stays on the hole" : `Flies ${counted(speed, "square")} a move`;
  return `${flight}, ${strength === 0 ? "harmless" : `counts as ${counted(strength, "ship")}`}`;
}
