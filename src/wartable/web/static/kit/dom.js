/** Builds elements. Strings only ever become text, so nobody's name can be markup. */

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Sets attributes, `onclick` and its kin as listeners, and `--name` as a CSS variable.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value ?? ""));
    else if (value == null || (value === false && !name.startsWith("aria-")))
      element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const kept = children.filter((child) => child != null && child !== false && child !== "");
  element.replaceChildren(...kept.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(set(element, attributes), ...children);
}

/** A symbol from icons.svg or from the game's sprites.svg. @param {string} name */
export function sprite(name, className = "sprite") {
  return svg("svg", { class: className, "aria-hidden": true }, svg("use", { href: `#${name}` }));
}

/** @param {string} name */
export function icon(name) {
  return sprite(name, "icon");
}

/**
 * A button that keeps the focus when it is switched off with `enable`.
 * @param {string} label
 * @param {() => unknown} action
 * @param {Attributes & {icon?: string}} attributes
 */
export function button(label, action, { icon: sign, ...attributes } = {}) {
  const made = h("button", { type: "button", ...attributes }, sign ? icon(sign) : null, label);
  return set(made, { onclick: () => made.ariaDisabled !== "true" && action() });
}

/** @param {HTMLElement} control @param {boolean} enabled */
export function enable(control, enabled) {
  set(control, { "aria-disabled": !enabled });
}

/** The labels of a grid's columns and of its rows. An element is a label that places itself.
 * @param {(string | number | HTMLElement)[]} columns */
export function rulers(columns, rows = columns) {
  return Object.entries({ columns, rows }).map(([edge, labels]) => {
    const marks = labels.map((label) => (label instanceof Node ? label : h("span", {}, label)));
    return h("div", { class: `ruler of-${edge}`, "aria-hidden": true }, ...marks);
  });
}

/** 1, 2, 3 and so on. @param {number} last */
export function upTo(last) {
  return Array.from({ length: last }, (_, index) => index + 1);
}

/** @param {number[] | null | undefined} numbers */
export function sum(numbers) {
  return (numbers ?? []).reduce((total, number) => total + number, 0);
}

/** Labelled figures, side by side. @param {Record<string, string | number>} figures */
export function stats(figures) {
  const pairs = Object.entries(figures).map(([name, value]) =>
    h("div", {}, h("dt", {}, name), h("dd", {}, typeof value === "number" ? figure(value) : value)),
  );
  return h("dl", { class: "stats" }, ...pairs);
}

/** @param {number} number */
export function figure(number) {
  return number.toLocaleString("en");
}

/** As `1 ship` or `2 ships`. @param {number} number @param {string} noun */
export function counted(number, noun, plural = `${noun}s`) {
  return `${figure(number)} ${number === 1 ? noun : plural}`;
}

/** As the terminal writes it: 0% and 100% only for a certainty. @param {number} chance */
export function percent(chance) {
  if (chance > 0 && chance < 0.001) return "<0.1%";
  if (chance > 0.999 && chance < 1) return ">99.9%";
  const isNearAnEnd = (chance > 0 && chance < 0.0995) || (chance > 0.99 && chance < 1);
  return `${(chance * 100).toFixed(isNearAnEnd ? 1 : 0)}%`;
}

/** As `2 minutes`, in the largest unit that is exact. @param {number} seconds */
export function duration(seconds) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return counted(seconds / size, unit);
}

/** `heavy_cavalry` as `Heavy cavalry`. @param {string} name */
export function titled(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export function motion() {
  return !matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * Plays a short animation, unless the player has asked for less motion.
 * @param {Element} element
 * @param {Keyframe[]} keyframes
 * @param {KeyframeAnimationOptions} options
 */
export async function animate(element, keyframes, options) {
  if (!motion()) return;
  await element.animate(keyframes, { easing: "ease-out", ...options }).finished.catch(() => {});
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}
