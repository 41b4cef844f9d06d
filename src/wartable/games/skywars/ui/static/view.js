/** Sky Wars in the browser: the sky, with the score and the controls around it. */

import { fill, h, stats, titled } from "/static/kit/dom.js";
import { Controls } from "./controls.js";
import { showRisks } from "./risks.js";
import { enemyArt, traits } from "./ships.js";
import { Sky } from "./sky.js";

/** @import {GameEvent, MatchHandle, Odds, Show} from "/static/types.js" */
/** @import {View} from "./sky.js" */

const MOVE_MILLISECONDS = 400;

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
    showRisks(root, odds, controls.mode);
  }

  match.onOdds((next) => {
    odds = next;
    drawMode();
  });
  match.onHint((hint) => {
    sky.showHint(hint);
    controls.showHint(hint);
  });
  if (match.live) controls.listenForKeys(root);

  return (frame) => {
    const { view } = frame;
    controls.show(frame);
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
