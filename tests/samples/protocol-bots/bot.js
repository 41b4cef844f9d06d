// A bot that speaks the protocol itself.
// Only answers may go to stdout. For notes, use console.error.

// Return one of the strings in `legal`. `view` is all that your seat can see, `events` is what
// happened since your last move, and `start` has the game, its options and your seat.
function choose({ view, legal }, start) {
  if (legal.includes("auto")) return "auto"; // some games offer to do the setting up for you
  return pick(legal);
}

// One item at random. Unlike Math.random, this lets a tournament be repeated.
let chance = 0;
function pick(items) {
  chance = (Math.imul(chance, 1664525) + 1013904223) >>> 0;
  return items[Math.floor((chance / 2 ** 32) * items.length)];
}

import("node:readline").then(({ createInterface }) => {
  let start;
  createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.type === "hello") console.log(JSON.stringify({ protocol: 1 }));
    if (message.type === "start") {
      start = message; // a new game: reset here whatever you remember
      chance = Math.imul(start.number * start.seats + start.seat, 2654435761);
    }
    if (message.type === "move") console.log(JSON.stringify({ action: choose(message, start) }));
  });
});
