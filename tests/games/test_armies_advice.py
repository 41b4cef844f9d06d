"""Armies' odds, hints and review: true against each opponent, and in agreement."""

from math import sqrt

import pytest
from support.games import SIGMAS, assert_mean, sample_size, simulate, state_of

import wartable
from wartable.analysis.review import review
from wartable.engine.bots import Bot
from wartable.engine.dice import PLAY, Seed
from wartable.engine.playout import is_compiled, play_games
from wartable.games.armies.options import TYPES
from wartable.games.armies.orders import STRATEGIES
from wartable.games.armies.rules import ENLIST

pytestmark = pytest.mark.slow

TOO_SLOW = pytest.mark.skipif(not is_compiled(), reason="too slow for the interpreted build")
RIVALS = [*STRATEGIES, "random", "expert", "human", "level1", "level2", "level3"]
ARMIES = {"army0": "archers:3,infantry:3", "army1": "spearmen:2,light_cavalry:2,heavy_cavalry:2"}


def even(each):
    army = {kind.name: each for kind in TYPES}
    return {"army0": army, "army1": army}


def against(rival, *actions, seat=0, seed=1, **options):
    """A person's match, in which a person as the rival plays at random."""
    match = wartable.new("armies", seed=seed, **options)
    match.assign_seats(match.names, ["human", rival][:: -1 if seat else 1])
    return play(match, seat, *actions)


def play(match, seat, *actions):
    rival = match.players[1 - seat].replace("human", "random")
    for action in (*actions, None):
        while match.to_move != seat and "clash" not in match.legal():
            match.play(match.bot_move(rival))
        if action:
            match.play(action)
    return match


def fought(match):
    while not match.outcome:
        match.play("clash")
    return match


class Fixed(Bot):
    """Drafts one army, and plays one strategy."""

    def __init__(self, army, strategy):
        self.army, self.strategy = army, STRATEGIES.index(strategy)

    def choose(self, seat):
        if seat.allows(ENLIST):
            have = seat.view()["armies"][seat.number]["enlisted"]
            return ENLIST + next(kind for kind, want in enumerate(self.army) if have[kind] < want)
        return self.strategy if seat.allows(self.strategy) else seat.legal()[0]


def wins_in_play(match, seat, strategy, games):
    bots = [match.game.bot(match.players[1 - seat].replace("human", "random"))]
    bots.insert(seat, Fixed(match.view(seat)["armies"][seat]["enlisted"], strategy))
    winners = play_games(match.rules, bots, Seed.of(1), 0, games, 20_000).winners
    return [winner == seat for winner in winners]


@pytest.mark.parametrize("army", [(5, 1, 6, 1, 1, 6), (1, 7, 1, 5, 5, 1)])
def test_a_strong_fixed_army_gains_little_on_the_expert(army):
    games = sample_size(1200, 40)
    match = against("expert", draft=True)
    bots = [Fixed(army, "aggressive"), match.game.bot("expert")]
    winners = play_games(match.rules, bots, Seed.of(1), 0, games, 20_000).winners
    assert list(winners).count(0) / games < 0.53 + 1 / sqrt(games)


def cards(match, seat=0):
    return match.odds(seat).figures["strategies"]


def assert_forecast(figures, wins):
    assert figures["low"] <= figures["chance"] <= figures["high"]
    assert_mean(wins, figures["chance"], (figures["high"] - figures["low"]) / 2)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("rival", RIVALS)
def test_each_strategy_wins_as_often_as_its_card_says(rival, seat):
    match = against(rival, seat=seat, **even(sample_size(3, 1)))
    for name, figures in cards(match, seat).items():
        assert_forecast(figures, wins_in_play(match, seat, name, sample_size(1000, 60)))


@pytest.mark.parametrize("rival", RIVALS)
def test_a_hinted_army_wins_as_often_as_the_hint_and_its_cards_say(rival):
    match = against(rival, draft=True, units=sample_size(20, 2))
    hint = match.hint()
    play(match, 0, *hint.actions)
    strategy = match.hint().action
    chance = int(cards(match)[strategy]["chance"] * 100 + 0.5)
    assert f"Playing {strategy}, the army wins {chance}%" in hint.reason
    for name, figures in cards(match).items():
        assert_forecast(figures, wins_in_play(match, 0, name, sample_size(400, 40)))


