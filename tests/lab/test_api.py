"""The lab from Python."""

import json
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support.commands import piped
from support.lab import found, timeless
from support.small_games import game_of

import wartable
from wartable import BadInput, IllegalMove, extras
from wartable.plugin import State

SMALL = {"size": 3, "hearts": 1, "seed": 1}
FLAGS = ("field", "--set", "size=3", "--set", "hearts=1", "--seed", 1, "--games", 12)
simulate = partial(wartable.simulate, "field", **SMALL, games=12)


def summary(result):
    return timeless(json.dumps(result.summary))


def first(legal):
    return legal[0]


def test_each_summary_is_what_the_command_prints():
    assert summary(simulate(players=["classic", "random"])) == found(
        "simulate", *FLAGS, "--players", "classic,random"
    )
    vary = {"coins": [(0, 5), (7, 7)], "attack": np.arange(4, 6)}
    assert summary(wartable.sweep("field", vary, games=12, **SMALL)) == found(
        "sweep", *FLAGS, "--vary", "coins=0,5;7,7", "--vary", "attack=4,5"
    )
    assert summary(
        wartable.compare("field", "standard", {"attack": 9}, games=12, **SMALL)
    ) == found("compare", *FLAGS, "standard", "attack=9")
    ranking = wartable.tournament("field", players=["classic", "random"], games=12, **SMALL)
    assert summary(ranking) == found("tournament", *FLAGS, "--players", "classic,random")


@pytest.mark.parametrize(
    ("game", "options"),
    [("field", {"size": 3, "hearts": 1, "max_turns": 15}), ("dungeon", {"max_turns": 150})],
)
def test_each_row_is_its_game(game, options):
    run = wartable.simulate(game, games=25, seed=2, **options)
    rows = run.to_pandas()
    assert set(rows["capped"]) == {True, False}
    for row in rows.to_dict("records"):
        match = run.match(row["number"])
        outcome = match.outcome
        assert (None if pd.isna(row["winner"]) else row["winner"]) == outcome.winner
        assert (row["steps"], row["capped"]) == (match.move_count, outcome.capped)
        assert tuple(row[name] for name in row if name.startswith("score")) == outcome.scores
        assert {name: row[name] for name in outcome.metrics} == outcome.metrics
    assert (rows["winner"] == 0).mean() == run.summary["wins"][0] / 25


def test_a_closure_that_uses_chance_plays_alike_on_any_number_of_workers():
    places = 2

    def gambler(legal):
        return random.choice(legal[: places + np.random.randint(5)])

    arguments = {"players": [gambler, "classic"], "metrics": {"half": lambda m: m.move_count / 2}}
    state = random.getstate()
    here, there = simulate(**arguments), simulate(**arguments, workers=2)
    assert random.getstate() == state
    assert summary(here) == summary(there)
    assert here.summary["players"] == ["gambler", "classic"]
    assert here.to_pandas().equals(there.to_pandas())


def test_a_game_is_kept_as_it_was_played_by_a_function_that_would_not_repeat_it(tmp_path):
    chance = random.Random()
    run = simulate(players=[lambda legal: chance.choice(legal), "random"])
    assert [run.match(n).move_count for n in range(12)] == list(run.to_pandas()["steps"])
    run.match(3).save(tmp_path / "game.json")
    assert wartable.load(tmp_path / "game.json").outcome == run.match(3).outcome


def test_a_metric_sees_each_finished_match_and_changes_no_game():
    def undoes(match):
        match.undo()
        return match.move_count / 8

    plain, run = simulate(), simulate(metrics={"eighths": undoes, "moves": lambda m: m.move_count})
    rows, eighths = run.to_pandas(), run.summary["metrics"]["eighths"]
    assert rows.drop(columns=["eighths", "moves"]).equals(plain.to_pandas())
    assert list(rows["moves"]) == list(rows["steps"]) == list(rows["eighths"] * 8 + 1)
    assert eighths["mean"] == pytest.approx(rows["eighths"].mean())
    assert eighths["sd"] == pytest.approx(rows["eighths"].std())
    assert sum(games for _, _, games in eighths["histogram"]) == 12
    assert list(run.plots()) == ["wins", "turns", "eighths", "moves"]


def test_functions_can_be_varied_and_compared_and_each_has_its_own_name():
    def taking(place):
        return lambda legal: legal[place]

    players = [taking(0), taking(-1), "classic"]
    sweep = wartable.sweep("field", {"players.0": players}, games=6, **SMALL)
    rows = sweep.to_pandas().set_index(["players.0", "number"])
    assert list(sweep.table()["players.0"]) == ["lambda", "lambda 2", "classic"]
    assert sweep.match(4, "lambda 2").move_count == rows["steps"]["lambda 2", 4]
    both = wartable.compare("field", {}, {"players.0": players[1]}, games=6, **SMALL)
    assert both.match(4, "B").to_record().actions == sweep.match(4, "lambda 2").to_record().actions


