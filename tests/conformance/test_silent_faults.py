"""Slips that leave a plug-in playable, which `check_game` must name. None of these is installed."""

import pytest
from support.small_games import AUCTION, Seats, game_of

from wartable.plugin import NOBODY, Secret, State
from wartable.testing import Nonconformance, Trial, check_game, secrecy


class Doors(State):
    """Three turns, with nothing hidden. Each game below hides something."""

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.turns = 0
        self.set_up()

    def set_up(self):
        self.prize = 0

    def apply(self, action):
        self.choose(action)
        self.turns, self.to_move = self.turns + 1, (self.to_move + 1) % self.seats
        if self.turns == 3:
            self.finish(NOBODY)

    def choose(self, action):
        pass

    def view(self, seat):
        return {"turns": self.turns}


class Chosen(Doors):
    def choose(self, action):
        self.prize = action


class Drawn(Doors):
    def set_up(self):
        self.prize = self.dice.below(3)


class DrawnLater(Doors):
    def choose(self, action):
        self.prize = self.dice.below(3) if self.turns else 0


class Whispered(Doors):
    def choose(self, action):
        self.prize = action
        self.report("hide", only=self.to_move, door=action)


class Dealt(Doors):
    """No two deals look alike to a seat."""

    def set_up(self):
        self.prize = [self.dice.lane() for _ in range(self.seats)]

    def view(self, seat):
        return {"own": None if seat == NOBODY else self.prize[seat]}


class Patience(Doors):
    """Three cards are face up, so two deals in 132,600 look alike."""

    def set_up(self):
        self.prize = list(range(52))
        self.dice.shuffle(self.prize)

    def view(self, seat):
        return {"face up": self.prize[:3]}


class Open(Patience):
    def view(self, seat):
        return {"face up": self.prize[:]}


class Announced(Doors):
    def choose(self, action):
        self.prize = action
        self.report("hide", door=action)


class Kept(Doors):
    def set_up(self):
        self.prize = Secret(NOBODY, lambda dice: dice.below(3), self.dice)


def doors(state):
    return game_of(state, ["left", "middle", "right"])


@pytest.mark.parametrize(
    ("state", "seats"),
    [
        (Chosen, 2),
        (Chosen, 8),
        (Drawn, 1),
        (DrawnLater, 2),
        (Whispered, 3),
        (Dealt, 2),
        (Patience, 1),
    ],
)
def test_what_a_seat_cannot_see_but_its_guess_keeps_is_named(state, seats):
    with pytest.raises(Nonconformance, match="cannot see `prize`, but its guess keeps it"):
        check_game(doors(state), seats=seats)


@pytest.mark.parametrize(("state", "seats"), [(Chosen, 1), (Announced, 2), (Kept, 2), (Open, 1)])
def test_what_a_seat_did_was_told_or_cannot_guess_is_no_fault(state, seats):
    secrecy.guesses_keep_nothing_unseen(Trial(doors(state), Seats(seats=seats)))


class Growing(Doors):
    def view(self, seat):
        return {"opened": [0] * self.turns}


class Vanishing(Doors):
    def view(self, seat):
        return {} if self.turns == 2 else {"opened": self.turns}


@pytest.mark.parametrize(("state", "step"), [(Growing, 1), (Vanishing, 2)])
def test_a_view_that_would_stop_an_environment_is_named(state, step):
    with pytest.raises(Nonconformance, match=f"after {step} actions: a learning .*opened"):
        check_game(doors(state))


class Unordered(Doors):
    def set_up(self):
        self.prize = list(set("abcdefghijklmnop"))

    def view(self, seat):
        return {"first": self.prize[0] == "a"}


def test_a_game_that_follows_the_order_of_a_set_is_named():
    with pytest.raises(Nonconformance, match="order of a set"):
        check_game(doors(Unordered))


def test_a_sound_game_passes_without_being_installed():
    check_game(AUCTION, seats=3)
