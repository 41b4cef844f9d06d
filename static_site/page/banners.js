/** What the site has to say of itself, over every page. */

import { button, fill, h } from "/static/kit/dom.js";
import { toast } from "/static/kit/notify.js";

const bar = h("progress", { max: 1, value: 0 });
const loading = h("label", { class: "site-banner loading" }, "Loading the games", bar);
const unsaved = h("div", { class: "site-banner", role: "alert" });
const failed = h("div", { class: "site-banner", role: "alert" });

/** @param {string} cause */
export function showFailure(cause) {
  loading.remove();
  const again = button("Try again", () => location.reload());
  document.body.append(fill(failed, `The games could not start: ${cause}.`, again));
}

/** @param {number} share */
export function showLoading(share) {
  failed.remove();
  bar.value = share;
  share < 1 ? loading.isConnected || document.body.append(loading) : loading.remove();
}

/** @param {boolean} isUnsaved @param {(key: string) => unknown} downloadMatch */
export function showUnsaved(isUnsaved, downloadMatch) {
  if (!isUnsaved) return unsaved.remove();
  if (unsaved.isConnected) return;
  const save = () => {
    const key = location.hash.match(/^#\/(?:match|replay)\/(\w+)/)?.[1];
    if (key) downloadMatch(key);
    else toast("Open a match first.");
  };
  const words = h("span", {}, "This browser's storage is full or blocked, so nothing is saved.");
  const hide = button("Hide", () => {
    words.remove();
    hide.remove();
  });
  document.body.append(fill(unsaved, words, button("Download this match", save), hide));
}

/** @param {() => Promise<boolean>} install false if another tab put it off @param {() => void} putOff */
export function showUpdate(install, putOff) {
  const words = h(
    "span",
    {},
    "A new version is ready. Every tab will reload. Matches and bot code are kept.",
  );
  const banner = h("div", { class: "site-banner", role: "status" }, words);
  const reload = async () => {
    if (!(await install())) fill(words, "You chose Later in another tab. Close that tab first.");
  };
  const later = () => {
    putOff();
    banner.remove();
  };
  banner.append(button("Reload", reload), button("Later", later));
  document.body.append(banner);
}
