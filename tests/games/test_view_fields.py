"""Each game's description of its view, against real views."""

import shutil
import subprocess
from functools import cache
from pathlib import Path

import msgspec
import pytest
from support import tally
from support.commands import piped

import wartable
from wartable.engine.registry import find_game
from wartable.engine.view_fields import Field, described, reference
from wartable.programs import java_views

ODD = {
    "armies": [{"draft": True, "units": (1, 3)}, {"draft": True, "army0": {"archers": 1}}],
    "battleship": [{"solo": True, "size": 3, "fleet": (2,)}, {"size": 2, "fleet": (1,)}],
    "dungeon": [
        {"map": ("GF", "PE"), "critical": 0, "wrap_sight": True},
        {"width": 40, "height": 3, "memory": True, "health": 1, "first_need": 1},
    ],
    "field": [{"size": 3, "boosts": (), "attack": 0, "sabotage": "clear", "diagonals": False}],
    "skywars": [{"size": 2, "aggressive_moves": 0}, {"steer": True, "aggressive_moves": 2}],
}


@cache
def real_views(name):
    """Every seat's and a spectator's, from the first move to the last, as JSON."""
    presets = [dict(preset.changes) for preset in find_game(name).all_presets.values()]
    views = {}
    for options in presets + ODD[name]:
        for seed in range(2):
            match = wartable.new(name, seed=seed, **options)
            while True:
                for seat in (*range(match.rules.seats), None):
                    views[msgspec.json.encode(match.view(seat))] = None
                if match.outcome or match.move_count > 400:
                    break
                match.play(match.bot_move("random"))
    return list(views)


def fits(view, description):
    """Decoding refuses a missing or mistyped field. An extra one is lost, so the bytes differ."""
    again = msgspec.json.encode(msgspec.json.decode(view, type=description), order="sorted")
    return again == msgspec.json.encode(msgspec.json.decode(view), order="sorted")


def unused(shape, values, path="view"):
    """What the description allows, but none of these values shows."""
    present = [value for value in values if value is not None]
    if shape.may_be_null and len(present) == len(values):
        yield f"{path} is never null"
    if not present:
        yield f"{path} never has a value"
    yield from (f"{path} is never {one}" for one in shape.choices if one not in present)
    if shape.item:
        groups = [one.values() if shape.kind is dict else one for one in present]
        yield from unused(shape.item, [item for one in groups for item in one], f"{path}[]")
    for index, (name, field) in enumerate(shape.fields):
        key = index if shape.kind is tuple else name
        yield from unused(field, [one[key] for one in present], f"{path}.{name}")


@pytest.mark.parametrize("name", ODD)
def test_a_description_says_exactly_what_real_views_hold(name):
    shape = described(find_game(name))
    assert [view for view in real_views(name) if not fits(view, shape.source)][:1] == []
    assert list(unused(shape, [msgspec.json.decode(view) for view in real_views(name)])) == []
    assert all(field.about.endswith(".") for field in reference(find_game(name)))


def test_that_check_finds_an_extra_a_missing_and_a_mistyped_field():
    description, view = described(find_game("skywars")).source, real_views("skywars")[0]
    assert not fits(view.replace(b'"speed"', b'"extra":1,"speed"'), description)
    for old, new in [(b'"speed":1,', b""), (b'"speed":1', b'"speed":1.0')]:
        with pytest.raises(msgspec.ValidationError):
            fits(view.replace(old, new), description)


def test_the_reference_names_inner_fields_and_is_shown_with_the_rules():
    types = {field.path: field.type for field in reference(find_game("battleship"))}
    assert types["seas[i].marks"] == "string"
    assert types["seas[i].ships"] == "list of lists of strings, or None"
    assert "seas[i].marks" in piped("rules", "battleship").out


def test_a_game_with_no_description_has_a_reference_from_its_real_views(monkeypatch):
    tally.install(monkeypatch, "FIRST")
    assert Field("points", "whole number", "") in reference(find_game("tally"))


# Reads each view into its class, and writes the class's own fields back as JSON.
ECHO = """package wartable;
import java.util.*;
import java.util.stream.*;

class Echo {
    public static void main(String[] arguments) throws Exception {
        Data start = Json.read("{'seat':0,'seats':2,'game':'','options':{}}".replace('\\'', '"'));
        for (Scanner lines = new Scanner(System.in); lines.hasNext(); ) {
            Class<?> type = Class.forName("wartable." + lines.next());
            View view = new View(start, Json.read(lines.nextLine().trim()));
            System.out.println(json(type.getConstructor(View.class).newInstance(view)));
        }
    }

    static String json(Object value) throws Exception {
        if (value instanceof String) return Json.quoted((String) value);
        if (value == null || value instanceof Number || value instanceof Boolean) return "" + value;
        List<String> parts = new ArrayList<>();
        if (value instanceof List) {
            for (Object item : (List<?>) value) parts.add(json(item));
        } else if (value instanceof Map) {
            for (var one : ((Map<?, ?>) value).entrySet()) {
                parts.add(json(one.getKey()) + ":" + json(one.getValue()));
            }
        } else {
            for (var field : value.getClass().getDeclaredFields()) {
                String name = json(field.getName().replaceAll("[A-Z]", "_$0").toLowerCase());
                parts.add((value instanceof Data ? name + ":" : "") + json(field.get(value)));
            }
        }
        String all = String.join(",", parts);
        return value instanceof Data || value instanceof Map ? "{" + all + "}" : "[" + all + "]";
    }
}
"""


@pytest.mark.skipif(not shutil.which("javac"), reason="java is not installed")
def test_the_java_classes_hold_just_what_real_views_hold():
    for name, text in {**java_views.editor_sources(), "Echo.java": ECHO}.items():
        Path(name).write_text(text)
    reader = Path(java_views.__file__).with_name("java_host") / "Json.java"
    checks = ("-Xdoclint:all,-missing", "-Werror")
    subprocess.run(["javac", *checks, "-d", ".", reader, *Path().glob("*.java")], check=True)
    views = [
        (described(find_game(name)).source.__name__, view.decode())
        for name in ODD
        for view in real_views(name)[:: len(real_views(name)) // 20]
    ]
    sent = "".join(f'{kind} {{"events":[],"view":{view}}}\n' for kind, view in views)
    echoed = subprocess.check_output(["java", "wartable.Echo"], input=sent, text=True).splitlines()
    for line, (_, view) in zip(echoed, views, strict=True):
        assert msgspec.json.decode(line) == msgspec.json.decode(view)
