"""What each command does to a match, and the moves that bots and clocks make. Each is one job."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace

from wartable.engine import steps
from wartable.engine.errors import BadInput, IllegalMove
from wartable.engine.match import Match
from wartable.engine.options import plain
from wartable.play.session import Session
from wartable.service import limits, new_match, secret_turns
from wartable.service.jobs import MatchJobs
from wartable.service.listing import rules_in_words
from wartable.service.messages import Command, Upload
from wartable.service.page import page_of
from wartable.service.views import Snapshot, can_take_back, may_move_now, snapshot_of
from wartable.store.seating import Seating, UndoRequest, absences, check_deadlines, save_absences
from wartable.words import listed


class Stale(IllegalMove):
    """The match has changed since the command was given, so the command is not applied."""


@dataclass(frozen=True)
class Sender:
    """Who gave a command, and what only their room knows."""

    seat: int | None
    viewers: Collection[int | None]
    token: str = ""
    present: Collection[int] = ()
    may_claim: bool = False
    undo_asker: int | None = None  # at one device. By link, a request is stored
    public_mover: int | None = None  # at one device, the seat whose move anyone may make


@dataclass
class Effects:
    """What a command asks of its room, beside showing a change to the match."""

    answers: list[dict[str, object]] = field(default_factory=list)  # to the sender
    notices: dict[int, str] = field(default_factory=dict)  # by seat
    redraw: Literal["sender", "all"] | None = None
    announce: bool = False  # the room's facts have changed
    begins_rematch: bool = False
    sits: bool = False
    undo_asker: int | None = None


@dataclass(frozen=True)
class LinkFacts:
    """What a room tells friends about their match, beside its frames."""

    seating: Seating = field(default_factory=Seating)
    names: tuple[str, ...] = ()
    may_abort: list[int] = field(default_factory=list)
    away_since: dict[int, float] = field(default_factory=dict)
    for_all: dict[str, object] = field(default_factory=dict)  # sent as it is


@dataclass
class Reply:
    snapshot: Snapshot
    facts: LinkFacts
    effects: Effects = field(default_factory=Effects)


def perform(jobs: MatchJobs, key: str, command: Command, sender: Sender) -> Reply:
    """The one job that a command takes. It returns all that the room will send."""
    return _Request(jobs, jobs.session(key), command, sender).perform()


class _Request:
    def __init__(self, jobs: MatchJobs, session: Session, command: Command, sender: Sender) -> None:
        self._jobs, self._session, self._command, self._sender = jobs, session, command, sender
        self._seating = _seating(jobs, session)
        self._effects = Effects()
        self._viewers = sender.viewers

    def perform(self) -> Reply:
        session, before = self._session, self._session.revision
        self._dispatch()
        is_redrawn = self._effects.redraw is not None
        viewers = self._viewers if is_redrawn or session.revision != before else ()
        fresh = is_redrawn or self._command.do in ("undo", "agree", "take_back")
        reply = _reply(self._jobs, session, self._seating, viewers, fresh)
        reply.effects = self._effects
        return reply

    def _dispatch(self) -> None:  # noqa: C901 (every command is listed here, once)
        command, sender, by_link = self._command, self._sender, self._session.by_link
        seat = sender.seat
        if sender.public_mover is not None and command.do in ("play", "hint", "odds"):
            seat = sender.public_mover
        match command.do:
            case "sync":
                if command.revision != secret_turns.revision_seen_by(self._session, seat):
                    self._effects.redraw = "sender"
            case "sit" if not by_link:
                _check_current(self._session, seat, command.revision)
                self._effects.sits, self._effects.redraw = True, "sender"
            case "undo" | "agree" | "refuse" if not by_link:
                self._undo_at_device()
            case "redo" if not by_link:
                self._change(command, seat or 0)
            case _ if seat is None and by_link:
                raise IllegalMove("You are watching this match, so you cannot play in it.")
            case _ if seat is None:
                raise IllegalMove("First say who is holding the device.")
            case "hint" | "odds" if not self._seating.details.advice:
                raise IllegalMove("Hints and odds are off in this match.")
            case "hint":
                self._hint(seat)
            case "odds":
                self._odds(seat)
            case "rematch" if not by_link:
                seating = new_match.begin_rematch(self._jobs, self._session.key, sender.token)
                self._effects.answers.append({"go": seating.rematch})
            case "rematch" | "offer" | "decline" if by_link:
                self._agree_rematch(seat, is_wanted=command.do != "decline")
            case "undo" if seat in secret_turns.ready_seats(self._session):  # nobody has seen it
                self._change(Command("take_back", command.revision), seat)
            case "undo" | "redo" | "agree" | "refuse":
                self._undo_by_link(seat)
            case "sit":
                raise IllegalMove("In a match by link, each player has their own device.")
            case "claim" if by_link and not sender.may_claim:
                raise IllegalMove("You can claim the win only from a friend who has left.")
            case _:
                self._change(command, seat)

    def _change(self, command: Command, seat: int) -> None:
        session = self._session
        if session.by_link:
            command = _with_current_revision(session, command, seat)
        _check_current(session, seat, command.revision)
        with self._jobs.changing(session):
            if session.by_link:
                self._change_by_link(command, seat)
            else:
                carry_out(session, command, seat)

    def _change_by_link(self, command: Command, seat: int) -> None:
        session, seating = self._session, self._seating
        if command.do in ("play", "prepare") and _awaits_friend(session, seating):
            raise IllegalMove("With a clock, the match begins when every seat is taken.")
        was_ready, request = secret_turns.ready_seats(session), seating.details.undo
        is_secret = _carry_out_by_link(session, command, seat)
        if session.is_stored():
            return
        if is_secret:
            secret_turns.hide_revision(session, seat)
            self._viewers = {seat}
            self._effects.announce = secret_turns.ready_seats(session) != was_ready
            return
        _save_public_change(self._jobs, session, seating, command.do)
        if self._command.do == "play" and not session.match.outcome:
            self._tell_asker(request, seat, "played on, so nothing was undone")

    def _hint(self, seat: int) -> None:
        """The first hint marks the match as assisted, which raises its revision."""
        session, before = self._session, self._session.revision
        _check_current(session, seat, self._command.revision)
        with self._jobs.changing(session):
            if not (early := secret_turns.early_position(session, seat)):
                check_turn(session, seat)
                if seat != session.match.to_move:  # a hint is made from what the mover knows
                    raise IllegalMove("There is nothing to choose here.")
            self._effects.answers.append({"hint": session.hint(early)})
        self._effects.redraw = "all" if session.revision != before else None
        self._effects.announce = session.by_link

    def _odds(self, seat: int) -> None:
        revision, users = self._command.revision, self._seating.details.odds_users
        odds = self._jobs.odds(self._session.key, revision, seat)
        self._effects.answers.append({"odds": odds, "revision": revision})
        if self._session.by_link and seat not in users:
            users.add(seat)
            self._save_seating()

    def _undo_at_device(self) -> None:
        """Whoever may have learned a secret since needs the others to agree."""
        command, seat = self._command, self._sender.seat
        _check_current(self._session, seat, command.revision)
        if command.do == "undo":
            self._effects.undo_asker = self._session.gains_by_undo()
        elif self._sender.undo_asker is None:
            raise IllegalMove("Nobody has asked to undo.")
        if command.do == "refuse" or self._effects.undo_asker is not None:
            self._effects.redraw = "all"
        else:
            self._change(Command("undo", command.revision), seat or 0)

    def _undo_by_link(self, seat: int) -> None:
        """An undo is asked for, and happens only if every friend agrees."""
        session, do, details = self._session, self._command.do, self._seating.details
        _check_current(session, seat, self._command.revision)
        if do == "redo" or session.match.outcome:
            raise IllegalMove("A match by link cannot redo a move, or undo one after its end.")
        request = details.undo
        if do == "undo":
            details.undo = UndoRequest(seat, session.moves_to_undo(seat), {seat})
        elif request is None or (request.seat == seat and do == "agree"):
            raise IllegalMove("Your friend has not asked to undo.")
        elif do == "refuse":
            details.undo = None
            self._tell_asker(request, seat, "refused your undo")
        elif request.agreed | {seat} < set(self._seating.holders):
            request.agreed.add(seat)
        else:
            revision = secret_turns.revision_seen_by(session, request.seat)
            self._change(Command("agree", revision), request.seat)
            self._tell_asker(request, seat, "agreed to your undo")
            self._effects.announce = True
            return
        self._save_seating()

    def _tell_asker(self, request: UndoRequest | None, seat: int, answer: str) -> None:
        if request and request.seat != seat:
            self._effects.notices[request.seat] = f"{self._session.match.names[seat]} {answer}."

    def _agree_rematch(self, seat: int, is_wanted: bool) -> None:
        """A rematch begins when every player wants it. After that, asking leads to it."""
        seating, match, details = self._seating, self._session.match, self._seating.details
        if is_wanted and seating.rematch:
            self._effects.answers.append({"go": seating.rematch})
            return
        if match.outcome is None:
            raise IllegalMove("This match is not over yet.")
        wanted_by = details.rematch_wanted_by
        if is_wanted:
            # An absent player's offer lapses, or they could lose a match that they never saw.
            away = wanted_by.difference(self._sender.present)
            if away and not is_unhurried(seating):
                wanted_by -= away
                names = listed([match.names[one] for one in sorted(away)])
                notice = f"The rematch will wait for {names} to come back."
                self._effects.answers.append({"notice": notice})
            wanted_by.add(seat)
            details.rematch_declined_by = None
        elif wanted_by:
            details.rematch_declined_by = None if seat in wanted_by else seat
            wanted_by.clear()
        self._save_seating()
        if wanted_by == set(seating.holders):
            self._seating = new_match.begin_rematch(
                self._jobs, self._session.key, self._sender.token
            )
            self._effects.begins_rematch = True

    def _save_seating(self) -> None:
        self._jobs.store.save_seating(self._session.key, self._seating)
        self._effects.announce = True


def is_unhurried(seating: Seating) -> bool:
    return (seating.move_seconds or 0) >= limits.UNHURRIED_SECONDS


def carry_out(session: Session, command: Command, seat: int) -> None:
    match command.do:
        case "play":
            for number, action in enumerate(command.actions):
                if number and session.match.outcome:  # a run of clashes may end early
                    break
                check_turn(session, seat)
                session.play(action)
        case "take_back":
            check_turn(session, seat)
            if not can_take_back(session):
                raise IllegalMove("There is nothing to take back.")
            session.match.take_back()
        case "undo":
            session.undo()
        case "agree":
            session.undo(seat)
        case "redo":
            session.redo()
        case "resign":
            session.resign(seat)
        case _:
            raise IllegalMove("That can be done only in a match by link.")


def check_turn(session: Session, seat: int) -> None:
    if not may_move_now(session, seat):
        raise IllegalMove("The game is over." if session.match.outcome else "It is not your move.")


def look(jobs: MatchJobs, key: str, viewers: Collection[int | None]) -> Reply:
    """The match as it stands, with a whole frame for each of these viewers."""
    session = jobs.session(key)
    return _reply(jobs, session, _seating(jobs, session), viewers, fresh=True)


def _reply(
    jobs: MatchJobs,
    session: Session,
    seating: Seating,
    viewers: Collection[int | None],
    fresh: bool,
) -> Reply:
    facts = _link_facts(jobs, session, seating) if session.by_link else LinkFacts()
    return Reply(snapshot_of(session, viewers, fresh), facts)


def _link_facts(jobs: MatchJobs, session: Session, seating: Seating) -> LinkFacts:
    match, details, undo = session.match, seating.details, seating.details.undo
    for_all: dict[str, object] = {
        "by_link": True,
        "hand_over": False,
        "awaits_friend": _awaits_friend(session, seating),
        "rules": rules_in_words(match.game, plain(match.options), explained=True),
        "advice": details.advice,
        "help_used": session.help_used(details.odds_users),
        "move_seconds": seating.move_seconds,
        "ready": secret_turns.ready_seats(session),
        "awaited": secret_turns.awaited_seats(session),
        "undo_asked_by": undo.seat if undo else None,
        "undo_moves": undo.moves if undo else [],
        "undo_agreed_by": sorted(undo.agreed) if undo else [],
        "rematch": seating.rematch,
        "rematch_wanted_by": sorted(details.rematch_wanted_by),
        "rematch_declined_by": details.rematch_declined_by,
        "wins": new_match.wins(match, seating),
    }
    unmoved = [one for one in session.people if not (match.outcome or _has_had_a_turn(match, one))]
    away_since = absences(jobs.store.database, session.key)
    return LinkFacts(seating, match.names, unmoved, away_since, for_all)


def _seating(jobs: MatchJobs, session: Session) -> Seating:
    seating = jobs.store.seating(session.key) if session.by_link else Seating()
    if seating.rematch and jobs.store.revision_of(seating.rematch) is None:
        seating.forget_rematch()
    return seating


def _check_current(session: Session, seat: int | None, revision: int) -> None:
    if revision != secret_turns.revision_seen_by(session, seat):
        raise Stale("The match changed before that arrived. Look again.")


def note_presence(jobs: MatchJobs, key: str, present: Collection[int]) -> None:
    away = jobs.seating(key).holders.keys() - present
    save_absences(jobs.store.database, key, away, jobs.clock())


def _awaits_friend(session: Session, seating: Seating) -> bool:
    """With a clock, only secret choices may be made until every seat is taken."""
    is_open = seating.move_seconds and seating.free_seats(session.people)
    return bool(is_open) and not secret_turns.is_choosing(session.match)


def _with_current_revision(session: Session, command: Command, seat: int) -> Command:
    """Keeps a sealed choice valid when another seat's choice has just raised the revision."""
    if command.do != "prepare" or not secret_turns.is_same_round(session, seat, command.revision):
        return command
    revision = secret_turns.revision_seen_by(session, seat)
    is_due = seat == session.match.to_move and len(command.actions) == 1
    return replace(command, do="play" if is_due else "prepare", revision=revision)


