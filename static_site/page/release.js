/** Keeps the site for use offline, and offers each new release. */

import { showUpdate } from "./banners.js";

let isKept = false;

export async function keepOffline() {
  if (isKept) return;
  isKept = true;
  try {
    const script = new URL("../offline.js", import.meta.url);
    const registration = await navigator.serviceWorker.register(script);
    const prefix = `wartable ${registration.scope} `; // as in offline.js
    const check = () => registration.waiting?.postMessage("Offer if new");
    const offerOnce = { once: true };
    navigator.serviceWorker.addEventListener(
      "message",
      () => offer(registration, prefix),
      offerOnce,
    );
    navigator.serviceWorker.startMessages();
    const watch = () => registration.installing?.addEventListener("statechange", check);
    registration.addEventListener("updatefound", watch);
    watch();
    check();
    // Every tab reloads, since the old release's files are gone.
    new BroadcastChannel(prefix).onmessage = () => location.reload();
    await registration.update();
  } catch {
    // Without service workers, or offline, the site works as it is.
  }
}

/** A tab that chose Later holds the lock until it closes, and so keeps its release.
 * @param {ServiceWorkerRegistration} registration @param {string} lock */
function offer(registration, lock) {
  const install = () =>
    navigator.locks.request(lock, { ifAvailable: true }, (isFree) => {
      if (isFree) (registration.waiting ?? registration.active)?.postMessage("Take over");
      return Boolean(isFree);
    });
  const putOff = () =>
    navigator.locks.request(lock, { mode: "shared" }, () => new Promise(() => {}));
  showUpdate(install, putOff);
}
