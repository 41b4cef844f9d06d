import json
import shutil
from pathlib import Path

import pytest
from support.commands import piped
from support.lab import SMALL_TOURNAMENT as SMALL
from support.lab import found

from wartable import BadInput
from wartable.tournaments.games import CUT, shortened
from wartable.tournaments.results import SavedTournament

TALKS = "pick = 'auto' if 'auto' in legal else legal[-1]; print('I take', pick); return pick"


def test_every_game_is_kept_with_what_was_printed_at_each_move(bot):
    flags = ("--bot", f"ann={bot('ann', TALKS)}", "--players", "hunter,random", "--games", 2)
    report = json.loads(piped(*SMALL, *flags, "--out", "out", "--json").out)
    results = SavedTournament("out")
    assert (results.terms.game, results.standings()) == ("battleship", report["standings"])
    assert [game.number for game in results.games_of("random")] == [2, 3, 4, 5]
    for result in results.games_of("ann"):
        game, seat = results.game(result.number), result.players.index("ann")
        assert (game.match.names, game.match.outcome.winner) == (result.players, result.winner)
        assert (len(game.printed[seat]) > 3, game.printed[1 - seat]) == (True, {})
        for move, text in game.printed[seat].items():
            assert text == f"I take {game.match.steps[move - 1].text}\n"


def test_a_replay_shows_names_output_and_the_reason_for_a_forfeit(bot):
    bot("ann", "if 'auto' in legal: print('ready \\x1b[2J'); return 'auto'\nreturn 'Z99'")
    found(*SMALL, "--bot", "ann=ann.py", "--players", "hunter", "--games", 2, "--out", "out")
    shown = piped("replay", "out", "--game", 0, typed=["next", "end", "output", "quit"]).out
    words = " ".join(shown.split())
    for expected in (
        "Game 0: ann against hunter.",
        "ann printed: ready \\x1b[2J",
        "ann forfeits. hunter wins",
        "ann answered 'Z99', which is not among the legal moves",
        "Move 1, ann printed:",
    ):
        assert expected in words
    assert "is valid" in piped("replay", "out", "--game", 1, "--verify").out


def test_names_are_fitted_to_what_the_game_allows(bot):
    for name in ("Al", "Alexandra Longname", "Alexandra Longford"):
        bot(f"class/{name}", "1 / 0")
    found("tournament", "field", "--bots", "class", "--games", 2, "--out", "out")
    assert SavedTournament("out").game(0).match.names == ("Bot Al", "Alexandra L…")
    twins = SavedTournament("out").game(4)
    assert len({*twins.match.names}) == 2
    assert twins.forfeit.startswith("Alexandra Longford ")


def test_a_bad_folder_or_number_is_refused_with_its_cause():
    shutil.copytree(Path(__file__).parents[1] / "samples" / "tournament-format-1", "old")
    assert [row["name"] for row in SavedTournament("old").standings()] == ["hunter", "random"]
    found(*SMALL, "--players", "hunter,random", "--games", 2, "--out", "torn")
    Path("torn/records.sqlite").write_bytes(b"not a database" * 99)
    for arguments, cause in {
        ("old",): "add --game N",
        ("--game", 0): "needs a tournament's folder",
        (".", "--game", 0): "has no tournament.json",
        ("old", "--game", 4): "are 0 to 3",
        ("old", "--game", -1): "are 0 to 3",
        ("old", "--game", 3): "not been played yet",
        ("old", "--game", 0): "kept records only of forfeits",
        ("torn", "--game", 0): "cannot be read",
    }.items():
        ran = piped("replay", *arguments)
        assert (ran.status, cause in ran.err) == (2, True), ran.err
    with pytest.raises(BadInput, match="hunter"):
        SavedTournament("old").games_of("huntr")


def test_long_output_is_cut_before_short_output():
    printed = {1: "short\n", 2: "é" * 5000, 3: "x" * 900, 4: "y" * 5000}
    kept = shortened(printed, 4000)
    assert (kept[1], kept[3]) == (printed[1], printed[3])
    assert (kept[2].endswith("é" + CUT), kept[4].endswith("y" + CUT)) == (True, True)
    assert 3990 < len("".join(kept.values()).encode()) <= 4000
    assert shortened(printed, 20_000) == printed


def test_of_very_many_moves_the_last_ones_keep_their_output():
    kept = shortened(dict.fromkeys(range(1000), "x" * 100), 1000)
    assert kept == dict.fromkeys(range(990, 1000), "x" * 100)
