"""Trying again from a position of a finished match."""

import msgspec
import pytest

import wartable
from wartable.analysis.review import review
from wartable.engine.errors import BadInput, BadRecord, IllegalMove
from wartable.engine.saves import dumps, loads
from wartable.play.session import Session, practice_from

OPTIONS = {
    "field": {"size": 3, "hearts": 1},
    "armies": {"units": 4, "draft": True},
    "battleship": {"size": 5, "fleet": "3,2"},
    "dungeon": {"width": 5, "height": 5, "enemies": 6, "piles": 6},
    "skywars": {},
}


def finish(match):
    while not match.outcome:
        match.play(match.bot_move("random"))
    return match


def played(name, players=("human", "random")):
    match = wartable.new(name, seed=3, **OPTIONS[name])
    match.assign_seats(["Ann", "Bob"][: match.seats], players[: match.seats])
    return finish(match)


@pytest.mark.parametrize("name", OPTIONS)
def test_from_any_move_the_reader_sees_the_same_position_and_the_record_loads(name):
    old = played(name)
    record, earlier = dumps(old), old.copy()
    for moves in range(0, old.move_count, old.move_count // 12 + 1):
        earlier.seek(moves)
        for seat in range(old.seats):
            again = practice_from(old, moves, seat)
            assert again.view(seat) == earlier.view(seat)
            assert dumps(loads(dumps(finish(again)))) == dumps(again)
            assert again.verdict().startswith("Practice game.")
    assert dumps(old) == record


@pytest.mark.parametrize("name", OPTIONS)
def test_each_try_goes_differently_with_the_same_moves(name):
    old, stories = played(name), set()
    for number in range(8):
        again = old.copy()
        again.seek(1)
        again.begin_practice(0, number)
        for _ in range(30):
            if not again.outcome:
                again.play(again.legal()[0] if again.to_move == 0 else again.bot_move("random"))
        stories.add(repr(list(again.history(0))))
    assert len(stories) > 1


def test_each_try_hides_the_fleet_anew():
    old = played("battleship")
    tries = [practice_from(old, 4, 0) for _ in range(20)]  # both fleets are placed
    assert len({repr(one.view(1)["seas"][1]["ships"]) for one in tries}) > 1


@pytest.mark.parametrize(("name", "moves"), [("field", 4), ("armies", 2)], ids=["turn", "mid-turn"])
def test_undo_stops_where_the_practice_began(name, moves):
    session = Session(loads(dumps(practice_from(played(name), moves, 0))))
    match = session.match
    assert not session.can_undo()
    session.play(match.legal()[0])
    session.undo()
    assert (match.move_count, session.can_undo(), match.can_undo) == (moves, False, False)
    with pytest.raises(IllegalMove, match="nothing to undo"):
        match.undo()
    record = msgspec.json.decode(dumps(match)) | {"position": moves}
    with pytest.raises(BadRecord, match="before the start of its practice"):
        loads(msgspec.json.encode(record))


@pytest.mark.parametrize(
    ("players", "seat", "then", "names"),
    [
        (("human", "level1"), 0, ("human", "level1"), ("Ann", "Computer")),
        (("human", "human"), 1, (None, "human"), ("Computer", "Bob")),
        (("random", "bot:mine"), 0, ("human", None), ("Player 1", "Computer")),
    ],
)
def test_the_computer_takes_the_seat_of_a_friend_or_an_outside_bot(players, seat, then, names):
    again = practice_from(played("field", players), 2, seat)
    assert again.players == tuple(one or again.game.levels["medium"] for one in then)
    assert again.names == names


def test_only_the_moves_of_the_practice_are_reviewed():
    old = played("battleship")
    again = practice_from(old, old.move_count - 1, 0)
    again.resign(0)
    assert review(old)[0].choices > 0 == review(again)[0].choices


def test_a_position_that_cannot_be_played_is_refused():
    old = played("field")
    refused = {(old.move_count, 0): "over here", (-1, 0): "no move -1", (0, 2): "no seat 2"}
    for start, cause in refused.items():
        with pytest.raises(BadInput, match=cause):
            practice_from(old, *start)
