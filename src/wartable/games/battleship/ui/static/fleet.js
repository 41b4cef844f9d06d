/** A fleet while it is arranged. The page only warns of a clash: the rules judge what is sent. */

/** @typedef {{length: number, x: number, y: number, down: boolean}} Ship x and y count from 0 */
/** @typedef {{size: number, touching: boolean}} Chart */

const MOST_DRAWS = 100_000;
const MOVES_TRIED = 20_000;

/** @param {number} x @param {number} y */
export function cellName(x, y) {
  return `${String.fromCharCode(65 + x)}${y + 1}`;
}

/** @param {string} name */
function cellAt(name) {
  return { x: name.charCodeAt(0) - 65, y: Number(name.slice(1)) - 1 };
}

/** @param {Ship} ship */
export function cellsOf({ length, x, y, down }) {
  return Array.from({ length }, (_, at) => (down ? cellName(x, y + at) : cellName(x + at, y)));
}

/** @param {string[]} cells @returns {Ship} */
export function shipOn(cells) {
  const down = cells.length > 1 && cells[0][0] === cells[1][0];
  return { length: cells.length, ...cellAt(cells[0]), down };
}

/** The ship's cells and all that touch them, even off the sea. @param {Ship} ship */
export function cellsAround(ship) {
  const steps = [-1, 0, 1];
  return steps.flatMap((across) =>
    steps.flatMap((down) => cellsOf({ ...ship, x: ship.x + across, y: ship.y + down })),
  );
}

/** @param {Ship} ship */
export function placing({ x, y, down }) {
  return `place ${cellName(x, y)} ${down ? "down" : "across"}`;
}

/** @param {string} action as `placing` writes it @param {number} length @returns {Ship} */
export function shipPlacedBy(action, length) {
  const [, cell, way] = action.split(" ");
  return { length, ...cellAt(cell), down: way === "down" };
}

/** The ship with its part number `grip` on a cell, or as near to that as the sea allows.
 * @param {Ship} ship @param {number} grip @param {string} cell @param {number} size @returns {Ship} */
export function moved({ length, down }, grip, cell, size) {
  const { x, y } = cellAt(cell);
  const start = Math.min(Math.max((down ? y : x) - grip, 0), size - length);
  return down ? { length, x, y: start, down } : { length, x: start, y, down };
}

/** @param {Ship} one @param {Ship} other @param {Chart} chart */
export function clash(one, other, { touching }) {
  const margin = touching ? 0 : 1;
  const reaches = (/** @type {Ship} */ from, /** @type {Ship} */ to) =>
    from.x + (from.down ? 1 : from.length) + margin > to.x &&
    from.y + (from.down ? from.length : 1) + margin > to.y;
  return one !== other && reaches(one, other) && reaches(other, one);
}

/** Any clash redraws every ship, which makes all layouts equally likely.
 * @param {Ship[]} valid a fleet with no clash @param {Chart} chart */
export function shuffled(valid, chart) {
  for (let draw = 0; draw < MOST_DRAWS; draw++) {
    /** @type {Ship[]} */
    const ships = [];
    for (const { length } of valid) {
      const ship = anywhere(length, chart.size);
      if (ships.some((other) => clash(ship, other, chart))) break;
      ships.push(ship);
    }
    if (ships.length === valid.length) return ships;
  }
  return reflected(stirred(valid, chart), chart.size);
}

/** For a sea too crowded to draw: moves one ship at a time to any place that is free.
 * @param {Ship[]} valid @param {Chart} chart */
function stirred(valid, chart) {
  const ships = [...valid];
  for (let move = 0; move < MOVES_TRIED; move++) {
    const index = below(ships.length);
    const ship = anywhere(ships[index].length, chart.size);
    if (!ships.some((other, at) => at !== index && clash(ship, other, chart))) ships[index] = ship;
  }
  return ships;
}

/** @param {number} length @param {number} size @returns {Ship} */
function anywhere(length, size) {
  const [along, beside, down] = [below(size - length + 1), below(size), below(2) === 1];
  return { length, x: down ? beside : along, y: down ? along : beside, down };
}

/** A fleet that fits still does when it is mirrored or turned.
 * @param {Ship[]} ships @param {number} size @returns {Ship[]} */
function reflected(ships, size) {
  const [flipsX, flipsY, swaps] = [below(2), below(2), below(2)];
  return ships.map(({ length, x, y, down }) => {
    const left = flipsX ? size - x - (down ? 1 : length) : x;
    const top = flipsY ? size - y - (down ? length : 1) : y;
    return swaps ? { length, x: top, y: left, down: !down } : { length, x: left, y: top, down };
  });
}

/** @param {number} limit */
function below(limit) {
  return Math.floor(Math.random() * limit);
}
