"""Past a limit the refusal names it, and whatever is written below one can be loaded."""

import json
import subprocess
import sys
from itertools import count

import pytest
from support.commands import piped, wait_until

import wartable
from wartable import BadInput, BadRecord, IllegalMove
from wartable.analysis import review
from wartable.engine.playout import is_compiled
from wartable.engine.saves import dumps, loads
from wartable.engine.work import completed
from wartable.games.armies.rules import MOST_FUTILE_WORK
from wartable.runs.experiment import Experiment
from wartable.terminal import app

pytestmark = pytest.mark.slow

STILL = [{"name": "Mine", "speed": 0, "strength": 0}]
PILING = {"steer": True, "size": 12, "spawn_chance": 1, "enemies": STILL}


def record(game, options=None, /, **changes):
    match = wartable.new(game, seed=1, **options or {})
    return json.dumps(json.loads(dumps(match)) | {"players": ["human"] * match.seats} | changes)


def refusal(*arguments):
    """The command's complaint, under a cap on memory and processor time where the system has it."""

    def cap():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (600 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    ran = subprocess.run(
        [sys.executable, "-m", "wartable", *arguments],
        capture_output=True,
        text=True,
        preexec_fn=cap if sys.platform == "linux" else None,
    )
    assert ran.returncode == 2, ran.stderr[-300:]
    return ran.stderr


@pytest.mark.parametrize(
    ("field", "entry", "complaint"),
    [
        ("actions", '"ab",', "at most 2,000,000 steps"),
        ("actions", "[],", "Expected `str`"),
        ("options", "[],", "at most 8 MB"),
        ("names", '"ab",', "at most 8 MB"),
    ],
)
def test_a_record_of_tiny_values_is_refused_before_they_are_built(
    tmp_path, field, entry, complaint
):
    hollow = record("skywars", **{field: {"size": "@"} if field == "options" else "@"})
    file = tmp_path / "game.json"
    file.write_text(hollow.replace('"@"', f'[{entry * (50_000_000 // len(entry))}""]'))
    assert complaint in refusal("replay", "--verify", file)
    file.unlink()


@pytest.mark.parametrize(
    ("game", "options", "most"),
    [
        ("armies", {"units": 100_000, "luck": 0}, 150_000),
        ("armies", {"units": 100_000, "draft": True}, 350_000),
        ("armies", {"army0": "archers:99980", "draft": True}, 300_020),
        ("skywars", PILING, 10_000),
        ("skywars", {"enemies": [{"name": "Dart", "speed": 20}]}, 100_000),
    ],
)
def test_a_record_too_long_for_its_options_is_refused_before_any_replay(game, options, most):
    with pytest.raises(BadRecord, match=f"holds at most {most:,} steps"):
        loads(record(game, options, actions=["junk"] * (most + 1)))
    with pytest.raises(BadRecord, match="action 1, 'junk'"):
        loads(record(game, options, actions=["junk"] * most))


def test_a_match_stops_growing_where_its_record_would_stop_loading():
    match = wartable.new("skywars", seed=1, max_turns=10**6, **PILING | {"spawn_chance": 0})
    to_and_fro = ["north passive", "south passive"] * 5_001
    for action in to_and_fro[:10_000]:
        match.play(action)
    assert (match.outcome.capped, match.legal()) == (True, [])
    with pytest.raises(IllegalMove, match="The game is over"):
        match.play("north passive")
    assert loads(dumps(match)).view(0)["moves"] == 10_000
    experiment = Experiment("skywars", 1, match.options, ("random",), seed=1)
    with pytest.raises(BadInput, match="holds at most 10,000 steps"):
        experiment.match_of(0)
    with pytest.raises(BadInput, match="holds at most 10,000 steps"):  # and gives no shorter game
        wartable.simulate("skywars", games=1, metrics={"x": lambda _: 0}, **experiment.changes())


def test_a_record_without_a_person_cannot_pass_its_cap():
    options = {"max_turns": 2, "spawn_chance": 0}
    match = wartable.new("skywars", seed=1, **options)
    match.reroll()
    for _ in range(2):
        match.play("passive")
    assert loads(dumps(match)).outcome.capped
    with pytest.raises(BadRecord, match="past the 2 moves that max_turns allows"):
        loads(record("skywars", options, players=["random"], actions=["passive"] * 3))


@pytest.mark.parametrize("number", ["NaN", "1e999", "-1", "9" * 400, "9" * 5_000], ids=len)
@pytest.mark.parametrize("field", ["format", "rules_version", "position", "rerolls", "options"])
def test_a_hostile_number_in_a_record_gets_a_short_refusal(field, number):
    hollow = record("skywars", **{field: {"spawn_chance": "@"} if field == "options" else "@"})
    with pytest.raises(BadRecord, match=r"^.{10,200}$"):
        loads(hollow.replace('"@"', number))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("#" * (2 << 20) + "\n", "2 MB at most"),
        ("".join(f'"army0.a{n}" = 1\n' for n in range(1_001)), "1,000 options at most"),
        ("[army0]\n" + "".join(f"a{n} = 1\n" for n in range(1_001)), "1,000 entries at most"),
        ("even_power = nan", "from 0 to 10"),
        ("soldiers = inf", "from 1 to 1,000"),
        ("soldiers = 0x" + "f" * 5_000, "from 1 to 1,000"),
    ],
    ids=["size", "options", "entries", "nan", "inf", "digits"],
)
def test_a_rules_file_past_a_limit_is_refused(tmp_path, text, complaint):
    (tmp_path / "rules.toml").write_text(text)
    with pytest.raises(BadInput, match=rf"rules\.toml.*{complaint}"):
        wartable.new("armies", rules=tmp_path / "rules.toml")


