"""Data files, records, a bot's answers and typed text are read, or else refused."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import damage

import wartable
from wartable.config.cells import read_cell
from wartable.config.settings import Settings
from wartable.config.text import decode
from wartable.engine.names import clean_name
from wartable.engine.registry import find_game
from wartable.engine.saves import dumps, loads
from wartable.play.controllers import Forfeit
from wartable.play.session import Session, with_people
from wartable.programs.protocol import BotClient
from wartable.service.commands import carry_out
from wartable.service.messages import Command, Join, NewMatch, parse
from wartable.service.new_match import from_form
from wartable.submissions.discovery import Limits, Program

SAMPLES = Path(__file__).parents[1] / "samples"
SOLO = wartable.new("battleship", seed=1, solo=True)


def data_file(game, flag, **changes):
    return lambda data: Settings(
        find_game(game), changes=changes, files={flag: [decode("file", data)]}
    ).options()


def rules_file(game):
    return lambda data: Settings(find_game(game), rules=decode("file", data)).options()


class Scripted(BotClient):
    """A bot with no process, which gives one line as its answer."""

    def __init__(self, line):
        super().__init__(Program("bot", (), "", Limits()))
        self.line = line

    def _send(self, purpose, **message):
        return self.line


def socket_command(data):
    command = parse(data, Command)
    match = wartable.new("battleship", seed=1, size=3, fleet=(2,))
    carry_out(Session(with_people(match)), command, 0)


def typed(data):
    return data.decode(errors="surrogateescape")


def practice_steps(game):
    """A record's steps are replayed before its digest is checked. Each is a line here."""
    stored = json.loads((SAMPLES / "record-format-4" / f"{game}.json").read_bytes())

    def reader(data):
        loads(json.dumps(stored | {"actions": typed(data).split("\n")}))

    return reader, "\n".join(stored["actions"]).encode()


# Each reader, with a sound input to start from.
READERS = [
    (data_file("field", "boosts"), b'Boosts\ncoins;attack;defence\n"1,000";+3e0;-2.0\n'),
    (data_file("dungeon", "map"), b"A map\n3 2\n- E F\nP G -\n"),
    (data_file("battleship", "layout", size=3, fleet="2,1"), b"**_\n___\n__*\n"),
    (data_file("battleship", "layout", size=3, fleet="2,1"), b"A1 down 2\nC3 across 1\n"),
    (data_file("battleship", "layout", size=3, fleet="2"), b"ship,row,col,way,size\nTug,1,2,h,2\n"),
    (rules_file("skywars"), b'preset = "pilot"\nspawn_chance = "1/2"\n[enemies.X]\nspeed = 2\n'),
    (rules_file("armies"), b'army0 = "archers:2"\n[types.p]\npower = { archers = 0.9 }\n'),
    (rules_file("field"), b"coins.0 = 5\nweaken_price = [1, 2]\nboosts = [[1, 2, 3]]\n"),
    (rules_file("battleship"), b'size = 3\nfleet = [2]\nlayouts = [["A1 down 2"]]\n'),
    (rules_file("dungeon"), b'map = ["-F", "-E"]\nhealth = 5\n'),
    (lambda data: loads(decode("file", data).text), dumps(wartable.new("skywars", seed=1))),
    (lambda data: Scripted(data).choose(SOLO, [], SOLO.legal()), b'{"action": "B7"}'),
    (socket_command, b'{"do": "play", "revision": 1, "actions": ["place A1 down"]}'),
    (
        lambda data: from_form(parse(data, NewMatch), "visitor"),
        b'{"game": "field", "names": ["Ann"], "seed": "1", "changes": {"size": "3"}}',
    ),
    (lambda data: clean_name(parse(data, Join).name, (1, 20)), b'{"invitation": "", "name": "A"}'),
    (lambda data: read_cell(typed(data), 10, "B7"), b"(2, 7)"),
    *map(practice_steps, ["armies", "battleship", "dungeon"]),
]


def read(number, data):
    with suppress(wartable.BadInput, Forfeit):
        READERS[number % len(READERS)][0](data)


@pytest.mark.parametrize("number", range(len(READERS)))
def test_the_input_that_fuzzing_starts_from_is_sound(number):
    reader, sound = READERS[number]
    reader(sound)


@given(st.integers(0, len(READERS) - 1), damage.in_bytes())
def test_a_damaged_input_is_read_or_refused(number, splice):
    read(number, splice(READERS[number][1]))
