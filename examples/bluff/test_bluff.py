from bluff import GAME

from wartable.testing import check_game


def test_bluff_conforms() -> None:
    check_game(GAME)
    check_game(GAME, dice=1, points=1, seed=2)
