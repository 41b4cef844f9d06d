"""The base of a game's terminal dialogue. As it stands it can play any game, plainly."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from rich.text import Text

from wartable.config.settings import Settings
from wartable.engine.advice import Odds
from wartable.engine.contract import View
from wartable.engine.errors import IllegalMove
from wartable.engine.game import HUMAN, Game, Outcome
from wartable.engine.match import Match
from wartable.engine.view_parts import wording
from wartable.play.session import Session, person_name, usual_names
from wartable.terminal.plain import PlainPicture, card_lines, own_cards
from wartable.terminal.plain_moves import MoveQuestion
from wartable.terminal.screen import Picture, Screen, menu, read_choice

MAX_UNATTENDED = 10_000  # moves made in a row for a person, before they are asked again


class Interrupted(Exception):
    """The position changed under a question, so the question no longer stands."""


class Quit(Exception):
    """The player is leaving."""


@dataclass
class SetUp:
    """What is known of a new match. The set-up questions fill in the rest."""

    settings: Settings
    players: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)

    def seats(self) -> int:
        return self.settings.game.rules_for(self.settings.options()).seats


class Turn:
    """A person's move, as a dialogue may see it."""

    def __init__(self, session: Session, seat: int, view: View) -> None:
        self._session = session
        self.seat = seat
        self.view = view
        self.name = session.match.names[seat]
        self.options = session.match.options
        self.actions = session.match.rules.actions
        # A dialogue adds JSON data of its own, which is stored at the next autosave.
        self.notes = cast(dict[str, Any], session.notes)

    def legal(self) -> list[str]:
        return self._session.match.legal()

    def objection(self, action: str) -> str | None:
        return self._session.match.objection(action)

    def checked(self, action: str) -> str:
        if objection := self.objection(action):
            raise IllegalMove(objection)
        return action

    def named(self, typed: str) -> str | None:
        """The action, legal or not, that has this name in hints and reviews."""
        wanted = typed.lower().removesuffix(".")
        return next((action for action in self.actions if action.lower() == wanted), None)

    def at_random(self) -> str:
        return self._session.match.bot_move("random")

    def take_back(self) -> None:
        self._session.match.take_back()
        raise Interrupted


