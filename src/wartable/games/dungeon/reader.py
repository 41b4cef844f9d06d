"""Reads a map as people save it, and points at the cell where one goes wrong."""

import re
from collections import Counter

from wartable.engine.errors import quoted
from wartable.engine.options import Options
from wartable.engine.text import Source
from wartable.games.dungeon.options import MAX_SIDE

_PLAIN_SIGNS = str.maketrans("–−‐‑egfp", "----EGFP")
_BETWEEN_CELLS = re.compile(r'[\s,;|"]+')
_CELL = re.compile(r'[^\s,;|"]')
_SIZE = re.compile(r"\W*([0-9]{1,9})\s*[\s,;xX×]\s*([0-9]{1,9})[\s,;]*")
_COMMENT = re.compile(r"\s*#+\s*[^\W\d_]{2,}.*")


def read_map(source: Source, options: Options) -> list[str]:
    lines = [
        (number, line)
        for number, line in source.rows()
        if _CELL.search(line) and not _is_comment(line)
    ]
    heading: list[tuple[int, str]] = []
    while len(heading) < len(lines) and _is_heading(lines[len(heading)][1]):
        heading.append(lines[len(heading)])
    lines = lines[len(heading) :]
    if not lines:
        raise source.error("there is no map here. Draw rows of - E G and F.", 1, 1)
    if len(lines) > MAX_SIDE:
        raise source.error(f"a map may have {MAX_SIDE:,} rows at most.", lines[MAX_SIDE][0], 1)

    rows = [_row(source, number, line) for number, line in lines]
    _check_shape(source, lines, rows)
    _check_heading(source, heading, len(rows[0]), len(rows))
    _check_start(source, lines, rows)
    if not any("F" in row for row in rows):
        raise source.error(
            "the map that starts here has no finish. Put an F on it.", lines[0][0], 1
        )
    return [row.replace("P", "-") for row in rows]


def _signs(line: str) -> str:
    return _BETWEEN_CELLS.sub("", line).translate(_PLAIN_SIGNS)


def _is_comment(line: str) -> bool:
    return bool(_COMMENT.fullmatch(line)) and _is_heading(line)


def _is_heading(line: str) -> bool:
    """A size, or words: anything else is a row, so a mistyped first row is never skipped."""
    words = re.findall(r"[^\W\d_]{3,}", line)
    worded = any(len(set(word.upper()) - set("EGFP")) >= 2 for word in words)
    return bool(_SIZE.fullmatch(line)) or (worded and "--" not in _signs(line).strip("-"))


def _column(line: str, cell: int) -> int:
    """Where in the line a cell stands, or the line's end if it has no such cell."""
    for index, found in enumerate(_CELL.finditer(line)):
        if index == cell:
            return found.start() + 1
    return len(line) + 1


def _row(source: Source, number: int, line: str) -> str:
    row = _signs(line)
    if odd := re.search("[^-EGFP]", row):
        raise source.error(
            f"{quoted(odd[0])} is no sign of this game. "
            "Use - for empty, E for an enemy, G for gold and F for a finish.",
            number,
            _column(line, odd.start()),
        )
    if len(row) > MAX_SIDE:
        raise source.error(
            f"a map may have {MAX_SIDE:,} columns at most.", number, _column(line, MAX_SIDE)
        )
    return row


def _check_shape(source: Source, lines: list[tuple[int, str]], rows: list[str]) -> None:
    [(width, _)] = Counter(map(len, rows)).most_common(1)
    for (number, line), row in zip(lines, rows, strict=True):
        if len(row) != width:
            raise source.error(
                f"this row has {len(row)} cells where others have {width}. Make them equal.",
                number,
                _column(line, width),
            )
        if gap := re.search(r"([,;])\s*\1(?=.*[^\s,;])", line):
            raise source.error("a cell is blank. Write - for an empty one.", number, gap.end())


def _check_heading(source: Source, heading: list[tuple[int, str]], width: int, height: int) -> None:
    for number, line in heading:
        size = _SIZE.fullmatch(line)
        if size and sorted(map(int, size.groups())) != sorted((width, height)):
            raise source.error(
                f"this gives the size as {size[1]} by {size[2]}, but the map is {width} by "
                f"{height}. Mend one of them.",
                number,
                1,
            )
        signs = _signs(line)
        if not size and len(signs) == width and signs.count("-") * 3 >= width:
            _row(source, number, line)  # more like a row with a word typed into it


def _check_start(source: Source, lines: list[tuple[int, str]], rows: list[str]) -> None:
    for (number, line), row in zip(lines, rows, strict=True):
        last = number == lines[-1][0]
        if last and row[0] not in "-P":
            raise source.error(
                f"the player starts here, at the bottom left, so {row[0]} cannot. Write - or P.",
                number,
                _column(line, 0),
            )
        if (cell := row.find("P", 1 if last else 0)) >= 0:
            raise source.error(
                "P can only be at the bottom left, where the player starts. Write - here.",
                number,
                _column(line, cell),
            )
