/** Armies in the browser: the draft, the strategies, then the battle. */

import { button, figure, fill, h, set, sum } from "/static/kit/dom.js";
import { Battlefield, Pace } from "./battlefield.js";
import { Draft, keepForRematch, Strategies } from "./orders.js";
import { banner, Chart, muster, totals, UnitList } from "./reports.js";
import { SEATS, Units } from "./units.js";

/** @import {GameEvent, MatchHandle, Show} from "/static/types.js" */
/** @import {Sound} from "/static/kit/sound.js" */
/** @import {Frame, View} from "./units.js" */

const DETAILS = { strengths: "Strengths", fallen: "Only the fallen", totals: "Totals by type" };

/** @param {Frame} frame */
export function goal({ view }) {
  if (view.phase === "draft") return "Pick an army that can destroy the enemy's.";
  if (view.phase === "strategy") return "Pick a strategy to destroy the enemy army.";
  return "Destroy every enemy unit to win.";
}

/** @param {Frame} frame */
export function tips({ view }) {
  if (view.phase === "draft") {
    const text =
      "Each type beats some others. Pick your units with +, or at random. Then press Enlist.";
    return [{ id: "draft", at: ".draft .actions", text, below: true }];
  }
  if (view.phase === "strategy") {
    const text = "A strategy is your units' first order. After it, they fight by themselves.";
    return [{ id: "strategy", at: ".strategies", text }];
  }
  if (view.round === 0) {
    const text = "Press Play to watch the battle. Attackers go for the type that they beat.";
    return [{ id: "clash", at: ".pace .primary", text }];
  }
  const text = "A cross is a fallen unit. The line below says which type beat it.";
  const hasFallen = view.armies.some(({ size, units }) => sum(units?.left_by_type) < size);
  return hasFallen ? [{ id: "fallen", at: ".chart", text }] : [];
}

/** @param {GameEvent} event @returns {Sound | undefined} */
export function soundOf({ kind, fell }) {
  if (kind === "clash") return fell > 0 ? "blast" : "hit";
  if (kind === "meeting") return "alert";
  return kind === "draft" ? "coin" : "step";
}

/** @param {HTMLElement} root @param {MatchHandle} match @returns {Show<View>} */
export function mount(root, match) {
  /** @type {Frame} */
  let frame;
  /** @type {Units} */
  let units;
  /** @type {Units | null} */
  let before = null;

  const draft = new Draft(match, () => {
    units = readUnits();
    draw();
  });
  const [strategies, pace, chart] = [new Strategies(match), new Pace(match), new Chart()];
  const [battlefield, unitList] = [new Battlefield(), new UnitList()];
  const banners = SEATS.map((seat) => h("div", { class: `banner seat-${seat}` }));
  const round = h("h2", { class: "round" });
  const byType = h("section", { class: "totals", tabindex: 0, "aria-label": "Totals by type" });
  const mustered = h("ul", { class: "muster", tabindex: 0, "aria-label": "Units of each type" });
  const options = Object.entries(DETAILS).map(([value, label]) => h("option", { value }, label));
  const detail = h("select", { "aria-label": "Detail", onchange: chooseDetail }, ...options);
  const list = button("", toggleList, {
    icon: "list",
    "aria-label": "List the units",
    title: "List the units",
    "aria-pressed": false,
  });
  const command = h("div", { class: "command" }, chart.element, detail, list, pace.element);
  const war = h(
    "div",
    { class: "war" },
    h("div", { class: "banners" }, banners[0], round, banners[1]),
    h("div", { class: "ground" }, battlefield.element, unitList.element, byType, mustered),
    draft.element,
    strategies.element,
    command,
  );
  root.append(war);

  function chooseDetail() {
    match.remember("detail", detail.value);
    set(list, { "aria-pressed": list.ariaPressed === "true" && detail.value !== "totals" });
    draw();
  }

  function toggleList() {
    set(list, { "aria-pressed": list.ariaPressed !== "true" });
    if (detail.value === "totals") detail.value = "strengths";
    draw();
  }

  function readUnits() {
    const { view, seat } = frame;
    const counts = view.armies.map(
      ({ enlisted }, side) => (side === seat && draft.picks) || enlisted,
    );
    return new Units(view, counts);
  }

  function draw(milliseconds = 0) {
    const isBattle = frame.view.phase === "battle";
    const lastFallen = frame.recap?.last_fallen ?? [[], []];
    const scene = { units, before, lastFallen, strengths: detail.value !== "fallen" };
    byType.hidden = !isBattle || detail.value !== "totals";
    unitList.element.hidden = !isBattle || list.ariaPressed !== "true";
    battlefield.element.hidden = !byType.hidden || !unitList.element.hidden;
    mustered.hidden = isBattle || !draft.element.hidden;
    command.hidden = !isBattle;
    for (const seat of SEATS) fill(banners[seat], ...banner(frame, seat, scene.strengths));
    fill(mustered, ...(isBattle ? [] : muster(frame)));
    if (!byType.hidden) fill(byType, totals(frame));
    if (!unitList.element.hidden) unitList.show(scene, frame.names);
    battlefield.show(scene, milliseconds);
  }

  return (next) => {
    const { view, fresh } = next;
    const follows = !fresh && frame?.view.phase === "battle" && frame.view.round < view.round;
    // Many clashes' losses at once would hide the last blow.
    const skipsToTheEnd = next.outcome && view.round - frame?.view.round > 1;
    const kept = match.recall("detail");
    if (!frame && kept in DETAILS) detail.value = kept;
    frame = withPrepared(next);
    if (match.live) keepForRematch(frame);
    for (const part of [draft, strategies, pace, chart]) part.show(frame);
    [before, units] = [follows && !skipsToTheEnd ? units : null, readUnits()];
    fill(round, view.round ? `Clash ${figure(view.round)}` : "vs");
    draw(pace.animation);
    return follows ? pace.animation : 0;
  };
}

/** The frame as it will be, once what the viewer chose before their turn is played.
 * @param {Frame} frame @returns {Frame} */
function withPrepared(frame) {
  const { view, seat, prepared } = frame;
  if (seat === null || !prepared?.length) return frame;
  const army = { ...view.armies[seat] };
  const picked = (/** @type {string} */ name) => prepared.filter((one) => one === `enlist ${name}`);
  if (view.phase === "draft") army.enlisted = view.types.map(({ name }) => picked(name).length);
  else army.strategy = prepared[0];
  const armies = view.armies.map((one, side) => (side === seat ? army : one));
  return { ...frame, view: { ...view, armies } };
}

/** @type {import("/static/types.js").ViewModule["placesOf"]} */
export const placesOf = (actions, board, { view }) => {
  if (view.phase !== "draft")
    return [{ at: board.querySelector(`.strategies [value="${CSS.escape(actions[0])}"]`) }];
  const rows = board.querySelectorAll(".muster li > span");
  return [...rows].flatMap((at, kind) => {
    const count = actions.filter((one) => one === `enlist ${view.types[kind].name}`).length;
    return count > 0 ? { at, words: figure(count) } : [];
  });
};