def test_functions_and_files_enter_a_tournament(tmp_path):
    Path("last.py").write_text("def choose(legal): return legal[-1]")
    entrants = ["classic", first, Path("last.py")]
    play = partial(wartable.tournament, "field", players=entrants, games=4, **SMALL)
    ranking, stored = play(), play(out=tmp_path / "out", workers=2)
    assert {row["name"] for row in ranking.summary["standings"]} == {"classic", "first", "last"}
    assert ranking.summary == stored.summary == play(out=tmp_path / "out").summary
    for row in ranking.to_pandas().itertuples():
        match = ranking.match(row.number)
        assert (match.names, match.outcome.winner) == ((row.player_0, row.player_1), row.winner)
        assert stored.match(row.number).to_record() == match.to_record()
    assert list(ranking.plots()) == ["rating"]


def test_a_resumed_tournament_plays_a_functions_games_again(tmp_path):
    def games(place):
        players = ["classic", lambda legal: legal[place]]
        ranking = wartable.tournament(
            "field", players=players, games=2, out=tmp_path / "o", **SMALL
        )
        return ranking.match(0).to_record().actions

    assert games(0) != games(-1)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize(
    ("command", "run"),
    [
        (("simulate",), wartable.simulate),
        (
            ("sweep", "--vary", "solo=false,true", "--vary", "max_turns=9,99"),
            partial(wartable.sweep, vary={"solo": [False, True], "max_turns": [9, 99]}),
        ),
        (("compare", "size=5", "size=6"), partial(wartable.compare, a={"size": 5}, b={"size": 6})),
    ],
)
def test_a_file_of_rows_holds_what_pandas_is_given(suffix, command, run):
    flags = ("--set", "size=5", "--set", "fleet=2", "--games", 30, "--seed", 1)
    found(command[0], "battleship", *command[1:], *flags, "--rows", f"rows.{suffix}")
    read = partial(pd.read_csv, dtype={"solo": str}) if suffix == "csv" else pd.read_parquet
    rows = run("battleship", size=5, fleet=[2], games=30, seed=1).to_pandas()
    pd.testing.assert_frame_equal(read(f"rows.{suffix}"), rows, check_dtype=False)


@pytest.mark.parametrize("workers", [None, 2])
def test_a_functions_error_reaches_its_author_with_the_game(workers):
    with pytest.raises(ZeroDivisionError) as caught:
        simulate(players=["random", lambda: 1 / 0], workers=workers)
    assert caught.value.__notes__ == ["This was in game 0 from seed 1, on a move of lambda's."]


def test_a_function_stays_in_this_process_unless_workers_are_asked_for():
    lock = threading.Lock()

    def careful(legal):
        with lock:
            return legal[0]

    assert simulate(players=[careful, careful]).summary["players"] == ["careful", "careful"]
    with pytest.raises(BadInput, match="'careful' cannot be sent to workers"):
        simulate(players=[careful, careful], workers=2)


def test_ctrl_c_stops_the_caller():
    def interrupts(match):
        if match.move_count > simulate(games=1).summary["steps"]:
            raise KeyboardInterrupt
        return 0

    with pytest.raises(KeyboardInterrupt):
        simulate(metrics={"x": interrupts}, games=100)


def test_a_thread_can_use_workers():
    with ThreadPoolExecutor() as threads:
        assert summary(threads.submit(simulate, workers=2).result()) == summary(simulate())


def test_a_script_needs_no_guard_and_loads_nothing_heavy_that_it_does_not_use():
    Path("script.py").write_text(
        "import sys, wartable\n"
        "print(*{'numpy', 'rich', 'wartable.lab'} & {*sys.modules}, 'once')\n"
        "wartable.simulate('skywars', players=[lambda legal: legal[0]], games=3, workers=2)\n"
        "print(*{'pandas', 'pyarrow', 'optuna', 'matplotlib', 'distributed'} & {*sys.modules})"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(wartable.__file__).parents[1]))
        assert subprocess.check_output([sys.executable, "script.py"], text=True).split() == ["once"]


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (lambda: simulate(games=0), "games is a whole number from 1"),
        (lambda: simulate(games=float("nan")), "games is a whole number"),
        (lambda: simulate(games="9"), "games is a whole number"),
        (lambda: simulate(workers=-1), "workers is a whole number from 1"),
        (lambda: simulate(cluster=3), "scheduler's address"),
        (lambda: simulate(players=[1, 2]), "A player is a bot's name"),
        (lambda: simulate(players=first), "takes 2 players"),
        (lambda: simulate(players=[Path("no.py"), first]), "no bot at"),
        (lambda: simulate(players=[lambda board: 0, first]), "cannot take 'board'"),
        (lambda: simulate(metrics=[len]), "function of a Match"),
        (lambda: simulate(metrics={"turns": len}), "'turns' is taken"),
        (lambda: simulate(metrics={"x": lambda _: float("nan")}), "'x' must give a number"),
        (lambda: simulate(metrics={"x": lambda _: None}), "'x' must give a number"),
        (lambda: simulate(rows_file="rows.xlsx"), ".csv or .parquet"),
        (lambda: simulate(keep_rows=False).to_pandas(), "kept no rows"),
        (lambda: simulate().match(12), "from 0 to 11"),
        (lambda: wartable.sweep("field", {"size": 3}), "list of values"),
        (lambda: wartable.sweep("field", {"attack": range(10**12)}), "2,500 values"),
        (lambda: wartable.sweep("field", {"size": [3]}, tolerance=float("nan")), "from 0 to 100"),
        (lambda: wartable.sweep("field", {"size": [3]}, games=1).match(0, 4), r"match\(0, 3\)"),
        (lambda: wartable.compare("field", 1, 2), "A rule set is"),
    ],
)
def test_bad_input_is_named(call, told):
    with pytest.raises(BadInput, match=told):
        call()


