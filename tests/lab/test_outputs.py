"""No output replaces an input or a file of another kind, and a failed run loses no earlier one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import piped, press_ctrl_c, running, wait_until

import wartable
from wartable.lab import tally

SMALL = ("field", "--set", "size=3", "--games", 4, "--workers", 1)
BALANCE = ("balance", *SMALL, "--vary", "hearts=1,2")
CODE = "def choose(view, legal):\n    return legal[0]\n"
WRITERS = [
    (("simulate", *SMALL, "--record"), "out.json"),
    (("simulate", *SMALL, "--rows"), "out.csv"),
    (("simulate", *SMALL, "--rows"), "out.parquet"),
    (("simulate", *SMALL, "--report"), "out.html"),
    (("sweep", *SMALL, "--vary", "hearts=1,2", "--rows"), "out.csv"),
    (("compare", *SMALL, "hearts=1", "hearts=2", "--rows"), "out.csv"),
    ((*BALANCE, "--out"), "out.toml"),
]


@pytest.mark.parametrize(("command", "name"), WRITERS)
def test_a_file_of_another_kind_is_refused_before_any_game(command, name):
    Path(name).write_text(CODE)
    ran = piped(*command, name)
    assert (ran.status, ran.out) == (2, "")
    assert f"{name} cannot be written: it already exists, and is not a" in ran.err
    assert Path(name).read_text() == CODE


@pytest.mark.parametrize(("command", "name"), WRITERS)
def test_an_empty_file_or_an_earlier_output_is_replaced(command, name):
    Path(name).touch()
    assert piped(*command, name).status == 0
    earlier = Path(name).rename("earlier").read_bytes()
    Path(name).write_bytes(earlier)
    os.utime(name, (0, 0))
    assert piped(*command, name).status == 0
    assert Path(name).stat().st_mtime > 0
    assert [one.name for one in Path().glob("out*")] == [name]


def test_trying_a_bot_never_records_over_its_code():
    Path("mine.py").write_text(CODE)
    ran = piped("bot", "try", "field", "mine.py", "--record", "mine.py")
    assert ran.status == 2
    assert "is not a saved game" in ran.err
    assert Path("mine.py").read_text() == CODE


@pytest.mark.posix
@pytest.mark.parametrize("out", ["rules.toml", "inner/../rules.toml", "soft.toml", "hard.toml"])
def test_balance_keeps_its_own_rules_under_any_name(out):
    rules = Path("rules.toml")
    rules.write_text('game = "field"\nhearts = 3\n')
    Path("inner").mkdir()
    Path("soft.toml").symlink_to(rules)
    Path("hard.toml").hardlink_to(rules)
    ran = piped(*BALANCE, "--rules", rules, "--out", out)
    assert ran.status == 2
    assert "it is an input of this run" in ran.err
    assert rules.read_text() == 'game = "field"\nhearts = 3\n'


def test_python_refuses_as_the_commands_do():
    rules = Path("rules.toml")
    rules.write_text('game = "field"\nsize = 3\n')
    Path("marks.csv").write_text("name,mark\n")
    found = wartable.balance("field", {"hearts": [1, 2]}, rules=rules, games=4)
    for name in ("rules.toml", "marks.csv"):
        with pytest.raises(FileExistsError):
            found.save(name)
    with pytest.raises(wartable.BadInput, match="is not a file of rows"):
        wartable.simulate("field", games=1, rows_file="marks.csv")
    assert rules.read_text() == 'game = "field"\nsize = 3\n'
    assert Path("marks.csv").read_text() == "name,mark\n"


def test_two_outputs_cannot_share_a_file():
    ran = piped("simulate", *SMALL, "--rows", "one.csv", "--record", Path("one.csv").absolute())
    assert ran.status == 2
    assert "is named for two outputs" in ran.err
    assert not Path("one.csv").exists()


@pytest.mark.parametrize("name", ["standings.csv", "leaderboard.html", "feedback-moodle.zip"])
def test_a_new_tournament_keeps_what_its_folder_held(name):
    Path(name).write_text("mine")
    ran = piped("tournament", *SMALL, "--players", "random,classic", "--out", ".")
    assert ran.status == 2
    assert f"already has a {name}" in ran.err
    assert Path(name).read_text() == "mine"


def test_a_stopped_run_leaves_its_rows_beside_the_earlier_file(monkeypatch):
    piped("simulate", *SMALL, "--rows", "rows.csv")
    earlier, simulate, runs = Path("rows.csv").read_bytes(), tally.tally_games, []

    def stopping_in_the_second_run(*given):
        if runs:
            raise KeyboardInterrupt
        runs.append(simulate(*given))
        return runs[0]

    monkeypatch.setattr(tally, "tally_games", stopping_in_the_second_run)
    ran = piped("sweep", *SMALL, "--vary", "hearts=1,2", "--rows", "rows.csv")
    assert ran.status == 130
    assert "rows-partial.csv" in ran.err
    assert Path("rows.csv").read_bytes() == earlier
    assert len(Path("rows-partial.csv").read_text().splitlines()) == 1 + 4


@pytest.mark.posix
def test_ctrl_c_leaves_the_earlier_rows_whole():
    piped("simulate", *SMALL, "--rows", "rows.csv")
    earlier, partial = Path("rows.csv").read_bytes(), Path("rows-partial.csv")
    command = ("simulate", *SMALL[:3], "--games", 10**9, "--workers", 1, "--rows", "rows.csv")
    with running("wartable", *command) as process:
        wait_until(lambda: partial.exists() and partial.stat().st_size > 1000)
        press_ctrl_c(process)
        process.communicate()
    assert process.returncode == 130
    assert Path("rows.csv").read_bytes() == earlier
    assert partial.read_text().startswith("number,winner")


@pytest.mark.posix
@pytest.mark.parametrize("name", ["rows.csv", "rows.parquet"])
def test_a_full_disk_leaves_the_earlier_rows_whole(name):
    import resource

    piped("simulate", *SMALL, "--rows", name)
    earlier = Path(name).read_bytes()
    command = ("simulate", *SMALL[:3], "--workers", "1", "--rows", name)
    ran = subprocess.run(
        [sys.executable, "-B", "-m", "wartable", *command],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert ran.returncode == 2
    assert f"{name} cannot be written" in ran.stderr
    assert Path(name).read_bytes() == earlier
    assert [one.name for one in Path().glob("rows*")] == [name]


def test_an_outcome_replaces_only_an_outcome():
    def play(name):
        moves = ["3", "1,1", "1,2", "1,3", "2,1", "2,2", "2,3"] * 60
        flags = ("--seed", 1, "--players", "human,classic", "--outcome", "out.txt")
        return piped("play", "field", *flags, typed=[name, "3", *moves]).out

    file = Path("out.txt")
    play("Ann")
    play("Bob")
    assert file.read_text().startswith("Name: Bob")
    file.write_text(CODE)
    assert "Name: Ann" in play("Ann")  # shown instead
    assert file.read_text() == CODE


def test_a_flag_is_not_taken_as_a_files_name():
    ran = piped("simulate", *SMALL, "--record", "--json")
    assert "--record needs a value" in ran.err
    assert not Path("--json").exists()


def test_an_output_is_not_also_where_the_command_prints():
    command = [sys.executable, "-m", "wartable", "simulate", *map(str, SMALL), "--rows", "r.csv"]
    with Path("r.csv").open("w") as printed:
        ran = subprocess.run(command, stdout=printed, stderr=subprocess.PIPE, text=True)
    assert ran.returncode == 2
    assert "r.csv already takes what this command prints" in ran.stderr
