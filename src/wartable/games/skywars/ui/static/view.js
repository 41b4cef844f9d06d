/** Sky Wars in the browser: the sky, with the score and the controls around it. */

import { counted, fill, h, stats, sum, titled } from "/static/kit/dom.js";
import { Controls, showRisks } from "./controls.js";
import { enemies, enemyArt, traits } from "./ships.js";
import { Sky } from "./sky.js";

/** @import {GameEvent, MatchHandle, Odds, Show} from "/static/types.js" */
/** @import {Frame, Limits, View} from "./sky.js" */

const MOVE_MILLISECONDS = 400;

/** Those of the match on the screen. Only a fresh frame brings them. @type {Limits} */
let limits = {};

/** @param {HTMLElement} root @param {MatchHandle} match @returns {Show<View>} */
export function mount(root, match) {
  /** @type {Odds | null} */
  let odds = null;
  const controls = new Controls(match, drawMode);
  const sky = new Sky((heading) => controls.fly(heading));
  const score = h("div", { class: "score" });
  const roster = h("ul", { class: "roster", tabindex: 0, "aria-label": "Enemies in the sky" });
  root.append(
    h("div", { class: "table" }, score, sky.element, match.live && controls.element, roster),
  );

  function drawMode() {
    sky.showMode(controls.shipMode);
    sky.showHint(controls.hinted);
    showRisks(root, odds, (heading) => controls.modeFor(heading));
  }

  match.onOdds((next) => {
    odds = next;
    drawMode();
  });
  match.onHint((hint) => {
    controls.showHint(hint);
    drawMode();
  });
  if (match.live) controls.listenForKeys(root);

  return (frame) => {
    const { view } = frame;
    limits = frame.recap?.limits ?? limits;
    controls.show(frame, limits);
    sky.show(frame);
    drawMode();
    const figures = {
      Score: view.moves,
      Kills: view.kills,
      "Aggressive left": view.aggressive_left ?? "No limit",
    };
    fill(score, stats(match.live ? figures : { ...figures, Mode: titled(view.mode) }));
    fill(roster, ...view.types.map((_, index) => rosterEntry(view, index)));
    return MOVE_MILLISECONDS;
  };
}

/** @param {Frame} frame */
export function goal({ view }) {
  return view.steer
    ? "Steer your ship and survive as long as you can."
    : "Keep your ship alive as long as you can.";
}

/** @param {import("/static/types.js").Frame} frame */
export function scoreOf({ view }) {
  return view.moves;
}

/** @param {Frame} frame */
export function tips({ view }) {
  const { passive, aggressive } = limits;
  const left = view.aggressive_left;
  const strength = sum(view.enemies.map(({ type }) => view.types[type].strength));
  const supply =
    left === null ? "You can use it on every move." : `You have ${counted(left, "such move")}.`;
  return [
    view.steer && {
      id: "steer",
      at: ".sky",
      below: true,
      text: "Tap a lit square to fly your ship there. Each move scores a point.",
    },
    !view.steer && {
      id: "move",
      at: ".move",
      below: true,
      text: "Tap Move. Your ship drifts to a random square, and you score a point.",
    },
    strength > 0 && {
      id: "enemy",
      at: ".hole",
      text: `Enemies come in here, and fly at random. In passive mode, ${enemies(passive)} on your square will destroy you.`,
    },
    strength >= passive &&
      aggressive > passive &&
      left !== 0 && {
        id: "modes",
        at: "[data-mode=aggressive]",
        below: true,
        text: `In danger, switch to Aggressive: it beats ${enemies(aggressive - 1)} at once. ${supply}`,
      },
    view.steer &&
      strength > 0 &&
      strength < passive && {
        id: "hunt",
        at: ".sky",
        below: true,
        text: "Hunt enemies before they gather. You destroy one that lands alone on your square.",
      },
    view.mode === "aggressive" &&
      Boolean(left) && {
        id: "save",
        at: "[data-mode=passive]",
        below: true,
        text: "Each aggressive move uses one up. Fly passive while it is safe.",
      },
  ];
}

/** @param {GameEvent} event @returns {import("/static/kit/sound.js").Sound} */
export function soundOf({ kind, fatal }) {
  if (kind === "conflict") return fatal ? "blast" : "gain";
  return kind === "spawn" ? "splash" : "step";
}

/** @param {View} view @param {number} index */
function rosterEntry(view, index) {
  const type = view.types[index];
  const places = view.enemies
    .filter((one) => one.type === index)
    .map(({ square }) => square.join());
  const isUsual = type.speed === 1 && type.strength === 1;
  const words = h(
    "div",
    {},
    h("p", { class: "label" }, type.name),
    !isUsual && h("p", { class: "faint" }, traits(type)),
  );
  return h(
    "li",
    { title: type.name },
    enemyArt(type, index),
    words,
    h("b", { class: "count" }, places.length),
    places.length > 0 && h("p", { class: "unseen" }, `At ${places.join("; ")}`),
  );
}

/** @type {import("/static/types.js").ViewModule["placesOf"]} */
export const placesOf = ([action], board, { view }) => {
  const [x, y] = view.master;
  const goes = (/** @type {string} */ way) => Number(action.includes(way));
  const [column, row] = [x + goes("east") - goes("west"), y + goes("south") - goes("north")];
  const at = board.querySelector(".squares")?.children[(row - 1) * view.size + column - 1];
  return [{ at, words: action.split(" ").at(-1) }];
};
