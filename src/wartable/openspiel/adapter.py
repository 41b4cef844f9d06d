"""The `pyspiel.Game`, `pyspiel.State` and observers that stand for any of Wartable's games."""

from collections.abc import Callable, Mapping
from math import inf
from typing import Any
from urllib.parse import quote, unquote

import msgspec
import numpy as np
import pyspiel

from wartable.encoding.observer import Observer
from wartable.engine.contract import Rules
from wartable.engine.dice import BOTS, Seed
from wartable.engine.errors import BadInput
from wartable.engine.game import Game
from wartable.engine.options import Options, build, changes_of, plain
from wartable.engine.playout import play_at_random
from wartable.engine.registry import find_game
from wartable.openspiel.tree import CHANCE_OUTCOMES, SEED_BYTES, Guess, Tree

_CHANCES = [(outcome, 1 / CHANCE_OUTCOMES) for outcome in range(CHANCE_OUTCOMES)]
_LONGEST = 2**31 - 1  # OpenSpiel counts in 32 bits
TRIAL_GAMES, TRIAL_MOVES = 5, 200  # played at random, to see whether the views keep their size


def parameters_of(game: Game, options: Options) -> dict[str, object]:
    """A game string cannot hold a list or a comma, so the options go as percent-encoded JSON."""
    return {
        "game": game.name,
        "options": quote(msgspec.json.encode(changes_of(options)), safe='{}[]":'),
        "rules_version": game.rules_version,
    }


def _tree_of(parameters: Mapping[str, Any]) -> Tree:
    game = find_game(parameters["game"])
    game = game.at_version(parameters["rules_version"] or game.rules_version)
    try:
        changed = msgspec.json.decode(unquote(parameters["options"]), type=dict[str, Any])
    except msgspec.DecodeError as error:
        raise BadInput(f"The options must be a JSON object: {error}") from None
    return Tree(game, build(game.options, plain(game.options()) | changed))


def _game_type(
    title: str, seats: int, has_tensor: bool, is_zero_sum: bool = False
) -> pyspiel.GameType:
    kinds = pyspiel.GameType
    return pyspiel.GameType(
        short_name="wartable",
        long_name=title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        # The rules do not say whether they keep secrets, and ISMCTS refuses a game with none.
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if is_zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=seats,
        min_num_players=seats,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=has_tensor,
        parameter_specification={"game": "", "options": "{}", "rules_version": 0},
        default_loadable=False,
    )


def _observer_of(game: Game, rules: Rules) -> Observer | None:
    """None if the game has no encoding of its own, and its views are seen to change size."""
    observer = Observer(game, rules, planes=False, dtype="float32")
    if game.part("encoding"):
        return observer
    for seed in map(Seed.of, range(TRIAL_GAMES)):
        state, dice = rules.start(seed), seed.dice(BOTS, 0)
        for _ in range(TRIAL_MOVES):
            try:
                for seat in range(rules.seats):
                    observer.observe(state, seat)
            except BadInput:
                return None
            if not play_at_random(state, dice, 1):
                break
    return observer


class ViewObserver:
    """What a seat sees now."""

    def __init__(self, observer: Observer | None) -> None:
        self._observer = observer
        parts = [part for part in observer.encoding.parts if part.length] if observer else []
        self._cells = np.zeros(sum(part.length for part in parts), np.float32)
        self.tensor = self._cells if observer else None
        self.dict = {part.name: self._cells[part.start :][: part.length] for part in parts}

    def set_from(self, state: "SpielState", player: int) -> None:
        if self._observer is None or (position := state.node.state) is None:
            self._cells.fill(0)
        else:
            self._cells[:] = self._observer.observe(position, player)

    def string_from(self, state: "SpielState", player: int) -> str:
        return state.node.view_text(player)


class MemoryObserver(ViewObserver):
    """A seat's information state. A game has no fixed length, so there is no tensor."""

    def __init__(self) -> None:
        super().__init__(None)

    def string_from(self, state: "SpielState", player: int) -> str:
        node = state.node
        return f"seat {player} memory {node.memories[player].hex()}\n{node.view_text(player)}"


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, parameters: Mapping[str, Any]) -> None:
        tree = _tree_of(parameters)
        self.root, self.observer = tree.root(), _observer_of(tree.game, tree.rules)
        seats = tree.rules.seats
        # The rules set no bound on a lone player's score.
        least, most = (-1.0, 1.0) if seats > 1 else (-inf, inf)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(tree.rules.actions),
            max_chance_outcomes=CHANCE_OUTCOMES,
            num_players=seats,
            min_utility=least,
            max_utility=most,
            utility_sum=0.0 if tree.is_zero_sum else None,
            max_game_length=min(self.root.moves_left, _LONGEST // 2 - SEED_BYTES),
        )
        kind = _game_type(tree.game.title, seats, self.observer is not None, tree.is_zero_sum)
        super().__init__(kind, info, parameters_of(tree.game, tree.options))

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return SEED_BYTES + int(self.max_game_length())

    def make_py_observer(self, kind: Any = None, params: Any = None) -> ViewObserver | None:
        if not isinstance(kind, pyspiel.IIGObservationType):  # then C++ gives the params first
            kind, params = pyspiel.IIGObservationType(perfect_recall=False), kind or params
        if params:
            raise BadInput("An observer takes no parameters.")
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None  # a view is not split into public and private parts
        return MemoryObserver() if kind.perfect_recall else ViewObserver(self.observer)

    def __reduce__(self) -> tuple[Any, ...]:
        return SpielGame, (self.get_parameters(),)


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self.node = game.root

    def current_player(self) -> int:
        node = self.node
        if node.state is None or node.is_chance:
            return int(pyspiel.PlayerId.CHANCE)
        return int(pyspiel.PlayerId.TERMINAL) if node.is_over else node.state.to_move

    def is_terminal(self) -> bool:
        return self.node.is_over

    def returns(self) -> list[float]:
        return self.node.returns()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return _CHANCES.copy()

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        """A guess. It has no history, since the real one would give the secrets away."""
        state = SpielState(self.get_game())
        state.node = self.node.after(Guess(player, int(sampler() * 2**53)))
        return state

    def _legal_actions(self, player: int) -> list[int]:
        assert self.node.state is not None
        return sorted(self.node.state.legal())

    def _apply_action(self, action: int) -> None:
        self.node = self.node.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"dice {action}"
        return self.node.tree.action_name(action)

    def __str__(self) -> str:
        node = self.node
        if node.state is None:
            return f"seed so far: {list(node.seed)}"
        lines = [f"seat {seat}: {node.view_text(seat)}" for seat in range(self.num_players())]
        if node.waiting is not None:
            lines.append(f"rolling for: {node.tree.action_name(node.waiting)}")
        return "\n".join(lines)

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own way makes two objects of one state, and Windows moves the wrong one."""
        return _stored_state, (pyspiel.serialize_game_and_state(self.get_game(), self),)


def _stored_state(text: str) -> Any:
    return pyspiel.deserialize_game_and_state(text)[1]


# Serialized states name their game, and OpenSpiel finds it again here.
pyspiel.register_game(_game_type("Wartable", 1, has_tensor=True), SpielGame)
