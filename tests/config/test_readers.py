"""The readers of boosts, maps and fleets, beyond the cases in `file_cases`."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.file_cases import CLEAN, FLEET_FORMS, READERS, what_was_read

import wartable
from wartable import BadInput
from wartable.config.settings import Settings
from wartable.config.text import Source
from wartable.engine.registry import find_game


def read(flag, text, **changes):
    game, options = READERS[flag]
    files = {flag: [Source("my.txt", text)]}
    return what_was_read(
        flag, Settings(find_game(game), None, None, options | changes, files).options()
    )


def test_a_fleet_file_obeys_the_rule_against_touching():
    with pytest.raises(BadInput, match=r"line 2: .* touch"):
        read("layout", "A1 across 3\nD2 down 2\nA4 across 1", touching=False)


def test_the_real_files_are_read(shared_data):
    boosts = wartable.new("field", boosts=shared_data / "boosts.txt").options.boosts
    assert (len(boosts), [sum(column) for column in zip(*boosts, strict=True)]) == (9, [2, 3, 2000])
    rows = wartable.new("dungeon", map=shared_data / "map.txt").options.map
    assert list(rows) == (shared_data / "map.txt").read_text().split()
    [fleet] = wartable.new("battleship", layouts=shared_data / "fleet-grid.txt").options.layouts
    assert (len(fleet), fleet[:2]) == (10, ("D1 across 4", "A2 down 3"))


def test_another_games_map_is_refused(shared_data):
    with pytest.raises(BadInput, match="line 3, column 1"):
        wartable.new("dungeon", map=shared_data / "other-game-map.txt")


PIECES = st.sampled_from([*'0123456789,;.|"# \t\r\n\0-+*_EGFPxA', "across", "coins", "–", "²", "ß"])


@pytest.mark.parametrize(("flag", "text"), [clean[:2] for clean in CLEAN])
@settings(max_examples=200)
@given(st.data())
@pytest.mark.slow
def test_a_damaged_file_is_read_or_refused_by_name(flag, text, data):
    if "across" in text:
        text = data.draw(st.sampled_from([text, *FLEET_FORMS]))
    start, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, len(text)))
    damage = data.draw(st.lists(PIECES, max_size=20).map("".join) | st.text(max_size=10))
    try:
        result = bool(read(flag, text[:start] + damage + text[start + length :]))
    except BadInput as error:
        result = str(error).startswith("my.txt") and str(error).isprintable()
    assert result


@given(
    st.lists(st.tuples(*[st.integers(-(10**9), 10**9)] * 3), min_size=1, max_size=5),
    st.sampled_from([",", ";", "\t", " ", ", ", " | "]),
)
def test_any_boosts_written_out_are_read_back(boosts, separator):
    text = "\n".join(separator.join(map(str, boost)) for boost in boosts)
    assert read("boosts", text) == tuple(boosts)


@given(
    st.lists(st.text("-EGF", min_size=4, max_size=4), max_size=4), st.sampled_from(["", " ", ","])
)
def test_any_map_written_out_is_read_back(rows, separator):
    rows = (*rows, "-EGF")
    assert read("map", "\n".join(separator.join(row) for row in rows)) == rows


@st.composite
def fleets(draw):
    """The fleet 3,2,1 in a sea of 9, a ship to each band of three rows, as (x, y, way, length)."""
    bands = draw(st.permutations([1, 4, 7]))
    ways = [draw(st.sampled_from(["across", "down"])) for _ in range(2)] + ["across"]
    return [
        (draw(st.integers(1, 7)), y, way, length)
        for y, way, length in zip(bands, ways, (3, 2, 1), strict=True)
    ]


def cells_of(x, y, way, length):
    steps = [(step, 0) if way == "across" else (0, step) for step in range(length)]
    return [f"{chr(64 + x + dx)}{y + dy}" for dx, dy in steps]


SHIP_FORMS = {
    "every cell": lambda cells, way: cells,
    "backwards": lambda cells, way: cells[::-1],
    "ends": lambda cells, way: ["Patrol Boat", cells[0], cells[-1]],
    "id, size and cells": lambda cells, way: ["7", str(len(cells)), " ".join(cells)],
    "named": lambda cells, way: ["Carrier", cells[0], "HV"[way == "down"], str(len(cells))],
    "length first": lambda cells, way: [str(len(cells)), cells[0].lower(), way],
}


@pytest.mark.parametrize("form", SHIP_FORMS)
@settings(max_examples=25)
@given(fleets(), st.sampled_from([",", ";", "\t", " ", ", ", " | "]), st.permutations(range(3)))
def test_any_fleet_written_out_is_read_back(form, fleet, separator, order):
    rows = [SHIP_FORMS[form](cells_of(*fleet[ship]), fleet[ship][2]) for ship in order]
    wanted = tuple(f"{cells_of(*ship)[0]} {ship[2]} {ship[3]}" for ship in fleet)
    text = "\n".join(map(separator.join, rows))
    assert read("layout", text, size="9") == (wanted,)


@settings(max_examples=50)
@given(fleets(), st.sampled_from([0, 1]))
def test_bare_numbers_are_read_only_if_they_show_where_they_count_from(fleet, origin):
    lines = [f"{x - 1 + origin},{y - 1 + origin},{way[0]},{size}" for x, y, way, size in fleet]
    text = "\n".join(["x,y,dir,len", *lines])
    edge = "I9" if origin else "A1"  # the column and the row that only this way of counting has
    if any(set(cell) & set(edge) for ship in fleet for cell in cells_of(*ship)):
        wanted = tuple(f"{cells_of(*ship)[0]} {ship[2]} {ship[3]}" for ship in fleet)
        assert read("layout", text, size="9") == (wanted,)
    else:
        with pytest.raises(BadInput, match=r"line 2: .* could count from 0 or 1"):
            read("layout", text, size="9")


def test_bare_numbers_beside_across_or_down_count_from_one_as_at_the_prompt():
    fleet = read("layout", "2 2 across 3\n2 4 down 2\n5 5 across 1", size="9")
    assert fleet == (("B2 across 3", "B4 down 2", "E5 across 1"),)


@pytest.mark.parametrize("text", ["Carrier,C2,V", "Carrier,D4,H", "1 1 3 1 3", "B2,3", "0 0 h 3"])
def test_the_line_that_a_refusal_shows_is_a_ship_that_fits(text):
    with pytest.raises(BadInput) as refusal:
        read("layout", text)
    shown = str(refusal.value).rpartition("as in ")[2].removesuffix(".")
    with pytest.raises(BadInput, match="this one lacks"):
        read("layout", shown)


def test_numbers_that_count_the_rows_are_not_taken_for_lengths():
    text = "id,name,place,turn\n1,Cruiser,A1,H\n2,Tug,A2,H\n3,Tug,A3,H"
    with pytest.raises(BadInput, match=r"line 2: .* gives no length"):
        read("layout", text, fleet="3,2,2")


@settings(max_examples=50)
@given(fleets(), st.sampled_from([0, 1]), st.sampled_from(["{}", "Ship {}"]))
def test_one_cell_a_line_is_read_if_it_shows_where_it_counts_from(fleet, origin, name):
    cells = [(name.format(n), cell) for n, ship in enumerate(fleet) for cell in cells_of(*ship)]
    wanted = read("layout", "\n".join(" ".join(cells_of(*ship)) for ship in fleet), size="9")
    named = [f"{ship};{cell}" for ship, cell in cells]
    assert read("layout", "\n".join(["Ship;Cell", *named]), size="9") == wanted
    lines = [f"{n},{int(row) - 1 + origin},{ord(col) - 65 + origin}" for n, (col, row) in cells]
    text = "\n".join(["My fleet", "ship_id,row,col", *reversed(lines)])
    if any(set(cell) & set("I9" if origin else "A1") for _, cell in cells):
        assert read("layout", text, size="9") == wanted
    else:
        with pytest.raises(BadInput, match=r"line 3: .* could count from 0 or 1"):
            read("layout", text, size="9")


def test_ends_are_read_as_numbers_under_a_header():
    fleet = read("layout", "y1,x1,y2,x2\n0,0,0,2\n3,3,2,3\n3,1,3,1")
    assert fleet == (("A1 across 3", "D3 down 2", "B4 across 1"),)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('size,coords\n3,"1,0;1,1;1,2"\n2,"3,2;3,3"', r"line 2: .* row or the column first\. "),
        ("Cruiser: (0, 1), (0, 2), (0, 3)\nTug: (2, 1), (3, 1)", "line 1: .* or the column first"),
        ("id,x,y\n1,0,\n1,0,\n1,0,\n2,2,\n2,2,\n3,3,", "line 2: value 3 .* is missing"),
        ("NaN,1,1,0\n0,0,0,0\n0,0,0,1\n0,1,0,1", "line 1, column 1: 'N' is neither ship nor"),
        ("row,col\n0,0\n0,1\n0,2\n2,0\n2,1\n3,3", "line 1: nothing says which ship"),
        ("id,x,y\n1,0,0\n1,0,1\n1,0,2\n2,2,0\n2,2,3\n3,3,3", "line 5: .* not one straight ship"),
        ("id,x,y\n1,0,0\n1,0,1\n1,0,2\n2,2,0\n2,2,1\n3,3,4", "run from 0 to 4"),
        ("id,x,y\n1,0,0\n1,0,1\n1,0,2\n2,2,0\n2,2\n3,3,3", "line 6: value 3 .* is missing"),
    ],
)
def test_cells_as_numbers_are_refused_for_their_true_cause(text, told):
    with pytest.raises(BadInput, match=told):
        read("layout", text)


@pytest.mark.parametrize("title", ["Ships by row column", "Fleet row column"])
def test_a_title_about_rows_and_columns_is_no_header(title):
    grid = "1 1 1 0\n0 0 0 0\n0 0 0 1\n0 1 0 1"
    assert read("layout", f"{title}\n{grid}") == read("layout", grid)
