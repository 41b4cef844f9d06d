"""A win that several seats share, in everything that reads a result."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from support import team_games

import wartable
from wartable import rl
from wartable.analysis.review import review
from wartable.analysis.review_text import story
from wartable.engine.contract import winner_code
from wartable.engine.dice import Seed
from wartable.lab.tally import Tally
from wartable.plugin import NOBODY
from wartable.programs.protocol import BotClient
from wartable.runs.intervals import wilson
from wartable.testing import check_game
from wartable.tournaments.results import SavedTournament

SAMPLE = Path(__file__).parents[1] / "samples" / "tournament-format-4"
RUN = {"seed": 1, "workers": 1}


@pytest.fixture(autouse=True)
def _games(monkeypatch):
    team_games.install(monkeypatch)


def worker(legal):
    return "work"


def looter(legal):
    return "loot"


def played(game, moves):
    match = wartable.new(game, seed=1)
    for move in moves.split():
        match.play(move)
    return match


def start():
    return team_games.TRAITOR.rules(None).start(Seed.of(1))


def test_the_crew_wins_together_and_the_traitor_alone():
    crew, traitor = played("traitor", "work loot work"), played("traitor", "loot work work")
    assert (crew.outcome.winners, crew.outcome.winner) == ((0, 2), None)
    assert (traitor.outcome.winners, traitor.outcome.winner) == ((1,), 1)
    assert crew.verdict() == "Player 1 and Player 3 win!"
    told = [story(crew, one).verdict for one in review(crew)]
    assert ["You won." in words for words in told] == [True, False, True]


def test_partners_share_a_place_whatever_they_score():
    assert played("traitor", "work loot work").placings() == [1, 3, 1]
    assert played("pairs", "work loot work work").placings() == [1, 3, 1, 3]
    assert played("pairs", "loot loot work loot").placings() == [1, 3, 1, 3]


@pytest.mark.parametrize(
    ("given", "winners"),
    [([2, 0], [0, 2]), ({1}, [1]), ([], []), (NOBODY, []), (np.arange(3), [0, 1, 2])],
)
def test_finish_takes_any_collection_of_seats(given, winners):
    state = start()
    state.finish(given)
    assert [seat for seat in range(NOBODY, 3) if state.copy().has_won(seat)] == winners


@pytest.mark.parametrize("given", [3, -3, None, "0", 1.0, [0, 3], [NOBODY], [True, False], {0: 1}])
def test_finish_refuses_anything_else(given):
    with pytest.raises(wartable.BadInput, match="finish takes a seat from 0 to 2, a list"):
        start().finish(given)


def test_a_record_does_not_load_with_other_winners(monkeypatch):
    played("traitor", "work work work").save("game.json")
    assert wartable.load("game.json").outcome.winners == (0, 2)
    for winners in ([0, 1], [0, 1, 2], NOBODY):
        monkeypatch.setattr(team_games.Traitor, "victors", lambda state, seats=winners: seats)
        with pytest.raises(wartable.BadRecord):
            wartable.load("game.json")


@pytest.mark.parametrize("quitter", [2, 3])
def test_a_resignation_tells_no_partner_that_it_won_or_lost(quitter):
    """Seat 0 has the best score. Seat 2 is its partner, and seat 3 is not."""
    match = played("pairs", "loot")
    match.resign(quitter)
    match.save("game.json")
    assert wartable.load("game.json").outcome.winners == (0,)
    told = f"Player {quitter + 1} resigns. Of the others, Player 1 has the best score."
    assert match.verdict() == told
    verdicts = " ".join(story(match, one).verdict for one in review(match))
    assert "You won" not in verdicts
    assert "You lost" not in verdicts


def test_a_stand_in_leaves_the_win_to_its_partner():
    match = played("traitor", "work loot work")
    match.stand_ins[0] = 0
    assert (match.outcome.winners, match.placings()) == ((2,), [3, 2, 1])


@pytest.mark.parametrize("game", [team_games.TRAITOR, team_games.PAIRS, team_games.TOGETHER])
def test_team_games_conform(game):
    check_game(game)


@pytest.mark.parametrize("game", ["traitor", "pairs", "together"])
def test_the_expert_gives_up_its_own_score_for_its_team(game):
    assert wartable.new(game, seed=1).bot_move("level4") == "work"


@pytest.mark.parametrize("metrics", [None, {"one": lambda match: 1}])
def test_a_simulation_counts_a_shared_win_for_each_seat(metrics):
    run = wartable.simulate("traitor", players=["random"] * 3, games=400, metrics=metrics, **RUN)
    crew, traitor, partner = run.summary["wins"]
    assert 75 < crew == partner == 400 - traitor < 125
    assert run.summary["draws"] == 0
    assert run.summary["shared_wins"] == [{"seats": [0, 2], "games": crew}]
    rows = run.to_pandas()
    assert list(rows.won_2) == list(rows.score_0 + rows.score_2 == 0) == list(rows.winner.isna())
    assert rows.won_1.sum() == traitor


def test_a_comparison_counts_shared_wins():
    run = wartable.compare("traitor", {}, {"max_turns": 1}, players=[worker] * 3, games=9, **RUN)
    means = {name: one["mean"] for name, one in run.summary["differences"].items()}
    assert (means["seat 2 wins"], means["seat 1 wins"], means["draws"]) == (-1, 0, 0)


def test_equal_teams_are_fair_and_unequal_ones_are_not():
    def fairness(game, seats, **more):
        asked = {"players": ["random"] * seats, "games": 2000, "tolerance": 5} | RUN | more
        return wartable.sweep(game, {"max_turns": [9]}, **asked).summary["points"][0]["fairness"]

    assert fairness("pairs", 4) == fairness("pairs", 4, target=50) == "fair"
    assert fairness("traitor", 3) == "unfair"


def test_the_interval_of_a_share_of_the_wins_holds_the_truth_95_times_in_100():
    """One against seven, who win a fifth of the games. The lone seat has 0.8 of 2.2 wins."""
    held = 0
    for lost in np.random.default_rng(1).binomial(400, 0.2, 1000).tolist():
        tally = Tally(400, winners=Counter({0: 400 - lost, winner_code(range(1, 8)): lost}))
        low, high = wilson(*tally.share_of_wins(0, 8))
        held += low <= 0.8 / 2.2 <= high
    assert 925 < held < 975


def test_the_traitor_is_not_rewarded_like_the_crew():
    env = rl.aec("traitor")
    env.reset(seed=1)
    for action in (0, 1, 0):
        env.step(action)
    assert list(env.rewards.values()) == [1, -1, 1]
    info = env.last()[4]
    assert (info["winner"], list(info["winners"])) == (-1, [True, False, True])


def test_a_batch_rewards_each_winner():
    batch = rl.selfplay("traitor", num_envs=2)
    batch.reset(seed=1)
    for actions in ([0, 1], [0, 0], [0, 0]):
        _, rewards, _, _, info = batch.step(np.array(actions))
    assert rewards.tolist() == [[1, -1, 1], [-1, 1, -1]]
    assert (info["winner"].tolist(), info["winners"].tolist()) == ([-1, 1], (rewards > 0).tolist())


@pytest.mark.parametrize(
    ("game", "utility", "returns"),
    [("traitor", "ZERO_SUM", [0.5, -1, 0.5]), ("together", "GENERAL_SUM", [1, 1])],
)
def test_openspiel_has_returns_that_fit_its_utility(game, utility, returns):
    pytest.importorskip("pyspiel")
    from wartable.openspiel import load

    spiel = load(game)
    state = spiel.new_initial_state()
    while not state.is_terminal():
        state.apply_action(0)
    assert (spiel.get_type().utility.name, state.returns()) == (utility, returns)
    assert spiel.min_utility() <= min(returns)


def test_a_bot_is_told_every_winner():
    class Listener:
        def _send(self, doing, **message):
            self.heard = json.loads(json.dumps(message))

    BotClient.end(bot := Listener(), [], (0, 2), [0, 0, 0])
    assert (bot.heard["winners"], bot.heard["winner"]) == ([0, 2], None)


def test_a_tournament_gives_partners_the_win_and_keeps_it():
    run = wartable.tournament(
        "pairs", players=[worker, looter, "random", "level4"], games=24, out="out", **RUN
    )
    for rows in (run.summary["standings"], SavedTournament(Path("out")).standings()):
        assert [sum(row[key] for row in rows) for key in ("wins", "draws", "losses")] == [48, 0, 48]
        ratings = {row["name"]: round(row["rating"]) for row in rows}
        assert ratings["looter"] == ratings["worker"] < ratings["random"] == ratings["level4"]
    assert run.to_pandas().filter(like="won_").sum(axis=1).tolist() == [2] * 24


def test_a_folder_of_format_4_keeps_its_shared_wins():
    results = SavedTournament(SAMPLE)
    winners = [results.result(number).winners for number in range(6)]
    assert winners == [results.game(number).match.outcome.winners for number in range(6)]
    assert {*winners} == {(0, 2), (1,)}
