"""What the adapters share: a game set up for agents, its opponent, and the keeping of episodes."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from inspect import signature
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import DTypeLike, NDArray

from wartable.config.settings import Settings, settings_of
from wartable.encoding.observer import Observation, Observer, masks_in, numbers_in, to_array
from wartable.engine.bots import Bot
from wartable.engine.contract import NOBODY
from wartable.engine.dice import MAX_SEED, Seed
from wartable.engine.errors import BadInput, IllegalMove, quoted, unknown
from wartable.engine.files import FilePath
from wartable.engine.functions import call_by_name
from wartable.engine.game import Game
from wartable.engine.match import Match
from wartable.engine.options import plain
from wartable.engine.registry import GameArgument, is_installed, open_game
from wartable.engine.seeds import checked_seed
from wartable.engine.steps import FORFEIT
from wartable.engine.work import completed
from wartable.rl.batch import observe_movers
from wartable.rl.episodes import EVERY_SEAT, RANDOM_SEAT, Episodes, EpisodeSetup

if TYPE_CHECKING:
    from wartable.rl.pictures import Painter

RENDERING: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}

Mask = NDArray[np.int8]
Opponent = Callable[[list[Episodes]], list[int]]  # gives a legal action for each run's mover


class UnknownKeyword(BadInput, TypeError):
    """TorchRL offers `frameskip`, and goes on without it only after Python's own error for that."""


class Arena:
    """`seat` is the agent's, or "random". With None, agents take every seat."""

    def __init__(
        self,
        name: GameArgument,
        seat: int | str | None,
        opponent: Any,
        strict: bool,
        options: dict[str, Any],
        rules_version: int | None = None,
        planes: bool = False,
        dtype: DTypeLike = "float32",
        reward: str = "win",
    ) -> None:
        """Stored pickles call this. The first release's give no version, and had the oldest."""
        settings = settings_of(name, **options)
        version = settings.game.rules_versions[0] if rules_version is None else rules_version
        game = self.game = settings.game.at_version(version)
        defaults = getattr(game.part("encoding"), "DEFAULTS", {})
        _add_defaults(settings, defaults, seat != 0 or opponent is not None)
        self.options = settings.options()
        rules = game.rules_for(self.options)
        if rules.seats == 1 and (seat is None or opponent is not None):
            raise BadInput(
                f"{game.title} has one seat with these options, so no opponent or self-play."
            )
        if seat is None and opponent is not None:
            raise BadInput("In self-play the caller moves for every seat, so it takes no opponent.")
        self.observer = Observer(game, rules, planes, dtype)
        if reward not in ("win", "score"):
            raise BadInput(f"reward is 'win' or 'score', not {quoted(reward)}.")
        if reward == "score":
            encoding = self.observer.encoding
            encoding.rewards_score, encoding.pays_only_at_end = True, False
        self._bots: dict[str, Bot] = {}
        self._opponent: Opponent | None = None
        if opponent is not None and not isinstance(opponent, str):
            self._opponent = _python_opponent(opponent, self.observer, self.match)
        self.setup = EpisodeSetup(
            rules,
            self.observer.encoding,
            None if self._opponent else self.bot(opponent or "random"),
            _checked_seat(seat, rules.seats),
            game.cap(self.options),
            strict,
        )
        self.tells_seat = self.setup.seat in (EVERY_SEAT, RANDOM_SEAT)
        options, dtype = plain(self.options), self.observer.dtype
        name = game.name if is_installed(game) else settings.game
        self._arguments = (name, seat, opponent, strict, options, version, planes, dtype, reward)

    @staticmethod
    def new(
        name: GameArgument,
        seat: int | str | None,
        opponent: Any,
        strict: bool,
        keywords: dict[str, Any],
    ) -> "Arena":
        """The keywords are the game's options, and those that choose the observations' form."""
        game, options = open_game(name), dict(keywords)
        if "seed" in options and "seed" not in game.options.__struct_fields__:
            raise BadInput("Give the seed to reset, as in reset(seed=1).")
        own = {"planes", "dtype", "reward"} - set(game.options.__struct_fields__)
        form = {key: options.pop(key) for key in own if key in options}
        try:
            return Arena(game, seat, opponent, strict, options, game.rules_version, **form)
        except BadInput as error:
            for key in options:
                if str(error) == unknown("option", key, game.options.__struct_fields__):
                    cause = f"{game.title} got an unexpected keyword argument {quoted(key)}."
                    raise UnknownKeyword(f"{cause} {error}") from None
            raise

    def __reduce__(self) -> tuple[type["Arena"], tuple[Any, ...]]:
        return Arena, self._arguments

    def observation_space(self) -> spaces.Space[Any]:
        return _space(*self.observer.bounds())

    def action_space(self) -> spaces.Discrete[np.int64]:
        return spaces.Discrete(self.setup.action_count)

    def bot(self, name: str) -> Bot:
        if not isinstance(name, str):
            raise BadInput(f"Give a built-in bot's name, such as 'expert', not {quoted(name)}.")
        if name not in self._bots:
            self._bots[name] = self.game.bot(name)
        return self._bots[name]

    def begin(self, seed: int | None, last: Episodes | None) -> Episodes:
        """With no seed, the run goes on from the last episode, or from a fresh seed."""
        if seed is None and last is not None:
            last.restart()
            return last
        return Episodes(
            self.setup, Seed.of(checked_seed(None) if seed is None else int(seed) & MAX_SEED)
        )

    def reply(self, runs: list[Episodes]) -> None:
        """Make a Python opponent's moves, until each run is the agent's to move in or is done."""
        while self._opponent and (runs := [run for run in runs if run.is_waiting()]):
            for run, action in zip(runs, self._opponent(runs), strict=True):
                run.reply(action)

    def match(self, episodes: Episodes) -> Match:
        """The episode so far. The match is kept, so the next call plays only the newer moves."""
        names = self.setup.rules.actions
        match: Match | None = episodes.match
        if match is None:
            match = Match(self.game, self.options, episodes.seed.number())
            steps = [names[action] for action in episodes.actions()]
            completed(match.restoring(steps, len(steps)))
            episodes.match = match
        for action in episodes.actions(match.step_count):
            match.play(names[action])
        if episodes.forfeit and match.outcome is None:
            match.resign(episodes.forfeit.seat, FORFEIT)
        return match

    @cached_property
    def painter(self) -> "Painter":
        from wartable.rl.pictures import Painter

        return Painter(self.game, self.setup.rules.seats)


