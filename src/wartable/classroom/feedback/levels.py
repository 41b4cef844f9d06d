"""Measures each outside bot against the built-in levels, without changing the ranking."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from wartable.tournaments.terms import Terms
from wartable.tournaments.tournament import Tournament


def levels_of(terms: Terms) -> dict[str, str]:
    """Each level's built-in player, unless an outside bot has taken its name."""
    return {
        level: name for level, name in terms.definition.levels.items() if name not in terms.bots
    }


def level_folder(out: Path, terms: Terms, player: str) -> Path:
    """The folder that holds the games against a level.

    With more than two seats, the main tournament's tables never set one bot against it alone.
    """
    return out if player in terms.players and terms.seats <= 2 else out / "levels" / player


def level_tournaments(main: Tournament, out: Path) -> Iterator[Tournament]:
    """One for each level that has its own folder, on the same seeds. Each can be resumed."""
    for player in levels_of(main.terms).values():
        if (folder := level_folder(out, main.terms, player)) != out:
            base = replace(main.base, players=[player], seed_was_given=True)
            yield Tournament(base, main.terms.games, folder, rival=player)
