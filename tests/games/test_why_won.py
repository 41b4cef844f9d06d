"""The sentence that says why a game of Field or Battleship was won."""

import wartable
from wartable.service.page import page_of


def why(match, viewer=None):
    return page_of(match.game).why(match, viewer)


def played(game, moves, players=("human", "human"), **options):
    match = wartable.new(game, seed=1, **options)
    match.assign_seats(["Ann", "Bob"][: match.seats], players[: match.seats])
    for move in moves:
        match.play(move)
    return match


def field(squares, *last_moves, **options):
    moves = [*(f"capture {square}" for square in squares.split()), *last_moves]
    return played("field", moves, size=3, hearts=1, attack=100, boosts=[], **options)


def test_field_names_the_path_and_what_built_it():
    column = field("2,1 1,1 2,2 1,2 2,3 3,3", "strike", players=("human", "classic"))
    assert why(column, 0) == "You won 3 of 3 rolls and struck along column 2."
    diagonal = field("2,1 1,1 1,2 2,2 3,3", "sabotage 3,3", "capture 2,3", "strike")
    assert (
        why(diagonal, 1) == "Bob won 2 of 2 rolls, paid for 1 sabotage and struck along a diagonal."
    )


def test_battleship_names_the_last_blow_and_the_margin():
    ours, theirs = ["A1 across 2", "D1 across 1"], ["A4 across 2", "D4 across 1"]
    shots = ["F6", "D1", "F6", "D4", "A4", "B4"]
    duel = played("battleship", shots, ("human", "hunter"), fleet=(2, 1), layouts=[ours, theirs])
    assert why(duel, 0) == "You sank the last ship at B4, and still had 1 ship afloat."
    assert why(duel).startswith("Ann sank")
    shots = ["F6", "D4", "F7", "B4", "A4"]
    solo = played("battleship", shots, fleet=(2, 1), layouts=[theirs], solo=True)
    assert why(solo, 0) == "You sank the last ship at A4, after 2 misses in all."


def test_a_resignation_is_credited_to_no_blow():
    for game in "field", "battleship":
        match = played(game, [])
        match.resign(0)
        assert why(match) == ""
