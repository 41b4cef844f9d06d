"""Armies' odds, hints and review: true against each opponent, and in agreement."""

from functools import cache, partial
from math import copysign, sqrt

import pytest
from support.games import SIGMAS, assert_mean, sample_size, simulate, state_of

import wartable
from wartable.analysis.review import review
from wartable.analysis.review_text import sections
from wartable.engine.bots import Bot
from wartable.engine.dice import PLAY, Seed
from wartable.engine.playout import play_games
from wartable.games.armies.ai.forecast import THOROUGH, during_battle
from wartable.games.armies.options import TYPES
from wartable.games.armies.orders import STRATEGIES
from wartable.games.armies.rules import ENLIST

pytestmark = pytest.mark.slow

RIVALS = [*STRATEGIES, "random", "expert", "human"]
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


def test_odds_hint_and_review_agree(calibrating):
    faulted = 0
    games = 210 if calibrating else 56  # each rival meets each strategy from each seat in 56
    for seed in range(sample_size(games, 4)):
        seat, played = seed % 2, STRATEGIES[seed // 2 % 4]
        match = against(RIVALS[seed % 7], seat=seat, seed=seed, units=5)
        chances = {name: 100 * card["chance"] for name, card in cards(match, seat).items()}
        hint = match.hint()
        assert chances[hint.action] == max(chances.values())
        match.play(played)
        faults = [one for one in review(match).alternatives if one.seat == seat]
        if played == hint.action or played in hint.reason.partition(". ")[0]:  # about as good
            assert faults == []
        else:
            gap = pytest.approx(chances[hint.action] - chances[played])
            assert [(one.expert, one.cost) for one in faults] == [(hint.action, gap)]
            faulted += 1
    assert faulted >= sample_size(games // 3, 1)


def test_a_reviews_chart_shows_the_odds_that_were_shown():
    match = against("expert", *["enlist archers"] * 6, draft=True, units=6)
    shown = {13: cards(match)["mixed"]["chance"]}
    play(match, 0, "mixed")
    shown[14] = match.odds(0).figures["chance"]
    chart = dict(review(match).standings)
    for move, chance in shown.items():
        assert 0 <= chart[move] - 100 * chance + 1e-9 < 2  # the chart counts half of the draws


def test_odds_wait_to_be_asked_for_and_say_what_they_assume():
    match = against("aggressive", **ARMIES)
    assert not match.analyst.shows_odds
    assert "the computer plays aggressive" in match.odds(0).figures["assumes"]
    match.assign_seats(match.names, ["human", "human"])
    odds = match.odds(0)
    assert "picks a strategy at random" in odds.figures["assumes"]
    assert odds.figures["assumes"] in odds.summary
    assert odds.figures["assumes"] in match.hint().reason


def test_huge_and_endless_battles_are_forecast_with_a_warning():
    huge = against("mixed", "mixed", units=(9000, 3000)).odds(0)
    assert "smaller armies" in huge.summary
    assert huge.figures["chance"] == 1
    endless = against("mixed", "mixed", luck=(0, 0), units=(2, 3)).odds(1)
    assert "stopped early" in endless.summary
    assert endless.figures["chance"] == 1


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
    assert review(match).alternatives == []


def test_a_review_takes_a_draft_as_one_choice():
    match = against("mixed", *["enlist archers"] * 4, draft=True, units=4, army1="heavy_cavalry:4")
    found = review(match)
    [fault] = found.alternatives
    assert (fault.first_move, fault.move, found.seats[0].choices) == (1, 4, 1)
    assert fault.cost > 90
    assert [move for move, _ in found.standings] == [0, 4]
    [remark] = sections(found)["The expert would have played"]
    assert (remark.text, remark.move) == ("Moves 1 to 4: Blue army had a better choice.", 0)


def test_a_turning_point_is_a_real_swing_and_not_noise():
    swings = []
    for seed in range(sample_size(25, 2)):
        match = fought(against("aggressive", "aggressive", seed=seed, units=sample_size(12, 3)))
        share_after = cache(partial(played_on, match))
        for point in review(match).turning_points:
            if 2 < point.move < match.move_count:
                before, after = share_after(point.move - 1), share_after(point.move)
                swings.append((after - before) * copysign(1, point.after - point.before))
    assert len(swings) >= sample_size(20, 0)
    assert all(swing > 0.01 for swing in swings)


def played_on(match, move):
    """Seat 0's share of many battles from a move, with other dice than the review's."""
    earlier = match.copy()
    earlier.seek(move)
    dice = Seed.of(5).dice(PLAY, move)
    return during_battle(state_of(earlier), sample_size(2000, 200), dice, THOROUGH).share(0)


def test_luck_averages_to_nothing_with_the_variance_that_it_claims():
    sigmas = {"clashes that went well": [], "battles won": []}
    for seed in range(sample_size(60, 4)):
        match = fought(against("aggressive", "aggressive", seed=seed, **ARMIES))
        found = review(match)
        assert found.standings[-1][1] == {0: 100, 1: 0, None: 50}[match.outcome.winner]
        for total in found.seats[0].luck:
            sigmas[total.what].append(total.sigmas())
            assert 0 <= total.expected <= (1 if "won" in total.what else match.view(0)["round"])
    for values in sigmas.values():
        assert abs(sum(values)) < SIGMAS * sqrt(len(values))
    assert 0.2 < sum(value**2 for value in sigmas["clashes that went well"]) / (seed + 1) < 3
