"""The command that starts a game of your own."""

import re
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Annotated

import typer

from wartable.cli.flags import Commands, app
from wartable.engine.errors import BadInput, quoted

LONGEST_NAME = 30

# Each file of the package, and its template.
_FILES = {
    "pyproject.toml": "pyproject.toml.txt",
    "$package/__init__.py": "game.py.txt",
    "$package/rules.md": "rules.md.txt",
    "test_$name.py": "test.py.txt",
}
_NEXT = """Wrote the folder $name. The game's code is in $name/$package/__init__.py. Next:
  pip install -e ./$name pytest
  wartable play $name
  pytest $name"""

game = typer.Typer(help="Create a game of your own.", no_args_is_help=True, cls=Commands)
app.add_typer(game, name="game")


@game.command()
def new(
    title: Annotated[
        str, typer.Argument(metavar="NAME", help='The name of the game, such as "Crazy Eights".')
    ],
) -> None:
    """Create a folder with a working game and its test, for you to change."""
    fields = _fields(title)
    folder = Path(fields["name"])
    try:
        folder.mkdir()
        for place, template in _FILES.items():
            text = files("wartable.cli").joinpath("starters", template).read_text("utf-8")
            path = folder / Template(place).substitute(fields)
            path.parent.mkdir(exist_ok=True)
            path.write_text(Template(text).substitute(fields), "utf-8")
    except FileExistsError:
        raise BadInput(f"{folder} already exists. Move it, or choose another name.") from None
    except OSError as error:
        raise BadInput(f"{folder} was not written: {error.strerror}.") from None
    print(Template(_NEXT).substitute(fields))


def _fields(title: str) -> dict[str, str]:
    if len(title) > LONGEST_NAME or not re.fullmatch(r"[A-Za-z][A-Za-z0-9 _-]*", title):
        raise BadInput(
            f"{quoted(title)} cannot be the name of a game. Start with a letter, and use up to "
            f"{LONGEST_NAME} English letters, digits, spaces and hyphens."
        )
    words = [word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", title)]
    name = "".join(words).lower()
    if name in entry_points(group="wartable.games").names:
        raise BadInput(f"A game named {name} is already installed. Choose another name.")
    # The prefix keeps a game named `chess` or `random` from hiding another module.
    package = f"wartable_{name}"
    return {"name": name, "package": package, "title": " ".join(words), "Class": "".join(words)}
