"""What Sky Wars' odds and hints say, against each other and against play."""

import re

import pytest
from games.test_skywars_expert import FLEET, PILOT
from support.games import SIGMAS, sample_size, state_of

import wartable
from wartable.engine.dice import Seed
from wartable.words import percent

pytestmark = pytest.mark.slow

HEAVY = [{"name": "Dart", "speed": 3}, {"name": "Hulk", "strength": 2, "weight": 0.3}]
SKIES = {
    "standard": {},
    "pilot": PILOT,
    "limited": {"aggressive_moves": 5},
    "small": {"size": 2},
    "wide pilot": {**PILOT, "size": 6},
    "heavy pilot": {**PILOT, "enemies": HEAVY},
    "fleet": {"enemies": FLEET},
    "odd limits": {"steer": True, "passive_limit": 4, "aggressive_limit": 2, "spawn_chance": 1},
}


def positions(count, options):
    """Running matches, as a player who follows two hints in three would meet them."""
    seed, match = 0, wartable.new("skywars", seed=0, **options)
    for number in range(count):
        while match.outcome:
            seed += 1
            match = wartable.new("skywars", seed=seed, **options)
        yield match
        match.play(match.bot_move("expert" if number % 3 else "random"))


def risk_of(action, figures):
    *heading, mode = action.split()
    return (figures["headings"][heading[0]] if heading else figures["modes"])[mode]


def in_other_mode(action):
    *heading, mode = action.split()
    return " ".join([*heading, "passive" if mode == "aggressive" else "aggressive"])


@pytest.mark.parametrize("options", SKIES.values(), ids=SKIES)
def test_odds_and_hint_agree(options):
    for match in positions(sample_size(400, 30), options):
        hint, figures = match.hint(), match.odds(0).figures
        risk, other = (risk_of(one, figures) for one in (hint.action, in_other_mode(hint.action)))
        if "cuts the risk" in hint.reason:
            assert f"from {percent(other)} to {percent(risk)}." in hint.reason
            assert risk < other
        else:
            told = f"risk is {percent(risk)}" if risk else "is safe"
            assert told in hint.reason
        if "worth more later" in hint.reason:
            assert other < risk
        if hint.action.endswith("aggressive") and "aggressive_moves" in options:
            assert risk < other


@pytest.mark.parametrize("options", SKIES.values(), ids=SKIES)
def test_a_hinted_move_kills_and_dies_as_often_as_it_says(options):
    told, seen = {"kill": [], "death": []}, {"kill": 0, "death": 0}
    tells_kills = options.get("steer")
    dice = Seed.of(2).dice(0, 0)
    for match in positions(sample_size(400, 30), options):
        state, hint = state_of(match), match.hint()
        kill = re.search(r"kill is [<>]?([\d.]+)%", hint.reason)
        risk = risk_of(hint.action, match.odds(0).figures)
        for _ in range(25):
            future = state.guess(0, dice)
            future.apply(match.rules.numbers[hint.action])
            told["kill"].append(float(kill[1]) / 100 if kill else 0)
            told["death"].append(risk)
            seen["kill"] += bool(tells_kills) and future.kills > state.kills
            seen["death"] += future.over
    for what, chances in told.items():
        error = sum(chance * (1 - chance) for chance in chances) ** 0.5
        assert seen[what] == pytest.approx(sum(chances), abs=SIGMAS * error), what
