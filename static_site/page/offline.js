/** The service worker. It holds one whole release, so that old and new files never mix. */

/* global RELEASE: the build puts it before this code. */
const PREFIX = `wartable ${registration.scope} `;
const CACHE = PREFIX + RELEASE.version;

addEventListener("install", (event) => {
  const fresh = RELEASE.files.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(fresh)));
});

async function olderReleases() {
  const names = await caches.keys(); // oldest first
  return names.slice(0, names.indexOf(CACHE)).filter((name) => name.startsWith(PREFIX));
}

async function dropOlderReleases() {
  for (const name of await olderReleases()) await caches.delete(name);
}

addEventListener("activate", (event) => {
  event.waitUntil(dropOlderReleases().then(() => clients.claim()));
});

/** @param {Client} tab */
async function offerIfNew(tab) {
  if ((await olderReleases()).length > 0) tab.postMessage("Offer");
}

// No skipWaiting: Chromium can hang a page that is loading at the moment it changes workers. The
// old worker stays until its tabs close. It serves the oldest release kept, which is now this one.
async function takeOver() {
  await dropOlderReleases();
  new BroadcastChannel(PREFIX).postMessage("Reload");
}

addEventListener("message", (event) => {
  event.waitUntil(event.data === "Take over" ? takeOver() : offerIfNew(event.source));
});

/** @param {Request} request */
async function answerTo(request) {
  const kept = await caches.match(request.url.split(/[?#]/)[0].replace(/\/$/, "/index.html"));
  if (!kept) return fetch(request);
  // Some hosts redirect /index.html to /. Browsers refuse such an answer for a page, but take a copy.
  return kept.redirected ? new Response(kept.body, kept) : kept;
}

addEventListener("fetch", (event) => event.respondWith(answerTo(event.request)));
