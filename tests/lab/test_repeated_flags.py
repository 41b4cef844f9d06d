import pytest
from support.commands import piped
from support.lab import found
from typer.core import TyperGroup, TyperOption
from typer.main import get_command

from wartable.cli.flags import app


def single_flags(command, words=()):
    if isinstance(command, TyperGroup):
        for name, inner in command.commands.items():
            yield from single_flags(inner, (*words, name))
    for flag in command.params:
        if isinstance(flag, TyperOption) and not (flag.multiple or flag.is_flag):
            yield words, flag.opts[0]


def test_every_command_refuses_every_single_flag_given_twice():
    flags = list(single_flags(get_command(app)))
    assert {(("bot", "try"), "--record"), (("play",), "--rules")} <= {*flags}
    for words, flag in flags:
        # With --help, a flag that slipped through would start nothing.
        ran = piped(*words, flag, "1", f"{flag}=2", "--help")
        assert ran.status == 2
        assert f"{flag} takes one value, but is given 2 times" in ran.err


def test_players_add_up():
    report = found("simulate", "field", "--games", 1, "--players", "classic", "--players", "random")
    assert report["players"] == ["classic", "random"]


@pytest.mark.parametrize(
    "words",
    [
        ("simulate", "--set", "size=3", "--set", "Size=4"),
        ("sweep", "--vary", "size=3,4", "--vary", "size=5,6"),
        ("balance", "--vary", "size=3,4", "--vary", "size=5,6"),
    ],
)
def test_one_option_cannot_be_given_twice(words):
    ran = piped(*words, "field", "--games", 2)
    assert ran.status == 2
    assert "different" in ran.err