@pytest.mark.parametrize(
    "options", [{"units": 7}, {"army0": "archers:4,spearmen:2", "units": 6}, {"army1": "archers:9"}]
)
def test_the_cards_are_true_of_the_expert_in_every_kind_of_draft(options):
    match = against("expert", draft=True, **{"units": 9} | options)
    while match.view(0)["phase"] == "draft":
        play(match, 0, match.bot_move("random"))
    for name, figures in cards(match).items():
        assert_forecast(figures, wins_in_play(match, 0, name, sample_size(600, 40)))


def test_the_cards_are_true_of_big_armies():
    options, games = even(sample_size(100, 4)), sample_size(150, 20)
    for name, figures in cards(against("aggressive", **options)).items():
        winners = simulate("armies", [name, "aggressive"], games, **options)["winner"]
        assert_forecast(figures, [winner == 0 for winner in winners])


@pytest.mark.parametrize("seat", [0, 1])
def test_the_forecast_in_battle_agrees_with_play(seat):
    match = against("mixed", "defensive", "clash", "clash", **ARMIES)
    wins = []
    for number in range(sample_size(3000, 200)):
        war = state_of(match).copy()
        war.dice = Seed.of(5).dice(PLAY, number)
        while not war.over:
            war.apply(war.legal()[0])
        wins.append(war.winner == seat)
    assert_forecast(match.odds(seat).figures, wins)


def test_the_cards_do_not_flatter_defensive_in_a_huge_battle():
    """Against aggressive it wins 35% with 300 units a side, 13% with 1,000, and then hardly any."""
    card = cards(against("aggressive", **even(sample_size(600, 60))))["defensive"]
    assert card["chance"] < sample_size(3, 70) / 100