class Dialogue:
    help = (
        "Type a move's number, its name, or its first words.\n"
        "On a board, type one cell, such as c3, or two cells, such as c3 d4.\n"
        "You can type a card's suit as a letter: qs means Q♠."
    )

    def __init__(self, game: Game, screen: Screen) -> None:
        self.game = game
        self.screen = screen
        self.names: Sequence[str] = ()
        self.people: Sequence[int] = ()
        self.outcome_file: Path | None = None
        self.shows_odds = False
        self.odds: Odds | None = None  # of the position being drawn, while they are shown
        self._unattended = 0
        self._legal: Sequence[str] = ()  # while a person is asked for a move
        self._redraw: Callable[[], None] = lambda: None

    def set_up(self, set_up: SetUp) -> None:
        self.ask_preset(set_up.settings)
        self.ask_players(set_up)
        self.ask_names(set_up)

    def picture(self, view: View, seat: int | None) -> Picture:
        console = self.screen.console
        lines = PlainPicture(view, self.names, console.width, self._legal).lines
        if texts := self.game.card_texts:
            held = [card for card in own_cards(view, seat) if card in texts]
            lines += [Text()] * bool(held)
            lines += [
                row for one in card_lines(held, texts) for row in one.wrap(console, console.width)
            ]
        return lines

    def final_picture(self, match: Match, seat: int | None) -> Picture:
        """The picture of a finished match. A game may use it to show what was hidden in play."""
        return self.picture(match.view(seat), seat)

    def draw_match(self, match: Match, seat: int | None) -> None:
        """Put a match on the screen while nobody is being asked for a move."""
        self.odds = None
        if match.outcome:
            self.screen.show_fitted(lambda: self.final_picture(match, seat))
        else:
            self.draw(match.view(seat), seat)

    def draw(self, view: View, seat: int | None) -> None:
        """Put the picture on the screen, with any odds beneath it."""
        console, odds = self.screen.console, self.odds

        def fitted() -> Picture:
            picture = self.picture(view, seat)
            if odds:
                picture += Text(odds.summary, "yellow").wrap(console, console.width)
            return picture

        self._redraw = lambda: self.screen.show_fitted(fitted)
        self._redraw()

    def choose(self, turn: Turn) -> list[str]:
        """Ask for the person's move, or for several in a row."""
        legal = self._legal = turn.legal()
        words_of = wording(turn.actions, self.names)
        try:
            self._redraw()  # now with the cells that can be played
            question = MoveQuestion(turn.view, turn.actions, legal, words_of)
            return [question.ask(self.screen, turn.name, turn.checked)]
        finally:
            self._legal = ()

    def conclude(self, outcome: Outcome, view: View) -> list[str]:
        """Do whatever the rules ask for at the end, and return anything to say of it."""
        return []

    def reveal(self, views: Sequence[View]) -> list[str]:
        """What to lay open at the end, given every seat's view."""
        return []

    def run_on(self) -> None:
        """From now on `is_running` holds, until a key is pressed."""
        self._unattended = MAX_UNATTENDED

    def stop_running(self) -> None:
        self._unattended = 0

    def is_running(self, seconds: float) -> bool:
        if self._unattended and not self.screen.linger(seconds, interruptible=True):
            self._unattended -= 1
            return True
        self.stop_running()
        return False

    def ask_preset(self, settings: Settings) -> None:
        presets = self.game.all_presets
        touched = [name for preset in presets.values() for name in preset.changes]
        if len(presets) > 1 and not (
            settings.preset or settings.rules or settings.files or settings.gives(*touched)
        ):
            choices = [f"{name}: {preset.summary}" for name, preset in presets.items()]
            settings.preset = list(presets)[self.screen.choose("Which rules?", choices)]

    def opponents(self) -> dict[str, str]:
        """The levels are not among these: the menu adds them last."""
        players = self.game.players.items()
        return {name: player.summary for name, player in players if name not in self.game.ladder}

    def ask_players(self, set_up: SetUp) -> None:
        if set_up.players:
            return
        opponents = self.opponents() | {HUMAN: "another person, at this screen"}
        opponents |= {name: self.game.players[name].summary for name in self.game.ladder}
        levels = self.game.levels
        marks = {name: f" ({level})" for level, name in levels.items()}
        choices = [f"{name}{marks.get(name, '')}: {about}" for name, about in opponents.items()]

        def read_opponent(typed: str) -> str:
            return levels.get(typed.lower()) or list(opponents)[read_choice(typed, choices)]

        seats, set_up.players = set_up.seats(), [HUMAN]
        for seat in range(1, seats):
            prompt = "Who is your opponent?" if seats == 2 else f"Who is player {seat + 1}?"
            set_up.players.append(self.screen.ask(menu(prompt, choices), read_opponent))

    def ask_names(self, set_up: SetUp) -> None:
        names = set_up.names = usual_names(self.game, set_up.players)
        people = [seat for seat, player in enumerate(set_up.players) if player == HUMAN]
        taken = [name for seat, name in enumerate(names) if seat not in people]
        least, most = self.game.name_length
        for seat in people if len(names) > 1 else ():
            whose = "Your name" if len(people) == 1 else f"Player {seat + 1}, your name"
            names[seat] = self.screen.ask(
                f"{whose} ({least} to {most} characters)",
                lambda typed: self.game.clean_name(person_name(typed), taken),
            )
            taken.append(names[seat])


def dialogue_for(game: Game, screen: Screen) -> Dialogue:
    module = game.part("dialogue")
    kind: type[Dialogue] = module.DIALOGUE if module else Dialogue
    screen.title = game.title
    return kind(game, screen)
