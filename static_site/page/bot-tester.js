/**
 * The worker that plays a bot's test games. The page can stop Python only by ending its worker,
 * and a new one takes seconds to start. So a spare is started once a game proves slow.
 */

import { Engine } from "./engine.js";

const SLOW_MILLISECONDS = 1000;

function newWorker() {
  /** @type {(_?: unknown) => void} */
  let settle = () => {};
  const worker = {
    isReady: false,
    started: new Promise((done) => {
      settle = done;
    }),
    engine: new Engine(({ progress, failure }) => {
      worker.isReady = progress === 1;
      if (worker.isReady || failure) settle();
    }),
  };
  return worker;
}

let [tester, spare] = [newWorker(), newWorker()];
/** Settles when the tester is free for the next game. @type {Promise<unknown>} */
let idle = tester.started;
let isBusy = false;
let abandoned = 0;
let ending = 0;

export function warmUp() {
  tester.engine.start();
}

/** Plays one game. @param {object} asked @returns {Promise<any>} */
export async function step(asked) {
  const before = abandoned;
  await idle;
  if (before !== abandoned) throw new Error("The run was stopped.");
  isBusy = true;
  const slow = setTimeout(() => spare.engine.start(), SLOW_MILLISECONDS);
  const sent = tester.engine.fetch("/api/bot/step", {
    method: "POST",
    body: JSON.stringify(asked),
  });
  const tidy = () => {
    isBusy = false;
    clearTimeout(slow);
    clearTimeout(ending);
  };
  idle = sent.finally(tidy).catch(useSpare);
  const answer = await sent;
  if (!answer.ok) throw new Error("The game could not be played.");
  return answer.json();
}

export function abandonStep() {
  abandoned += 1;
  clearTimeout(ending);
  // A quick game ends sooner than a worker starts.
  const grace = spare.isReady ? 0 : SLOW_MILLISECONDS;
  if (isBusy) ending = setTimeout(() => tester.engine.stop("Stopped."), grace);
}

function useSpare() {
  tester.engine.stop("Stopped.");
  [tester, spare] = [spare, newWorker()];
  warmUp();
  return tester.started;
}
