"""A match as people play it. Undo and redo go by a person's whole turn, past any bots' moves."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from wartable.engine.advice import Hint
from wartable.engine.contract import Event
from wartable.engine.errors import BadInput, IllegalMove
from wartable.engine.game import HUMAN, OUTSIDE, Game
from wartable.engine.match import STAND_IN, Match
from wartable.engine.names import gist
from wartable.engine.position import Position
from wartable.engine.steps import FORFEIT, RESIGN, Move
from wartable.words import listed

COMPUTER = "Computer"


class Notes(TypedDict, total=False):
    """What is stored with a match, but not in its record. It is JSON, so its keys are text."""

    help: dict[str, list[int]]  # the seats that used each kind
    withdrawn: bool  # the moves that could be redone showed nothing, so they need no new dice
    prepared: dict[str, list[str]]  # each seat's actions that wait for its turn
    closed_revisions: dict[str, int]  # a seat's choice must come from a later frame than this
    secret_revisions: dict[str, int]  # how many revisions only that seat knows of
    forfeit: str  # why a bot lost
    printed: dict[str, str]  # the bots' output, by move
    imported: bool  # it came from a record
    practice: bool  # the steps say so too, but a list of matches does not read them
    is_temporary: bool  # the static site deletes it when another is watched
    bot_code: str  # on the static site, the player's own bot as it was when the match began
    bot_fault: dict[str, Any]  # and how it failed


class Session:
    """Every change to a stored match goes through here, so the store knows what to write."""

    def __init__(
        self,
        match: Match,
        key: str | None = None,
        revision: int = 0,
        notes: Notes | None = None,
        by_link: bool = False,
    ) -> None:
        self.match = match
        self.key = key or os.urandom(12).hex()
        self.revision = revision  # of the stored copy; 0 until there is one
        self.notes: Notes = notes or {}
        if match.practice:
            self.notes["practice"] = True
        self.by_link = by_link
        self.stored_steps = len(match.steps) if revision else 0
        self._stored_progress = self._progress()
        self._news = self._no_news()

    @property
    def people(self) -> list[int]:
        """The seats that are played by people."""
        return [seat for seat, player in enumerate(self.match.players) if player == HUMAN]

    def is_stored(self) -> bool:
        """Whether nothing has changed since it was loaded or saved."""
        same_steps = self.stored_steps == len(self.match.steps)
        return self.revision > 0 and same_steps and self._stored_progress == self._progress()

    def note_stored(self) -> None:
        self.revision += 1
        self.stored_steps = len(self.match.steps)
        self._stored_progress = self._progress()

    def awaits_person(self) -> bool:
        match = self.match
        return match.outcome is None and (match.to_move in self.people or self.is_shared())

    def is_shared(self) -> bool:
        """Whether any of the people may make the next move, whoever is to move."""
        action = self.match.game.shared_action
        return bool(self.people) and action is not None and self.match.objection(action) is None

    def moves_to_list(self) -> int:
        """The length to show on the home page. Between people, a turn's length may be a secret."""
        match = self.match
        if len(self.people) < 2 or match.outcome:
            return match.move_count
        steps = match.steps[: match.step_count]
        return sum(isinstance(step, Move) and not step.continues_turn for step in steps)

    def has_secrets(self) -> bool:
        """Whether any person sees more than a spectator does."""
        public = self.match.view(None)
        return any(self.match.view(seat) != public for seat in self.people)

    def play(self, action: str) -> None:
        match = self.match
        if objection := match.objection(action):
            raise IllegalMove(objection)
        self._note_change()
        is_withdrawn = self.notes.pop("withdrawn", False)
        if match.game.rerolls_after_undo and match.can_redo and not is_withdrawn:
            match.reroll()
        match.play(action)
        self._note_events()

    def resign(self, seat: int, cause: str = RESIGN) -> None:
        self._note_change()
        self.match.resign(seat, cause)
        self._note_events()

    def forfeit(self, seat: int) -> None:
        """A bot has failed. That ends the match, unless two others are left to play on."""
        match = self.match
        if not match.can_stand_in():
            self.resign(seat, FORFEIT)
            return
        match.stand_ins[seat] = match.move_count
        for seen in self._news.values():
            seen.append({"kind": STAND_IN, "seat": seat})

    def can_undo(self, seat: int | None = None) -> bool:
        return self.undo_objection(seat) is None

    def undo_objection(self, seat: int | None) -> str | None:
        start = self.match.turn_start(self._undoers(seat))
        if start is None:
            return "There is nothing to undo."
        if len(self.people) < 2:
            return None
        if self._has_shown_secrets():
            return "The end of the match showed everyone's secrets, so it cannot be undone."
        # Moves that were undone count too, since the players remember what they showed.
        steps, sealed = self.match.steps, self.match.game.sealed_choice
        first = steps[start]
        if isinstance(first, Move) and 0 < first.sealed_choices_left <= len(steps) - start:
            return "Everyone's choice has been shown, so none can be changed now."
        choice = sealed(first.text)
        if choice and not all(sealed(step.text) for step in steps[start:]):
            return f"Play has begun, so no {choice} can be changed now."
        return None

    def undo(self, seat: int | None = None) -> None:
        """Go back to before the last turn of this seat, or else of any person."""
        if objection := self.undo_objection(seat):
            raise IllegalMove(objection)
        self.match.undo_turn(self._undoers(seat))
        self.notes.pop("withdrawn", None)
        self._note_help("undo", self.match.to_move)
        for failed, moves in self.match.stand_ins.items():  # an undo does not bring a bot back
            self.match.stand_ins[failed] = min(moves, self.match.move_count)

    def after_undo(self, seat: int | None = None) -> "Session":
        """A copy with that undo made, for people who may have to agree to it first."""
        undone = Session(self.match.copy())
        undone.undo(seat)
        return undone

    def gains_by_undo(self) -> int | None:
        """The person who would choose again, if they may have learned another's secret since."""
        if len(self.people) < 2:
            return None
        undone = self.after_undo()
        if undone.is_shared() or not (undone.has_secrets() or self.has_secrets()):
            return None
        return undone.match.to_move

    def moves_to_undo(self, seat: int) -> list[str]:
        """Every move that the seat's undo would take back, in words that give away no secret."""
        match, twin = self.match, self.after_undo(seat).match
        lines = []
        while twin.step_count < match.step_count:
            step, name = twin.steps[twin.step_count], twin.names[twin.to_move]
            twin.redo()
            if (choice := match.game.sealed_choice(step.text)) is None:
                told = [match.tell(event) for event in twin.events(None)]
                lines.append(" ".join(told) or f"A secret move by {name}.")
            elif isinstance(step, Move) and not step.continues_turn:
                lines.append(f"{name}'s whole {choice}.")
        early = [one for one in self.people if self.notes.get("prepared", {}).get(str(one))]
        return lines + [f"What {match.names[one]} has chosen since, in secret." for one in early]

    def withdraw(self, moves: int) -> None:
        """Take back the last moves, which were secret and showed nothing. It counts as no help."""
        match = self.match
        if not match.can_redo:  # or else an earlier undo still calls for new dice
            self.notes["withdrawn"] = True
        match.seek(match.move_count - moves)

    def hint(self, early: Position | None = None) -> Hint:
        """A hint for the mover. With `early`, it is for a seat that chooses before its turn."""
        match = self.match
        hint = match.analyst.hint(early.advised(early.to_move)) if early else match.hint()
        match.assists.add("hint")
        self._note_help("hint", (early or match).to_move)
        return hint

    def help_used(self, odds_users: Iterable[int] = ()) -> str:
        """Who used which help, in sentences. A record says what was used, but not by whom."""
        names = ("You",) if self.match.seats == 1 else self.match.names
        used: defaultdict[str, list[str]] = defaultdict(list)
        unknown = self.people if len(self.people) == 1 else [None]
        assists = self.match.assists
        for kind in sorted(assists - {"reroll"}):
            word = "hints" if kind == "hint" else kind
            for seat in self.notes.get("help", {}).get(kind, unknown):
                used["Someone" if seat is None else names[seat]].append(word)
        for seat in sorted(odds_users):
            used[names[seat]].append("odds")
        sentences = [f"{name} used {listed(kinds)}." for name, kinds in used.items()]
        if "reroll" in assists:
            sentences.append("The dice were rolled afresh after an undo.")
        return " ".join(sentences)

    def redo(self) -> None:
        """Repeat a person's turn, and the bots' answers to it."""
        match = self.match
        while True:
            match.redo()
            self._note_events()
            is_new_turn = not match.is_mid_turn and (self.awaits_person() or not self.people)
            if is_new_turn or not match.can_redo:
                return

    def news(self) -> dict[int | None, list[Event]]:
        """What each seat, and a spectator, has seen since this was last asked."""
        news, self._news = self._news, self._no_news()
        return news

    def _no_news(self) -> dict[int | None, list[Event]]:
        return {viewer: [] for viewer in (None, *range(self.match.seats))}

    def _note_events(self) -> None:
        for viewer, seen in self._news.items():
            seen += self.match.events(viewer)

    def _note_help(self, kind: str, seat: int) -> None:
        if len(self.people) > 1:
            used = self.notes.setdefault("help", {})
            used[kind] = sorted({*used.get(kind, ()), seat})

    def _has_shown_secrets(self) -> bool:
        """Whether the match has ended, and so revealed its people's secrets to each other."""
        if self.match.outcome is None:
            return False
        before = self.match.copy()
        before.take_back()
        return Session(before).has_secrets()

    def _undoers(self, seat: int | None) -> Sequence[int]:
        return [seat] if seat is not None else self.people or range(self.match.seats)

    def _progress(self) -> object:
        return (
            self.match.step_count,
            self.match.names,
            frozenset(self.match.assists),
            dict(self.match.stand_ins),
            json.dumps(self.notes),
        )

    def _note_change(self) -> None:
        self.stored_steps = min(self.stored_steps, self.match.step_count)


