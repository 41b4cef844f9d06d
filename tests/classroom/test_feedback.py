import base64
import html
import re
import zipfile
from pathlib import Path

import pytest
from support.commands import piped
from support.lab import SMALL_TOURNAMENT as SMALL
from support.lab import found

import wartable
from wartable.analysis.review import review
from wartable.analysis.review_text import story
from wartable.classroom.feedback import GameSection, add_review
from wartable.terminal.still import OffScreen
from wartable.tournaments.results import SavedTournament

CAREFUL = "print('ann thinks <b>'); return 'auto' if 'auto' in legal else legal[0]"
OTHER = "print('private words'); return 'auto' if 'auto' in legal else legal[-1]"
CRASHES = "if 'auto' in legal: return 'auto'\nraise KeyError('private fault')"


def words(page):
    body = Path(page).read_text("utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def test_a_page_tells_a_student_about_their_own_bot_and_no_other(bot):
    bot("class/ann", CAREFUL), bot("class/zebedee", OTHER), bot("class/yolanda", CRASHES)
    flags = (*SMALL, "--bots", "class", "--players", "hunter", "--games", 4)
    report = found(*flags, "--out", "out", "--feedback")
    assert report == found(*flags)  # the games against the other levels change no rating

    own = Path("out/feedback/ann")
    page, [row] = (
        words(own / "feedback.html"),
        [r for r in report["standings"] if r["name"] == "ann"],
    )
    assert f"Rank {row['rank']} of 4" in page
    places = {"Easy (level1)": "out/levels/level1", "Hard (level5)": "out/levels/level5"}
    for level, place in places.items():
        games = SavedTournament(place).games_of("ann")
        won = sum(game.players[game.winner] == "ann" for game in games)
        assert f"{level} {won} 0 {4 - won}" in page
    losses = [wartable.load(file) for file in own.glob("loss-*.json")]
    stories = [story(lost, review(lost, [lost.names.index("ann")])[0]) for lost in losses]
    assert all(told.verdict.startswith("You lost.") and told.verdict in page for told in stories)
    told = max(stories, key=lambda one: len(one.moments))
    worst = told.moments[0]
    assert f"{told.verdict} Move {worst.move}: {worst.headline} {worst.detail}" in page
    assert f"Your move: {worst.played_text} Better: {worst.better_text}" in page
    assert ("ann thinks <b>" in page, "against zebedee" in page) == (True, True)
    assert not any("private" in file.read_text("utf-8") for file in own.iterdir())
    crashed = words("out/feedback/yolanda/feedback.html")
    assert "forfeit-1.json Traceback" in crashed
    assert crashed.count("KeyError: 'private fault'") == 1

    found(*flags, "--out", "out", "--feedback", "--hide-names")
    for name in ("ann", "yolanda"):
        page = Path("out/feedback", name, "feedback.html")
        inside = dict(re.findall(r'download="(.*?)" href=".*?,(.*?)"', page.read_text("utf-8")))
        records = {file.name: file.read_bytes() for file in page.parent.glob("*.json")}
        assert {file: base64.b64decode(data) for file, data in inside.items()} == records != {}
        assert b"zebedee" not in b"".join([page.read_bytes(), *records.values()])
        assert not re.search(r"Game \d", words(page))
        assert all(name in wartable.load(page.with_name(file)).names for file in records)


def test_a_bot_that_beat_the_class_learns_from_its_losses_to_the_levels(bot):
    bot("class/ann", CAREFUL), bot("class/yolanda", CRASHES)
    found(*SMALL, "--bots", "class", "--games", 4, "--out", "out", "--feedback")
    page = words("out/feedback/ann/feedback.html")
    assert ("Won 4 of 4" in page, "A game against level" in page) == (True, True)


def test_a_lone_player_is_compared_with_the_levels_on_the_same_games(bot):
    flags = ("battleship", "--set", "solo=true", *SMALL[2:], "--games", 2)
    bots = ("--bot", f"ann={bot('ann', CAREFUL)}", "--players", "hunter")
    found("tournament", *flags, *bots, "--out", "out", "--feedback")
    score = found("simulate", *flags, "--players", "level1")["metrics"]["score"]["mean"]
    assert f"Easy (level1) {score:.1f}" in words("out/feedback/ann/feedback.html")


@pytest.mark.parametrize(
    ("platform", "submitted", "returned"),
    [
        (
            "moodle",
            ["Stüdent O'Two_10002_assignsubmission_file_/bot", "Al_7_assignsubmission_file/bot"],
            {
                "Stüdent O'Two_10002_assignsubmission_file_/feedback.html",
                "Al_7_assignsubmission_file/feedback.html",
            },
        ),
        (
            "canvas",
            ["twostudent_10002_502_my_2_bot", "al_LATE_7_504_bot"],
            {"twostudent_10002_502_feedback.html", "al_LATE_7_504_feedback.html"},
        ),
    ],
)
def test_feedback_is_packed_as_the_platform_takes_it(bot, platform, submitted, returned):
    for name in submitted:
        bot(f"export/{name}", CRASHES)
    report = found(*SMALL, "--bots", "export", "--games", 2, "--out", "out", "--feedback")
    names = {row["id"]: row["name"] for row in report["standings"]}
    assert names.keys() == {"10002", "7"}
    with zipfile.ZipFile(f"out/feedback-{platform}.zip") as archive:
        pages = {name for name in archive.namelist() if name.endswith(".html")}
        assert pages == returned
        for page in pages:
            owner = names[re.search(r"_(\d+)_", page)[1]]
            assert f"Feedback for {owner}<" in html.unescape(archive.read(page).decode())


def test_feedback_is_refused_before_any_game_if_it_cannot_be_written():
    flags = (*SMALL, "--players", "hunter,random")
    assert "--out DIR" in piped(*flags, "--feedback").err
    assert "give --feedback too" in piped(*flags, "--hide-names").err


def test_both_seas_fit_a_phone():
    match = wartable.new("battleship", seed=0, size=7, fleet=[3, 2])
    match.play("auto")
    while not match.outcome:
        match.play(match.bot_move("hunter") if match.to_move else match.legal()[0])
    add_review(shown := GameSection("", ""), match, 0, {})
    narrow = shown.moves[0].pictures["narrow"]
    assert (narrow.columns <= 40, narrow.html.count("Afloat")) == (True, 2)


@pytest.mark.parametrize("game", ["armies", "battleship", "dungeon", "field", "skywars"])
def test_every_board_fits_a_phone(game):
    match = wartable.new(game, seed=1)
    for _ in range(4):
        lines = OffScreen(match.game, match.names, 40).lines(match.view(0), 0)
        assert max(len(line.plain.rstrip()) for line in lines) <= 42
        match.play(match.bot_move("expert"))
