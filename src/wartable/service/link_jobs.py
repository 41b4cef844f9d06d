"""Jobs on a match by link: moves, clocks, early endings, and requests to undo or play again."""

from collections.abc import Collection
from dataclasses import dataclass, field

from msgspec.structs import replace

from wartable.engine import steps
from wartable.engine.errors import IllegalMove
from wartable.engine.match import Match
from wartable.engine.options import plain
from wartable.engine.steps import Move
from wartable.play.seating import Seating, UndoRequest
from wartable.play.session import Session
from wartable.service import limits, new_match, secret_turns
from wartable.service.commands import carry_out
from wartable.service.jobs import MatchJobs
from wartable.service.listing import rules_in_words
from wartable.service.messages import Command
from wartable.service.views import Snapshot, snapshot_of
from wartable.store import clocks


@dataclass(frozen=True)
class LinkFacts:
    """What a room tells friends about their match, beside its frames."""

    seating: Seating = field(default_factory=Seating)
    names: tuple[str, ...] = ()
    rules: str = ""
    help_used: str = ""
    wins: list[int] = field(default_factory=list)
    ready: list[int] = field(default_factory=list)
    may_abort: list[int] = field(default_factory=list)
    awaits_friend: bool = False
    away_since: dict[int, float] = field(default_factory=dict)


def facts(jobs: MatchJobs, key: str) -> LinkFacts:
    session, seating = jobs.session(key), _seating_for_rematch(jobs, key)
    match = session.match
    return LinkFacts(
        seating,
        match.names,
        rules_in_words(match.game, plain(match.options), explained=True),
        session.help_used(seating.details.odds_users),
        new_match.wins(match, seating),
        secret_turns.ready_seats(session),
        [seat for seat in session.people if not (match.outcome or _has_had_a_turn(match, seat))],
        _awaits_friend(session, seating),
        clocks.absences(jobs.store.database, key),
    )


def note_presence(jobs: MatchJobs, key: str, present: Collection[int]) -> None:
    away = jobs.seating(key).holders.keys() - present
    clocks.save_absences(jobs.store.database, key, away, jobs.clock())


def _awaits_friend(session: Session, seating: Seating) -> bool:
    """With a clock, only secret choices may be made until every seat is taken."""
    is_open = seating.move_seconds and seating.free_seats(session.people)
    return bool(is_open) and not secret_turns.is_choosing(session.match)


def handle(
    jobs: MatchJobs, key: str, command: Command, seat: int, viewers: Collection[int | None]
) -> Snapshot:
    """As `MatchJobs.handle`. While a turn is secret, only its own seat gets a frame."""
    seating = jobs.seating(key)
    command = _with_current_revision(jobs.session(key), command, seat)
    with jobs.changing(key, command.revision, seat) as session:
        if command.do in ("play", "prepare") and _awaits_friend(session, seating):
            raise IllegalMove("With a clock, the match begins when every seat is taken.")
        is_secret = _carry_out(session, command, seat)
        if is_secret and not session.is_stored():
            secret_turns.hide_revision(session, seat)
        elif not session.is_stored():
            _save_public_change(jobs, session, seating, command.do)
    fresh = command.do in ("agree", "take_back")
    return snapshot_of(session, {seat} if is_secret else viewers, fresh)


def _with_current_revision(session: Session, command: Command, seat: int) -> Command:
    """Keeps a sealed choice valid when another seat's choice has just raised the revision."""
    if command.do != "prepare" or not secret_turns.is_same_round(session, seat, command.revision):
        return command
    revision = secret_turns.revision_seen_by(session, seat)
    is_due = seat == session.match.to_move and len(command.actions) == 1
    return replace(command, do="play" if is_due else "prepare", revision=revision)


def move_bot(jobs: MatchJobs, key: str, revision: int, viewers: Collection[int | None]) -> Snapshot:
    with jobs.changing(key, revision) as session:
        jobs.let_bots_move(session)
        secret_turns.play_prepared(session)
        _save_public_change(jobs, session, jobs.seating(key), "play")
    return snapshot_of(session, viewers, fresh=False)


def _carry_out(session: Session, command: Command, seat: int) -> bool:
    """True if nobody else may learn that anything happened."""
    match = session.match
    if command.do == "agree" and "closed_revisions" in session.notes:
        secret_turns.close_earlier_frames(session, session.people)
    elif command.actions and match.sealed_choices_left:
        secret_turns.close_earlier_frames(session, [seat])
    if command.do == "prepare":
        secret_turns.prepare(session, seat, command.actions)
        return True
    if command.do == "take_back" and secret_turns.discard(session, seat):
        return True
    if command.do == "take_back" and secret_turns.can_withdraw(session, seat):
        secret_turns.withdraw(session, seat)
        return False
    if command.do == "abort":
        if _has_had_a_turn(match, seat):
            raise IllegalMove("You have made your first move, so you can only resign.")
        session.resign(seat, steps.ABORT)
    elif command.do == "claim":
        session.resign(match.to_move, steps.ABANDON)
    else:
        carry_out(session, command, seat)
    if command.do == "agree" or match.outcome:
        secret_turns.discard_all(session)
    is_secret = command.do == "take_back" or (command.do == "play" and _is_mid_secret(match, seat))
    secret_turns.play_prepared(session)
    return is_secret


