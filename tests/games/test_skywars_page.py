"""What the page says of why a Sky Wars flight ended."""

import pytest
from games.test_skywars import MINES, sky

from wartable.games.skywars.ui.page import PAGE

HEAVY = [{"name": "Hulk", "speed": 0, "strength": 4}]


@pytest.mark.parametrize(
    ("enemies", "mode", "options", "why"),
    [
        (2, "passive", {}, "in passive mode, but aggressive mode would have survived."),
        (2, "passive", {"aggressive_moves": 0}, "when it had no aggressive moves left."),
        (3, "passive", {}, "too much for either mode."),
        (3, "aggressive", {"aggressive_moves": 1}, "too much for either mode."),
        (3, "aggressive", {"passive_limit": 5}, "but passive mode would have survived."),
    ],
)
def test_why_counts_the_attackers_and_says_what_would_have_helped(enemies, mode, options, why):
    match = sky(f"1. M{enemies}", steer=True, enemies=MINES, **options)
    match.play(f"east {mode}")
    told = PAGE.why(match, 0)
    assert told.startswith(f"{enemies} enemies caught the ship")
    assert told.endswith(why)


def test_why_gives_the_strength_of_a_heavy_enemy():
    match = sky(".. M1", steer=True, enemies=HEAVY)
    match.play("east aggressive")
    assert PAGE.why(match, 0).startswith("1 enemy, as strong as 4, caught the ship")
