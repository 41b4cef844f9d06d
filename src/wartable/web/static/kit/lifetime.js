/** How long a page lasts. The static site opens one after another without a reload. */

let leaving = new AbortController();

/** For `addEventListener`, so that the listener goes with the page. */
export function whileOnPage() {
  return { signal: leaving.signal };
}

/** @param {() => void} tidy */
export function onLeave(tidy) {
  leaving.signal.addEventListener("abort", tidy);
}

export function leavePage() {
  leaving.abort();
  leaving = new AbortController();
}
