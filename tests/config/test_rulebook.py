import json
import re
from dataclasses import replace

import pytest

import wartable
from wartable.config.rulebook import facts, filled
from wartable.engine.errors import BadInput
from wartable.engine.game import Game
from wartable.engine.parts import find_path
from wartable.engine.registry import find_game
from wartable.service.catalogue import describe

GAMES = ("field", "armies", "battleship", "dungeon", "skywars")
GIANTS = [{"name": "giants", "power": {"elves": 1.125}, "defends": ["elves"]}, {"name": "elves"}]


def rules(name, **options):
    match = wartable.new(name, **options)
    return " ".join(filled(match.game, match.options).split())


@pytest.fixture
def written(monkeypatch):
    def field_with(text):
        monkeypatch.setattr(Game, "rulebook", lambda _: text)
        return replace(find_game("field"))

    return field_with


@pytest.mark.parametrize(
    ("game", "options", "usual", "changed"),
    [
        ("field", {"size": 7}, "5 by 5", "7 by 7"),
        ("field", {"diagonals": False}, "so is a diagonal", "A diagonal does not count"),
        ("field", {"sabotage": "clear"}, "Take one of their", "squares free again"),
        ("field", {"coins": (1, 6000)}, "has 3,000 coins", "1 coin and the second has 6,000"),
        ("field", {"attack_dice": 2, "attack": 7}, "chance is 60%", "chance is 44%"),
        ("field", {"square_price": (900, 900)}, "for 1,000 to 2,500 coins", "for 900 coins"),
        ("armies", {"draft": True}, "An army is random", "pick your units in secret"),
        ("armies", {"army1": {"archers": 3}}, "Each army has 20", "the second has 3 units"),
        ("armies", {"types": GIANTS}, "Archers", "| G | 0.50 | 1.1250 |"),
        ("battleship", {"touching": False}, "Ships may touch", "Ships may not touch"),
        ("battleship", {"extra_shot": False}, "fire again", "one shot in each turn"),
        ("battleship", {"solo": True}, "other player", "as few shots"),
        ("battleship", {"fleet": (2, 5, 2)}, "4 ships of 1 cell", "5 cells and 2 ships of 2"),
        ("dungeon", {"preset": "vault"}, "11 enemies", "You take 400 gold"),
        ("dungeon", {"memory": True}, "The fog returns", "stay on the map"),
        ("dungeon", {"enemies": 1}, "on each side of the finish", "1 enemy and"),
        ("dungeon", {"map": ("-F", "--")}, "10 by 10", "made by hand"),
        ("skywars", {"preset": "pilot"}, "Luck decides", "Only 10 of your moves"),
        ("skywars", {"aggressive_moves": 0, "size": 5}, "4 by 4", "no move may be aggressive"),
        ("skywars", {"enemies": [{"name": "a|*b*"}]}, "BattleStar", r"| a\|\*b\* | 100% |"),
    ],
)
def test_the_rules_describe_the_options_in_play(game, options, usual, changed):
    before, after = rules(game), rules(game, **options)
    assert (usual in before, changed in before) == (True, False)
    assert (usual in after, changed in after) == (False, True)
    assert not re.search(r"[{}\0]|!\[|<!--", before + after)


@pytest.mark.parametrize("name", GAMES)
def test_every_number_and_switch_among_the_options_changes_the_rules(name):
    options, usual = find_game(name).options(), rules(name)
    for option in set(options.__struct_fields__) - {"max_turns"}:
        match getattr(options, option):
            case bool(value):
                other = not value
            case int(value):
                other = value + 1
            case float(value):
                other = value / 2
            case (int() | float() as least, int() | float() as most):
                other = (least, most + 1)
            case _:
                continue
        assert rules(name, **{option: other}) != usual, option


def test_an_old_dungeon_keeps_its_own_rule_for_a_level():
    game = find_game("dungeon")
    assert "more than 2,000" in filled(game, game.options())
    assert "at least 2,000" in filled(game.at_version(1), game.options())


@pytest.mark.parametrize(
    ("name", "option", "one", "other"),
    [
        ("dungeon", "map", ("-F", "--"), ("GEEG", "EFEE", "-GGG")),
        ("battleship", "layouts", (("A1 across 4",),), (("B2 down 4",),)),
    ],
)
def test_the_facts_tell_nothing_of_a_secret(name, option, one, other):
    game = find_game(name)
    told = [json.dumps(facts(game, game.options(**{option: value}))) for value in (one, other)]
    assert told[0] == told[1]


@pytest.mark.parametrize("name", GAMES)
def test_a_rulebook_opens_with_its_goal_and_is_drawn_with_the_games_sprites(name):
    game = find_game(name)
    text = filled(game, game.options())
    assert re.fullmatch(r"\*\*.{20,100}\*\*", text.split("\n\n")[1])
    assert 1 <= text.count("```text") <= 2
    sprites = (find_path(game.package, "static") / "sprites.svg").read_text("utf-8")
    named = set(re.findall(r"\]\(#([\w-]+)\)", game.rulebook()))
    assert set() < named <= set(re.findall(r'<symbol id="([^"]+)"', sprites))


def test_a_plain_rulebook_is_left_as_it_is(written):
    text = "A set is {1, 2}, {{size}} or {{#size}}![X](#x){{/size}}.\n\n\n\nEnd."
    game = written(text)
    assert filled(game, game.options()) == text
    assert describe(game)["rule_facts"] is None


def test_a_part_that_does_not_apply_leaves_no_gap(written):
    game = written("<!-- template -->\n- a\n- {{^diagonals}}b{{/diagonals}}\n- {{size}} {c}\n")
    assert filled(game, game.options()) == "- a\n- 5 {c}\n"


@pytest.mark.parametrize("name", ["sise", "boosts"])
def test_a_rulebook_can_name_only_an_open_option(written, name):
    game = written("<!-- template -->\n{{" + name + "}}")
    with pytest.raises(BadInput, match=f"rules.md.*'{name}'"):
        filled(game, game.options())
