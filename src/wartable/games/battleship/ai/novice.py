"""How Battleship's lower levels play. They place at random, so the odds against them are known."""

from wartable.engine.bots import Bot, Seat
from wartable.games.battleship.ai.bots import SIDES
from wartable.games.battleship.ai.expert import Expert


class Careful(Bot):
    """It shoots as the expert does."""

    def choose(self, seat: Seat) -> int:
        return seat.random_action() if seat.view()["placing"] else Expert().choose(seat)


class Novice(Bot):
    """It fires beside a hit, but not along the line of hits, and wastes shots round a wreck."""

    def choose(self, seat: Seat) -> int:
        view = seat.view()
        if view["placing"]:
            return seat.random_action()
        marks, size = view["seas"][1 - seat.number]["marks"], view["size"]
        beside = [
            cell + across + down * size
            for cell, mark in enumerate(marks)
            if mark == "x"
            for across, down in SIDES
            if 0 <= cell % size + across < size and seat.allows(cell + across + down * size)
        ]
        return seat.dice.choice(beside) if beside else seat.random_action()
