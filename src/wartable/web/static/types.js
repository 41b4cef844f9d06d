/**
 * What the server sends, and what a game's view is given.
 *
 * @typedef {{kind: string, text: string, seat?: number} & Record<string, any>} GameEvent
 *
 * @typedef {object} Outcome
 * @property {number | null} winner
 * @property {number[]} scores
 * @property {boolean} capped
 * @property {Record<string, number>} metrics
 *
 * @typedef {object} Room
 * @property {boolean} by_link
 * @property {boolean} hand_over
 * @property {boolean} seat_is_open
 * @property {string | null} invitation
 * @property {number[]} present
 * @property {number | null} undo_asked_by
 * @property {string | null} rematch
 *
 * @typedef {object} Option
 * @property {string} name
 * @property {string} about
 * @property {string} default
 * @property {"switch" | "choice" | "whole" | "text"} kind
 * @property {boolean} up_front
 * @property {string[]} [choices]
 * @property {number} [least]
 * @property {number} [most]
 *
 * @typedef {object} Game
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {string} rules HTML, rendered by the server from the game's own rulebook
 * @property {number} seats
 * @property {string[]} seat_names
 * @property {[number, number]} name_length
 * @property {{name: string, summary: string}[]} bots
 * @property {{name: string, summary: string, changes: Record<string, string>}[]} presets
 * @property {Record<string, string>} by_link the changes that a match by link starts with
 * @property {string | null} solo_option a switch that leaves one seat
 * @property {string[]} files the flags of the files that it takes
 * @property {Record<string, any>} defaults
 * @property {Option[]} options
 * @property {string[]} static the addresses of its own files
 *
 * @typedef {{action: string, reason: string}} Hint
 * @typedef {{summary: string, figures: Record<string, any>}} Odds
 *
 * @typedef {object} Table What a game's view can do. In a replay, nothing is legal.
 * @property {boolean} live false in a replay
 * @property {(...actions: string[]) => Promise<boolean>} play true once it is played and shown
 * @property {() => Promise<boolean>} takeBack
 * @property {(file: File) => Promise<string[]>} readActions none if the file is refused
 * @property {(listener: (odds: Odds | null) => void) => void} onOdds the listener gets null with
 *   each new frame, and then that position's odds if they are switched on
 *
 * @typedef {object} SetUpForm What a game's own part of the set-up form can do.
 * @property {Game} game
 * @property {(name: string) => string} get an option, as `--set` would take it
 * @property {(name: string, value: string) => void} set
 * @property {(...names: string[]) => void} own hides these options' usual fields
 * @property {(listener: () => void) => void} onChange
 */

/**
 * @template [View=any]
 * @typedef {object} Frame
 * @property {string} game
 * @property {string[]} names
 * @property {string[]} players
 * @property {number | null} seat whose view this is; null for a spectator
 * @property {number} to_move
 * @property {View} view
 * @property {GameEvent[]} events what led here; if fresh, the log's latest entries
 * @property {boolean} fresh this does not follow on from the last frame, so nothing animates
 * @property {string[]} legal empty unless this viewer may move
 * @property {Outcome | null} outcome
 * @property {string | null} verdict
 * @property {Record<string, string>} downloads
 * @property {string[]} assists
 * @property {number} revision
 * @property {boolean} shows_odds whether the game shows them before anyone asks
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {boolean} can_take_back
 */

/**
 * A game's view.js exports `mount(root, table)`, which returns one of these. It draws a frame,
 * and may return how many milliseconds that should stand before another player's move is shown.
 *
 * @template [View=any]
 * @typedef {(frame: Frame<View>) => number | undefined} Show
 */

export {};
