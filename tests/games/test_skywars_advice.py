"""What Sky Wars' odds, hints and review say, against each other and against play."""

import re
from statistics import fmean

import pytest
from games.test_skywars_expert import FLEET, PILOT, expert_pilots_moves, moves, played
from support.games import SIGMAS, assert_mean, sample_size, state_of

import wartable
from wartable.analysis.review import review
from wartable.engine.bots import Seat
from wartable.engine.dice import Seed
from wartable.engine.playout import play_out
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
}
PRESETS = {"standard": {}, "pilot": PILOT}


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
def test_odds_hint_and_review_agree(options):
    for match in positions(sample_size(400, 30), options):
        state, hint, figures = state_of(match), match.hint(), match.odds(0).figures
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
        seat, numbers = Seat(state, 0, Seed.of(1).dice(0, 0)), match.rules.numbers
        costs = [
            match.analyst.cost(seat, numbers[one], numbers[hint.action]) for one in match.legal()
        ]
        assert min(costs) == 0


@pytest.mark.parametrize("options", [PILOT, SKIES["heavy pilot"]], ids=["pilot", "heavy pilot"])
def test_a_hinted_move_kills_and_dies_as_often_as_it_says(options):
    told, seen = {"kill": [], "death": []}, {"kill": 0, "death": 0}
    dice = Seed.of(2).dice(0, 0)
    for match in positions(sample_size(400, 30), options):
        state, hint = state_of(match), match.hint()
        kill = re.search(r"kill is [<>]?([\d.]+)%", hint.reason)
        risk = risk_of(hint.action, match.odds(0).figures)
        for _ in range(50):
            future = state.guess(0, dice)
            future.apply(match.rules.numbers[hint.action])
            told["kill"].append(float(kill[1]) / 100 if kill else 0)
            told["death"].append(risk)
            seen["kill"] += future.kills > state.kills
            seen["death"] += future.over
    for what, chances in told.items():
        error = sum(chance * (1 - chance) for chance in chances) ** 0.5
        assert seen[what] == pytest.approx(sum(chances), abs=SIGMAS * error), what


@pytest.mark.parametrize("sky", sample_size(list(SKIES), ["standard", "fleet"]))
@pytest.mark.parametrize("flown", [0, 10])
def test_the_expected_score_is_what_the_expert_goes_on_to_score(sky, flown):
    match = wartable.new("skywars", **SKIES[sky])
    expert, expected, scored = match.game.bot("expert"), [], []
    for number in range(sample_size(600, 40)):
        seed = Seed.of(5).game(number)
        state = match.rules.start(seed)
        play_out(state, [expert], seed, flown)
        if not state.over:
            expected.append(match.analyst.standing(state, state.dice))
            play_out(state, [expert], seed, 20_000)
            scored.append(state.moves)
    assert fmean(expected) == pytest.approx(fmean(scored), rel=sample_size(0.2, 0.4))


@pytest.mark.parametrize("options", PRESETS.values(), ids=PRESETS)
def test_the_costs_of_careless_play_add_up_to_what_it_loses(options):
    games = [
        played(seed, lambda match: match.bot_move("passive"), **options)
        for seed in range(sample_size(60, 10))
    ]
    made_good = [game.outcome.scores[0] + review(game).seats[0].cost for game in games]
    best = fmean(expert_pilots_moves() if options else moves("expert", sample_size(1_000, 20)))
    assert_mean(made_good, best, margin=sample_size(0.05, 0.3) * best)
