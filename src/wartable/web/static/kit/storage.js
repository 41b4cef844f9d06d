/** Small things that this browser remembers. Its storage may be full or blocked. */

/** @typedef {"localStorage" | "sessionStorage"} Place the second is for this tab alone */

/** @type {Map<string, string>} */
const unstored = new Map();

/** @param {string} name @param {Place} place */
export function stored(name, place = "localStorage") {
  try {
    return window[place].getItem(name);
  } catch {
    return null;
  }
}

/** Says whether it was stored. @param {string} name @param {string} value @param {Place} place */
export function tryToStore(name, value, place = "localStorage") {
  try {
    window[place].setItem(name, value);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} name */
export function recall(name) {
  return unstored.get(name) ?? stored(name);
}

/** What cannot be stored lasts for the page. @param {string} name @param {string} value */
export function remember(name, value) {
  if (tryToStore(name, value)) unstored.delete(name);
  else unstored.set(name, value);
}
