/** A finished game as a link: its record, compressed, in the address. */

import { ask, go, pageAddress } from "/static/host.js";
import { request, upload } from "/static/kit/api.js";
import { fill, h } from "/static/kit/dom.js";
import { showDialog } from "/static/kit/notify.js";
import { linkField } from "/static/match/share.js";

const MOST_CHARACTERS = 8000; // which chat programs and mail still pass on whole
const MOST_RECORD_BYTES = 2 ** 21;
const BROKEN = "This link is incomplete or has been changed, so its game cannot be opened.";

/** @param {string} key */
export async function share(key) {
  const record = await (await ask(`/api/matches/${key}/record`)).blob();
  const packed = await new Response(
    record.stream().pipeThrough(new CompressionStream("deflate")),
  ).blob();
  const { data } = await upload(new File([packed], "game"));
  const text = data.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const address = new URL(pageAddress(`/game/${text}`), location.href).href;
  if (address.length > MOST_CHARACTERS || record.size > MOST_RECORD_BYTES) {
    const words = "This game is too long for a link. Download its record and send that.";
    return showDialog("A link to this game", h("p", {}, words));
  }
  const { element, copy } = linkField(
    "Link",
    address,
    "It holds the whole game and the players' names.",
  );
  return showDialog("A link to this game", element, h("div", {}, copy));
}

/** @type {import("/static/types.js").OpenPage} */
export async function open(main, _games, text) {
  if (text.length > MOST_CHARACTERS)
    throw new Error("This link is too long to be a link to a game.");
  fill(main, h("p", {}, "Opening the game…"));
  const record = await unpack(text).catch(() => {
    throw new Error(BROKEN);
  });
  const { key } = await request("/api/records", await upload(new File([record], "The link")));
  go(`/replay/${key}`, true);
}

/** @param {string} text */
async function unpack(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (one) => one.charCodeAt(0))]);
  const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  const record = await new Response(stream).blob(); // deflate grows at most a thousandfold
  if (record.size > MOST_RECORD_BYTES) throw new RangeError("too large");
  return record;
}
