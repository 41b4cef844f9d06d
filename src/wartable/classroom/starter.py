"""Writes a working bot to start from: a language's template, with a game's own `choose` in it."""

import json
import textwrap
from importlib.resources import files
from pathlib import Path

from wartable.engine import parts
from wartable.engine.errors import BadInput, printable, unknown
from wartable.engine.game import Game
from wartable.engine.match import Match

STARTERS = {"python": "bot.py", "java": "Bot.java", "javascript": "bot.js"}
MOVES_BEFORE_SAMPLE = 30
SAMPLE_WIDTH = 92

_OWN = Path(str(files("wartable.classroom")), "starters")


def write_starter(file: Path | None, language: str | None, game: Game | None) -> Path:
    by_suffix = {Path(name).suffix: one for one, name in STARTERS.items()}
    if file and not language and file.suffix in (".mjs", ".cjs"):
        raise BadInput("The JavaScript starter is a .js file. Give a name that ends in .js.")
    language = (language or by_suffix.get(file.suffix if file else "", "python")).lower()
    if language not in STARTERS:
        raise BadInput(unknown("language", language, STARTERS))
    starter = Path(STARTERS[language])
    file = starter if file is None else file / starter if file.is_dir() else file
    if file.suffix != starter.suffix:
        file = file.with_name(file.name + starter.suffix)
    text = starter_text(starter, game)
    try:
        with file.open("xb") as stream:
            stream.write(text.encode())
    except OSError as error:
        raise BadInput(f"{printable(str(file))} was not written: {error.strerror}.") from None
    return file


def starter_text(starter: Path, game: Game | None) -> str:
    folders = [parts.find_path(game.package, "starters") if game else None, _OWN]
    chooses = [folder / f"choose{starter.suffix}.txt" for folder in folders if folder]
    choose = next(one for one in chooses if one.exists()).read_text("utf-8")
    sign = "#" if starter.suffix == ".py" else "//"
    sample = "".join(f"{sign} {line}\n" for line in _sample(game)) + "\n" if game else ""
    frame = (_OWN / f"{starter}.txt").read_text("utf-8")
    if game:
        frame = frame.replace("GAME", game.name)
    return frame.replace("SAMPLE\n", sample).replace("CHOOSE\n", choose)


def _sample(game: Game) -> list[str]:
    """A real view, from the last choice in the first moves of a random game."""
    match = Match(game, game.options(), seed=1)
    view, legal = match.view(match.to_move), match.legal()
    while match.outcome is None and match.move_count < MOVES_BEFORE_SAMPLE:
        if len(match.legal()) > 1:
            view, legal = match.view(match.to_move), match.legal()
        match.play(match.bot_move("random"))
    lines = [f"In one game, the view was this. For the rules, run: wartable rules {game.name}"]
    for name, value in view.items():
        lines += _wrapped(f"{json.dumps(name)}: {json.dumps(value)}")
    return [*lines, "And `legal` was:", *_wrapped(json.dumps(list(legal)))]


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(
        text,
        SAMPLE_WIDTH,
        initial_indent="  ",
        subsequent_indent="      ",
        max_lines=4,
        placeholder=" ...",
    )
