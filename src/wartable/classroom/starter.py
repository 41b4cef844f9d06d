"""Writes a working bot to start from: a language's template, with a game's own `choose` in it."""

import re
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from wartable.engine import parts
from wartable.engine.errors import BadInput, printable, quoted, unknown
from wartable.engine.game import Game
from wartable.engine.game_file import as_typed
from wartable.programs.java_views import PACKAGE, editor_sources

STARTERS = {"python": "bot.py", "java": "Bot.java", "javascript": "bot.js"}

_OWN = Path(str(files("wartable.classroom")), "starters")
_LANGUAGES = {".py": "python", ".java": "java", ".js": "javascript", ".mjs": "javascript"}
_JAVA_WORDS = re.compile(
    "_|abstract|assert|boolean|break|byte|case|catch|char|class|const|continue|default|do|double|"
    "else|enum|extends|false|final|finally|float|for|goto|if|implements|import|instanceof|int|"
    "interface|java|long|native|new|null|package|permits|private|protected|public|record|return|"
    "sealed|short|static|strictfp|super|switch|synchronized|this|throw|throws|transient|true|try|"
    "var|void|volatile|wartable|while|yield"
)


def write_starter(file: Path | None, language: str | None, game: Game | None) -> Path:
    if file and not language and file.suffix == ".cjs":
        raise BadInput("The JavaScript starter is a module. Give a name that ends in .js or .mjs.")
    language = (language or _LANGUAGES.get(file.suffix if file else "", "python")).lower()
    if language not in STARTERS:
        raise BadInput(unknown("language", language, STARTERS))
    starter = Path(STARTERS[language])
    file = starter if file is None else file / starter if file.is_dir() else file
    if _LANGUAGES.get(file.suffix) != language:
        file = file.with_name(file.name + starter.suffix)
    if language == "java":
        _check_class_name(file.stem, game)
    try:
        _create(file, starter_text(file, game))
        if language == "java":
            _write_editor_files(file.with_name(PACKAGE))
    except OSError as error:
        shown = printable(str(error.filename or file))
        raise BadInput(f"{shown} was not written: {error.strerror}.") from None
    return file


def starter_text(file: Path, game: Game | None) -> str:
    """The text for a file of this name."""
    starter = Path(STARTERS[_LANGUAGES[file.suffix]])
    folders = [parts.find_path(game.package, "starters") if game else None, _OWN]
    chooses = [folder / f"choose{starter.suffix}.txt" for folder in folders if folder]
    typed = as_typed(game) if game else "GAME"
    if not re.fullmatch(r"[\w./-]+", typed):  # as for THIS_FILE, below
        typed = "GAME"
    words = {
        "CHOOSE\n": next(one for one in chooses if one.exists()).read_text("utf-8"),
        "RULES": f"{typed} --preset {game.recommended}" if game else typed,
        "GAME": typed,
        "CLASS": file.stem,
        # Any other name could end the comment that it is in, or need quotes in a shell.
        "THIS_FILE": file.name if re.fullmatch(r"[\w.-]+", file.name) else "THIS_FILE",
    }
    frame = (_OWN / f"{starter}.txt").read_text("utf-8")
    return re.sub("|".join(words), lambda word: words[word[0]], frame)


def _check_class_name(name: str, game: Game | None) -> None:
    code = re.sub(r'//.*|/\*.*|".*?"|class Bot', "", starter_text(Path("Bot.java"), game))
    taken = {*re.findall(r"\b[A-Z]\w+", code), *(Path(one).stem for one in editor_sources())}
    if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name):
        cause = "must start with a letter, and hold only A to Z, a to z, digits and _"
    elif _JAVA_WORDS.fullmatch(name) or name in taken:
        cause = "already means something else in this bot"
    else:
        return
    raise BadInput(
        f"A Java class is named after its file, and the name {quoted(name)} {cause}. "
        "Try MyBot.java."
    )


def _write_editor_files(folder: Path) -> None:
    """Compilers and editors look for a package in the folder of its name, with no settings."""
    folder.mkdir(exist_ok=True)
    for name, text in editor_sources().items():
        with suppress(FileExistsError):
            _create(folder / name, text)


def _create(file: Path, text: str) -> None:
    with file.open("xb") as stream:
        stream.write(text.encode())
