/** Dungeon in the browser: the character, the map or the fight, and the controls. */

import { button, fill, h, set, stats } from "/static/kit/dom.js";
import { announce } from "/static/kit/notify.js";
import { atlas, knownAtlas } from "./atlas.js";
import { Controls } from "./controls.js";
import { Arena, numbersOf } from "./fight.js";
import { TorchMap } from "./map.js";
import { Gauge } from "./parts.js";
import { sightInWords, wrapInWords } from "./sight.js";

/** @import {Sound} from "/static/kit/sound.js" */
/** @import {GameEvent, MatchHandle, Show} from "/static/types.js" */
/** @import {View} from "./sight.js" */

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
    const { view, recap, legal } = frame;
    const words = `${sightInWords(view)} ${wrapInWords(view)}`.trim();
    map.show(frame);
    overview.show(view);
    arena.show(frame);
    character.show(view);
    controls?.show(frame, words);
    set(exploring, { inert: Boolean(view.enemy || recap) });
    if (controls) set(controls.element, { inert: Boolean(recap) });
    set(ending, { hidden: !recap }).classList.toggle("arriving", !frame.fresh);
    const label = "The whole map, with your path";
    fill(ending, recap && atlas(recap.rows, label, { steps: recap.steps, hero: view.position }));
    if (view.phase === "walking" && legal.length > 0) announce(words);
    return 400;
  };
}

/** A small map in the corner, which a press enlarges. */
function buildOverview() {
  /** @type {View} */
  let shown;
  let isLarge = false;
  const toggle = () => {
    isLarge = !isLarge;
    show(shown);
  };
  const element = button("", toggle, { class: "overview", "aria-label": "Zoom out" });

  /** @param {View} view */
  function show(view) {
    shown = view;
    set(fill(element, knownAtlas(view, !isLarge)), { "aria-pressed": isLarge });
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
