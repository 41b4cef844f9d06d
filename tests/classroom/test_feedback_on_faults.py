"""What a student and a teacher are told of a bot's faults, in each language."""

import shutil
from pathlib import Path

import pytest
from classroom.test_feedback import words
from support.commands import piped
from support.lab import SMALL_TOURNAMENT as SMALL
from support.lab import found

JAVASCRIPT = """let seat;
createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "hello") console.log('{"protocol": 1}');
  if (message.type === "start") seat = message.seat;
  if (message.type !== "move") return;
  console.error("thinking");
  if (seat === 0) message.no.such;
  missing();
});"""
JAVA = r"""public class Bot {
    public static void main(String[] arguments) {
        var in = new java.util.Scanner(System.in);
        for (boolean isFirst = false; in.hasNextLine();) {
            String line = in.nextLine();
            if (line.contains("\"hello\"")) System.out.println("{\"protocol\": 1}");
            if (line.contains("\"start\"")) isFirst = line.contains("\"seat\":0");
            if (line.contains("\"legal\"") && isFirst) Integer.parseInt("x");
            if (line.contains("\"legal\"")) throw new IllegalStateException("no plan");
        }
    }
}"""
PYTHON = """import json, sys
def fail(seat):
    if seat == 0: json.loads("{")
    return 1 / 0
for message in map(json.loads, sys.stdin):
    if message["type"] == "hello": print('{"protocol": 1}', flush=True)
    if message["type"] == "start": seat = message["seat"]
    if message["type"] == "move": fail(seat)
"""
REQUIRE = 'const { createInterface } = require("node:readline"); '
IMPORT = 'import { createInterface } from "node:readline"; '


def judged(file, source, games=2):
    """The teacher's summary, and the words of the student's page."""
    Path("class/ann").mkdir(parents=True)
    Path("class/ann", file).write_text(source)
    flags = ("--bots", "class", "--players", "hunter", "--games", games, "--move-timeout", 20)
    ran = piped(*SMALL, *flags, "--out", "out", "--feedback")
    return " ".join((ran.out + ran.err).split()), words("out/feedback/ann/feedback.html")


@pytest.mark.parametrize(
    ("needs", "file", "source", "errors"),
    [
        ("node", "bot.js", REQUIRE + JAVASCRIPT, {"TypeError": 8, "ReferenceError": 9}),
        ("node", "bot.mjs", IMPORT + JAVASCRIPT, {"TypeError": 8, "ReferenceError": 9}),
        ("java", "Bot.java", JAVA, {"NumberFormatException": 8, "IllegalStateException": 9}),
        (None, "bot.py", PYTHON, {"JSONDecodeError": 3, "ZeroDivisionError": 4}),
    ],
    ids=["js", "mjs", "java", "python"],
)
def test_each_crash_of_a_program_is_named_and_shown(needs, file, source, errors):
    if needs and not shutil.which(needs):
        pytest.skip(f"{needs} is not installed")
    summary, page = judged(file, source)
    crashes = [f"after {error} at line {line} of {file}" for error, line in errors.items()]
    assert any(crash in summary for crash in crashes)
    for crash, error in zip(crashes, errors, strict=True):
        card = page.partition(f"{crash} (1 game)")[2].partition("More about this fault")[0]
        assert f"{error}: " in card
    assert not any(folder in page for folder in ("wartable-", str(Path.cwd()), "file:"))
    assert "0 0 2 2 by forfeit" in page
    assert "To watch this game" not in page  # the bot never moved


def test_illegal_moves_are_one_fault_and_a_caught_error_is_not_blamed():
    source = """import random, traceback
def choose(legal):
    try: {}["cache"]
    except KeyError: traceback.print_exc()
    return "auto" if "auto" in legal else f"Z{random.random()}"
"""
    summary, page = judged("bot.py", source, games=4)
    assert "ann forfeited 4 games: it answered 'Z0." in summary
    assert (page.count("Your bot answered"), page.count("or the like (4 games)")) == (1, 1)
    assert "Your bot's last output:" in page.partition("KeyError")[0]
    assert "The legal moves were: A1, B1," in page
    Path("class/bob.py").write_text("def choose(legal:\n")
    ann, bob = piped("bot", "check", *SMALL[1:], "class").out.splitlines()
    assert ("answered 'Z0." in ann, "cache" in ann) == (True, False)
    assert bob.endswith("raised SyntaxError at line 1 of bob.py: '(' was never closed.")


@pytest.mark.skipif(not shutil.which("java"), reason="java is not installed")
def test_a_compilers_errors_are_shown_from_the_first():
    _, page = judged("Bot.java", JAVA.replace("String line", "int line"))
    card = page.partition("(2 games)")[2]
    assert "Bot.java:5: error: incompatible types" in card
    assert "earlier output" not in card


def test_a_replay_says_when_no_bot_printed():
    found(*SMALL, "--players", "hunter,random", "--games", 2, "--out", "out")
    ran = piped("replay", "out", "--game", 0, typed=["output", "quit"])
    assert "This replay has no output from a bot." in ran.out + ran.err
