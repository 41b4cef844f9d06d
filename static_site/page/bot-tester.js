/**
 * The worker that plays a bot's test games. The page can stop Python only by ending its worker,
 * and a new one takes seconds to start. So a spare is started once a game proves slow.
 */

import { Engine } from "./engine.js";

const SLOW_MILLISECONDS = 1000;
const GRACE_MILLISECONDS = 300; // for a game that is no longer wanted

function newWorker() {
  const worker = {
    isReady: false,
    engine: new Engine((news) => {
      worker.isReady = news.progress === 1;
    }),
  };
  return worker;
}

let [tester, spare] = [newWorker(), newWorker()];
/** Settles when the latest step has ended, in whatever way. @type {Promise<unknown>} */
let idle = Promise.resolve();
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
  const slow = setInterval(() => tester.isReady && spare.engine.start(), SLOW_MILLISECONDS);
  const sent = tester.engine.fetch("/api/bot/step", {
    method: "POST",
    body: JSON.stringify(asked),
  });
  const tidy = () => {
    isBusy = false;
    clearInterval(slow);
    clearTimeout(ending);
  };
  idle = sent.catch(useSpare).then(tidy);
  const answer = await sent;
  if (!answer.ok) throw new Error("The game could not be played.");
  return answer.json();
}

export function abandonStep() {
  abandoned += 1;
  clearTimeout(ending);
  if (isBusy) ending = setTimeout(() => tester.engine.stop("Stopped."), GRACE_MILLISECONDS);
}

function useSpare() {
  tester.engine.stop("Stopped.");
  [tester, spare] = [spare, newWorker()];
  warmUp();
}