def with_people(match: Match) -> Match:
    """Puts people in every seat of a match that has none, unless bots have finished it."""
    if HUMAN not in match.players and not (match.players and match.outcome):
        match.assign_seats(match.names, [HUMAN] * match.seats)
    return match


def person_name(typed: str) -> str:
    """A name that a person gives, which must not pass for the computer's."""
    if gist(typed.rstrip("0123456789 ")) == gist(COMPUTER):
        raise BadInput(f"{COMPUTER} is what the computer is called. Choose another name.")
    return typed


def usual_names(game: Game, players: Sequence[str]) -> list[str]:
    """A name for each seat, until its person gives their own."""
    names = list(game.seat_names[: len(players)])
    for seat, player in enumerate(players):
        if player != HUMAN and len(players) > 1:
            own = player.removeprefix(OUTSIDE).title()[: game.name_length[1] - 2]
            is_only_bot = players.count(HUMAN) == len(players) - 1
            numbered = f"{COMPUTER if HUMAN in players else own} {seat + 1}"
            is_named = player.startswith(OUTSIDE) and len(own) >= game.name_length[0]
            names[seat] = (own if is_named else COMPUTER) if is_only_bot else numbered
    return names


def practice_from(old: Match, moves: int, seat: int) -> Match:
    """A person takes the seat after so many moves. The computer plays all the other seats."""
    if seat not in range(old.seats):
        raise BadInput(f"This match has no seat {seat}.")
    if not 0 <= moves <= old.move_count:
        raise BadInput(f"This match has no move {moves:,}.")
    game, match = old.game, old.copy()
    match.seek(moves)
    if match.outcome:
        raise BadInput("The game is over here. Go back to an earlier move.")
    before = old.players or (HUMAN,) * old.seats
    computer = game.levels["medium"]
    players = [computer if one == HUMAN or one.startswith(OUTSIDE) else one for one in before]
    players[seat] = HUMAN
    names = usual_names(game, players)
    if before[seat] == HUMAN and old.names[seat].casefold() not in map(str.casefold, names):
        names[seat] = old.names[seat]
    match.assign_seats(names, players)
    match.begin_practice(seat)
    return match
