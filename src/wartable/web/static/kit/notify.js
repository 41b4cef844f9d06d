/** Speaks to the player: through the live region, a toast or a dialog. */

import { button, fill, h, set } from "./dom.js";
import { onLeave } from "./lifetime.js";

const LIVE_LINES = 600;
const TOAST_MILLISECONDS = 6000;
let toastTimer = 0;

/** For screen readers. @param {string} text */
export function announce(text) {
  const live = /** @type {HTMLElement} */ (document.getElementById("live"));
  live.append(h("p", {}, text));
  if (live.childElementCount > LIVE_LINES) live.firstElementChild?.remove();
}

/** Takes back what was announced, and closes every dialog. */
export function hush() {
  document.getElementById("live")?.replaceChildren();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {unknown} problem an error, or words; "" clears it */
export function toast(problem) {
  const box = /** @type {HTMLElement} */ (document.getElementById("toast"));
  box.textContent = problem instanceof Error ? problem.message : String(problem);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), TOAST_MILLISECONDS);
}

/** @param {HTMLDialogElement} dialog @returns {Promise<string>} */
function open(dialog) {
  document.body.append(dialog);
  dialog.showModal();
  onLeave(() => dialog.close());
  return new Promise((closed) =>
    set(dialog, {
      onclose: () => {
        dialog.remove();
        closed(dialog.returnValue);
      },
    }),
  );
}

/** @param {string} question @param {string} yes */
export async function confirm(question, yes) {
  const dialog = h("dialog", { class: "small", "aria-label": question });
  const answers = h(
    "div",
    { class: "row" },
    button("Cancel", () => dialog.close()),
    button(yes, () => dialog.close("yes"), { class: "primary" }),
  );
  dialog.append(h("div", { class: "stack" }, h("h2", {}, question), answers));
  return (await open(dialog)) === "yes";
}

/** @param {string} title @param {...import("./dom.js").Child} parts */
export function showDialog(title, ...parts) {
  const dialog = h("dialog", { "aria-label": title });
  const close = button("Close", () => dialog.close());
  const bar = h("div", { class: "title-bar" }, h("h2", {}, title), close);
  return open(fill(dialog, bar, h("div", { class: "stack below" }, ...parts)));
}
