import base64
import csv
import html
import re

import pytest
from support.commands import piped
from support.lab import found

import wartable
from wartable import extras
from wartable.runs.report import Findings

SMALL = ("field", "--set", "size=3", "--set", "hearts=1", "--seed", 1)


def test_the_json_accounts_for_every_game():
    report = found(
        "simulate", "field", "--players", "classic,random", "--games", 60, "--seed", 2**64 - 1
    )
    assert report["seed"] == str(2**64 - 1)
    assert sum(report["wins"]) + report["draws"] + report["capped"] == report["games"] == 60
    turns = report["metrics"]["turns"]
    assert turns["ci95"][0] < turns["mean"] < turns["ci95"][1]
    assert report["steps"] == round(turns["mean"] * 60 * 2) - report["wins"][0]
    assert sum(games for _, _, games in turns["histogram"]) == 60
    assert turns["quantiles"]["max"] == (report["longest"]["steps"] + 1) // 2


def test_a_capped_game_is_not_a_draw_and_field_counts_turns():
    report = found("simulate", "field", "--games", 5, "--set", "max_turns=3")
    assert (report["capped"], report["draws"], report["steps"]) == (5, 0, 30)


def test_a_lone_players_loss_is_not_a_draw():
    report = found("simulate", "skywars", "--players", "passive", "--games", 20)
    assert (report["wins"], report["draws"], report["capped"]) == ([0], 0, 0)


def test_the_table_and_the_csv_give_the_same_figures():
    table = piped("simulate", *SMALL, "--games", 40).out
    rows = list(csv.DictReader(piped("simulate", *SMALL, "--games", 40, "--csv").out.splitlines()))
    assert [row["measure"] for row in rows] == [
        "seat 0 wins",
        "seat 1 wins",
        "draws",
        "capped",
        "turns",
    ]
    assert re.search(
        rf"seat 0 wins +random +{rows[0]['count']} +{float(rows[0]['mean']):.1%}", table
    )
    assert "needs two games" in piped("simulate", *SMALL, "--games", 1).out


def test_text_is_inert_in_a_csv():
    rows = [{"name": "=1+1"}, {"name": "-2.5"}, {"name": "-2+3"}, {"name": " @x"}]
    assert Findings("", [], {}, rows).csv().split("\n")[1:5] == ["'=1+1", "-2.5", "'-2+3", "' @x"]


@pytest.mark.parametrize("which", ["longest", "shortest"])
def test_any_game_can_be_written_as_a_record(tmp_path, which):
    flags = ("simulate", "skywars", "--games", 50, "--seed", 3, "--record")
    report = found(*flags, tmp_path / "named.json", "--which", which)
    found(*flags, tmp_path / "numbered.json", "--which", report[which]["number"])
    assert wartable.load(tmp_path / "named.json").outcome.metrics["moves"] == report[which]["steps"]
    assert (tmp_path / "named.json").read_bytes() == (tmp_path / "numbered.json").read_bytes()


def test_a_sweep_is_a_simulation_at_each_point():
    axes = ("--vary", "coins.0=0..500:250", "--vary", "players=classic,random;random,random")
    points = found("sweep", *SMALL, *axes, "--games", 10)["points"]
    assert [point["at"]["coins.0"] for point in points] == ["0", "0", "250", "250", "500", "500"]
    alone = found(
        "simulate", *SMALL, "--set", "coins=250,10000", "--players", "classic,random", "--games", 10
    )
    assert {key: points[2][key] for key in alone} == alone


def test_a_sweep_calls_fair_only_what_it_is_sure_of():
    def marks(games):
        flags = ("--set", "units=2", "--set", "soldiers=9", "--tolerance", 12, "--seed", 1)
        report = found("sweep", "armies", *flags, "--vary", "units.0=1..3", "--games", games)
        assert 1 < report["crossings"][0]["units.0"] < 3
        return [point["fairness"] for point in report["points"]]

    assert marks(400) == ["unfair", "fair", "unfair"]
    assert marks(10)[1] == "unsure"


