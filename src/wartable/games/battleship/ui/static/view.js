/** Battleship in the browser: the harbour while you place your fleet, and then the two seas. */

import { fill, h, set, sprite } from "/static/kit/dom.js";
import { sharesDevice } from "/static/kit/stage.js";
import { cellsOf, shipPlacedBy } from "./fleet.js";
import { Harbour } from "./harbour.js";
import { Sea } from "./sea.js";

/** @import {GameEvent, MatchHandle, Show} from "/static/types.js" */
/** @import {Sound} from "/static/kit/sound.js" */
/** @import {Frame, View} from "./sea.js" */

const SHOT_MILLISECONDS = 650;
const SLOW_ANSWER = 400; // milliseconds; words about a shorter wait would only flicker
/** @type {Record<string, Sound>} by a shot's result, or else by the kind of event */
const SOUNDS = { miss: "splash", hit: "hit", sunk: "blast", ready: "step" };

/** @param {GameEvent} event @returns {Sound | undefined} */
export function soundOf(event) {
  return SOUNDS[event.result ?? event.kind];
}

/** @param {HTMLElement} root @param {MatchHandle} match @returns {Show<View>} */
export function mount(root, match) {
  /** @type {Show<View> | undefined} */
  let show;
  return (frame) => {
    show ??= build(root, match, frame.view);
    return show(frame);
  };
}

/** @param {HTMLElement} root @param {MatchHandle} match @param {View} first @returns {Show<View>} */
function build(root, match, first) {
  const solo = first.seas[0] === null;
  const harbour = new Harbour(first, match);
  const theirs = new Sea(first.size, "theirs", fire);
  const ours = new Sea(first.size, "ours", () => {});
  const prompt = h("p", { class: "prompt" });
  const signs = ["miss", "hit", "sunk"].map((mark) => h("span", {}, sprite(mark), mark));
  const legend = h("p", { class: "legend faint", "aria-hidden": true }, ...signs);
  const keys = h("p", { class: "keys faint" }, "The arrow keys aim, and Enter fires.");
  const foot = h("div", { class: "foot" }, prompt, legend, keys);
  const battle = h("div", { class: "battle" }, theirs.element, !solo && ours.element, foot);
  root.append(harbour.element, battle);
  /** @type {GameEvent[]} each seat's last shot, the latest last */
  let shots = [];
  let near = 0; // whose sea is `ours`
  /** @type {Frame} */
  let shown;
  /** @type {string | null} the cell whose shot is not yet answered */
  let aimed = null;
  let timer = 0;
  match.onOdds((odds) => {
    const ranking = odds?.figures.ranking;
    theirs.showHeat(ranking ?? odds?.figures.cells ?? {}, !ranking);
  });
  match.onHint((hint) => theirs.showHint(hint?.action));

  /** A closed cell is sent too, so that the rules say why not. @param {string} cell */
  async function fire(cell) {
    if (aimed) return;
    if (shown.legal.includes(cell)) aim(cell);
    await match.play(cell);
    if (aimed === cell) aim(null);
  }

  /** @param {string | null} cell */
  function aim(cell) {
    aimed = cell;
    theirs.showWaiting(cell);
    clearTimeout(timer);
    if (cell) timer = setTimeout(() => fill(prompt, `Waiting to fire at ${cell}…`), SLOW_ANSWER);
    else fill(prompt, promptOf(shown, shots.at(-1)));
  }

  return (frame) => {
    const { view, seat } = frame;
    shown = frame;
    const fired = frame.events.filter((event) => event.kind === "shot");
    if (frame.fresh) shots = [];
    for (const shot of fired) shots = [...shots.filter((one) => one.seat !== shot.seat), shot];

    const hasFleetToPlace =
      seat !== null && (view.seas[seat]?.ready === false || frame.can_take_back);
    const inHarbour = hasFleetToPlace && match.live && !frame.outcome;
    inHarbour ? harbour.show(frame) : harbour.close();

    // A hand-over comes as a spectator's frame. The seas stay put, so that the miss is seen to land.
    near = seat ?? near;
    const watches = !match.live || (seat === null && !frame.hand_over);
    set(battle, { hidden: inHarbour, "data-layout": solo ? "solo" : watches ? "even" : "aiming" });
    for (const owner of solo ? [1] : [0, 1]) {
      const sea = owner === near ? ours : theirs;
      const last = shots.find((shot) => shot.seat !== owner);
      const open = sea === theirs && frame.legal.length > 0 && !view.placing;
      sea.show(view, owner, titleOf(frame, owner, match.live), { last: last?.cell, open });
      if (last && !frame.fresh && fired.includes(last)) sea.splash(last.cell, last.ship);
    }
    keys.hidden = Boolean(frame.outcome) || watches;
    if (!aimed || !frame.legal.includes(aimed)) aim(null);
    return fired.length > 0 ? SHOT_MILLISECONDS : 0;
  };
}

