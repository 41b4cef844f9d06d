/** What a newcomer is told: the goal, and each thing when it first matters. */

/** @import {Frame} from "./view.js" */

/** @param {Frame} frame */
export function goal({ view, seat, outcome }) {
  if (seat === null || outcome) return "Fill a dotted line, then strike to win.";
  const [ours, theirs] = [view.sides[seat], view.sides[1 - seat]];
  const times = theirs.hearts === 1 ? "once" : `${theirs.hearts} times`;
  if (ours.paths.length > 0) return `You have a path. Strike ${times} to win.`;
  if (theirs.paths.length > 0) return "Break their path, or they will strike!";
  return `Fill a dotted line, then strike ${times} to win.`;
}

/** The most urgent comes first. @param {Frame} frame */
export function tips({ view, seat, legal }) {
  if (seat === null) return [];
  const [threat] = view.sides[1 - seat].paths;
  const middle = Math.floor(view.size / 2);
  const boosted = view.boosts.findIndex(
    (boost, square) => view.holders[square] === null && boost[0] > 0,
  );
  return [
    legal.includes("strike") && {
      id: "strike",
      at: ".offer.strike",
      text: "Your full line is a path. Strike to take one of their hearts.",
    },
    threat && {
      id: "threat",
      at: plot(threat[middle]),
      text: "They have a path, so they can strike. Take any square of it to break it.",
    },
    view.sides[seat].paths.length === 0 && {
      id: "path",
      at: plot(view.lines[middle][middle]),
      text: "Choose a square, and dice decide if you capture it. Fill a dotted line from top to bottom.",
    },
    legal.includes("weaken defence") &&
      !view.warnings[seat].defence && {
        id: "defence",
        at: ".offer.lower-defence",
        text: "Pay coins to lower their defence. Your captures then work more often.",
      },
    boosted >= 0 && {
      id: "boost",
      at: plot(boosted),
      text: "This square has a boost. While you hold it, your attack is higher.",
    },
  ];
}

/** @param {number} square */
function plot(square) {
  return `.plot:nth-child(${square + 1})`;
}
