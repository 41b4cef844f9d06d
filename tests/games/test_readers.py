"""Boosts, maps and fleets as people bring them: the same result, or a refusal with its place."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wartable
from wartable import BadInput
from wartable.engine.registry import find_game
from wartable.engine.settings import Settings
from wartable.engine.text import Source, decode

BOOSTS = ((3, 0, 0), (-2, 1, 1000))
MAP = ("-E-F", "G--E", "--G-")
FLEET = (("A1 across 3", "D3 down 2", "B4 across 1"),)
READERS = {
    "boosts": ("field", {}),
    "map": ("dungeon", {}),
    "layout": ("battleship", {"size": 4, "fleet": (3, 2, 1)}),
}
CLEAN = [
    ("boosts", "3,0,0\n-2,1,1000\n", BOOSTS),
    ("map", "-E-F\nG--E\n--G-\n", MAP),
    ("layout", "***_\n____\n___*\n_*_*\n", FLEET),
    ("layout", "A1 across 3\nD3 down 2\nB4 across 1\n", FLEET),
]
SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t \n").encode(),
    "indented": lambda text: ("\t" + text.replace("\n", "\n\t")).encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, no mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: f"# Zoë’s copy\n{text}".encode("cp1252"),
    "title": lambda text: f"My saturday game\n\n{text}".encode(),
    "fenced": lambda text: f"```text\n{text}```\n".encode(),
    "sep line": lambda text: f"sep=,\n{text}".encode(),
}


def read(flag, content, **changes):
    name, options = READERS[flag]
    game = find_game(name)
    source = Source("my.txt", content) if isinstance(content, str) else decode("my.txt", content)
    chosen = Settings(game, changes=options | changes, files={flag: [source]}).options()
    return getattr(chosen, game.files[flag].option)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(("flag", "text", "meant"), CLEAN, ids=["boosts", "map", "grid", "lines"])
def test_how_a_file_was_saved_does_not_matter(flag, text, meant, saving):
    assert read(flag, SAVINGS[saving](text)) == meant


@pytest.mark.parametrize(
    "text",
    [
        "3;0;0\n-2;1;1000",
        "3 0 0\n-2   1 1000",
        "3\t0\t0\n-2\t1\t1000",
        "3\t\t0\t0\n-2\t1\t\t1000",
        "3, 0, 0\n-2,\t1,\t1000",
        '"3","0","0"\n"-2","1","1000"',
        "+3,0,0\n−2,1,1000",
        "3.0,0.0,0\n-2,1,1000.00",
        "3,0,0,\n-2;1;1000;",
        "3;0;0\n-2;1;1,000",
        "3 0 0\n-2 1 1,000",
        '3,0,0\n-2,1,"1,000"',
        "# level 1\n3,0,0\t# a sword\n# 9,9,9\n-2,1,1000",
        "Level 2\n3,0,0\n-2,1,1000",
        "DAMAGE,Defence,coins\n3,0,0\n-2,1,1000",
        "coins;attack;defense\n0;3;0\n1000;-2;1",
        "# coins damage defence\n0 3 0\n1000 -2 1",
        "name,damage,defence,coins\nsword,3,0,0\ncurse,-2,1,1000",
        "\tdamage\tdefence\tcoins\n0\t3\t0\t0\n1\t-2\t1\t1000",
    ],
)
def test_boosts_in_any_ordinary_form(text):
    assert read("boosts", text) == BOOSTS


@pytest.mark.parametrize(
    "text",
    [
        "-e-f\ng--e\n--g-",
        "- E - F\nG - - E\n- - G -",
        "-\tE\t-\tF\nG\t-\t-\tE\n-\t-\tG\t-",
        "-,E,-,F\nG,-,-,E\n-,-,G,-",
        "4 3\n-E-F\nG--E\n--G-",
        "Level 1\n3 x 4\n-E-F\nG--E\n--G-",
        "–E–F\nG––E\n––G–",
        "-E-F\nG--E\nP-G-",
    ],
)
def test_a_map_in_any_ordinary_form(text):
    assert read("map", text) == MAP


@pytest.mark.parametrize(
    "text",
    [
        "X X X .\n. . . .\n. . . X\n. X . X",
        "1,1,1,0\n0,0,0,0\n0,0,0,1\n0,1,0,1",
        "  A B C D\n1 # # # ~\n2 ~ ~ ~ ~\n3 ~ ~ ~ #\n4 ~ # ~ #",
        "b4 a 1\n(4, 3) DOWN 2\n1a right 3",
        "1 1 right 3\n4 3 d 2\n2 4 r 1",
        "cell,direction,length\nA1,across,3.0\nD3,down,2\nB4,across,1",
    ],
)
def test_a_fleet_in_any_ordinary_form(text):
    assert read("layout", text) == FLEET


@pytest.mark.parametrize(
    ("flag", "text", "complaint"),
    [
        ("boosts", "1,1,1\n0,0,1,000", "line 2: this row has 4 values"),
        ("boosts", "0;0;1.000", "line 1: the point in '1.000'"),
        ("boosts", "2.5,0,0", "line 1: '2.5' is not a whole"),
        ("boosts", "1,1,1\n\n3,0", "line 3: this row has 2 values"),
        ("boosts", "3,O,0\n1,1,1", "line 1: 'O' is not a whole"),
        ("boosts", "3,,0\n1,1,1", "line 1: '' is not a whole"),
        ("boosts", "3\t\t0\n1\t1\t1", "line 1: '' is not a whole"),
        ("boosts", "3 0 0 magic sword\n1 1 1", "line 1: this row has 5 values"),
        ("boosts", "1,1,1\n#DIV/0!,0,0", "line 2, column 1: #DIV/0! is a spreadsheet's error"),
        ("boosts", "damage,damage,coins\n1,1,1", "line 1: a header names"),
        ("boosts", "0,0,9999999999", "line 1: .* past the limit"),
        ("boosts", "1,1,1\n" * 1_001, "line 1001: .* at most"),
        ("boosts", "damage,defence,coins", "no boosts"),
        ("map", "--F\n--\n---", "line 2, column 3: this row has 2 cells"),
        ("map", "---\n-G-", "line 1, column 1: .* no finish"),
        ("map", "-PF\n---", "line 1, column 2: P can only"),
        ("map", "--F\nP-P", "line 2, column 3: P can only"),
        ("map", "--F\nG--", "line 2, column 1: the player starts here"),
        ("map", "-X-\n--F\n---", "line 1, column 2: 'X' is no sign"),
        ("map", "- - F\n- ? -", "line 2, column 3: '\\?' is no sign"),
        ("map", "-,-,F\n#VALUE!,E,-\n-,-,-", "line 2, column 1: #VALUE!"),
        ("map", "-,,F\n-,,-", "line 1, column 3: a cell is blank"),
        ("map", "10 10\n--F\n---", "line 1, column 1: this gives the size"),
        ("map", "-" * 1_000 + "F", "line 1, column 1001: .* at most"),
        ("layout", "***_\n***_\n____\n____", "line 2: ships touch.* one ship a line"),
        ("layout", "**__\n____\n**__\n__**", "not the fleet 3,2,1"),
        ("layout", "***_\n____\n___*\n___*", "5 ship cells"),
        ("layout", "***_\n___\n___*\n_*_*", "line 2: this row has 3 cells"),
        ("layout", "***_\n_?__\n___*\n_*_*", "line 2, column 2"),
        ("layout", "A1 across 3\nB1 down 2", "line 2: .* overlap"),
        ("layout", "C1 across 3", "line 1: .* leave the sea"),
        ("layout", "A1 across 3\nA2 across 3", "line 2: .* too many"),
        ("layout", "A1 across 3", "lacks 2,1"),
        ("layout", "A1 across", "line 1: .* needs its length"),
        ("layout", "A1,3\nD3,2\nB4,1", "line 1: .* across or down"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_or_doubtful_file_is_refused_at_its_place(flag, text, complaint):
    with pytest.raises(BadInput, match=rf"^my\.txt\b.*{complaint}"):
        read(flag, text)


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
def test_a_damaged_file_is_read_or_refused_by_name(flag, text, data):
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
