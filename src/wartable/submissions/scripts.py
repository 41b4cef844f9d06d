"""Makes runnable scripts of code that came in another form: a notebook, `.py.txt`, or UTF-16."""

import codecs
import os
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from wartable.programs.sources import JAVASCRIPT, PYTHON, decoded, language

_NOTEBOOK = ".ipynb"
_NOTEBOOK_COMMAND = re.compile(r"^([ \t]*)(?:![^=\n]|%%?[a-zA-Z]).*", re.MULTILINE)
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun|(?:write)?file +(?:-a +)?\S+\.py\b)")


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def script_name(name: str) -> str | None:
    """`bot.py` for `bot.ipynb`, and for the `bot.py.txt` that Notepad saves."""
    file = Path(name)
    if file.suffix.lower() == _NOTEBOOK:
        return f"{file.stem}.py"
    return file.stem if file.suffix.lower() == ".txt" and language(Path(file.stem)) else None


def needs_converting(file: Path) -> bool:
    if not (file.is_file() and os.access(file, os.R_OK)):
        return False
    if language(file) not in (PYTHON, JAVASCRIPT):  # Java is decoded when it is compiled
        return script_name(file.name) is not None
    with file.open("rb") as stream:
        return stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def convert(files: Sequence[Path]) -> dict[Path, Path]:
    """Write a script for each file that needs one. Returns each script's original."""
    originals = {}
    for file in filter(needs_converting, files):
        script = file.with_name(script_name(file.name) or file.name)
        if script != file and script.exists():
            script = file.with_name(file.name + script.suffix)
            if script.exists():
                continue
        code = decoded(file.read_bytes())
        if file.suffix.lower() == _NOTEBOOK:
            code = _code_of_notebook(code)
        if code:
            script.write_text(code, "utf-8")
            originals[script] = file
    return originals


def _code_of_notebook(text: str) -> str:
    """Empty if it is damaged."""
    try:
        cells = msgspec.json.decode(text, type=_Notebook).cells
    except (msgspec.DecodeError, RecursionError):
        return ""
    codes = ("".join(cell.source) for cell in cells if cell.cell_type == "code")
    python = [code for code in codes if not _OTHER_LANGUAGE.match(code)]
    return _NOTEBOOK_COMMAND.sub(r"\1pass", "\n\n".join(python))
