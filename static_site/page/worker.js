/** Runs engine.py on Pyodide, and carries its messages. */

import { Shelf } from "./shelf.js";

const ROOT = new URL("..", import.meta.url);
const BYTES = 17e6; // about all that is fetched, for the progress bar
const SIGINT = 2;

/** The page ends this worker when it hears. @param {unknown} error @returns {Promise<never>} */
function fail(error) {
  postMessage({ failure: error instanceof Error ? error.message : String(error) });
  return new Promise(() => {});
}

/** Pyodide tells no progress, and waits for ever if its WebAssembly is missing or damaged. */
function watchDownloads() {
  const usualFetch = fetch;
  let received = 0;
  globalThis.fetch = async (...request) => {
    const file = String(request[0]).split("/").at(-1);
    const lost = () => fail(`${file} could not be downloaded`);
    const response = await usualFetch(...request).catch(lost);
    if (!response.ok) return lost();
    const count = (/** @type {Uint8Array} */ { length }) => {
      received += length;
      postMessage({ progress: 0.7 * Math.min(received / BYTES, 1) });
    };
    response
      .clone()
      .body?.pipeTo(new WritableStream({ write: count }))
      .catch(lost);
    return response;
  };
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(fail);
}

/**
 * Python looks at its interrupt buffer as it runs, so a getter can stop a bot that runs too long.
 * The page is told too, and ends this worker if the bot does not stop.
 * @param {import("pyodide").PyodideAPI} python
 */
function stopwatchFor(python) {
  let deadline = 0;
  const buffer = {
    get 0() {
      if (performance.now() < deadline) return 0;
      deadline = performance.now() + 500; // time for the traceback to get out
      return SIGINT;
    },
    set 0(_) {},
  };
  return {
    start(/** @type {number} */ seconds, /** @type {string} */ key) {
      deadline = performance.now() + seconds * 1000;
      postMessage({ botSeconds: seconds, key });
      python.setInterruptBuffer(/** @type {any} */ (buffer));
    },
    stop() {
      python.setInterruptBuffer(/** @type {any} */ (undefined));
      postMessage({ botSeconds: null });
    },
  };
}

async function start() {
  watchDownloads();
  const packages = fetch(new URL("site/packages.zip", ROOT)).then((file) => file.arrayBuffer());
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(new URL("pyodide/pyodide.mjs", ROOT).href);
  const python = await loadPyodide();
  postMessage({ progress: 0.8 });
  python.unpackArchive(await packages, "zip", { extractDir: "/packages" });
  postMessage({ progress: 0.9 });
  python.runPython('import sys; sys.path.append("/packages")');
  const post = (/** @type {string} */ text) => postMessage(JSON.parse(text));
  const shelf = new Shelf(python.FS, (isSaved) => postMessage({ isSaved }));
  const engine = python.pyimport("static_site.engine").Engine(post, shelf, stopwatchFor(python));
  await engine.service.start();
  postMessage({ progress: 1 });
  return engine;
}

const started = start().catch(fail);
addEventListener("message", async ({ data }) => (await started).deliver(JSON.stringify(data)));
