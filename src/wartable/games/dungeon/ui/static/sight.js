/** What lies around the player, as places and in words. */

/**
 * @typedef {[number, number]} Place column and row, from 1 at the top left
 * @typedef {Record<"health" | "max_health" | "damage" | "armour" | "critical" | "potions" | "experience", number>} Fighter
 *
 * @typedef {object} View
 * @property {number} width
 * @property {number} height
 * @property {Place} corner where `rows` begin
 * @property {string[]} rows
 * @property {{position: Place, sign: string}[]} sight
 * @property {Place} position
 * @property {"walking" | "facing" | "fighting"} phase
 * @property {Place | null} faced
 * @property {Fighter} player
 * @property {Fighter | null} enemy
 * @property {number} gold
 * @property {number} level
 * @property {number} need
 * @property {number} kills
 * @property {boolean} in_danger the enemy's next blow could kill the player
 *
 * @typedef {import("/static/types.js").Frame<View>} Frame
 */

/** @type {Record<string, Place>} */
export const WAYS = { up: [0, -1], left: [-1, 0], right: [1, 0], down: [0, 1] };
/** @type {Record<string, Place>} */
const CORNERS = {
  "up-left": [-1, -1],
  "up-right": [1, -1],
  "down-left": [-1, 1],
  "down-right": [1, 1],
};
/** @type {Record<string, string>} */
const THINGS = { E: "an enemy", G: "gold", F: "the finish" };
/** @type {Record<string, string | undefined>} */
const LOOKS = { G: "gold-pile", F: "stairs", P: "adventurer" };
const COUNTED = {
  F: ["the finish", "finishes"],
  G: ["a pile of gold", "piles of gold"],
  E: ["an enemy", "enemies"],
};
/** @type {Record<string, string>} */
const SIDES = { up: "above", down: "below", left: "to the left", right: "to the right" };
const ENEMIES = ["goblin", "skeleton", "slime", "spider", "imp"];

/** @param {Place} one @param {Place | null} other */
export function same(one, other) {
  return one[0] === other?.[0] && one[1] === other[1];
}

/** The cell so many steps across and down, and whether the way there crosses an edge.
 * @param {Pick<View, "position" | "width" | "height">} view @param {Place} step */
export function neighbour({ position, width, height }, [across, down]) {
  const [x, y] = [position[0] + across, position[1] + down];
  /** @type {Place} */
  const place = [wrapped(x, width), wrapped(y, height)];
  return { place, wraps: !same([x, y], place) };
}

/** @param {number} at @param {number} length */
function wrapped(at, length) {
  return ((((at - 1) % length) + length) % length) + 1;
}

/** An enemy's look comes from its place. Its numbers are drawn only when the fight begins.
 * @param {Place} place */
export function enemyAt([x, y]) {
  // Like a knight's move, so that the four guards of a finish all differ.
  return ENEMIES[(x + 2 * y) % ENEMIES.length];
}

/** The sprite for a sign, if it has one. @param {string} sign @param {Place} place */
export function lookOf(sign, place) {
  return sign === "E" ? enemyAt(place) : LOOKS[sign];
}

/** A cell's sign, if it is in sight now. @param {View} view @param {Place} place */
export function signInSight(view, place) {
  return view.sight.find(({ position }) => same(position, place))?.sign;
}

/** A cell's sign, seen now or remembered, else fog. @param {View} view @param {Place} place */
export function signAt(view, place) {
  if (same(place, view.faced)) return "E";
  const drawn = view.rows[place[1] - view.corner[1]]?.[place[0] - view.corner[0]];
  return signInSight(view, place) ?? drawn ?? "#";
}

/** @param {View} view @param {string} way */
export function stepInWords(view, way) {
  const { place, wraps } = neighbour(view, WAYS[way]);
  const sign = signAt(view, place);
  const thing = THINGS[sign] ?? (sign === "#" ? "fog" : "empty");
  return `Step ${way}${wraps ? " through the edge" : ""} to ${place}: ${thing}`;
}

/** What is in sight, in short, for someone who can see where it lies. @param {View} view */
export function nearInWords({ sight }) {
  const near = Object.entries(COUNTED).flatMap(([sign, [one, many]]) => {
    const cells = new Set(sight.filter((cell) => cell.sign === sign).map((at) => `${at.position}`));
    return cells.size === 0 ? [] : [cells.size === 1 ? one : `${cells.size} ${many}`];
  });
  if (near.length === 0) return "Nothing is near you. Keep exploring.";
  return `You see ${new Intl.ListFormat("en-GB").format(near)}.`;
}

/** For a screen reader. @param {View} view */
export function sightInWords(view) {
  const told = new Set(); // on a very narrow map, several ways lead to one cell
  const things = Object.entries({ ...WAYS, ...CORNERS }).flatMap(([way, step]) => {
    const { place } = neighbour(view, step);
    if (told.has(`${place}`)) return [];
    told.add(`${place}`);
    const thing = THINGS[signInSight(view, place) ?? ""];
    return thing
      ? [`${thing} ${way.replace(/\w+/g, (side) => SIDES[side]).replace("-", " and ")}`]
      : [];
  });
  return things.length > 0 ? `You see ${things.join(", ")}.` : "Nothing is near you.";
}

/** Empty away from the edges. @param {View} view */
export function wrapInWords(view) {
  const doors = Object.entries(WAYS).flatMap(([way, step]) => {
    const { place, wraps } = neighbour(view, step);
    return wraps ? [`A step ${way} crosses the edge of the map, to ${place}.`] : [];
  });
  return doors.join(" ");
}