def test_an_illegal_answer_is_an_error():
    with pytest.raises(IllegalMove, match="answered 'fly'"):
        simulate(players=[lambda: "fly", "random"])


def test_without_the_extra_only_what_needs_it_is_refused(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    run = simulate(rows_file="rows.csv")
    assert "seat 0 wins" in repr(run)
    for needs in (run.to_pandas, run.plots, partial(simulate, rows_file="rows.parquet")):
        with pytest.raises(ImportError, match="needs the lab extra"):
            needs()
    assert "needs the lab extra" in piped("balance", "field", "--vary", "size=3,4").err


@pytest.mark.parametrize("game", ["field", "dungeon"])
def test_a_metric_sees_the_same_match_whether_or_not_it_reads_the_history(game):
    def before_the_end(match):
        match.undo()
        return match.move_count + (match.outcome is None)

    metrics = {
        "undone": before_the_end,
        "copied": lambda match: len(match.copy().steps),
        "ending": lambda match: hash(str((match.outcome, match.view(0)))) % 1_000_000,
    }
    run = wartable.simulate(game, games=5, seed=1, workers=1, metrics=metrics, max_turns=60)
    for row in run.to_pandas().itertuples():
        assert (row.undone, row.copied) == (row.steps, row.steps)
        assert row.ending == metrics["ending"](run.match(row.number))


class Counting(State):
    """It reports each move, and declares a stalemate after the seventh."""

    applied = 0  # in all games

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.moves = 0

    def apply(self, action):
        Counting.applied += 1
        self.moves += 1
        self.report("moved", number=self.moves)
        self.is_endless = self.moves == 7

    def view(self, seat):
        return {"moves": self.moves}


COUNTING = game_of(Counting, ["a", "b"])


def test_metrics_that_read_the_history_share_one_game(monkeypatch):
    monkeypatch.setattr(Counting, "applied", 0)
    metrics = {name: lambda match: len(match.steps) for name in ("a", "b", "c")}
    run = wartable.simulate(COUNTING, games=3, metrics=metrics)
    assert Counting.applied == run.summary["steps"] == run.to_pandas()["c"].sum()


def test_a_metric_gets_an_ordinary_match_with_the_events_of_its_last_move():
    seen = []
    wartable.simulate(COUNTING, games=1, metrics={"x": lambda match: seen.append(match) or 0})
    assert type(seen[0]) is wartable.Match
    assert seen[0].events(0) == [{"kind": "moved", "number": 7}]


@pytest.mark.parametrize("more", [{}, {"metrics": {"x": lambda _: 0}}, {"players": [first] * 2}])
def test_a_stalemate_ends_alike_in_every_kind_of_run_and_in_its_match(more):
    run = wartable.simulate(COUNTING, games=2, workers=1, **more)
    assert (run.summary["capped"], run.summary["steps"]) == (2, 14)
    assert (run.match(1).outcome.capped, run.match(1).move_count) == (True, 7)


def test_a_stalemate_ends_an_episode_and_an_openspiel_game_too():
    env = pytest.importorskip("wartable.rl").aec(COUNTING)
    env.reset(seed=1)
    state = pytest.importorskip("wartable.openspiel").load(COUNTING).new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    for _ in range(7):
        assert (env.last()[3], state.is_terminal()) == (False, False)
        env.step(0)
        state.apply_action(0)
    assert (env.last()[3], state.is_terminal()) == (True, True)


def test_a_mean_just_below_zero_is_shown_without_a_sign():
    metrics = {"drift": lambda match: -0.001}
    shown = repr(wartable.simulate(COUNTING, games=2, metrics=metrics))
    assert ("0.00 to 0.00" in shown, "-0.0" in shown) == (True, False)


def test_a_stalemate_ends_a_guess_too():
    position = wartable.new(COUNTING).guess(0)
    assert position.playout().capped
    assert (position.view(0), position.legal()) == ({"moves": 7}, [])
