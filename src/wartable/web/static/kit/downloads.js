/** Links to a finished match's record and its other files. */

import { ask, matchLinks } from "../host.js";
import { download } from "./api.js";
import { h, icon, set } from "./dom.js";
import { toast } from "./notify.js";

/** @import {Frame} from "../types.js" */

/** @param {string} key @param {Frame} frame */
export function downloads(key, frame) {
  const link = (/** @type {string} */ href, /** @type {string} */ file, label = file) =>
    h("a", { class: "button", href, download: file }, icon("download"), label);
  const texts = Object.entries(frame.downloads).map(([file, text]) =>
    link(`data:text/plain;charset=utf-8,${encodeURIComponent(text)}`, file),
  );
  const [address, file] = [`/api/matches/${key}/record`, `${frame.game}.json`];
  const save = (/** @type {Event} */ event) => {
    event.preventDefault();
    ask(address).then(async (answer) => download(file, await answer.text()), toast);
  };
  return [set(link(address, file, "Record"), { onclick: save }), ...texts, ...matchLinks(key)];
}