def test_odds_hint_and_review_agree():
    faulted = 0
    for seed in range(sample_size(24, 4)):
        seat, played = seed % 2, STRATEGIES[seed // 2 % 4]
        match = against(["aggressive", "level2", "expert"][seed % 3], seat=seat, seed=seed, units=9)
        chances = {name: card["chance"] for name, card in cards(match, seat).items()}
        hint = match.hint()
        assert chances[hint.action] == max(chances.values())
        match.play(played)
        for one in review(match, [seat])[0].mistakes:
            assert played not in hint.reason.partition(". ")[0]  # nor is it "about as good"
            assert one.lesson.cost == pytest.approx(chances[one.lesson.better[0]] - chances[played])
            assert f"{int(chances[played] * 100 + 0.5)}% of its battles" in one.lesson.detail
            faulted += 1
    assert faulted >= sample_size(4, 0)


def test_odds_wait_to_be_asked_for_and_say_what_they_assume():
    match = against("aggressive", **ARMIES)
    assert not match.analyst.shows_odds
    assert "the computer plays aggressive" in match.odds(0).figures["assumes"]
    match.assign_seats(match.names, ["human", "human"])
    odds = match.odds(0)
    assert "picks a strategy at random" in odds.figures["assumes"]
    assert odds.figures["assumes"] in odds.summary
    assert odds.figures["assumes"] in match.hint().reason


def test_a_huge_battle_has_a_range_and_an_endless_one_has_no_figure():
    huge = against("aggressive", "aggressive", units=sample_size(9000, 300)).odds(0)
    assert huge.figures["playouts"] < 100
    assert f"{huge.figures['low'] * 100:.0f} to " in huge.summary
    endless = against("mixed", luck=(0, 0), units=(2, 3))
    assert "%" not in endless.hint().reason
    assert cards(endless) == {}
    assert play(endless, 0, "mixed").odds(0).summary == "This battle is too long to forecast."
    assert review(endless)[0].mistakes == []


@pytest.mark.parametrize("rival", ["human", "expert", "aggressive"])
def test_advice_shows_no_secret(rival):
    advice = []
    for kind, strategy, seed in [("infantry", "mixed", 1), ("spearmen", "defensive", 2)]:
        match = wartable.new("armies", seed=seed, draft=True, units=3)
        match.assign_seats(match.names, [rival, "human"])
        for _ in range(3):
            match.play(f"enlist {kind}")
        in_draft = match.hint()
        for action in (*["enlist archers"] * 3, strategy):
            match.play(action)
        advice.append((in_draft, match.hint(), match.odds(1), match.odds(None)))
    assert advice[0] == advice[1]


@pytest.mark.parametrize("enlisted", [[], ["enlist archers", "enlist spearmen"] * 3])
def test_a_hint_gives_the_whole_rest_of_the_army(enlisted):
    match = against("mixed", *enlisted, draft=True, units=8)
    hint = match.hint()
    assert (len(hint.actions), hint.actions[0]) == (8 - len(enlisted), hint.action)
    assert play(match, 0, *hint.actions).view(0)["phase"] == "strategy"


def test_hints_taken_one_at_a_time_build_the_same_army_and_cost_nothing():
    match = against("defensive", draft=True, units=5)
    whole = match.hint().actions
    for place in range(5):
        assert match.hint().actions == whole[place:]
        match.play(whole[place])
    assert review(match)[0].mistakes == []


def test_a_review_takes_a_draft_as_one_choice():
    options = {"draft": True, "units": 4, "army1": "heavy_cavalry:4"}
    match = against("mixed", *["enlist archers"] * 4, **options)
    [found] = review(match)
    [fault] = found.mistakes
    assert (fault.move, len(fault.played), found.choices) == (1, 4, 1)
    assert 0.9 < fault.lesson.cost <= 1
    assert fault.lesson.better == against("mixed", **options).hint().actions


def by_experts(seed, planted=None, **options):
    """Two experts' game, except that seat 0 plays the planted actions wherever they are legal."""
    match = wartable.new("armies", seed=seed, **options)
    while not match.outcome:
        is_planted = match.to_move == 0 and planted in match.legal()
        match.play(planted if is_planted else match.bot_move("expert"))
    return match


@pytest.mark.parametrize(
    ("planted", "move", "options"),
    [
        ("enlist archers", 1, {"draft": True}),
        pytest.param("enlist archers", 1, {"draft": True, "units": 110}, marks=TOO_SLOW),
        ("cooperative", 1, even(3)),
    ],
)
def test_a_planted_blunder_comes_first_at_its_own_move(planted, move, options):
    ours, theirs = review(by_experts(1, planted, **options), [0, 1])
    assert [(one.move, one.played[0]) for one in ours.moments()] == [(move, planted)]
    assert theirs.mistakes == []


@pytest.mark.parametrize("options", [{}, {"draft": True, "units": 6, "soldiers": 30}])
def test_an_expert_makes_no_mistake(options):
    for seed in range(sample_size(4, 1)):
        assert not any(one.mistakes for one in review(by_experts(seed, **options)))


@pytest.mark.parametrize("rival", ["aggressive", "human"])
def test_among_equal_choices_none_is_a_mistake(rival):
    """The types are alike, and a lone unit attacks under any strategy."""
    types = [{"name": name} for name in ("ants", "bees", "cats")]
    for seed in range(sample_size(6, 2)):
        actions = f"enlist {types[seed % 3]['name']}", STRATEGIES[seed % 4]
        options = {"draft": True, "units": 1, "types": types, "soldiers": 20 + seed}
        [found] = review(fought(against(rival, *actions, seed=seed, **options)), [0])
        assert (found.choices, found.mistakes) == (2, [])


def test_luck_averages_to_nothing_with_the_variance_that_it_claims():
    sigmas = {"clashes that went well": [], "battles won": []}
    for seed in range(sample_size(60, 4)):
        match = fought(against("aggressive", "aggressive", seed=seed, **ARMIES))
        for total in review(match)[0].luck:
            sigmas[total.what].append(total.sigmas())
            assert 0 <= total.expected <= (1 if "won" in total.what else match.view(0)["round"])
    for values in sigmas.values():
        assert abs(sum(values)) < SIGMAS * sqrt(len(values))
    assert 0.2 < sum(value**2 for value in sigmas["clashes that went well"]) / (seed + 1) < 3