def test_a_review_too_slow_to_finish_is_refused_early(monkeypatch):
    match = wartable.new("skywars", seed=1, spawn_chance=0)
    for _ in range(700):
        match.play("passive")
    clock = count()  # a second for each move
    monkeypatch.setattr(review, "process_time", clock.__next__)
    with pytest.raises(BadInput, match=r"10 minutes at most.* 700 moves would take 12"):
        review.review(match)
    assert next(clock) < 30


def test_a_long_load_is_explained(monkeypatch, tmp_path):
    def slow_load(file):
        wait_until(lambda: sys.stderr.flush() or sys.stderr.buffer.getvalue())
        return wartable.new("field")

    monkeypatch.setattr(app, "PATIENCE", 0)
    monkeypatch.setattr(app, "load", slow_load)
    ran = piped("replay", "game.json", "--verify", "--data", tmp_path)
    assert "Still loading" in ran.err


CROWD = {"army0": {"spearmen": 100_000}, "army1": {"heavy_cavalry": 1, "archers": 998}}


@pytest.mark.skipif(not is_compiled(), reason="interpreted, one such clash takes minutes")
def test_a_huge_stalemate_is_refused_after_a_few_clashes():
    actions = ["aggressive", "defensive", *["clash"] * 7_000]
    stalemate = record("armies", CROWD | {"soldiers": 1_000, "luck": 0}, actions=actions)
    with pytest.raises(BadRecord, match=r"action \d, 'clash'.* stalemate"):
        loads(stalemate)


@pytest.mark.parametrize(("luck", "is_capped"), [(0, True), ((0.25, 1.1), False)])
def test_a_match_stops_only_in_a_stalemate_and_its_record_opens(luck, is_capped):
    match = wartable.new("armies", seed=1, luck=luck)
    for action in ("aggressive", "defensive"):
        match.play(action)
    match._state.futile_work = MOST_FUTILE_WORK - 1_000  # as after a very long stalemate
    while match.outcome is None:
        match.play("clash")
    assert match.outcome.capped == is_capped
    assert match.move_count < 100
    assert loads(dumps(match)).move_count == match.move_count


def test_a_small_stalemate_still_runs_to_max_turns():
    match = wartable.new("armies", seed=1, luck=0)
    steps = ["aggressive", "aggressive", *["clash"] * 9_998]
    completed(match.restoring(steps, len(steps)))
    assert (match.outcome.capped, match._state.is_endless) == (True, False)
