/** A tournament's standings, one entrant's games, and the way into a game's replay. */

import { request } from "./kit/api.js";
import { figure, fill, h } from "./kit/dom.js";

/** @import {Game} from "./types.js" */
/** @typedef {{number: number, seat: number, rivals: string[], ending: string, score: number, forfeit: string}} Line */

/** @type {Record<string, string>} */
const ENDINGS = { wins: "Won", losses: "Lost", draws: "Drew", capped: "Ran too long" };

/** @param {HTMLElement} main @param {Game[]} games @param {string} [number] a game's */
export async function open(main, games, number) {
  if (number) {
    const { key } = await request(`/api/results/games/${number}`, {});
    return location.replace(`/replay/${key}${location.search}`);
  }
  const { game, standings } = await request("/api/results").catch(() => {
    throw new Error(
      "There are no tournament results here. To show some, start the server with --results DIR.",
    );
  });
  const title = `${games.find((one) => one.name === game)?.title ?? game} tournament`;
  const name = new URLSearchParams(location.search).get("entrant");
  const parts =
    name === null
      ? [h("h1", {}, title), leaderboard(standings)]
      : [h("p", {}, h("a", { href: "/results" }, title)), h("h1", {}, name), await gamesOf(name)];
  document.title = `${name ?? title} · Wartable`;
  fill(main, h("div", { class: "tournament stack" }, ...parts));
}

/** @param {Record<string, any>[]} standings */
function leaderboard(standings) {
  const measure = standings.some((row) => "rating" in row) ? "rating" : "score";
  const whole = (/** @type {number} */ value) => figure(Math.round(value));
  const rows = standings.map((row) => [
    row.rank,
    h("a", { href: `/results?${new URLSearchParams({ entrant: row.name })}` }, row.name),
    whole(row[measure]),
    row.ci95_low === null ? "" : `${whole(row.ci95_low)} to ${whole(row.ci95_high)}`,
    ...[row.wins, row.draws, row.losses, row.forfeits].map(figure),
  ]);
  const heads = ["Rank", "Name", measure === "rating" ? "Rating" : "Mean score", "Likely range"];
  return table([...heads, "Won", "Drew", "Lost", "Forfeits"], rows, 1);
}

/** A row for each rival. @param {string} entrant */
async function gamesOf(entrant) {
  /** @type {Line[]} */
  const lines = await request(`/api/results/games?${new URLSearchParams({ entrant })}`);
  /** @type {Map<string, Line[]>} */
  const byRivals = new Map();
  for (const line of lines) {
    const rivals = line.rivals.join(", ") || "Nobody";
    byRivals.set(rivals, [...(byRivals.get(rivals) ?? []), line]);
  }
  const rows = [...byRivals].map(([rivals, played]) => [
    rivals,
    `${played.filter(({ ending }) => ending === "wins").length} of ${played.length}`,
    h("div", { class: "played" }, ...played.map(gameLink)),
  ]);
  return table(["Against", "Won", "Games: choose one to watch it"], rows, 0);
}

/** @param {Line} line */
function gameLink({ number, seat, rivals, ending, score, forfeit }) {
  const result = forfeit ? "Forfeit" : rivals.length > 0 ? ENDINGS[ending] : figure(score);
  const title = `Game ${number}${forfeit && `: it ${forfeit}`}`;
  return h("a", { class: ending, href: `/results/${number}?seat=${seat}`, title }, result);
}

/** @param {string[]} heads @param {import("./kit/dom.js").Child[][]} rows
 * @param {number} names the column that holds them */
function table(heads, rows, names) {
  const head = h("tr", {}, ...heads.map((words) => h("th", { scope: "col" }, words)));
  const body = rows.map((cells) =>
    h("tr", {}, ...cells.map((cell, at) => h("td", { class: at === names && "name" }, cell))),
  );
  return h("div", { class: "panel", tabindex: 0 }, h("table", { class: "ruled" }, head, ...body));
}
