"""A student's page of feedback: the games that it shows, and its upload to Moodle or Canvas."""

import base64
import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rich.color import parse_rgb_hex
from rich.terminal_theme import TerminalTheme

from wartable.analysis.review import review
from wartable.analysis.review_text import Scene, story
from wartable.engine.errors import printable
from wartable.engine.match import Match
from wartable.programs.explanations import fatal_trace
from wartable.programs.program import Program, Student
from wartable.runs.report import template
from wartable.terminal.still import OffScreen
from wartable.tournaments.folder import FEEDBACK, PAGE, file_stem
from wartable.words import counted

PICTURE_COLUMNS = {"wide": 72, "narrow": 40}  # the page shows the one that suits the screen
PICTURE_LINES = 60

# Black, red, green, yellow, blue, magenta, cyan and white, to be read on the page's dark panel.
_COLOURS = ["14130f", "ff7b72", "7ee787", "f2cc60", "79c0ff", "d2a8ff", "76e3ea", "ffffff"]
_RGB = [parse_rgb_hex(colour) for colour in _COLOURS]
_THEME = TerminalTheme(_RGB[0], _RGB[-1], [*_RGB], [parse_rgb_hex("8b8b8b"), *_RGB[1:]])

FIRST_LINES, LAST_LINES, LINE_LENGTH = 8, 32, 300  # shown of a long text

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)
_UPLOADS = {
    "moodle": 'In Moodle, choose "Upload multiple feedback files in a zip" and give it {}.',
    "canvas": 'In Canvas, choose "Re-Upload Submissions" and give it {}.',
}

Files = dict[str, bytes]  # by their names


@dataclass(frozen=True)
class Picture:
    html: str
    columns: int


@dataclass(frozen=True)
class CostlyMove:
    scene: Scene
    pictures: dict[str, Picture]  # what the bot could see when it chose, for each kind of screen
    printed: str


@dataclass
class GameSection:
    """A game on the page."""

    heading: str
    where: str
    file: str = ""  # the name of its record, if there is anything to watch
    record: bytes = b""
    note: str = ""
    advice: str = ""
    report: str = ""
    output: str = ""
    output_label: str = ""  # an error needs none
    verdict: str = ""
    luck: Sequence[str] = ()
    moves: list[CostlyMove] = field(default_factory=list)


def add_review(shown: GameSection, match: Match, seat: int, printed: Mapping[int, str]) -> None:
    """It raises BadInput if the game is too long to review."""
    told, match = story(match, review(match, [seat])[0]), match.copy()
    shown.verdict, shown.luck = told.verdict, told.luck
    for scene in told.moments:
        match.seek(scene.move - 1)
        output = "".join(printed.get(scene.move + part, "") for part in range(len(scene.played)))
        pictures = {kind: _picture(match, seat, width) for kind, width in PICTURE_COLUMNS.items()}
        shown.moves.append(CostlyMove(scene, pictures, output))


def _picture(match: Match, seat: int, columns: int) -> Picture:
    """The terminal's picture, which every game has."""
    screen = OffScreen(match.game, match.names, columns)
    lines = screen.lines(match.view(seat), seat)[:PICTURE_LINES]
    for line in lines:
        line.rstrip()
    html = screen.html(lines, _THEME)
    return Picture(html, max((line.cell_len for line in lines), default=1))


def add_report(shown: GameSection, reason: str, report: str) -> None:
    """Puts first any advice, and the error or else the last output. The rest are details."""
    # Its first line is the reason, which the heading gives.
    details, _, output = report.partition("\n")[2].partition("Its output ends:\n")
    shown.advice, _, details = f"\n{details}".partition("\n\n")  # a blank line ends any advice
    shown.advice = shown.advice.strip()
    is_compilers = reason.startswith("does not compile")
    shown.output = output if is_compilers else fatal_trace(reason, output)
    if not shown.output:
        shown.output = "".join(output.splitlines(keepends=True)[-FIRST_LINES:])
        shown.output_label = "Your bot's last output:"
    if earlier := output.removesuffix(shown.output):
        details += f"Its earlier output:\n{earlier}"
    shown.report = details.strip()


def _excerpt(text: str) -> str:
    lines = [printable(line) for line in text.expandtabs().splitlines()]
    if (left_out := len(lines) - FIRST_LINES - LAST_LINES) > 1:
        lines[FIRST_LINES:-LAST_LINES] = [f"[{left_out:,} lines are left out]"]
    return "\n".join(line[:LINE_LENGTH] + " …" * (len(line) > LINE_LENGTH) for line in lines)


def page_files(
    name: str, forfeits: Sequence[GameSection], losses: Sequence[GameSection], **facts: object
) -> Files:
    """The page that the template of this name makes, and its games' records."""
    records = {one.file: one.record for one in (*forfeits, *losses) if one.file}
    html = template("wartable.classroom", name).render(
        frame=template("wartable.classroom", "feedback.html"),
        excerpt=_excerpt,
        counted=counted,
        forfeits=forfeits,
        losses=losses,
        records={file: base64.b64encode(data).decode() for file, data in records.items()},
        **facts,
    )
    return {PAGE: html.encode("utf-8", "replace"), **records}


def deliver(
    programs: Mapping[int, Program],
    pages: Iterable[Files],
    out: Path,
    write: Callable[[str, bytes], object],
) -> list[str]:
    """Writes a folder for each bot and a zip for each platform. Returns how to upload the zips.

    A bot's key is added to its folder's name, if another folder would have that name.
    """
    stems = Counter(_folder_name(one.name).casefold() for one in programs.values())
    packs: defaultdict[str, Files] = defaultdict(dict)
    for (number, program), files in zip(programs.items(), pages, strict=True):
        stem = _folder_name(program.name)
        own = stem if stems[stem.casefold()] == 1 else f"{stem}.{number}"
        for name, data in files.items():
            write(f"{FEEDBACK}/{own}/{name}", data)
        if program.student:
            packs[program.student.platform] |= packed(program.student, files)
    uploads = []
    for platform, files in packs.items():
        write(name := f"{FEEDBACK}-{platform}.zip", _zipped(files))
        uploads.append(_UPLOADS[platform].format(printable(str(out / name))))
    return uploads


def packed(student: Student, files: Files) -> Files:
    """A student's or a group's files, named so that their platform can tell whose they are."""
    if student.platform == "moodle":  # it reads the participant's number from the folder's name
        folders = [one.source for one in student.recipients]
        return {f"{own}/{name}": data for own in folders for name, data in files.items()}
    # Canvas needs the ids of the student and of one of their uploads, and renames our file after
    # that upload. So it gets only the page, which holds the records too.
    # It passes a group's page on to every member.
    numbers = re.match(rf".*?_{re.escape(student.id)}_\d+_", student.source)
    return {numbers[0] + PAGE if numbers else student.source: files[PAGE]}


def _folder_name(name: str) -> str:
    """The same on every system, since a results folder may be copied to Windows."""
    stem = file_stem(name)
    return f"{stem}_" if _WINDOWS_DEVICE.fullmatch(stem) else stem


def _zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in sorted(files.items()):
            archive.writestr(name.encode("utf-8", "replace").decode(), data)
    return buffer.getvalue()
