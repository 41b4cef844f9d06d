/** What the build worked out beforehand: the games, their presets' options, and the starters. */

/** @type {Promise<{games: import("/static/types.js").Game[], previews: Record<string, Record<string, unknown>>, starters: Record<string, string>}>} */
export const known = fetch(new URL("known.json", import.meta.url)).then((file) => file.json());
