"""An option that people keep in a file may be given as that file's name, except on the web."""

import json
from pathlib import Path

import pytest
from support.commands import piped

import wartable
from wartable import BadInput
from wartable.config import text
from wartable.config.settings import settings_of
from wartable.service.messages import NewMatch, Upload
from wartable.service.new_match import from_form

FILES = {
    "fleet.txt": "A1 across 3\nC3 down 2\n",
    "rival": "B2 down 3\nD1 down 2\n",
    "cellar.txt": "-F\nPG\n",
    "attic.txt": "F-\nPE\n",
    "prizes.csv": "1,2,3\n",
}
FLEET, RIVAL = ("A1 across 3", "C3 down 2"), ("B2 down 3", "D1 down 2")
NAMED = [
    ("battleship", "layouts", "fleet.txt", (FLEET,)),
    ("battleship", "layouts", "rival", (RIVAL,)),
    ("dungeon", "map", "cellar.txt", ("-F", "-G")),
    ("field", "boosts", "prizes.csv", ((1, 2, 3),)),
]
each_file = pytest.mark.parametrize(("game", "option", "name", "read"), NAMED)


@pytest.fixture(autouse=True)
def _files(_own_folder):
    for name, contents in FILES.items():
        Path(name).write_text(contents)


def small(game):
    return {"fleet": "3,2"} if game == "battleship" else {}


def simulated(game, *changes):
    """The options that the command line ends up with."""
    changes = [*changes, *(f"{key}={value}" for key, value in small(game).items())]
    flags = [word for change in changes for word in ("--set", change)]
    ran = piped("simulate", game, *flags, "--games", 1, "--workers", 1, "--json")
    return json.loads(ran.out)["options"]


def as_json(value):
    return json.loads(json.dumps(value))


@each_file
def test_python_reads_a_name_or_a_path_alone_or_in_a_list(game, option, name, read):
    for given in (name, Path(name), [name], (Path(name),)):
        assert getattr(wartable.new(game, **{option: given}, **small(game)).options, option) == read


@pytest.mark.parametrize(
    "second", ["rival", Path("rival"), RIVAL, ", ".join(RIVAL), FILES["rival"]], ids=repr
)
def test_each_seat_brings_a_file_or_data(second):
    match = wartable.new("battleship", fleet=(3, 2), layouts=["fleet.txt", second])
    assert match.options.layouts == (FLEET, RIVAL)


def test_a_seat_may_be_left_to_place_its_own():
    match = wartable.new("battleship", fleet=(3, 2), layouts=[[], "rival"])
    assert match.options.layouts == ((), RIVAL)


def test_data_is_not_taken_for_a_name():
    assert wartable.new("battleship", fleet=3, layouts=["A1 down 3"]).options.layouts == (
        ("A1 down 3",),
    )
    assert simulated("dungeon", "map=-F")["map"] == ["-F"]
    assert simulated("field", "boosts=1,2,3.0 # from prizes.csv")["boosts"] == [[1, 2, 3]]


@pytest.mark.parametrize(
    ("layouts", "complaint"),
    [
        (["flet.txt"], r"^flet\.txt: there is no such file"),
        (["fleet.txt", "prizes.csv"], r"^prizes\.csv"),
        (["fleet.txt", [7]], "^layouts must be text"),
    ],
)
def test_the_entry_at_fault_is_blamed(layouts, complaint):
    with pytest.raises(BadInput, match=complaint):
        wartable.new("battleship", fleet=(3, 2), layouts=layouts)


def test_a_named_file_is_read_once():
    settings = settings_of("dungeon", map="cellar.txt")
    assert settings.gives("map")
    Path("cellar.txt").unlink()
    assert settings.options().map == ("-F", "-G")


@each_file
def test_set_reads_a_named_file(game, option, name, read):
    assert simulated(game, f"{option}={name}")[option] == as_json(read)