class BaseEnv:
    """What every adapter does with its episodes: keep, draw, pickle and save them."""

    def __init__(self, arena: Arena, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDERING["render_modes"]):
            raise BadInput(f"render_mode is ansi, rgb_array or None, not {quoted(render_mode)}.")
        self.render_mode = render_mode
        self._arena = arena
        self._runs: list[Episodes] = []
        self.action_names = list(arena.setup.rules.actions)
        parts = arena.setup.encoding.parts
        self.layout = {part.name: slice(part.start, part.start + part.length) for part in parts}

    @property
    def scale(self) -> Observation:
        """What to multiply an int8 observation by, to bring it near to the float32 one."""
        return self._arena.observer.scale()

    def save(self, path: FilePath, index: int = 0) -> None:
        """Write the episode so far as a record. `index` picks an environment of a vector."""
        if self._runs and index not in range(-len(self._runs), len(self._runs)):
            last = len(self._runs) - 1
            raise IndexError(
                f"In save(path, index), index is from 0 to {last}, not {quoted(index)}."
            )
        self._arena.match(self._run(index)).save(path)

    def _run(self, index: int = 0) -> Episodes:
        if not self._runs:
            raise ResetNeeded("Call reset() first.")
        return self._runs[index]

    def _render(self, run: Episodes) -> Any:
        if self.render_mode is None:
            return None
        painter, seat = self._arena.painter, run.viewer()
        lines = painter.lines(run.state.view(seat), seat)
        return painter.text(lines) if self.render_mode == "ansi" else painter.pixels(lines)

    def _begin(self, seed: int | None) -> Episodes:
        self._runs = [self._arena.begin(seed, self._runs[0] if self._runs else None)]
        self._reply(self._runs)
        return self._runs[0]

    def _reply(self, runs: list[Episodes]) -> None:
        try:
            self._arena.reply(runs)
        except BaseException:
            self._runs = []  # otherwise the agent's next action would be played for the opponent
            raise

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_runs": [run.saved() for run in self._runs]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._runs = [Episodes.restored(self._arena.setup, saved) for saved in state["_runs"]]


def mask_of(episodes: Episodes) -> Mask:
    return to_array(episodes.mask(), np.int8)


def winner_flags(codes: NDArray[np.int64], seats: int) -> NDArray[np.bool_]:
    """For each `winner_code`, whether each seat has won."""
    code, seat = codes[..., None], np.arange(seats)
    return np.where(code < NOBODY, -code >> seat & 1, code == seat).astype(np.bool_)


