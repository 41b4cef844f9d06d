"""A bot's command is split as its system's shell would split it."""

import sys
from pathlib import Path

import pytest
from support.commands import piped

from wartable.programs import command_line

PATH = r"C:\My Bots\m.pt"


@pytest.mark.parametrize(
    ("system", "command", "words"),
    [
        ("win32", f'py bot.py --model="{PATH}"', ["py", "bot.py", f"--model={PATH}"]),
        ("win32", f'"{PATH}" #1 ""', [PATH, "#1", ""]),
        ("win32", r"py C:\O'Brien\bot.py", ["py", r"C:\O'Brien\bot.py"]),
        ("linux", r"""sh -c 'echo "hi"' my\ bot""", ["sh", "-c", 'echo "hi"', "my bot"]),
    ],
)
def test_a_command_splits_into_words_and_joins_again(monkeypatch, system, command, words):
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", system)
        split, again = command_line.split(command), command_line.split(command_line.join(words))
    assert split == again == words


def test_a_bot_gets_a_quoted_path_whole():
    Path("bot.py").write_text("import sys; open('given', 'w').write(sys.argv[1])")
    piped("bot", "check", "skywars", f'"{sys.executable}" bot.py --model="{PATH}"')
    assert Path("given").read_text() == f"--model={PATH}"
