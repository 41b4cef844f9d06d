/** What the build worked out beforehand: the games, and their presets' options. */

/** @type {Promise<{games: import("/static/types.js").Game[], previews: Record<string, Record<string, unknown>>}>} */
export const known = fetch(new URL("known.json", import.meta.url)).then((file) => file.json());
