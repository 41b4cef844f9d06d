"""Fuzzes every reader of outside input with Atheris. Only a refusal may come out of one.

    pip install atheris
    PYTHONPATH=src python tools/fuzz.py -max_total_time=60

It needs the interpreted source, to see which lines an input reaches.
"""

import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["wartable"]):
    import wartable
    from wartable.engine.match import dumps, loads
    from wartable.engine.registry import all_games, find_game
    from wartable.engine.settings import Settings
    from wartable.engine.text import decode
    from wartable.outside.process import Forfeit
    from wartable.outside.protocol import read_answer
    from wartable.web.messages import NewMatch, Order, parse

    all_games()

Reader = Callable[[bytes], object]


def data_file(game: str, flag: str, **changes: object) -> Reader:
    return lambda data: Settings(
        find_game(game), changes=changes, files={flag: [decode("file", data)]}
    ).options()


def rules_file(game: str) -> Reader:
    return lambda data: Settings(find_game(game), rules=decode("file", data)).options()


# An input's first byte picks its reader. Each has a sound input to start from.
READERS: list[tuple[Reader, bytes]] = [
    (data_file("field", "boosts"), b'Boosts\ncoins;attack;defence\n"1,000";+3;-2.0\n'),
    (data_file("dungeon", "map"), b"A map\n3 2\n- E F\nP G -\n"),
    (data_file("battleship", "layout", size=3, fleet="2,1"), b"**_\n___\n__*\n"),
    (data_file("battleship", "layout", size=3, fleet="2,1"), b"A1 down 2\nC3 across 1\n"),
    (rules_file("skywars"), b'preset = "pilot"\nspawn_chance = "1/2"\n[enemies.X]\nspeed = 2\n'),
    (rules_file("armies"), b'army0 = "archers:2"\n[types.p]\npower = { archers = 0.9 }\n'),
    (rules_file("field"), b"coins.0 = 5\nweaken_price = [1, 2]\nboosts = [[1, 2, 3]]\n"),
    (lambda data: loads(decode("file", data).text), dumps(wartable.new("skywars", seed=1))),
    (lambda data: read_answer(data, "action", ""), b'{"action": "B7"}'),
    (lambda data: parse(data, Order), b'{"do": "play", "revision": 1, "actions": ["B7"]}'),
    (lambda data: parse(data, NewMatch), b'{"game": "field", "changes": {"size": "3"}}'),
]


def try_one(data: bytes) -> None:
    if data:
        with suppress(wartable.BadInput, Forfeit):
            READERS[data[0] % len(READERS)][0](data[1:])


def main() -> None:
    corpus = Path(tempfile.mkdtemp())
    for number, (reader, sound) in enumerate(READERS):
        reader(sound)
        (corpus / str(number)).write_bytes(bytes([number]) + sound)
    atheris.Setup([*sys.argv, "-max_len=600", "-timeout=10", str(corpus)], try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