/** @param {Frame} frame @param {number} owner @param {boolean} live */
function titleOf(frame, owner, live) {
  const { names, seat, players } = frame;
  if (names.length === 1) return "The hidden fleet";
  const isYours = live && owner === seat && players[owner] === "human" && !sharesDevice(frame);
  return isYours ? "Your sea" : `${names[owner]}'s sea`;
}

/** @param {Frame} frame @param {GameEvent | undefined} last the latest shot */
function promptOf({ view, names, seat, legal, outcome }, last) {
  if (outcome) return "";
  const placer = view.seas.findIndex((sea) => sea?.ready === false);
  if (placer >= 0) return `${names[placer]} is placing a fleet.`;
  if (legal.length === 0) return "";
  if (last?.seat !== seat || last.result === "miss") return "Pick a cell to fire at.";
  return `${last.result === "hit" ? "Hit" : "Sunk"}! Fire again.`;
}

/** @type {import("/static/types.js").ViewModule["placesOf"]} */
export const placesOf = (actions, board, { view, to_move }) => {
  const sea = view.placing ? "ours" : "theirs";
  const lengths = view.fleet.slice(view.seas[to_move]?.ships?.length);
  const cells = actions.flatMap((action, index) =>
    action.startsWith("place ") ? cellsOf(shipPlacedBy(action, lengths[index])) : action,
  );
  return cells.map((cell) => ({
    at: board.querySelector(`.battle .${sea} [data-cell="${cell}"]`),
  }));
};

/** @param {Frame} frame */
export function goal({ view, seat }) {
  if (view.seas[0] === null) return "Sink every ship in as few shots as you can.";
  if (seat === null) return "The first to sink the other fleet wins.";
  if (view.seas[seat]?.ready === false) return "Hide your ships, then sink theirs first.";
  return "Sink all their ships before they sink yours.";
}

/** The most urgent comes first. @param {Frame} frame */
export function tips({ view, seat, events }) {
  if (seat === null) return [];
  if (view.placing) {
    const text = "Drag a ship to move it, or just press Ready.";
    return [{ id: "ready", at: ".orders .primary", text, below: true }];
  }
  const last = events.at(-1);
  const isOurHit = last?.kind === "shot" && last.seat === seat && last.result !== "miss";
  const wreck = view.seas[1 - seat]?.sunk[0];
  const again = view.seas[0] === null ? "A hit!" : "A hit earns another shot.";
  return [
    wreck &&
      !view.touching && {
        id: "apart",
        at: cell(wreck[0]),
        text: "Ships never touch, so the dark cells around a sunk ship are empty.",
      },
    isOurHit && {
      id: last.ship ? "sunk" : "hit",
      at: cell(last.cell),
      text: last.ship
        ? `${again} This ship is sunk, so look for the next.`
        : `${again} The rest of this ship lies in a line from here.`,
    },
    { id: "fire", at: cell("B2"), text: "Ships are hidden in this sea. Pick a cell to fire at." },
  ];
}

/** @param {string} name */
function cell(name) {
  return `.theirs [data-cell="${name}"]`;
}
