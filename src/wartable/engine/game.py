"""A game as the registry knows it: the one object that ties its folder together."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache, partial
from types import ModuleType
from typing import TYPE_CHECKING, Any

import msgspec

from wartable.engine import parts, steps
from wartable.engine.bots import Bot, RandomBot
from wartable.engine.contract import MOST_SEATS, Event, Rules
from wartable.engine.errors import BadInput, quoted, unknown
from wartable.engine.ladder import Ladder, Level
from wartable.engine.names import clean_name
from wartable.engine.options import Options, plain
from wartable.engine.search import LEVEL_BUDGETS, SearchBot

if TYPE_CHECKING:
    from wartable.config.text import Source

HUMAN = "human"
OUTSIDE = "bot:"  # before the name of a player that is a program of its own
_RESIGNATIONS = {
    steps.RESIGN: "resigns",
    steps.TIME_OUT: "ran out of time",
    steps.ABANDON: "left the match",
    steps.FORFEIT: "forfeits",
    steps.ABORT: "did not start the match",
}

Narrate = Callable[[Event, Sequence[str]], str]  # given an event and the seats' names


@dataclass(frozen=True)
class Outcome:
    """How a match ended. `winner` is None unless exactly one seat is among the `winners`."""

    winner: int | None
    scores: tuple[int, ...]
    capped: bool
    metrics: dict[str, int]
    winners: tuple[int, ...] = ()  # none after a draw, a lone player's loss or a capped game

    def won_by(self, winners: Sequence[int]) -> "Outcome":
        winner = winners[0] if len(winners) == 1 else None
        return Outcome(winner, self.scores, self.capped, self.metrics, tuple(winners))

    def is_loss(self, seat: int) -> bool:
        """Whether others won, and this seat did not."""
        return bool(self.winners) and seat not in self.winners


def plain_verdict(outcome: Outcome, names: Sequence[str]) -> str:
    if outcome.winner is not None:
        return f"{names[outcome.winner]} wins!"
    if outcome.winners:
        *others, last = (names[seat] for seat in outcome.winners)
        return f"{', '.join(others)} and {last} win!"
    return "It is a draw." if len(names) > 1 else f"The score is {outcome.scores[0]:,}."


def tell_resignation(name: str, cause: str) -> str:
    return f"{name} {_RESIGNATIONS[cause]}."


def plain_narration(event: Event, names: Sequence[str]) -> str:
    """As `Ann: roll (face 4).`"""
    who = f"{names[event['seat']]}: " if event.get("seat") in range(len(names)) else ""
    facts = ", ".join(
        f"{name} {value}" for name, value in event.items() if name not in ("kind", "seat", "only")
    )
    return f"{who}{event['kind']} ({facts})." if facts else f"{who}{event['kind']}."


@dataclass(frozen=True)
class Preset:
    summary: str
    changes: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Player:
    """A built-in bot, as its game lists it."""

    summary: str
    make: Callable[[], Bot]


@dataclass(frozen=True)
class FileOption:
    """An option that people bring as a file."""

    option: str
    read: Callable[["Source", Any], object]  # given the file and the other options
    usual_name: str | None = None  # what `play` looks for in the working folder
    per_seat: bool = False
    help: str = "Read the game's own data from this file."  # for its flag on the command line


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    name: str
    title: str
    summary: str
    rules: Callable[..., Rules]  # given the options, and with `oldest_rules_version` the version
    # The package with rules.md and the other parts. By default, the one that defines `rules`.
    package: str = ""
    options: type[Options] = Options
    narrate: Narrate = plain_narration
    # For words that depend on the options. Given those and `tell`'s `whole`, it gives a `narrate`.
    narrator: Callable[[Any, bool], Narrate] | None = None
    verdict: Callable[[Outcome, Sequence[str]], str] = plain_verdict
    rules_version: int = 1  # rises whenever a record would replay differently
    oldest_rules_version: int | None = None  # the oldest that `rules` can still play
    metrics: tuple[str, ...] = ()
    presets: Mapping[str, Preset] = field(default_factory=dict)
    bots: Mapping[str, Player] = field(default_factory=dict)  # the usual opponent first
    skills: Ladder | None = None  # what its levels are made from
    recommended: str = "standard"  # the preset on which they are measured
    original: str | None = None  # the rulebook's own opponent, if it has one
    files: Mapping[str, FileOption] = field(default_factory=dict)  # by flag
    seat_names: tuple[str, ...] = tuple(f"Player {seat + 1}" for seat in range(MOST_SEATS))
    card_texts: Mapping[str, str] = field(default_factory=dict)  # what each card does, by name
    name_length: tuple[int, int] = (1, 20)
    distinct_names: bool = False
    menu_place: int = 100
    shared_action: str | None = None  # an action with no choice in it, which any person may take
    # The secret choices that all seats could make at once, by the first word of their actions.
    sealed: Mapping[str, str] = field(default_factory=dict)
    rerolls_after_undo: bool = False  # for games where the same dice would make undo pointless

    def __post_init__(self) -> None:
        if not 1 <= (self.oldest_rules_version or 1) <= max(self.rules_version, 1):
            raise BadInput("oldest_rules_version must be from 1 to rules_version.")
        texts = self.card_texts
        if not isinstance(texts, Mapping) or {*map(type, [*texts, *texts.values()])} - {str}:
            raise BadInput("card_texts must be a dict from a card's name to its text.")
        if not self.package:
            module = sys.modules.get(self.rules.__module__)
            # A game in a lone file has no package, and so no parts.
            object.__setattr__(self, "package", getattr(module, "__package__", None) or "")

    @property
    def players(self) -> dict[str, Player]:
        random = Player("any legal move", RandomBot)
        return {**self.bots, "expert": self._expert, "random": random, **self._level_players}

    @property
    def _expert(self) -> Player:
        return self.bots.get("expert") or Player("searches by playing games out", SearchBot)

    @cached_property  # `players` is read at each move of a bot
    def _level_players(self) -> dict[str, Player]:
        expert = self._expert.make
        if skills := self.skills:
            weaker = [
                Player(skills.summary(lapses), partial(Level, skills, lapses, expert))
                for lapses in skills.lapses
            ]
        else:
            weaker = [
                Player(f"tries {budget:,} actions before each move", partial(SearchBot, budget))
                for budget in LEVEL_BUDGETS
            ]
        levels = zip(self.ladder, [*weaker, Player("plays as the expert", expert)], strict=True)
        return {name: self.bots.get(name, level) for name, level in levels}

    @property
    def ladder(self) -> list[str]:
        """The levels' names, from the weakest."""
        below_expert = self.skills.lapses if self.skills else LEVEL_BUDGETS
        return [f"level{number + 1}" for number in range(len(below_expert) + 1)]

    @property
    def can_share_wins(self) -> bool:
        """The built-in games never do, so their bulk results need no column for each seat."""
        return not self.package.startswith("wartable.games.")

    @property
    def original_opponent(self) -> str:
        return self.original or (self.levels["medium"] if self.skills else self._usual or "expert")

    @property
    def levels(self) -> dict[str, str]:
        """The opponents to offer first, by how hard they are to beat."""
        ladder, own = self.ladder, None if self.skills else self._usual
        return {"easy": ladder[0], "medium": own or ladder[len(ladder) // 2], "hard": ladder[-1]}

    @property
    def _usual(self) -> str | None:
        return next((name for name in self.bots if name not in ("random", "expert")), None)

    @property
    def all_presets(self) -> dict[str, Preset]:
        """`standard` comes first, and is there even if the game does not declare it."""
        return {"standard": Preset("the usual rules"), **self.presets}

    def bot(self, name: str) -> Bot:
        if name.startswith(OUTSIDE):
            raise BadInput(
                f"{quoted(name.removeprefix(OUTSIDE))} is an outside bot. "
                "Go on in the terminal, with wartable resume --bot NAME=COMMAND."
            )
        if name not in self.players:
            raise BadInput(unknown(f"{self.title} player", name, self.players))
        return self.players[name].make()

    @property
    def rules_versions(self) -> range:
        return range(self.oldest_rules_version or self.rules_version, self.rules_version + 1)

    def at_version(self, version: int) -> "Game":
        """The game under an older version of its rules, for something that was stored then."""
        if version not in self.rules_versions:
            origin = "a newer" if version > self.rules_version else "another"
            raise BadInput(
                f"this is from {origin} version of {self.title}'s rules ({quoted(version)}); "
                f"this Wartable plays version {self.rules_version}."
            )
        return self if version == self.rules_version else _older(self, version)

    def new_rules(self, options: Options) -> Rules:
        if self.oldest_rules_version is None:
            return self.rules(options)
        return self.rules(options, self.rules_version)

    def open_options(self, options: Options) -> dict[str, Any]:
        """The options that a player may know. One from a file, such as a map, may be secret."""
        secret = {kind.option for kind in self.files.values()}
        return {name: value for name, value in plain(options).items() if name not in secret}

    def rules_for(self, options: Options) -> Rules:
        """As `new_rules`, but shared between matches."""
        return _rules_for(self, msgspec.json.encode(options))

    def sealed_choice(self, action: str) -> str | None:
        """The secret choice that an action is a part of, such as a fleet."""
        return self.sealed.get(action.partition(" ")[0])

    def cap(self, options: Options, rules: Rules | None = None) -> int:
        """The actions after which a game with no person in it stops."""
        per_turn = (rules or self.rules_for(options)).actions_per_turn
        return options.max_turns * per_turn + options.uncounted_moves(self.rules_version)

    def check_players(self, players: Sequence[str], seats: int) -> None:
        for player in players[: seats + 1]:  # any more are refused by their number
            if player not in (HUMAN, *self.players) and not player.startswith(OUTSIDE):
                raise BadInput(unknown(f"{self.title} player", player, [HUMAN, *self.players]))
        if len(players) != seats:
            wanted = "one player" if seats == 1 else f"{seats} players"
            cause = f"{self.title} takes {wanted} with these options, not {len(players)}."
            can_change = "seats" in self.options.__struct_fields__
            raise BadInput(cause + " The option `seats` changes that." * can_change)

    def clean_name(self, typed: str, others: Sequence[str]) -> str:
        return clean_name(typed, self.name_length, others if self.distinct_names else ())

    def part(self, name: str) -> ModuleType | None:
        """One of the game's optional modules, such as its `dialogue`."""
        return parts.find_module(self.package, name)

    def rulebook(self) -> str:
        """The rules for a player to read, in Markdown."""
        page = parts.find_path(self.package, "rulebook")
        return page.read_text("utf-8") if page else self.summary

    def tell(
        self,
        event: Event,
        names: Sequence[str],
        options: Options | None = None,
        whole: bool = False,
    ) -> str:
        """Any event in words. A long one may be summed up, unless `whole` is set."""
        if event["kind"] == "resign":
            return tell_resignation(names[event["seat"]], event.get("cause", steps.RESIGN))
        narrate = self.narrator(options, whole) if self.narrator and options else self.narrate
        return narrate(event, names)

    def tell_outcome(self, outcome: Outcome, names: Sequence[str]) -> str:
        if outcome.capped:
            return "The game is capped: it has run too long."
        return self.verdict(outcome, names)


@lru_cache(maxsize=16)
def _rules_for(game: Game, options: bytes) -> Rules:
    return game.new_rules(msgspec.json.decode(options, type=game.options))


@cache
def _older(game: Game, version: int) -> Game:
    return replace(game, rules_version=version)