def test_rule_sets_that_play_alike_differ_by_exactly_nothing(tmp_path):
    (tmp_path / "same.toml").write_text("size = 4")
    report = found("compare", "skywars", "standard", tmp_path / "same.toml", "--games", 30)
    assert report["differences"]["moves"]["ci95"] == [0, 0]


def test_shared_seeds_narrow_a_comparison():
    sets = (
        "aggressive_limit=3 players=aggressive",
        "players=passive passive_limit=3 max_turns=400",
    )
    report = found("compare", "skywars", *sets, "--games", 100, "--seed", 1)
    a, b = (report[side]["metrics"]["moves"] for side in "ab")
    low, high = report["differences"]["moves"]["ci95"]
    assert report["differences"]["moves"]["mean"] == pytest.approx(b["mean"] - a["mean"])
    assert 0 < high - low < (a["ci95"][1] - a["ci95"][0]) * 0.75


@pytest.mark.parametrize(
    "command",
    [
        ("simulate", "skywars"),
        ("sweep", "skywars", "--vary", "spawn_chance=0.5..1:0.5"),
        ("sweep", "skywars", "--vary", "size=2,3", "--vary", "players=passive,random"),
        ("compare", "skywars", "standard", "pilot"),
    ],
)
@pytest.mark.slow
def test_a_report_stands_alone_and_shows_text_as_typed(tmp_path, command):
    name = "<b>$x$</b>"
    flags = ("--set", f"enemies.{name}.speed=2", "--games", 8, "--report", tmp_path / "r.html")
    seed = found(*command, *flags)["seed"]
    page = (tmp_path / "r.html").read_text("utf-8")
    assert (name in page, html.escape(name) in page, f"--seed {seed}" in page) == (
        False,
        True,
        True,
    )
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(sources) >= 2
    for source in sources:
        assert b"<svg" in base64.b64decode(source.removeprefix("data:image/svg+xml;base64,"))


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("simulate", "field", "--json", "--csv"), "not both"),
        (("simulate", "field", "--workers", 2, "--cluster", "x"), "not both"),
        (("simulate", "field", "--which", 1000), "0 to 999"),
        (("simulate", "field", "--report", "no/such/folder.html"), "cannot be written"),
        (("simulate", "field", "--rows", "no/such/rows.csv"), "cannot be written"),
        (("simulate", "skywars", "--set", "spawn_chance=nan"), "must be a number"),
        (("sweep", "field", "--vary", "size=3", "--tolerance", "nan"), "must be a number"),
        (("sweep", "field", "--vary", "size=3", "--target", "inf"), "must be a number"),
        (("sweep", "field", "--vary", "size=3..11"), "from 3 to 10"),
        (("sweep", "field", "--vary", "size=5..3"), "from low to high"),
        (("sweep", "field", "--vary", "attack=0..999999999"), "at most"),
        (("sweep", "field", "--vary", "size=3", "--vary", "size=4"), "two different"),
        (("sweep", "field", "--vary", "players.2=random"), "Unknown seat"),
        (("sweep", "field", "--vary", "coins.2=1"), "coins must be"),
        (("compare", "battleship", "standard", "solo=true"), "same number of seats"),
        (("compare", "battleship", "standard", "spacd"), "Did you mean 'spaced'?"),
    ],
)
def test_bad_arguments_are_refused_before_any_game(arguments, told):
    ran = piped(*arguments)
    assert (ran.status, ran.out, told in ran.err) == (2, "", True), ran.err


@pytest.mark.parametrize(("flag", "extra"), [("--report", "lab"), ("--cluster", "cluster")])
def test_a_missing_extra_names_the_command_that_installs_it(monkeypatch, flag, extra):
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    assert f'pip install ".[{extra}]"' in piped("simulate", "field", flag, "x").err
