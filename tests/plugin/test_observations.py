"""A plug-in's observations hold what its views hold."""

import numpy as np
import pytest

import wartable
from wartable import BadInput
from wartable.plugin import Deck, Game, Rules, Seed, State
from wartable.testing import Nonconformance, Trial, agents

rl = pytest.importorskip("wartable.rl")


def game_of(view, actions=("a", "b"), cards=None):
    """Six turns, in which the view is `view(turn)`."""

    class Turns(State):
        def __init__(self, rules, seed):
            super().__init__(rules, seed)
            self.turn = 0
            self.deck = Deck(self.dice, cards) if cards else None

        def apply(self, action):
            self.turn += 1
            if self.turn == 6:
                self.finish(0)

        def view(self, seat):
            return view(self.turn)

    class Six(Rules):
        def __init__(self, options):
            super().__init__(2, list(actions))

        def start(self, seed):
            return Turns(self, seed)

    return Game(name="six", title="Six", summary="", rules=Six)


def observed(game, **form):
    """Each turn's numbers, apart from the seat. One environment and a batch must agree."""
    one, batch = rl.aec(game, **form), rl.selfplay(game, 2, **form)
    one.reset(seed=1)
    seen, rows = batch.reset(seed=1)[0], []
    for _ in range(6):
        rows.append(one.observe("player_0")[2:].tolist())
        assert seen[1, 2:].tolist() == rows[-1]
        one.step(0)
        seen = batch.step(np.zeros(2, np.int64))[0]
    return rows


def check(game):
    agents.views_that_differ_give_observations_that_differ(Trial(game, game.options()))


def test_a_fraction_is_kept_even_where_the_first_view_has_a_whole_number():
    game = game_of(lambda turn: {"odds": turn and turn / 10, "gold": 100_000 + turn, "none": None})
    wanted = [[np.float32(turn / 10), 100_000 + turn, -1] for turn in range(6)]
    assert observed(game) == wanted
    assert wartable.new(game).observation(0)[2:].tolist() == wanted[0]
    check(game)


@pytest.mark.parametrize("value", [0.5, 128, -129, "♠", "King"])
def test_int8_refuses_what_it_cannot_hold(value):
    actions = [f"say {number}" for number in range(130)]
    with pytest.raises(BadInput, match="int8 holds only"):
        observed(game_of(lambda _: {"top": value}, actions, ["Guard", "King"]), dtype="int8")


@pytest.mark.parametrize("dtype", ["float32", "int8"])
def test_a_word_may_change_its_length(dtype):
    words = ["", "bid", None, "bidding", "play", "bid", "over"]
    game = game_of(lambda turn: {"phase": words[turn], "fixed": ["ab", 3]})
    rows = observed(game, dtype=dtype)
    assert rows[1] == rows[5] == [*b"bid", -2, -2, -2, -2, *b"ab", 3]
    assert len(set(map(tuple, rows))) == 5
    check(game)


def test_long_words_that_random_play_never_showed_still_differ():
    words = ["bid"] * 7
    match = wartable.new(game_of(lambda turn: {"phase": words[turn]}))
    seen = [tuple(match.observation(0))]
    words[1:3] = "bidding", "bidding again"
    for _ in range(2):
        match.play("a")
        seen.append(tuple(match.observation(0)))
    assert len(set(seen)) == 3


@pytest.mark.parametrize(
    "view",
    [
        lambda turn: {"x": -1 if turn else None},
        lambda turn: {"x": 2**24 + turn},
        lambda turn: {"x": {"left" if turn else "right": 1}},
        lambda turn: {"x": [[1], []] if turn else [[], [1]]},
        lambda turn: {"x": turn} if turn else {},
    ],
)
def test_views_that_share_an_observation_fail_the_check(view):
    with pytest.raises(Nonconformance, match="cannot tell the view's x apart"):
        check(game_of(view))


def test_a_batch_lists_the_legal_actions_once_for_each_position(monkeypatch):
    game, asked = game_of(lambda turn: {"turn": turn}, "abc"), []

    def legal(state):
        asked.append(state.turn)
        return [[0, 1], [0], [0, 2], [0, 1, 2]][state.turn % 4]

    monkeypatch.setattr(type(game.rules(None).start(Seed.of(1))), "legal", legal)
    envs, masks = rl.selfplay(game), []
    envs.reset(seed=1)
    for _ in range(7):
        masks.append(envs.action_masks()[0].tolist())
        envs.step(np.zeros(1, np.int64))
    episode = [[1, 1, 0], [1, 0, 1], [1, 1, 1], [1, 1, 0]]
    assert masks == [*episode, [0, 0, 0], *episode[:2]]
    assert asked == [0, 1, 2, 3, 4, 5, 0, 1, 2, 3]
