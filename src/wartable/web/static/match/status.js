/** Whose move it is, in words. */

/** @import {Frame, Room} from "../types.js" */

/** The words, and the seat whose colour they take.
 * @param {Frame} frame @param {Room} room @returns {[string, number | null]} */
export function statusOf(frame, room) {
  const [mover, name] = [frame.to_move, frame.names[frame.to_move]];
  const shares = !room.by_link && frame.players.filter((one) => one === "human").length > 1;
  if (frame.outcome) return ["The game is over", null];
  if (room.stalled) return [`${name} cannot move`, mover];
  if (room.by_link && frame.seat === null) return [`Watching: ${name} to move`, mover];
  if (shares) return [`${name} to move`, mover];
  if (room.seat_is_open && frame.legal.length === 0)
    return ["Waiting for your friend to join", null];
  if (frame.legal.length > 0) {
    const [ready] = room.ready ?? [];
    const words = ready === undefined ? "Your move" : `Your move: ${frame.names[ready]} is ready`;
    return [words, frame.names.length > 1 ? frame.seat : null];
  }
  const away = room.by_link && frame.players[mover] === "human" && !room.present.includes(mover);
  return [`Waiting for ${name}${away ? ", who is away" : ""}`, mover];
}
