/**
 * What the server sends, and what a game's view is given.
 *
 * @typedef {{kind: string, text: string, seat?: number} & Record<string, any>} GameEvent
 *
 * @typedef {object} Outcome
 * @property {number | null} winner
 * @property {number[]} winners
 * @property {number[]} scores
 * @property {boolean} capped
 * @property {Record<string, number>} metrics
 *
 * @typedef {object} BasicRoom
 * @property {boolean} by_link
 * @property {boolean} hand_over
 * @property {string} [stalled] why the bot whose turn it is cannot move
 * @property {boolean} seat_is_open
 * @property {string | null} invitation
 * @property {number[]} present
 * @property {number | null} undo_asked_by
 * @property {string | null} rematch
 *
 * @typedef {object} LinkFacts What the room of a match by link also has.
 * @property {number[]} free_seats
 * @property {boolean} awaits_friend no move is taken until every seat is, because of the clock
 * @property {boolean} by_seat_link this device holds its seat by a private link
 * @property {string} rules
 * @property {boolean} advice whether hints and odds are allowed
 * @property {string} help_used
 * @property {number | null} move_seconds
 * @property {number | null} seconds_left while a clock runs
 * @property {number[]} ready the seats that have made their secret choice, and wait for others
 * @property {number[]} awaited the seats whose people have a choice to make, against the clock if there is one
 * @property {boolean} may_abort
 * @property {number | null} seconds_to_claim until the win can be claimed from a mover who is away
 * @property {string[]} undo_moves
 * @property {number[]} undo_agreed_by
 * @property {number[]} rematch_wanted_by
 * @property {number | null} rematch_declined_by
 * @property {number[]} wins by seat, over a run of rematches
 *
 * @typedef {BasicRoom & LinkFacts} Room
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
 * @property {string} [blank] what an empty field means, if it may be left empty
 *
 * @typedef {object} Game
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {string} rules HTML, rendered by the server from the game's own rulebook
 * @property {import("./kit/rules.js").RuleFacts | null} rule_facts what fills in `rules` under the
 *   usual options; null if it is not a template
 * @property {number} seats
 * @property {string[]} seat_names
 * @property {[number, number]} name_length
 * @property {{name: string, summary: string}[]} bots
 * @property {Record<string, string>} levels the bot for each of easy, medium and hard
 * @property {string[]} ladder the levels' bots, from the weakest; a plug-in may have none
 * @property {string} recommended the preset on which the levels are measured
 * @property {string} original_opponent
 * @property {string[]} outside_bots those that the server was started with, each as `bot:NAME`
 * @property {boolean} names_computer
 * @property {{name: string, summary: string, changes: Record<string, string>}[]} presets
 * @property {Record<string, string>} by_link the changes that a match by link starts with
 * @property {string[]} files the flags of the files that it takes
 * @property {Record<string, string>} file_options the option that each of those files sets
 * @property {Record<string, any>} defaults
 * @property {Option[]} options
 * @property {string[]} static the addresses of its own files
 *
 * @typedef {{action: string, reason: string, actions: string[]}} Hint `actions` is the whole turn, if it has several
 * @typedef {{summary: string, figures: Record<string, any>}} Odds
 *
 * @typedef {object} MatchHandle What a game's view can do. In a replay, nothing is legal.
 * @property {boolean} live false in a replay
 * @property {(...actions: string[]) => Promise<boolean>} play true once it is played and shown
 * @property {() => Promise<boolean>} takeBack
 * @property {(file: File) => Promise<string[]>} readActions none if the file is refused
 * @property {(listener: (odds: Odds | null) => void) => void} onOdds the listener gets null with
 *   each new frame, and then that position's odds if they are switched on
 * @property {(listener: (hint: Hint | null) => void) => void} onHint likewise, to mark it on the board
 * @property {(listener: () => void) => void} onPause the player has turned from the board, so
 *   whatever plays by itself must stop
 * @property {(name: string, value: unknown) => void} remember keeps JSON data through a reload,
 *   for this match and seat, in this browser
 * @property {(name: string) => any} recall null if nothing was kept
 *
 * @typedef {object} SetUpForm What a game's own part of the set-up form can do.
 * @property {Game} game
 * @property {(name: string) => string} get an option, as `--set` would take it
 * @property {(name: string, value: string) => void} set
 * @property {(name: string, value: unknown) => void} setData sets an option that has no field,
 *   as JSON holds it; undefined gives it back to the preset. It drops a file chosen for that option
 * @property {(name: string, isShown: boolean) => void} show shows or hides an option's usual field
 * @property {(name: string, others: string[]) => void} replaces while this option is given, by
 *   `setData` or a file, the others are left out
 * @property {(read: () => unknown, show: (state: any) => void) => void} keep how to read the editor's
 *   state as JSON data, and show it again after Undo, Back or a reload
 * @property {(name: string, label: string) => void} label what errors call an option
 * @property {(listener: () => void) => void} onChange the player has changed something
 * @property {(listener: (options: Record<string, any>) => void) => void} onFill the form was filled
 *   in with these options: at first, and then by a preset, a rules file or a data file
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
 * @property {string[]} early what the viewer may choose in secret before their turn. A view finds
 *   these in `legal`
 * @property {string[]} prepared what they have so chosen, which `view` does not show yet
 * @property {Record<string, string[]>} [words] how to show each of these actions that names a player
 * @property {Record<string, string>} card_texts
 * @property {{view: View, text: string}[]} pauses the table part of the way through a move, such as a
 *   finished trick: all since the viewer's last move, or for a watcher those of the latest move
 * @property {number} [own_moves] how many moves the viewer has made, unless they only watch
 * @property {Outcome | null} outcome
 * @property {{seat: number, cause: string} | null} resignation
 * @property {string | null} verdict
 * @property {Record<string, string>} downloads
 * @property {string[]} assists
 * @property {boolean} is_practice
 * @property {{played: string[], better: string[]}} [moment] a review's two moves from this position
 * @property {number} revision
 * @property {boolean} has_odds
 * @property {boolean} shows_odds whether the game shows them before anyone asks
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {boolean} can_take_back part of a turn, or a secret choice while others still choose
 * @property {import("./kit/rules.js").RuleFacts | null} [rule_facts] this match's, in a fresh frame
 * @property {any} [recap] the game's `Page.recap`, in a fresh frame or at the end
 * @property {boolean} [hand_over] a spectator's frame, which stands until the device is handed over
 * @property {boolean} [by_link]
 */

