/** Two workers. One plays; the other does slow work that changes nothing, so no move waits for it. */

import { download } from "/static/kit/api.js";
import { toast } from "/static/kit/notify.js";
import { showFailure, showLoading, showUnsaved } from "./banners.js";
import { Engine } from "./engine.js";
import { keepOffline } from "./release.js";

let isSaved = true;

export const playing = new Engine((news) => {
  if ("progress" in news) showLoading(news.progress);
  if (news.failure) showFailure(news.failure);
  if (news.progress === 1) keepOffline();
  if ("isSaved" in news) {
    isSaved = news.isSaved;
    showUnsaved(!isSaved, downloadMatch);
  }
  if (news.hungMatch) hungMatches.push(news.hungMatch);
});

/** Whether it is finished or not. @param {string} key */
export async function downloadMatch(key, file = "wartable.json") {
  const answer = await playing.fetch(`/api/matches/${key}/save`, {});
  if (answer.ok) download(file, await answer.text());
  else toast((await answer.json()).error);
}

/** The matches whose bot would not stop. There it forfeits, or it would hang again.
 * @type {string[]} */
export const hungMatches = [];

const thinking = new Engine(() => {});

/** The other worker knows a match only from storage. */
export function adviser() {
  return isSaved ? thinking : playing;
}
