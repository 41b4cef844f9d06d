/** Picks the page for the address, and keeps the choice of light or dark. */

import { loadSprites, request } from "./api.js";
import { fill, h } from "./dom.js";

/** @type {Record<string, () => Promise<{open: (main: HTMLElement, games: import("./types.js").Game[], name: string) => Promise<void>}>>} */
const PAGES = {
  "": () => import("./home.js"),
  new: () => import("./setup.js"),
  match: () => import("./match.js"),
  replay: () => import("./replay.js"),
};

function keepTheme() {
  const toggle = /** @type {HTMLElement} */ (document.getElementById("theme"));
  const root = document.documentElement.dataset;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.theme ? root.theme === "dark" : system.matches);
  const label = () => fill(toggle, isDark() ? "Light" : "Dark");
  // A browser that blocks storage still gets the switch, for this page.
  const stored = (/** @type {(storage: Storage) => string | null | void} */ use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };
  root.theme = stored((storage) => storage.getItem("theme")) ?? "";
  toggle.addEventListener("click", () => {
    const theme = isDark() ? "light" : "dark";
    root.theme = theme;
    stored((storage) => storage.setItem("theme", theme));
    label();
  });
  system.addEventListener("change", label);
  label();
}

keepTheme();
addEventListener("pageshow", (event) => event.persisted && location.reload());
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const [, kind, name] = location.pathname.split("/");
try {
  const [page, games] = await Promise.all([
    PAGES[kind](),
    request("/api/games"),
    loadSprites("/static/icons.svg"),
  ]);
  await page.open(main, games, name);
} catch (problem) {
  const words = problem instanceof Error ? problem.message : String(problem);
  const home = h("p", {}, h("a", { href: "/" }, "Back to the games"));
  fill(main, h("div", { class: "panel stack hand-over" }, h("h1", {}, words), home));
}
