/** Dungeon's part of the set-up form: a map to paint, play and download. */

import { download } from "/static/kit/api.js";
import { button, counted, enable, fill, h, set } from "/static/kit/dom.js";
import { choices, field } from "/static/kit/fields.js";
import { atlas } from "./atlas.js";
import { Painter } from "./painter.js";

/** @import {SetUpForm} from "/static/types.js" */

const GENERATED = ["width", "height", "enemies", "piles"]; // options that a given map replaces
const MOST_PAINTED = 40; // columns or rows
/** @type {string[]} */
const BLANK = Array.from({ length: 10 }, (_, row) => (row === 4 ? "-----F----" : "----------"));

/** @param {HTMLElement} root @param {SetUpForm} form */
export function mount(root, form) {
  let rows = BLANK;
  let uncut = BLANK; // what a smaller size has cut off comes back with a larger one
  const source = choices("Map", [
    ["generated", "A new map each game", "Made from the numbers above"],
    ["own", "Paint your own", "Or edit a map from a file"],
  ]);
  const [generated, own] = source.element.querySelectorAll("input");
  const painter = new Painter(change);
  const sizes = [sizeInput(), sizeInput()];
  const sizeFields = h(
    "div",
    { class: "sizes" },
    field("Columns", sizes[0]),
    field("Rows", sizes[1]),
  );
  const preview = h("div", { class: "preview" });
  const summary = h("p", { class: "faint", role: "status" });
  const save = button("Download map", () => download("map.txt", asFile(rows)), {
    icon: "download",
  });
  const wipe = () => {
    uncut = rows.map((row) => "-".repeat(row.length));
    change(uncut);
  };
  const clear = button("Clear", wipe, { icon: "bin" });
  const actions = h("div", { class: "row" }, save, clear);
  const editor = h(
    "div",
    { class: "stack" },
    sizeFields,
    painter.element,
    preview,
    summary,
    actions,
  );
  root.classList.add("dungeon");
  root.append(source.element, editor);

  /** @param {string[]} painted */
  function change(painted) {
    rows = painted;
    form.setData("map", own.checked ? rows : undefined);
    draw();
  }

  function draw() {
    editor.hidden = !own.checked;
    for (const name of GENERATED) form.show(name, !own.checked);
    const size = [rows[0].length, rows.length];
    const isLarge = Math.max(...size) > MOST_PAINTED;
    for (const part of [sizeFields, painter.element, clear]) part.hidden = isLarge;
    set(fill(preview, isLarge && atlas(rows, "The map")), { hidden: !isLarge });
    if (!isLarge) painter.show(rows);
    for (const [axis, input] of sizes.entries()) input.value = String(size[axis]);
    const limit = isLarge
      ? ` A map of over ${MOST_PAINTED} columns or rows cannot be painted.`
      : "";
    fill(summary, contentsInWords(rows), limit);
    enable(save, rows.join("").includes("F"));
  }

  source.element.addEventListener("change", () => change(rows));
  sizeFields.addEventListener("change", () => {
    const [width, height] = sizes.map(({ valueAsNumber }) => Math.round(valueAsNumber));
    const within = (/** @type {number} */ length) => Math.max(1, Math.min(length, MOST_PAINTED));
    uncut = laidOver(rows, uncut);
    change(resized(uncut, within(width || rows[0].length), within(height || rows.length)));
  });
  form.onFill(({ map }) => {
    (map.length > 0 ? own : generated).checked = true;
    const given = map.map((/** @type {string} */ row) => row.replace("P", "-"));
    if (given.length > 0 && given.join() !== rows.join()) [rows, uncut] = [given, given];
    draw();
  });
  form.replaces("map", GENERATED);
  form.keep(
    () => ({ rows, uncut, source: source.get() }),
    (state) => {
      ({ rows, uncut } = state);
      source.set(state.source);
      draw();
    },
  );
}

function sizeInput() {
  return h("input", { type: "number", min: 1, max: MOST_PAINTED });
}

/** The start stays at the bottom left, so rows come and go at the top.
 * @param {string[]} rows @param {number} width @param {number} height */
function resized(rows, width, height) {
  const kept = [...Array(height).fill(""), ...rows].slice(-height);
  return kept.map((row) => row.padEnd(width, "-").slice(0, width));
}

/** Both maps, joined at the bottom left. @param {string[]} upper @param {string[]} lower */
function laidOver(upper, lower) {
  const height = Math.max(upper.length, lower.length);
  return Array.from({ length: height }, (_, row) => {
    const shown = upper[row - height + upper.length] ?? "";
    return shown + (lower[row - height + lower.length] ?? "").slice(shown.length);
  });
}

/** @param {string[]} rows */
function asFile(rows) {
  return `${[...rows.slice(0, -1), `P${rows[rows.length - 1].slice(1)}`].join("\n")}\n`;
}

/** @param {string[]} rows */
function contentsInWords(rows) {
  const signs = rows.join("");
  const count = (/** @type {string} */ sign) => signs.split(sign).length - 1;
  const things = `${counted(count("E"), "enemy", "enemies")} and ${counted(count("G"), "pile")} of gold`;
  const lack = signs.includes("F") ? "" : " It needs a finish.";
  return `${rows[0].length} by ${rows.length}, with ${things}.${lack}`;
}
