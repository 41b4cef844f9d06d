"""A `choose` is given the same values as a function, as a file and on the static site."""

import inspect
from pathlib import Path
from unittest.mock import Mock

import pytest

import wartable
from wartable.engine import calling
from wartable.engine.registry import all_games
from wartable.play.controllers import Forfeit
from wartable.programs.player import ProgramController
from wartable.programs.program import Limits
from wartable.submissions.discovery import named

SOURCES = [
    "def choose(**known): return known['legal'][-1]",
    "def choose(observation, legal): return legal[-1] if len(observation) > 1 else None",
]


@pytest.fixture
def on_site(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    # The site has an interpreter to itself, and changes its generators and arguments.
    monkeypatch.setattr("wartable.programs.python_host.bot.Seeder", Mock)
    monkeypatch.setattr("sys.argv", [])
    from static_site import own_bot

    return own_bot


@pytest.mark.parametrize("source", SOURCES)
def test_one_choose_works_everywhere(source, on_site):
    match, names = wartable.new("field", seed=1), {}
    exec(source, names)
    Path("mine.py").write_text(source, "utf-8")
    host = on_site.BotHost(Path("site").absolute(), Mock())
    program = named("it", "mine.py", Limits(start_seconds=60, move_seconds=60))
    assert match.bot_move(names["choose"]) == match.legal()[-1]
    for player in (ProgramController(program), on_site.OwnBot(host, source)):
        player.begin(match, match.to_move)
        assert player.choose(match) == match.legal()[-1]
        player.stop()


@pytest.mark.parametrize(
    "line",
    [
        *("return", "return 'Z9'", "return 7", "1 / 0", "import sys; sys.exit()", "import no"),
        *("return 1, 2", "return {(1, 2): {3}}", "return float('nan')", "return [0] * 99_999"),
        "return type('Cell', (), {'__repr__': lambda _: 1 / 0})()",
    ],
)
def test_a_fault_reads_the_same_on_the_site_and_in_the_terminal(line, on_site):
    match, source = wartable.new("field", seed=1), f"def choose():\n    {line}\n"
    Path("bot.py").write_text(source, "utf-8")
    host = on_site.BotHost(Path("site").absolute(), Mock())
    program = named("it", "bot.py", Limits(start_seconds=60, move_seconds=60))
    told = []
    for player in (ProgramController(program), on_site.OwnBot(host, source)):
        player.begin(match, match.to_move)
        with pytest.raises(Forfeit) as caught:
            player.choose(match)
        told.append((caught.value.reason, caught.value.advice))
    assert told[0] == told[1]
    assert told[0][0].startswith("answered (1, 2),") == (line == "return 1, 2")


@pytest.mark.parametrize("game", [game.name for game in all_games()])
def test_the_site_gives_the_same_observation(game, on_site):
    match = wartable.new(game, seed=1)
    while match.outcome is None and match.move_count < 25:
        given = on_site._for_a_policy(match)["observation"]
        assert given == match.observation(match.to_move).tolist()
        match.play(match.bot_move("random"))


def test_a_signature_is_inspected_once(monkeypatch):
    monkeypatch.setattr(calling, "signature", counted := Mock(wraps=inspect.signature))

    def first(legal):
        return legal[0]

    match = wartable.new("field", seed=1)
    for _ in range(5):
        match.play(match.bot_move(first))
    assert counted.call_count == 1


def test_a_helper_is_not_taken_for_a_decorated_function():
    def last(moves):
        return moves[-1]

    def pick(legal, **_):
        return last(legal)

    def choose(**known):
        return last(known["legal"])

    match = wartable.new("field", seed=1)
    assert match.bot_move(pick) == match.bot_move(choose) == match.legal()[-1]
