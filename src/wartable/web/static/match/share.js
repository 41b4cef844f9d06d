/** A link to pass on: by copying it, by the device's own sharing, or as a QR code. */

import { linkObjection } from "../host.js";
import { request } from "../kit/api.js";
import { button, fill, h, set, svg } from "../kit/dom.js";
import { field } from "../kit/fields.js";
import { toast } from "../kit/notify.js";

const QUIET_ZONE = 4; // light modules that a reader needs around the code

/** This match's address. What follows `#` is never sent to the server, or logged. */
export function matchAddress(fragment = "") {
  return `${location.origin}${location.pathname}${fragment && `#${fragment}`}`;
}

/** It selects an element's text, and copies that if the browser allows.
 * @param {HTMLElement} element @param {HTMLElement} note which says how it went @param {string} noun */
export function copyButton(element, note, noun) {
  return button("Copy", () => {
    if (element instanceof HTMLInputElement) element.select();
    else getSelection()?.selectAllChildren(element);
    // A page on plain HTTP, as on a LAN, has no `navigator.clipboard`. This works on any page.
    const isCopied = document.execCommand("copy");
    fill(note, `The ${noun} is ${isCopied ? "copied." : "selected. Now copy it."}`);
  });
}

/** For a device with its own way to share. @param {ShareData} data */
export function sendButton(data) {
  // Closing the device's sheet rejects the promise, and is no fault.
  return "share" in navigator && button("Send", () => navigator.share(data).catch(() => {}));
}

/** A field with the link, and a button that copies it.
 * @param {string} label @param {string} address @param {string} about */
export function linkField(label, address, about) {
  const input = h("input", { type: "text", readonly: true, value: address });
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
  const remedy = linkObjection ? "" : " To share it, start the server with --host 0.0.0.0.";
  const local = `This link works only on this computer.${remedy}`;
  const element = field(label, input, isLocal ? local : about);
  element.classList.toggle("local", isLocal);
  const note = set(/** @type {HTMLElement} */ (element.lastElementChild), { role: "status" });
  return { element, copy: copyButton(input, note, "link") };
}

/** @param {string} label @param {string} address @param {string} about */
export function sharePanel(label, address, about) {
  const { element, copy } = linkField(label, address, about);
  const picture = h("div", { class: "qr-code" });
  request("/api/qr-code", { address }).then((rows) => fill(picture, qrCode(rows)), toast);
  const buttons = h("div", { class: "row" }, copy, sendButton({ title: "Wartable", url: address }));
  return h("div", { class: "share" }, picture, h("div", { class: "stack" }, element, buttons));
}

/** @param {number[][]} rows */
function qrCode(rows) {
  const squares = rows.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const side = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  const path = svg("path", { d: squares.join("") });
  return svg("svg", { viewBox, role: "img", "aria-label": "The link as a QR code" }, path);
}