def _is_mid_secret(match: Match, seat: int) -> bool:
    if match.to_move != seat or not match.is_mid_turn:
        return False
    return match.game.sealed_choice(match.steps[match.step_count - 1].text) is not None


def _has_had_a_turn(match: Match, seat: int) -> bool:
    """A turn that was undone counts. One that is unfinished, or may be withdrawn, does not."""
    played = match.steps
    if "undo" not in match.assists:
        played = played[: match.step_count - len(secret_turns.moves_this_round(match))]
    if match.is_mid_turn:
        played = played[: match.turn_start([match.to_move])]
    return steps.has_moved(played, seat)


def _save_public_change(jobs: MatchJobs, session: Session, seating: Seating, command: str) -> None:
    """It ends any request to undo. A round of secret choices has one deadline for everyone."""
    if not (seating.move_seconds or seating.details.undo):
        return
    seating.details.undo = None
    is_mid_round = command == "play" and bool(secret_turns.moves_this_round(session.match))
    if seating.deadline is None or not (is_mid_round or command == "take_back"):
        seating.restart_clock(session, jobs.clock())
    jobs.store.save(session, seating, jobs.clock())


def check_clocks(jobs: MatchJobs, started: float) -> tuple[set[str], list[str]]:
    return clocks.check_deadlines(jobs.store.database, jobs.clock(), started, limits.AWAY_SECONDS)


def time_out(jobs: MatchJobs, key: str, viewers: Collection[int | None]) -> Snapshot | None:
    """End the match, unless a move has come since it was found overdue."""
    seating = jobs.seating(key)
    if seating.deadline is None or seating.deadline > jobs.clock():
        return None
    if not jobs.session(key).awaits_person():  # a bot has held up a round, which costs nobody
        seating.deadline = None
        jobs.store.save_seating(key, seating)
        return None
    with jobs.changing(key, secret_turns.revision_seen_by(jobs.session(key), None)) as session:
        match = session.match
        has_begun = any(_has_had_a_turn(match, seat) for seat in session.people)
        has_begun |= bool(secret_turns.ready_seats(session))
        secret_turns.discard_all(session)
        session.resign(match.to_move, steps.TIME_OUT if has_begun else steps.ABORT)
        _save_public_change(jobs, session, seating, "resign")
    return snapshot_of(session, viewers, fresh=False)


def ask_to_undo(jobs: MatchJobs, key: str, seat: int) -> None:
    save_undo_request(jobs, key, UndoRequest(seat, _moves_to_undo(jobs.session(key), seat), {seat}))


def save_undo_request(jobs: MatchJobs, key: str, request: UndoRequest | None) -> None:
    seating = jobs.seating(key)
    seating.details.undo = request
    jobs.store.save_seating(key, seating)


def _moves_to_undo(session: Session, seat: int) -> list[str]:
    """Every move that the seat's undo would take back, in words that give away no secret."""
    if objection := session.undo_objection(seat):
        raise IllegalMove(objection)
    match, twin = session.match, session.match.copy()
    twin.undo_turn([seat])
    lines = []
    while twin.step_count < match.step_count:
        step, name = twin.steps[twin.step_count], twin.names[twin.to_move]
        twin.redo()
        if (choice := match.game.sealed_choice(step.text)) is None:
            told = [match.tell(event) for event in twin.events(None)]
            lines.append(" ".join(told) or f"A secret move by {name}.")
        elif isinstance(step, Move) and not step.continues_turn:
            lines.append(f"{name}'s whole {choice}.")
    early = [one for one in session.people if secret_turns.prepared(session, one)]
    return lines + [f"What {match.names[one]} has chosen since, in secret." for one in early]


def note_odds(jobs: MatchJobs, key: str, seat: int) -> None:
    seating = jobs.seating(key)
    seating.details.odds_users.add(seat)
    jobs.store.save_seating(key, seating)


def _seating_for_rematch(jobs: MatchJobs, key: str) -> Seating:
    seating = jobs.seating(key)
    if seating.rematch and jobs.store.revision_of(seating.rematch) is None:
        seating.forget_rematch()
    return seating


def answer_rematch(
    jobs: MatchJobs, key: str, seat: int, is_wanted: bool, away: Collection[int]
) -> None:
    """Offer or accept a rematch, or else decline or withdraw. Seats that are away want none."""
    seating = _seating_for_rematch(jobs, key)
    details = seating.details
    if jobs.session(key).match.outcome is None:
        raise IllegalMove("This match is not over yet.")
    if is_wanted:
        details.rematch_wanted_by = details.rematch_wanted_by.difference(away) | {seat}
        details.rematch_declined_by = None
    elif details.rematch_wanted_by:
        details.rematch_declined_by = None if seat in details.rematch_wanted_by else seat
        details.rematch_wanted_by.clear()
    jobs.store.save_seating(key, seating)
