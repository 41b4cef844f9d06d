"""The general expert, on games that bring no bot."""

import pytest
from support.small_games import KUHN, Seats, game_of

from wartable.analysis.review import review
from wartable.engine.errors import BadInput
from wartable.engine.match import Match
from wartable.plugin import Sealed, State

pytestmark = pytest.mark.slow


def facing_a_bet(card):
    for seed in range(15):
        match = Match(KUHN, Seats(), seed)
        if match.view(1)["hands"][1] == {"cards": [card]}:
            match.play("bet")
            yield match


@pytest.mark.parametrize(("card", "answer"), [("J", "pass"), ("K", "bet")])
def test_it_plays_for_the_score(card, answer):
    """With the worst card it loses either way, but a call loses twice as much."""
    assert {match.bot_move("expert") for match in facing_a_bet(card)} == {answer}


def test_a_review_finds_a_mistake_that_only_loses_more():
    match = next(facing_a_bet("J"))
    match.play("bet")
    [moment] = review(match, [1])[0].moments()
    assert (moment.lesson.better, "scored" in moment.lesson.detail) == (("pass",), True)


class Truce(State):
    """The first to move loses by fighting, and draws by waiting."""

    def apply(self, action):
        self.finish(-1 if action else 1)

    def view(self, seat):
        return {}


def test_with_no_score_it_prefers_a_draw_to_a_loss():
    game = game_of(Truce, ["fight", "wait"])
    assert {Match(game, Seats(), seed).bot_move("expert") for seed in range(5)} == {"wait"}


class Raid(State):
    """A raid on one of four gates gains 10 unless that gate is guarded. Resting gains 1."""

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.plans = Sealed(self)

    def apply(self, action):
        if self.plans.choose(action):
            self.finish(-1)

    def score(self, seat):
        raid, guard = self.plans.actions.values()
        gain = 1 if raid == 0 else 10 * (raid != guard)
        return -gain if seat else gain

    def view(self, seat):
        return {}


def test_it_does_not_expect_a_rival_to_see_its_sealed_choice():
    game = game_of(Raid, ["rest", "north", "east", "south", "west"])
    moves = {Match(game, Seats(), seed).bot_move("expert") for seed in range(6)}
    assert len(moves) > 1
    assert "rest" not in moves


class Coins(State):
    """Each seat takes a purse, and the richest purse is another one for each."""

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.coins = [0] * self.seats

    def apply(self, action):
        self.coins[self.to_move] = (action + self.to_move) % 3
        self.to_move = (self.to_move + 1) % self.seats
        if self.to_move == 0:
            self.finish(-1)

    def score(self, seat):
        return self.coins[seat]

    def view(self, seat):
        return {}


@pytest.mark.parametrize("seats", [1, 3, 8])
def test_every_seat_plays_for_itself_at_any_table(seats):
    match = Match(game_of(Coins, "abc"), Seats(seats=seats), seed=1)
    while match.outcome is None:
        match.play(match.bot_move("expert"))
    assert match.outcome.scores == (2,) * seats


def climb(steps, estimate=None):
    class Climb(State):
        """Whoever has climbed more often wins, at the end of a long game."""

        def __init__(self, rules, seed):
            super().__init__(rules, seed)
            self.heights, self.steps = [0, 0], 0

        def apply(self, action):
            self.heights[self.to_move] += action == 0
            self.steps, self.to_move = self.steps + 1, 1 - self.to_move
            if self.steps == steps:
                self.finish(int(self.heights[1] >= self.heights[0]))

        def view(self, seat):
            return {"heights": list(self.heights)}

    if estimate:
        Climb.estimate = estimate
    return game_of(Climb, ["climb", "rest", "sing"])


def climbs(game, player):
    return [Match(game, Seats(), seed).bot_move(player) for seed in range(40)].count("climb")


def test_an_estimate_guides_a_level_that_cannot_see_the_end():
    def estimate(self, seat):
        return 0.5 + (self.heights[seat] - self.heights[1 - seat]) / 1_000

    assert climbs(climb(1_000), "level3") < 25 < 35 < climbs(climb(1_000, estimate), "level3")


def test_a_higher_level_finds_the_right_move_more_often():
    game = climb(6)
    assert game.ladder == ["level1", "level2", "level3", "level4", "level5"]
    assert climbs(game, "level1") < climbs(game, "level4")


@pytest.mark.parametrize("wrong", [7, -0.1, None, float("nan")])
def test_an_estimate_outside_its_range_is_refused(wrong):
    with pytest.raises(BadInput, match="estimate must give a number from 0 to 1"):
        climbs(climb(100, lambda *_: wrong), "level1")


@pytest.mark.parametrize("steps", [301, 5_000])
def test_the_expert_sees_the_end_of_a_long_game(steps):
    class Vow(State):
        def __init__(self, rules, seed):
            super().__init__(rules, seed)
            self.vows = []

        def apply(self, action):
            self.vows.append(action)
            if len(self.vows) == steps:
                self.finish(int(self.vows[0] != 2))

        def objection(self, action):
            return "The vow is made." if self.vows and action else None

        def view(self, seat):
            return {}

    game = game_of(Vow, "abcdef")
    assert {Match(game, Seats(), seed).bot_move("expert") for seed in range(5)} == {"c"}
