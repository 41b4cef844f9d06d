"""Renames outside bots in the stored matches, so that each match still finds its bot."""

import json
from collections.abc import Mapping
from contextlib import suppress

import msgspec

from wartable.engine.errors import BadInput
from wartable.engine.game import OUTSIDE
from wartable.engine.registry import find_game
from wartable.play.session import usual_names
from wartable.store.database import Database


def rename_bots(database: Database, renames: Mapping[str, str]) -> None:
    """`renames` maps old names to new ones. A seat that is named after its bot is renamed too."""
    if not renames:
        return
    database.check_writable()
    recorded = {OUTSIDE + old: OUTSIDE + new for old, new in renames.items()}
    with database.transaction(writing=True) as sql:
        query = "SELECT key, game, names, players, notes FROM matches WHERE instr(players, ?)"
        for key, game, names, players, notes in sql.execute(query, (OUTSIDE,)).fetchall():
            with suppress(BadInput, msgspec.DecodeError, ValueError):  # such a match cannot open
                old = msgspec.json.decode(players, type=list[str])
                new = [recorded.get(player, player) for player in old]
                if new == old:
                    continue
                seats = msgspec.json.decode(names, type=list[str])
                usual = [usual_names(find_game(game), one) for one in (old, new)]
                for seat, (name, was, now) in enumerate(zip(seats, *usual, strict=True)):
                    if name == was != now:
                        seats[seat] = now
                        notes = notes.replace(json.dumps(was)[1:-1], json.dumps(now)[1:-1])
                for was, now in renames.items():
                    notes = notes.replace(json.dumps(was)[1:-1], json.dumps(now)[1:-1])
                # A result names its winner, so it is left to be found again.
                sql.execute(
                    """UPDATE matches SET names = ?, players = ?, notes = ?, result = NULL,
                       revision = revision + 1 WHERE key = ?""",
                    (json.dumps(seats), json.dumps(new), notes, key),
                )