def result_of(episodes: Episodes, game: Game) -> dict[str, Any]:
    """What `info` holds once the game has ended."""
    if not episodes.is_done:
        return {}
    state = episodes.state
    scores = np.array([state.score(seat) for seat in range(state.seats)], np.int64)
    result = {"winner": max(state.winner, NOBODY), "scores": scores}
    if game.can_share_wins:
        result["winners"] = winner_flags(np.array(state.winner), state.seats)
    return result | {"illegal_action": episodes.forfeit.reason} if episodes.forfeit else result


def checked_action(episodes: Episodes, action: Any) -> int:
    try:
        number = index(action)
        episodes.check(number)
    except (TypeError, OverflowError):
        raise IllegalMove(f"An action is a small whole number, not {quoted(action)}.") from None
    return number


def _python_opponent(
    given: Any, observer: Observer, match_of: Callable[[Episodes], Match]
) -> Opponent:
    """The built-in bots move in compiled code instead."""
    if hasattr(given, "predict"):  # a model of sb3-contrib's, or one like it
        return _policy(partial(_ask_model, given), observer)
    if not callable(given):
        raise BadInput(f"opponent is a bot's name, a function or a policy, not {quoted(given)}.")
    if {"observations", "masks"} & set(signature(given).parameters):
        return _policy(given, observer)
    return lambda runs: [_ask_function(given, match_of(run)) for run in runs]


def _ask_model(model: Any, observations: Observation, masks: Mask) -> Any:
    try:
        return model.predict(observations, action_masks=masks)[0]
    except TypeError as error:
        error.add_note("An opponent's `predict` must take `action_masks`, as MaskablePPO's does.")
        raise


def _ask_function(function: Callable[..., str], match: Match) -> int:
    try:
        return match.rules.numbers[match.bot_move(function)]
    except BadInput as error:
        error.add_note("A policy, which answers with numbers, takes `observations` and `masks`.")
        raise


def _policy(policy: Callable[..., Any], observer: Observer) -> Opponent:
    def choose(runs: list[Episodes]) -> list[int]:
        buffer = observe_movers(runs[0].setup, runs, observer.is_narrow)
        masks = masks_in(buffer)

        def observations() -> Observation:
            return observer.observe_rows(numbers_in(buffer))

        answer = call_by_name(policy, {"observations": observations, "masks": masks.copy})
        try:
            actions = np.asarray(answer)
        except ValueError:  # such as a model's whole answer: its actions, and None
            actions = np.empty(0)
        if actions.shape != (len(runs),) or actions.dtype.kind not in "iu":
            raise IllegalMove(
                f"The opponent must answer a whole number for each of its {len(runs)} "
                f"observations, not {quoted(answer)}."
            )
        is_legal = (masks * (np.arange(masks.shape[1]) == actions[:, None])).any(axis=1)
        if not is_legal.all():
            wrong = actions[is_legal.argmin()]
            raise IllegalMove(f"The opponent chose the action {wrong}, which its mask forbids.")
        return list(actions.tolist())

    return choose


def _checked_seat(seat: Any, seats: int) -> int:
    if seat is None:
        return EVERY_SEAT
    if seat == "random":
        return RANDOM_SEAT
    if seat not in range(seats):
        raise BadInput(f"seat must be from 0 to {seats - 1}, or 'random', not {quoted(seat)}.")
    return int(seat)


def _space(least: Observation, most: Observation) -> spaces.Space[Any]:
    if isinstance(least, dict):
        return spaces.Dict({name: _space(least[name], most[name]) for name in least})
    return spaces.Box(least, most, dtype=least.dtype)


def _add_defaults(settings: Settings, defaults: dict[str, Any], needs_rival: bool) -> None:
    """The options that make a real decision problem, where the user has not chosen otherwise."""
    wanted = {name: value for name, value in defaults.items() if not settings.gives(name)}
    if settings.preset or settings.rules:
        wanted.pop("preset", None)
    trial = replace(
        settings, preset=wanted.pop("preset", settings.preset), changes=wanted | settings.changes
    )
    if not needs_rival or _has_rival(trial):
        settings.preset, settings.changes = trial.preset, trial.changes


def _has_rival(settings: Settings) -> bool:
    try:
        return settings.game.rules_for(settings.options()).seats > 1
    except BadInput:  # the user's options may suit two seats only
        return False
