/** Picks the page for the address, and keeps the choice of light or dark. */

import { currentPage, morePages, onNavigate, pageAddress } from "./host.js";
import { loadSprites, request } from "./kit/api.js";
import { fill, h, icon, set } from "./kit/dom.js";
import { leavePage } from "./kit/lifetime.js";
import { toast } from "./kit/notify.js";
import { recall, remember } from "./kit/storage.js";

/** @type {import("./types.js").Pages} */
const PAGES = {
  "": () => import("./home.js"),
  new: () => import("./setup/setup.js"),
  match: () => import("./match/match.js"),
  replay: () => import("./replay/replay.js"),
  ...morePages,
};

function keepTheme() {
  const toggle = /** @type {HTMLElement} */ (document.getElementById("theme"));
  const root = document.documentElement.dataset;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.theme ? root.theme === "dark" : system.matches);
  const label = () => {
    const words = isDark() ? "Use light colours" : "Use dark colours";
    set(fill(toggle, icon(isDark() ? "sun" : "moon")), { "aria-label": words, title: words });
  };
  root.theme = recall("theme") ?? "";
  toggle.addEventListener("click", () => {
    root.theme = isDark() ? "light" : "dark";
    remember("theme", root.theme);
    label();
  });
  system.addEventListener("change", label);
  label();
}

async function showPage() {
  leavePage();
  toast("");
  const main = h("main");
  document.querySelector("main")?.replaceWith(main);
  document.title = "Wartable";
  scrollTo(0, 0);
  const [, kind, name, ...rest] = currentPage().pathname.split("/");
  try {
    const isWhole = kind === "results" || Boolean(kind) === Boolean(name);
    if (!Object.hasOwn(PAGES, kind) || !isWhole || rest.length > 0)
      throw new Error("There is no page at this address.");
    const [page, games] = await Promise.all([PAGES[kind](), request("/api/games"), icons]);
    if (main.isConnected) await page.open(main, games, name);
  } catch (problem) {
    const words = problem instanceof Error ? problem.message : String(problem);
    const home = h("p", {}, h("a", { href: pageAddress("/") }, "Back to the games"));
    document.title = `${words} · Wartable`;
    fill(main, h("div", { class: "panel stack hand-over" }, h("h1", {}, words), home));
  }
}

keepTheme();
addEventListener("pageshow", (event) => event.persisted && location.reload());
const icons = loadSprites("/static/icons.svg");
onNavigate(showPage);
await showPage();
