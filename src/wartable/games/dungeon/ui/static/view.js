/** Dungeon in the browser: the character, the map or the fight, and the controls. */

import { button, fill, h, set, stats } from "/static/kit/dom.js";
import { announce } from "/static/kit/notify.js";
import { finalAtlas, knownAtlas } from "./atlas.js";
import { Controls } from "./controls.js";
import { Arena, Gauge, numbersOf } from "./fight.js";
import { TorchMap, tileAt } from "./map.js";
import { nearInWords, sightInWords, WAYS, wrapInWords } from "./sight.js";

/** @import {Sound} from "/static/kit/sound.js" */
/** @import {GameEvent, MatchHandle, Show} from "/static/types.js" */
/** @import {Step} from "./atlas.js" */
/** @import {Frame, View} from "./sight.js" */

/** @type {Record<string, Sound>} */
const SOUNDS = {
  walk: "step",
  gold: "coin",
  face: "alert",
  blow: "hit",
  drink: "splash",
  kill: "gain",
  level: "level",
};

/** @param {GameEvent} event */
export function soundOf({ kind, critical }) {
  return critical ? "blast" : SOUNDS[kind];
}

export function goal() {
  return "Find the finish, with as much gold as you can.";
}

/** @param {import("/static/types.js").Frame} frame */
export function scoreOf({ view }) {
  return view.gold;
}

/** The most urgent comes first. @param {Frame} frame */
export function tips({ view, legal }) {
  const walks = legal.includes("up");
  const sees = (/** @type {string} */ sign) => view.sight.some((cell) => cell.sign === sign);
  const [x, y] = view.position;
  const isAtEdge = x === 1 || y === 1 || x === view.width || y === view.height;
  /** @type {[applies: boolean, id: string, at: string, text: string][]} */
  const all = [
    [
      legal.includes("fight"),
      "dying",
      ".character .stats > :first-child",
      "If you die, you lose all your gold and score 0. You cannot run from a fight.",
    ],
    [
      walks && sees("F"),
      "finish",
      ".finish",
      "This is the finish. Step on it when you are ready: your gold is then your score.",
    ],
    [
      walks,
      "walk",
      ".hero",
      "This is you. Tap a cell beside you to walk. The finish is a glowing doorway in the fog.",
    ],
    [walks && sees("G"), "gold", ".pile", "Step on gold to take it."],
    [
      walks && isAtEdge,
      "edge",
      ".hero",
      "The dashed line is the map's edge. Walk over it to come in on the other side.",
    ],
    [walks, "overview", ".overview", "This map shows where you have been. Tap it to enlarge it."],
  ];
  return all.filter(([applies]) => applies).map(([, id, at, text]) => ({ id, at, text }));
}

/** @param {HTMLElement} root @param {MatchHandle} match @returns {Show<View>} */
export function mount(root, match) {
  const controls = match.live ? new Controls(root, match) : null;
  const map = new TorchMap((way) => controls?.tap(way));
  const overview = buildOverview();
  const arena = new Arena();
  const character = buildCharacter();
  const exploring = h("div", { class: "exploring" }, map.element, overview.element);
  const scene = h("div", { class: "scene night" }, exploring, arena.element);
  const ending = h("div", { class: "ending night" });
  root.append(h("div", { class: "table" }, character.element, scene, controls?.element, ending));
  match.onHint((hint) => {
    map.markHint(hint?.action);
    controls?.markHint(hint?.action);
  });

  return (frame) => {
    const { view, outcome, legal } = frame;
    map.show(frame);
    overview.show(view, [...map.trail.values()]);
    arena.show(frame);
    character.show(view);
    controls?.show(frame, nearInWords(view));
    set(exploring, { inert: Boolean(view.enemy || outcome) });
    if (controls) set(controls.element, { inert: Boolean(outcome) });
    set(ending, { hidden: !outcome }).classList.toggle("arriving", !frame.fresh);
    fill(ending, outcome && finalAtlas(frame)).classList.toggle("won", outcome?.winner === 0);
    if (view.phase === "walking" && legal.length > 0)
      announce(`${sightInWords(view)} ${wrapInWords(view)}`.trim());
    return 400;
  };
}

/** @type {import("/static/types.js").ViewModule["placesOf"]} */
export const placesOf = ([action], board) => {
  if (action in WAYS) return [{ at: tileAt(board, WAYS[action]), words: action }];
  const whose = ["fight", "attack"].includes(action) ? "theirs" : "yours";
  return [{ at: board.querySelector(`.corner.${whose} .stand`), words: action }];
};

/** A small map in the corner, which a press enlarges. */
function buildOverview() {
  /** @type {[View, Step[]]} */
  let shown;
  let isLarge = false;
  const toggle = () => {
    isLarge = !isLarge;
    show(...shown);
  };
  const element = button("", toggle, { class: "overview", "aria-label": "Zoom out" });

  /** @param {View} view @param {Step[]} trail */
  function show(view, trail) {
    shown = [view, trail];
    set(fill(element, knownAtlas(view, trail, !isLarge)), { "aria-pressed": isLarge });
  }
  return { element, show };
}

function buildCharacter() {
  const [health, experience] = [new Gauge("Health"), new Gauge("Experience")];
  const numbers = h("div", { class: "numbers" });
  const element = h(
    "section",
    { class: "character", "aria-label": "Your character" },
    numbers,
    health.element,
    experience.element,
  );

  /** @param {View} view */
  function show({ player, gold, level, need }) {
    health.show(player.health, player.max_health);
    experience.show(player.experience, need);
    fill(numbers, stats({ Gold: gold, Level: level, ...numbersOf(player) }));
  }
  return { element, show };
}
