// A Wartable bot. Try it with: wartable bot try battleship THIS_FILE
// Only answers may go to stdout. For notes, use console.error.

// In one game, the view was this. For the rules, run: wartable rules battleship
//   "size": 10
//   "fleet": [4, 3, 3, 2, 2, 2, 1, 1, 1, 1]
//   "touching": true
//   "placing": false
//   "seas": [{"ready": true, "marks": ".ox...o..........o......o.....o...o............o.......
//       ....o................o...........o...........", "sunk": [], "ships": null}, {"ready":
//       true, "marks": "...o.....x............o.o..o.o......................oX...o............
//       .o.o.....xx......X..o.......o.", "sunk": [["D6"], ["H9"]], "ships": [["A6", "A7", ...
// And `legal` was:
//   ["A1", "D1", "E1", "F1", "H1", "I1", "J1", "A2", "B2", "C2", "D2", "E2", "F2", "G2", "I2",
//       "J2", "A3", "B3", "C3", "D3", "F3", "G3", "H3", "I3", "J3", "B4", "C4", "D4", "F4",
//       "G4", "H4", "I4", "J4", "A5", "B5", "C5", "D5", "E5", "F5", "G5", "I5", "J5", "A6",
//       "B6", "C6", "D6", "E6", "F6", "G6", "H6", "I6", "A7", "B7", "C7", "D7", "E7", ...

// Return one of the strings in `legal`. `view` is all that your seat can see, `events` is what
// happened since your last move, and `start` has the game, its options and your seat.
function choose({ view, legal }, { seat }) {
  if (view.placing) return "auto"; // or place each ship yourself, as in "place A1 down"
  // One sign for each cell, row by row: . not shot at, o a miss, x a hit, X a sunk ship.
  const { marks } = view.seas.at(-1 - seat); // the other seat's sea, or in a solo game the only one
  const besideHits = [];
  for (let index = 0; index < marks.length; index++) {
    if (marks[index] !== "x") continue;
    const [row, column] = [Math.floor(index / view.size), index % view.size];
    for (const [down, right] of [[-1, 0], [1, 0], [0, -1], [0, 1]]) {
      const cell = String.fromCharCode(65 + column + right) + (row + down + 1); // such as "B7"
      if (legal.includes(cell)) besideHits.push(cell);
    }
  }
  return pick(besideHits.length ? besideHits : legal);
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
