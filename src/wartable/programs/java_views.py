"""Writes a Java class for each game's view, from the game's description of it."""

import re
import textwrap
from functools import cache
from pathlib import Path

from wartable.engine.registry import all_games
from wartable.engine.view_fields import Shape, described

PACKAGE = "wartable"

_PRIMITIVES = {int: "int", float: "double", bool: "boolean"}
_CLASSES = {int: "Integer", float: "Double", bool: "Boolean", str: "String"}
_INDENT = "    "

_HEADER = """\
// Wartable wrote this file for your editor. It uses its own copy when your bot plays.
package wartable;

import java.util.*;
import java.util.function.Function;

"""
_READERS = """\
private static int readInt(Object value) {
    if (value instanceof Integer) return (Integer) value;
    throw new IllegalArgumentException("With these options, the view holds " + value
            + ", which is too large for an int. Let choose take a View, and use number(name).");
}

private static <T> List<T> readList(Object value, Function<Object, T> read) {
    List<T> items = new ArrayList<>();
    for (Object item : (List<?>) value) items.add(read.apply(item));
    return items;
}

private static <T> Map<String, T> readMap(Data data, Function<Object, T> read) {
    Map<String, T> items = new LinkedHashMap<>();
    for (String name : data.names()) items.put(name, read.apply(data.get(name)));
    return items;
}"""


@cache
def java_sources() -> dict[str, str]:
    """Each file's text by its name, for every installed game that describes its view."""
    views = filter(None, map(described, all_games()))
    return {f"{_class_name(view)}.java": _HEADER + _view_class(view) + "\n" for view in views}


def editor_sources() -> dict[str, str]:
    """Every class that a bot's code can name."""
    bases = [Path(__file__).with_name("java_host") / name for name in ("Data.java", "View.java")]
    return {file.name: file.read_text("utf-8") for file in bases} | java_sources()


def _class_name(shape: Shape) -> str:
    assert shape.source
    return shape.source.__name__


def _view_class(view: Shape) -> str:
    name = _class_name(view)
    inner = [_tuple_class(one) if one.kind is tuple else _dict_class(one) for one in _parts(view)]
    members = [*_fields(view), _constructor(view, f"public {name}(View source)"), *inner, _READERS]
    return _class(view, f"public final class {name} extends View", members)


def _parts(shape: Shape) -> list[Shape]:
    """The shapes inside this one that need a class, each once."""
    inside = [shape.item] if shape.item else [field for _, field in shape.fields]
    found = [part for one in inside for part in (one, *_parts(one)) if part.source]
    return list({part.source: part for part in found}.values())


def _dict_class(shape: Shape) -> str:
    name = _class_name(shape)
    members = [*_fields(shape), _constructor(shape, f"{name}(Data source)")]
    return _class(shape, f"public static final class {name} extends Data", members)


def _tuple_class(shape: Shape) -> str:
    """It is a value, so a bot can make one, compare two, and keep them in a set."""
    name, names = _class_name(shape), [_camel(name) for name, _ in shape.fields]
    fields = [field for _, field in shape.fields]
    parameters = ", ".join(f"{_type(one)} {to}" for to, one in zip(names, fields, strict=True))
    read = ", ".join(_read(one, f"source.get({index})") for index, one in enumerate(fields))
    is_same = f"other instanceof {name} && values().equals((({name}) other).values())"
    members = [
        *_fields(shape),
        _block(f"public {name}({parameters})", [f"this.{one} = {one};" for one in names]),
        _block(f"{name}(List<?> source)", [f"this({read});"]),
        _block("private List<?> values()", [f"return Arrays.asList({', '.join(names)});"]),
        _block("@Override\npublic boolean equals(Object other)", [f"return {is_same};"]),
        _block("@Override\npublic int hashCode()", ["return values().hashCode();"]),
        _block("@Override\npublic String toString()", ["return values().toString();"]),
    ]
    return _class(shape, f"public static final class {name}", members)


def _fields(shape: Shape) -> list[str]:
    return [
        f"{_javadoc(_about(field))}\npublic final {_type(field)} {_camel(name)};"
        for name, field in shape.fields
    ]


def _about(field: Shape) -> str:
    sentences = [re.sub(r"`\w+`", lambda name: _camel(name[0]), field.about)]
    if field.choices:
        listed = ", ".join(f'`"{choice}"`' for choice in field.choices)
        sentences.append(f"It is one of {listed}: compare it with `equals`.")
    if field.may_be_null:
        sentences.append("It may be null.")
    if field.item and field.item.may_be_null:
        sentences.append("An item may be null.")
    return " ".join(sentences)


def _constructor(shape: Shape, head: str) -> str:
    values = {_camel(name): _read(field, f'get("{name}")') for name, field in shape.fields}
    return _block(head, ["super(source);", *(f"{to} = {value};" for to, value in values.items())])


def _type(shape: Shape, is_boxed: bool = False) -> str:
    if shape.item:
        item = _type(shape.item, is_boxed=True)
        return f"List<{item}>" if shape.kind is list else f"Map<String, {item}>"
    if shape.kind in _PRIMITIVES and not (is_boxed or shape.may_be_null):
        return _PRIMITIVES[shape.kind]
    return _CLASSES.get(shape.kind) or _class_name(shape)


def _read(shape: Shape, value: str, depth: int = 1) -> str:
    """The Java expression that turns a parsed JSON value into this shape."""
    if shape.item:
        each = f"item{depth} -> {_read(shape.item, f'item{depth}', depth + 1)}"
        read = f"readList({value}, {each})"
        read = read if shape.kind is list else f"readMap((Data) {value}, {each})"
    elif shape.source:
        read = f"new {_class_name(shape)}(({'List<?>' if shape.kind is tuple else 'Data'}) {value})"
    elif shape.kind is int:
        read = f"readInt({value})"
    elif shape.kind is float:
        read = f"((Number) {value}).doubleValue()"
    else:
        read = f"({_CLASSES[shape.kind]}) {value}"
    return f"{value} == null ? null : {read}" if shape.may_be_null else read


def _class(shape: Shape, head: str, members: list[str]) -> str:
    return f"{_javadoc(shape.source.__doc__ or '')}\n" + _block(head, ["\n\n".join(members)])


def _block(head: str, lines: list[str]) -> str:
    return head + " {\n" + textwrap.indent("\n".join(lines), _INDENT) + "\n}"


def _javadoc(text: str) -> str:
    text = re.sub("`([^`]+)`", r"{@code \1}", text)
    return "\n * ".join(textwrap.wrap(f"/** {text}", 88, break_on_hyphens=False)) + " */"


def _camel(name: str) -> str:
    return re.sub("_([a-z])", lambda letter: letter[1].upper(), name)