def move_bot(jobs: MatchJobs, key: str, revision: int, viewers: Collection[int | None]) -> Reply:
    session = jobs.session(key)
    _check_current(session, None, revision)
    seating = _seating(jobs, session)
    with jobs.changing(session):
        jobs.let_bots_move(session)
        secret_turns.play_prepared(session)
        _save_public_change(jobs, session, seating, "play")
    return _reply(jobs, session, seating, viewers, fresh=False)


def _carry_out_by_link(session: Session, command: Command, seat: int) -> bool:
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
    return check_deadlines(jobs.store.database, jobs.clock(), started, limits.AWAY_SECONDS)


def time_out(jobs: MatchJobs, key: str, viewers: Collection[int | None]) -> Reply:
    """End the match, unless a move has come since it was found overdue."""
    seating = jobs.seating(key)
    if seating.deadline is None or seating.deadline > jobs.clock():
        return look(jobs, key, ())
    session = jobs.session(key)
    if not session.awaits_person():  # a bot has held up a round, which costs nobody
        seating.deadline = None
        jobs.store.save_seating(key, seating)
        return look(jobs, key, ())
    with jobs.changing(session):
        match = session.match
        has_begun = any(_has_had_a_turn(match, seat) for seat in session.people)
        has_begun |= bool(secret_turns.ready_seats(session))
        secret_turns.discard_all(session)
        session.resign(match.to_move, steps.TIME_OUT if has_begun else steps.ABORT)
        _save_public_change(jobs, session, seating, "resign")
    return _reply(jobs, session, seating, viewers, fresh=False)


def read_actions(jobs: MatchJobs, key: str, file: Upload) -> list[str]:
    match = jobs.session(key).match
    if (read := page_of(match.game).read_actions) is None:
        raise BadInput(f"{match.game.title} takes no file once it has begun.")
    return read(match.view(None), new_match.source_of(file))
