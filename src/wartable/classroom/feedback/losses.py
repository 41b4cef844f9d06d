"""Picks a few of a bot's losses, and finds the moves that cost it most."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rich.color import parse_rgb_hex
from rich.console import Console
from rich.terminal_theme import TerminalTheme

from wartable.analysis.review import review
from wartable.analysis.review_text import sections
from wartable.engine.match import Match
from wartable.terminal.dialogue import dialogue_for
from wartable.terminal.screen import Screen
from wartable.tournaments.game_result import GameResult

MOST_LOSSES = 3
MOST_MOVES = 3  # of each loss
PICTURE_COLUMNS = 72
PICTURE_LINES = 60

# Black, red, green, yellow, blue, magenta, cyan and white, to be read on the page's dark panel.
_COLOURS = ["14130f", "ff7b72", "7ee787", "f2cc60", "79c0ff", "d2a8ff", "76e3ea", "ffffff"]
_RGB = [parse_rgb_hex(colour) for colour in _COLOURS]
_THEME = TerminalTheme(_RGB[0], _RGB[-1], [*_RGB], [parse_rgb_hex("8b8b8b"), *_RGB[1:]])


@dataclass(frozen=True)
class CostlyMove:
    heading: str
    detail: str
    picture: str  # as HTML: what the bot could see when it chose
    columns: int  # the picture's width
    printed: str


def chosen_losses(
    name: str, games: Sequence[GameResult], ranks: Mapping[str, int]
) -> list[GameResult]:
    """One loss to each rival that beat it, weakest rival first; then a second to each, and so on.

    A lone player gets its lowest scores. Games that ended in a forfeit are left out.
    """
    played = [game for game in games if not game.forfeits]
    if played and len(played[0].players) == 1:
        return sorted(played, key=lambda game: game.scores[0])[:MOST_LOSSES]
    by_winner: dict[str, list[GameResult]] = {}
    for game in played:
        if game.winner is not None and game.players[game.winner] != name:
            by_winner.setdefault(game.players[game.winner], []).append(game)
    order = [
        ((index, -ranks[winner], game.number), game)
        for winner, lost in by_winner.items()
        for index, game in enumerate(lost[:MOST_LOSSES])
    ]
    return [game for _, game in sorted(order, key=lambda entry: entry[0])[:MOST_LOSSES]]


def costly_moves(match: Match, seat: int, printed: Mapping[int, str]) -> list[CostlyMove]:
    """In the order of play. It raises BadInput if the game is too long to review."""
    found = review(match)
    found.seats[seat].name = "your bot"
    own = sorted((one for one in found.alternatives if one.seat == seat), key=lambda one: -one.cost)
    # A bot can overlook one good move for many turns. That is one lesson, so the costliest stays.
    lessons = {one.expert: one for one in reversed(own)}.values()
    worst = sorted(lessons, key=lambda one: -one.cost)[:MOST_MOVES]
    moves, match = [], match.copy()
    for one in sorted(worst, key=lambda one: one.move):
        [remark] = sections(replace(found, alternatives=[one]))["The expert would have played"]
        heading = f"Move {one.move:,}: your bot chose {one.played}. Better was {one.expert}."
        if one.first_move < one.move:
            heading = remark.text
        match.seek(one.first_move - 1)
        output = "".join(printed.get(move, "") for move in range(one.first_move, one.move + 1))
        moves.append(CostlyMove(heading, remark.detail, *_picture(match, seat), output))
    return moves


def _picture(match: Match, seat: int) -> tuple[str, int]:
    """The terminal's picture, which every game has."""
    console = Console(
        file=io.StringIO(), width=PICTURE_COLUMNS, height=PICTURE_LINES, record=True, markup=False
    )
    dialogue = dialogue_for(match.game, Screen(console))
    dialogue.names, dialogue.people = match.names, [seat]
    lines = dialogue.picture(match.view(seat), seat)[:PICTURE_LINES]
    for line in lines:
        line.rstrip()
        console.print(line, no_wrap=True, crop=False, overflow="ignore")
    html = console.export_html(theme=_THEME, code_format="{code}", inline_styles=True)
    return html, max((line.cell_len for line in lines), default=1)