/**
 * Draws a frame. It may return how many milliseconds that should stand before another player's
 * move is shown.
 *
 * @template [View=any]
 * @typedef {(frame: Frame<View>) => number | undefined} Show
 */

/**
 * @typedef {object} ViewModule What a game's view.js exports.
 * @property {(root: HTMLElement, match: MatchHandle) => Show} mount The root is a size container that
 *   the view must fit: about 378 by 500 pixels on a phone.
 * @property {(event: GameEvent, frame: Frame) => import("./kit/sound.js").Sound | undefined} [soundOf]
 * @property {(frame: Frame) => string} [goal] one short line, which is always shown
 * @property {(frame: Frame) => number} [scoreOf] a lone player's so far, to set beside the medals
 * @property {(frame: Frame) => (Tip | false | undefined)[]} [tips] those that apply now, the most
 *   urgent first. None is shown unless the viewer may move
 * @property {(actions: string[], board: HTMLElement, frame: Frame) => Place[]} [placesOf] where the
 *   board, as just drawn, shows a turn of the viewer's. A review marks these
 *
 * @typedef {{at: Element | null | undefined, words?: string}} Place `words` name what the place does not
 * @typedef {{id: string, at: string, text: string, below?: boolean}} Tip `at` selects the thing on the board
 */

/**
 * @typedef {(main: HTMLElement, games: Game[], name: string) => Promise<void>} OpenPage
 * @typedef {Record<string, () => Promise<{open: OpenPage}>>} Pages by the first part of the address
 *
 * @typedef {object} Socket As much of a WebSocket as the page uses.
 * @property {((event: any) => unknown) | null} onmessage
 * @property {((event: any) => unknown) | null} onclose
 * @property {(text: string) => void} send
 * @property {() => void} close
 */

export {};
