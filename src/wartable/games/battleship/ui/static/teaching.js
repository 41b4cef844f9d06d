/** What a newcomer is told: the goal, and each thing when it first matters. */

/** @import {Frame} from "./sea.js" */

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
