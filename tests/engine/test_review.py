"""The review of any game, tried where the truth is known."""

from math import sqrt

import pytest
from support.games import SIGMAS, sample_size
from support.small_games import Seats, game_of

import wartable
from wartable.analysis.luck import LuckTotal
from wartable.analysis.review import Moment, SeatReview, readers, review
from wartable.analysis.review_text import story
from wartable.engine.analyst import Lesson, Luck
from wartable.engine.match import Match
from wartable.plugin import State

pytestmark = pytest.mark.slow


class Raffle(State):
    """A coin gives each of seven points, whichever ticket is chosen."""

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.points = [0, 0]

    def apply(self, action):
        self.points[self.dice.below(2)] += 1
        self.to_move = 1 - self.to_move
        if sum(self.points) == 7:
            self.finish(int(self.points[1] > self.points[0]))

    def view(self, seat):
        return {"points": list(self.points)}


@pytest.fixture(scope="module")
def raffles():
    matches = [Match(game_of(Raffle, "abcdef"), Seats(), seed) for seed in range(sample_size(8, 3))]
    for match in matches:
        while not match.outcome:
            match.play(match.bot_move("random"))
    return [(match.outcome.winner, one) for match in matches for one in review(match)]


def test_in_a_game_of_pure_luck_no_move_is_a_mistake(raffles):
    assert {(one.choices > 0, len(one.mistakes)) for _, one in raffles} == {(True, 0)}


def test_in_a_game_of_pure_luck_the_winner_was_the_lucky_one(raffles):
    assert all((one.luck[0].sigmas() > 0) == (one.seat == winner) for winner, one in raffles)
    firsts = [one.luck[0] for _, one in raffles if one.seat == 0]
    surplus = sum(luck.actual - luck.expected for luck in firsts)
    assert abs(surplus) < SIGMAS * sqrt(sum(luck.variance for luck in firsts))


def long_road(length, fork):
    class Road(State):
        """Seat 0 wins at the end of the road, unless it turned off at the one fork."""

        def __init__(self, rules, seed):
            super().__init__(rules, seed)
            self.steps = self.strayed = 0

        def objection(self, action):
            return "There is no fork here." if action and self.steps != fork else None

        def apply(self, action):
            self.steps, self.strayed = self.steps + 1, self.strayed + action
            self.to_move = self.steps % 2
            if self.steps == length:
                self.finish(self.strayed)

        def view(self, seat):
            return {"steps": self.steps, "strayed": self.strayed}

    return Match(game_of(Road, ["on", "off"]), Seats(), 1)


@pytest.mark.parametrize(("length", "fork"), [(5, 4), (20, 6), (301, 0), (700, 334)])
def test_a_planted_blunder_is_named_at_its_own_move(length, fork):
    match = long_road(length, fork)
    while not match.outcome:
        match.play(match.legal()[-1])
    told = story(match, review(match)[0])
    assert told.verdict == f"You lost. You made 1 clear mistake, at move {fork + 1}."
    [scene] = told.moments
    assert (scene.move, scene.played, scene.better) == (fork + 1, ("off",), ("on",))
    assert (scene.headline == "You missed a win.") == (fork == length - 1)
    assert told.luck == []


def test_a_review_follows_the_moves_that_stand():
    match = long_road(4, 2)
    match.play("on")
    match.reroll()
    match.play("on")
    match.play("off")
    assert [one.move for one in review(match)[0].mistakes] == [3]
    match.undo()
    assert review(match)[0].mistakes == []


def moment(move, better, is_fatal=False):
    return Moment(move, ("a",), Lesson("No.", "", (better,), 100 - move, is_fatal=is_fatal))


def test_a_move_that_was_overlooked_for_many_turns_is_shown_once():
    found = SeatReview(0, mistakes=[moment(move, one) for move, one in enumerate("xxxyzw")])
    assert [one.move for one in found.moments()] == [0, 3, 4]
    details = [one.detail for one in story(wartable.new("field"), found).moments]
    assert details == [" You made a mistake like this on 2 other moves.", "", ""]


def test_a_death_is_shown_however_little_it_cost():
    mistakes = [moment(move, one, is_fatal=one == "v") for move, one in enumerate("xyzwv")]
    assert [one.move for one in SeatReview(0, mistakes=mistakes).moments()] == [0, 1, 4]


@pytest.mark.parametrize(
    ("players", "coached"),
    [(["expert", "human"], [1]), (["bot:ann", "expert"], [0]), (["random", "expert"], [0, 1])],
)
def test_it_coaches_the_reader_and_not_the_computer(players, coached):
    match = wartable.new("field")
    match.assign_seats(["Ann", "Bob"], players)
    assert readers(match) == coached


def test_a_turn_of_several_actions_is_one_choice():
    match = wartable.new("battleship", seed=1, size=5, fleet=(2, 2))
    for action in ("place A1 across", "place A3 across", "auto"):
        match.play(action)
    assert [one.choices for one in review(match)] == [1, 1]


@pytest.mark.parametrize(("welcome", "sigmas"), [(True, 2), (False, -2)])
def test_more_than_expected_is_luck_only_if_it_is_welcome(welcome, sigmas):
    assert LuckTotal("things", welcome, actual=10, expected=6, variance=4).sigmas() == sigmas


@pytest.mark.parametrize(
    ("lucks", "words"),
    [
        ([Luck.chanced(0, "wins", True, 0.5)], "That is nothing unusual."),
        ([Luck.chanced(0, "wins", True, 0.5)] * 3, "A little lucky: 1 game in 8 goes this well."),
        ([Luck.chanced(0, "deaths", True, 0.05, False)], "Unlucky: 1 game in 20 goes this badly."),
        (
            [Luck(0, "deaths", died, 0.5, 0.25, False, True) for died in (0, 0, 0, 0, 1)],
            "Lucky: 1 game in 16 goes this well.",
        ),
        ([Luck(0, "gold", 88, 100, 100)], "A little unlucky: 1 game in 9 goes this badly."),
        ([Luck(0, "gold", 900, 100, 1)], "Very lucky: fewer than 1 game in 1,000 goes this well."),
    ],
)
def test_luck_is_told_as_how_often_a_game_goes_so(lucks, words):
    found = SeatReview(0)
    for luck in lucks:
        found.add_luck(luck)
    assert story(wartable.new("field"), found).luck[0].endswith(f". {words}")