def test_set_takes_a_file_for_each_seat():
    assert simulated("battleship", "layouts=fleet.txt,rival")["layouts"] == as_json([FLEET, RIVAL])


def test_a_sweep_varies_files_even_if_a_flag_gives_one():
    flags = ["--map", "cellar.txt", "--vary", "map=cellar.txt,attic.txt"]
    swept = piped("sweep", "dungeon", *flags, "--games", 1, "--workers", 1, "--json")
    maps = [point["options"]["map"] for point in json.loads(swept.out)["points"]]
    assert maps == [["-F", "-G"], ["F-", "-E"]]


@each_file
def test_a_rules_file_reads_a_file_beside_it(game, option, name, read):
    Path("mod").mkdir()
    Path(name).rename(Path("mod", name))
    for given in (name, [name]):
        Path("mod/my.toml").write_text(f"{option} = {json.dumps(given)}")
        match = wartable.new(game, rules="mod/my.toml", **small(game))
        assert getattr(match.options, option) == read


def test_a_rules_file_cannot_name_a_file_outside_its_folder():
    Path("mod").mkdir()
    for name in ("../cellar.txt", str(Path("cellar.txt").resolve())):
        Path("mod/my.toml").write_text(f"\nmap = {json.dumps(name)}")
        with pytest.raises(BadInput, match=r"my\.toml, line 2: .* inside the rules file's folder"):
            wartable.new("dungeon", rules="mod/my.toml")


@each_file
def test_a_visitor_cannot_name_a_file_or_learn_of_one(game, option, name, read, monkeypatch):
    monkeypatch.setattr(text, "read", lambda *_: pytest.fail("a file was read"))
    uploads = [f"{option} = {json.dumps(given)}".encode() for given in (name, [name])]
    requests = [
        NewMatch(game, changes=small(game) | {option: name}),
        *[NewMatch(game, changes=small(game), rules=Upload("my.toml", one)) for one in uploads],
    ]

    def refusals():
        for request in requests:
            with pytest.raises(BadInput) as refusal:
                from_form(request, "visitor")
            yield str(refusal.value)

    while_there = list(refusals())
    Path(name).unlink()
    assert list(refusals()) == while_there


def test_a_map_needs_no_room_in_the_width_and_height_that_it_replaces():
    Path("my.toml").write_text("width = 3\nheight = 3")
    for given in ({"width": 3, "height": 3}, {"rules": "my.toml"}):
        assert wartable.new("dungeon", map="cellar.txt", **given).options.map == ("-F", "-G")
        with pytest.raises(BadInput, match="no room"):
            wartable.new("dungeon", **given)
        with pytest.raises(BadInput, match=r"^prizes\.csv, line 1"):
            wartable.new("dungeon", map="prizes.csv", **given)
    flags = ("--set", "width=3", "--set", "height=3", "--games", 1, "--workers", 1)
    assert piped("simulate", "dungeon", "--map", "cellar.txt", *flags).status == 0


def test_a_file_is_not_blamed_for_options_that_it_cannot_put_right():
    with pytest.raises(BadInput, match=r"^A ship of 3 cells cannot fit"):
        wartable.new("battleship", size=2, fleet=(3, 2), layouts="fleet.txt")
    Path("my.toml").write_text("pile_gold = [9, 1]")
    with pytest.raises(BadInput, match=r"^my\.toml.*pile_gold"):
        wartable.new("dungeon", rules="my.toml", map="cellar.txt", width=3, height=3)


def test_a_rules_file_may_keep_the_fence_that_it_was_copied_with():
    Path("my.toml").write_text("```toml\nwidth = 12\n```\n")
    assert wartable.new("dungeon", rules="my.toml").options.width == 12
    Path("my.toml").write_text("\n```\nwidth = = 12\n```\n")
    with pytest.raises(BadInput, match="at line 3"):
        wartable.new("dungeon", rules="my.toml")
