import csv
import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from support.commands import piped, press_ctrl_c, running, wait_until
from support.lab import SMALL_TOURNAMENT as SMALL
from support.lab import found, timeless

import wartable
from wartable.runs.pool import WorkerPool
from wartable.tournaments.results import SavedTournament

SAMPLES = Path(__file__).parents[1] / "samples"


def journal(folder="out"):
    lines = Path(folder, "games.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def test_every_pairing_plays_equally_often_from_both_seats():
    report = found(*SMALL, "--players", "random,hunter,expert", "--games", 39, "--out", "out")
    assert [row["name"] for row in report["standings"]] == ["expert", "hunter", "random"]
    assert set(Counter(tuple(game["players"]) for game in journal()).values()) == {20}
    assert (
        report["cross_table"]["hunter"]["random"] + report["cross_table"]["random"]["hunter"] == 1
    )
    assert (
        found(*SMALL, "--players", "expert,random,hunter", "--games", 40, "--workers", 2) == report
    )


def test_no_bot_meets_a_seed_twice():
    players = ["random", "hunter", "expert"]
    played = wartable.tournament(
        "battleship", players=players, games=4, seed=1, workers=1, size=5, fleet=[3, 2]
    )
    assert len({played.match(number).seed for number in range(12)}) == 12


def test_twins_tie_exactly_in_a_game_of_one_seat(bot):
    bot("class/one"), bot("class/other")
    report = found("tournament", "skywars", "--bots", "class", "--games", 4)
    assert [row["rank"] for row in report["standings"]] == [1, 1]
    assert report["cross_table"]["one"]["other"] == 0.5


def test_lone_players_rank_by_the_score_that_simulate_gives():
    flags = ("skywars", "--games", 30, "--seed", 1, "--players")
    [best, _] = found("tournament", *flags, "passive,aggressive")["standings"]
    score = found("simulate", *flags, "aggressive")["metrics"]["score"]["mean"]
    assert (best["name"], best["score"]) == ("aggressive", round(score, 2))


def test_a_class_gets_a_gradebook_a_leaderboard_and_evidence(bot):
    bot("class/=1+1"), bot("class/Zoë/bot")
    marked = "<b>x=" + str(bot("marked", "print('my note'); 1 / 0"))
    Path("class/empty").mkdir()
    Path("class/notes.txt").write_text("not a bot")
    entrants = ("--bots", "class", "--bot", marked, "--players", "hunter")
    ran = piped(*SMALL, *entrants, "--games", 2, "--out", "out")
    assert ("Left out notes.txt" in ran.err, "has nothing to run" in ran.out) == (True, True)
    rows = {
        row["name"]: row
        for row in csv.DictReader(Path("out/standings.csv").read_text("utf-8-sig").splitlines())
    }
    assert {name: row["forfeits"] for name, row in rows.items()} == {
        "hunter": "0", "Zoë": "0", "'=1+1": "0", "<b>x": "6", "empty": "8"
    }  # fmt: skip
    page = Path("out/leaderboard.html").read_text("utf-8")
    assert ("&lt;b&gt;x" in page, "<b>x" in page, "Head to head" in page) == (True, False, True)
    accounts = sorted(Path("out/forfeits").glob("_b_x-*.txt"))
    assert len(accounts) == 6
    assert all(word in accounts[0].read_text() for word in ("my note", "ZeroDivisionError"))
    record = wartable.load(accounts[0].with_suffix(".json"))
    assert record.players[1 - record.outcome.winner] == "bot:<b>x"


@pytest.mark.parametrize("ending", [press_ctrl_c, subprocess.Popen.terminate])
def test_an_interrupted_run_resumes_without_replaying_or_losing_a_game(bot, ending):
    bot("slow", "if 'auto' in legal: open('begun', 'a').write('.'); time.sleep(0.02)")
    flags = (
        *SMALL[:-2],
        "--bot",
        "slow=slow.py",
        "--no-sandbox",
        "--players",
        "hunter",
        "--games",
        40,
        "--workers",
        1,
    )
    with running("wartable", *flags, "--out", "out") as run:
        wait_until(
            lambda: (
                Path("out/games.jsonl").exists()
                and Path("out/games.jsonl").read_text().count("\n") > 4
            )
        )
        ending(run)
        _, told = run.communicate()
    assert ("run the same command again" in told) == (ending is press_ctrl_c)
    kept, begun = len(journal()), len(Path("begun").read_text())
    with Path("out/games.jsonl").open("a") as cut_off:
        cut_off.write('{"number":')
    ran = piped(*flags, "--out", "out", "--json")
    assert f"Resuming after {kept} of 40" in ran.err
    assert len(Path("begun").read_text()) == begun + 40 - kept
    resumed = timeless(ran.out)
    assert found(*flags, "--seed", resumed["seed"], "--out", "whole") == resumed
    assert journal() == journal("whole")


def test_a_folder_of_another_tournament_is_left_alone(bot):
    mine = ("--bot", f"mine={bot('mine')}", "--games", 2, "--out", "out")

    def run(*flags, size=5, seed=1, rival="random"):
        rules = ("--set", f"size={size}", "--set", "fleet=3,2", "--seed", seed)
        return piped("tournament", "battleship", *rules, *mine, "--players", rival, *flags)

    assert run().status == 0
    before = journal()
    assert "--games " in run(seed=2).err.partition("It began with")[2]
    assert "differs in its limits" in run("--move-timeout", 5).err
    assert "differs in its seed and options" in run(seed=2, size=6).err
    assert "with random, whom this command leaves out" in run(rival="hunter").err
    assert journal() == before


def assert_resumed(sample, flags):
    """The sample's games are kept, and are the only ones known to share their seeds."""
    stored, resumed = journal(sample), SavedTournament("out")
    assert (journal()[:-1], len(journal())) == (stored, resumed.terms.total)
    shared = set(filter(resumed.terms.has_shared_seed, range(resumed.terms.end)))
    assert shared == {game["number"] for game in stored}
    assert f"Resuming after {len(stored) + 1} of" in piped(*flags, "--out", "out").err


def test_a_folder_of_format_1_resumes():
    shutil.copytree(SAMPLES / "tournament-format-1", "out")
    flags = (*SMALL, "--players", "hunter,random", "--games", 4)
    assert "Resuming after 3 of 4" in piped(*flags, "--out", "out").err
    assert_resumed(SAMPLES / "tournament-format-1", flags)


def test_a_folder_of_format_2_opens_and_resumes():
    shutil.copytree(SAMPLES / "tournament-format-2", ".", dirs_exist_ok=True)
    game = SavedTournament("out").game(2)
    assert (game.match.names, game.printed[1]) == (("hunter", "late"), {2: "placing\n"})
    flags = (*SMALL, "--players", "hunter,random", "--bot", "late=late.py", "--games", 2)
    assert "Resuming after 5 of 6" in piped(*flags, "--out", "out").err
    assert_resumed(SAMPLES / "tournament-format-2/out", flags)


def test_a_folder_of_format_3_opens():
    shutil.copytree(SAMPLES / "tournament-format-3", "out")
    assert SavedTournament("out").game(0).match.names == ("hunter", "random")
    with pytest.raises(wartable.BadInput, match="dropped"):
        SavedTournament("out").game(2)


def test_a_tournament_that_began_in_the_sandbox_does_not_go_on_without_it():
    shutil.copytree(SAMPLES / "tournament-format-3", "out")
    flags = (*SMALL, "--players", "hunter,random", "--bot", "first=out/first.py", "--games", 2)
    ran = piped(*flags, "--out", "out", "--no-sandbox")
    assert "differs in its use of the sandbox." in ran.err


def test_the_flags_that_a_refusal_gives_do_resume_the_tournament(bot):
    same = ("tournament", "--players", "random", "--bot", f"it={bot('it')}", "--out", "out")
    limits = ("--start-timeout", 30.0, "--move-timeout", 7.5, "--memory", 600, "--no-sandbox")
    found(*same, *SMALL[1:], "--games", 2, *limits)
    refusal = piped(*same, *SMALL[1:], "--games", 2).err
    told = refusal.partition("It began with ")[2].partition(". Repeat")[0].split()
    assert told[-len(limits) :] == [*map(str, limits)]
    assert piped(*same, *told).status == 0


@pytest.mark.posix  # it began in the sandbox
def test_a_folder_of_format_3_resumes():
    shutil.copytree(SAMPLES / "tournament-format-3", "out")
    whole = journal()
    Path("out/games.jsonl").write_text("".join(json.dumps(game) + "\n" for game in whole[:-1]))
    flags = (*SMALL, "--players", "hunter,random", "--bot", "first=out/first.py", "--games", 2)
    assert "Resuming after 5 of 6" in piped(*flags, "--out", "out").err
    assert (journal(), SavedTournament("out").terms.shared_seeds) == (whole, [(0, 2)])


@pytest.mark.parametrize(
    ("between", "ending"), [(b"\n", b""), (b"\n", b"\n\n"), (b"\r\n", b"\r\n \r\n"), (b"\r", b"\r")]
)
def test_a_journal_that_an_editor_has_saved_keeps_its_games(between, ending):
    shutil.copytree(SAMPLES / "tournament-format-1", "out")
    file = Path("out/games.jsonl")
    file.write_bytes(between.join(file.read_bytes().splitlines()[:3]) + ending)
    flags = (*SMALL, "--players", "hunter,random", "--games", 4)
    assert "Resuming after 3 of 4" in piped(*flags, "--out", "out").err
    assert_resumed(SAMPLES / "tournament-format-1", flags)


def test_a_newer_folder_is_refused():
    shutil.copytree(SAMPLES / "tournament-format-1", "out")
    terms = Path("out/tournament.json")
    terms.write_text(terms.read_text().replace('"format": 1', '"format": 99'))
    assert (
        "from a newer Wartable" in piped(*SMALL, "--players", "hunter,random", "--out", "out").err
    )


def test_two_bots_that_cannot_start_both_lose(bot):
    Path("class/empty").mkdir(parents=True), Path("class/void").mkdir()
    bot("class/broken", heading="this is not Python")
    report = found(*SMALL, "--bots", "class", "--players", "random", "--games", 2, "--out", "out")
    rows = {row["name"]: row for row in report["standings"]}
    for name in ("broken", "empty", "void"):
        row = rows[name]
        assert (row["rank"], row["wins"], row["losses"], row["forfeits"]) == (2, 0, 6, 6)
    both = SavedTournament("out").game(0)
    assert (both.match.outcome.winner, both.forfeit[:7]) == (None, "broken ")
    assert " empty " in both.forfeit


COUNTS_GAMES = "if 'auto' in legal: open(f'../{os.path.basename(__file__)}.log', 'a').write('.')"
AT_RANDOM = f"{COUNTS_GAMES}; return 'auto'\nreturn random.choice(legal)"


def games_begun():
    """By each bot, since this was last asked."""
    begun = {log.name.partition(".")[0]: len(log.read_text()) for log in Path().glob("*.log")}
    for log in Path().glob("*.log"):
        log.unlink()
    return begun


def test_a_late_or_corrected_bot_plays_only_its_own_games(bot):
    for name in ("ann", "cai"):
        bot(f"class/{name}", AT_RANDOM)
    flags = (*SMALL, "--bots", "class", "--players", "hunter", "--games", 2, "--no-sandbox")
    found(*flags, "--out", "out")
    first, _ = journal(), games_begun()

    bot("class/bob", f"{COUNTS_GAMES}; return 'auto'\n1 / 0")
    assert "Adding the games of bob." in piped(*flags, "--out", "out").err
    assert games_begun() == {"ann": 2, "bob": 6, "cai": 2}
    assert len(list(Path("out/forfeits").glob("bob-*.txt"))) == 6

    bot("class/bob", AT_RANDOM)
    assert "The code of bob has changed" in piped(*flags, "--out", "out").err
    assert games_begun() == {"ann": 2, "bob": 6, "cai": 2}
    assert (journal()[:6], list(Path("out/forfeits").iterdir())) == (first, [])

    bot("class/ann", f"{AT_RANDOM}  # corrected")
    assert found(*flags, "--out", "out") == found(*flags, "--workers", 2)
    assert all(not SavedTournament("out").game(number).forfeit for number in range(12))


def test_a_student_is_withdrawn_or_replaced_without_replaying_the_rest(bot):
    for name in ("ann", "bob", "cai"):
        bot(f"class/{name}")
    flags = (*SMALL, "--bots", "class", "--players", "hunter", "--games", 2)
    found(*flags, "--out", "out")
    others = [game for game in journal() if "ann" not in game["players"]]

    flags += ("--withdraw", "ann")
    assert "Resuming after 6 of 6" in piped(*flags, "--out", "out").err
    assert (journal(), found(*flags, "--out", "out")) == (others, found(*flags))

    flags += ("--replace", f"bob={bot('emailed', '1 / 0')}")
    assert "Resuming after 2 of 6" in piped(*flags, "--out", "out").err
    assert found(*flags, "--out", "out") == found(*flags)


def test_a_student_keeps_their_games_when_a_namesake_joins(bot):
    bot("class/Ann Lee_1_assignsubmission_file_/bot")
    flags = (*SMALL, "--bots", "class", "--players", "hunter", "--games", 2, "--out", "out")
    found(*flags)
    bot("class/Ann Lee_2_assignsubmission_file_/bot")
    assert "Resuming after 2 of 6" in piped(*flags).err
    rows = csv.DictReader(Path("out/standings.csv").read_text("utf-8-sig").splitlines())
    ids = {row["name"]: row["id"] for row in rows}
    assert (ids["Ann Lee"], sorted(ids.values())) == ("1", ["", "1", "2"])


def test_editing_a_helper_file_counts_as_a_correction(bot):
    bot("class/ann/bot", heading="import helper")
    Path("class/ann/helper.py").write_text("AIM = 1")
    flags = (*SMALL, "--bots", "class", "--players", "hunter", "--games", 2, "--out", "out")
    found(*flags)
    assert "has changed" not in piped(*flags).err
    Path("class/ann/helper.py").write_text("AIM = 2")
    assert "The code of ann has changed" in piped(*flags).err


def test_bots_with_their_own_randomness_play_alike_on_any_number_of_workers(bot):
    shuffled = "ORDER = list(range(99)); random.shuffle(ORDER)"
    bot("class/early", "return legal[ORDER[len(legal) % 99] % len(legal)]", shuffled)
    bot("class/sets", "return next(iter(set(legal)))")
    bot("class/arrays", "return legal[numpy.random.randint(len(legal))]", "import numpy")
    records = []
    for workers in (1, 2):
        out = f"out{workers}"
        found(*SMALL, "--bots", "class", "--games", 4, "--workers", workers, "--out", out)
        records.append(
            [SavedTournament(out).game(number).match.to_record() for number in range(12)]
        )
    assert records[0] == records[1]


@pytest.mark.parametrize("which", ["longest", "shortest", "3"])
def test_simulate_records_the_very_game_that_it_reports(bot, which):
    note = "open('moves', 'a').write(('\\n' if 'auto' in legal else '') + pick + ' ')"
    pick = "pick = 'auto' if 'auto' in legal else legal[os.urandom(1)[0] % len(legal)]"
    bot("wild", f"{pick}; {note}; return pick")
    flags = ("--bot", "wild=wild.py", "--players", "wild,random", "--games", 8, "--workers", 1)
    flags += ("--no-sandbox",)  # the bot notes its moves in a file
    report = found("simulate", *SMALL[1:], *flags, "--record", "game.json", "--which", which)
    games = Path("moves").read_text().strip().splitlines()
    reported = games[3 if which == "3" else report[which]["number"]].split()
    recorded = [step.text for step in wartable.load("game.json").steps if step.seat == 0]
    assert (len(games), recorded[: len(reported)]) == (8, reported)


def test_whole_pairings_on_each_worker_still_cover_every_game_once():
    with WorkerPool(2) as pool:
        chunks = list(pool.chunks(range, 1003, group=20))
    assert [number for chunk in chunks for number in chunk] == list(range(1003))
    assert any(chunk.start % 20 and chunk.stop % 20 == 3 for chunk in chunks)
