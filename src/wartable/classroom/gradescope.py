"""Writes a Gradescope autograder, and marks one submission when Gradescope runs it."""

import hashlib
import io
import os
import secrets
import sys
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import msgspec

from wartable.classroom.goals import Attempt, requirement
from wartable.classroom.marks import Mark, grade_one
from wartable.classroom.rubric import Rubric, load_rubric
from wartable.engine.errors import BadInput
from wartable.engine.game import Game
from wartable.engine.outputs import FileKind, starts_with, write_output
from wartable.engine.registry import find_game
from wartable.programs import sandbox
from wartable.programs.program import Limits, Program
from wartable.programs.scratch import new_folder
from wartable.runs.report import writing
from wartable.submissions import archives, submission

NOBODY = 65534  # the user and the group that own no files
_PACKAGE = Path(__file__).parents[1]
_BUILT = (".so", ".pyd", ".pyc")  # for the teacher's system, and perhaps not for Gradescope's
# A zip's first name comes after a header of 30 bytes. A class's export is a zip too.
_AUTOGRADER = FileKind("an autograder", starts_with(rb"(?s)PK.{,28}setup\.sh"))

_SETUP = r"""#!/usr/bin/env bash
# Gradescope runs this once, to build its image. Add a bot's libraries to requirements.txt.
set -euo pipefail
umask 022
cd "${AUTOGRADER:-/autograder}"

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    gcc libc6-dev libseccomp2 python3-pip default-jdk-headless nodejs

# Gradescope's own python3 is too old for Wartable, and must stay as it is.
python3 -m pip install --target tools uv
export UV_PYTHON_INSTALL_DIR="$PWD/python"
tools/bin/uv venv --python "${AUTOGRADER_PYTHON:-3.12}" runtime
tools/bin/uv pip install --python runtime --link-mode copy -r source/requirements.txt
packages=$(runtime/bin/python -I -c 'import site; print(site.getsitepackages()[0])')

# Compiled rules play the same games, and play them much faster.
compile() (
    "${CC:-gcc}" --version && cp -r source/packages build && cd build &&
        CFLAGS="-ffp-contract=off -w" MYPYC_OPT_LEVEL=2 MYPYC_DEBUG_LEVEL=0 \
            PATH="$PWD/../runtime/bin:$PATH" mypyc \
            --no-site-packages --ignore-missing-imports --follow-imports=silent \
            $(grep -rl --include='*.py' '^# mypyc: compile' wartable) &&
        rm -rf build .mypy_cache && ../runtime/bin/python -m wartable simulate field --games 10
)
if compile; then
    cp -r build/. "$packages"
else
    echo "Wartable was not compiled, so marking will be slow."
    cp -r source/packages/. "$packages"
fi
rm -rf build
runtime/bin/python -I -m compileall -q "$packages/wartable"
chmod -R a+rX runtime
"""

_RUN = """#!/usr/bin/env bash
set -euo pipefail
cd "${AUTOGRADER:-/autograder}"
exec runtime/bin/python -I -m wartable.classroom.gradescope
"""


class _Assignment(msgspec.Struct):
    game: str
    seed: int


def write_zip(game: Game, rubric: Rubric, path: Path, seed: int | None = None) -> None:
    """The zip carries this copy of Wartable. It also holds the seed, so it is not for students."""
    if not (game.package or "").startswith("wartable.games."):
        raise BadInput(f"An autograder carries only the built-in games, and not {game.title}.")
    assignment = _Assignment(game.name, secrets.randbits(63) if seed is None else seed)
    contents = {
        "setup.sh": _SETUP.encode(),
        "run_autograder": _RUN.encode(),
        "assignment.json": msgspec.json.encode(assignment),
        "rubric.toml": rubric.toml(game).encode(),
        "requirements.txt": "".join(f"{one}\n" for one in _requirements()).encode(),
        **{f"packages/{name}": data for name, data in _installed_files()},
    }
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or unzip ignores the mode
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    with writing(path):
        write_output(path, output.getvalue(), _AUTOGRADER)


def _requirements() -> list[str]:
    """Wartable's own, and the compiler of the version that suits them."""
    declared = distribution("wartable").requires or []
    compiler = [one.partition(";")[0] for one in declared if one.startswith(("mypy<", "mypy>"))]
    return [*(one for one in declared if "extra ==" not in one), *compiler, "setuptools"]


def _installed_files() -> Iterator[tuple[str, bytes]]:
    for file in sorted(_PACKAGE.rglob("*")):
        if file.is_file() and file.suffix not in _BUILT:
            yield file.relative_to(_PACKAGE.parent).as_posix(), file.read_bytes()
    own = distribution("wartable")
    for name in ("METADATA", "entry_points.txt"):  # the second lists the games
        yield f"wartable-{own.version}.dist-info/{name}", (own.read_text(name) or "").encode()


def run(root: Path) -> None:
    """Marks the submission under `root`. A fault of this machine gives no score, and never a 0."""
    if sys.platform == "win32" or os.geteuid() != 0:
        raise SystemExit("The autograder must start as root, to keep its files from the bot.")
    source, results = root / "source", root / "results"
    assignment = msgspec.json.decode((source / "assignment.json").read_bytes(), type=_Assignment)
    game = find_game(assignment.game)
    rubric = load_rubric(game, source / "rubric.toml")
    results.mkdir(exist_ok=True)
    for folder in (source, results):
        folder.chmod(0o700)
    with (results / "results.json").open("wb") as output:
        _give_up_root(root / "submission")
        obstacle = sandbox.obstacle()
        # Only the teacher sees what is printed.
        print(f"The bot runs as nobody, with no sandbox: {obstacle}." if obstacle else "Confined.")
        program = _bot(root / "submission", Limits(sandbox=not obstacle))
        mark, _ = grade_one(program, game, rubric, seed_for(program, assignment.seed))
        output.write(msgspec.json.encode(results_of(mark)))


def _give_up_root(handed_in: Path) -> None:
    """The bot starts as this same user. Linux still keeps it out of this process's memory and
    open files, as it does for every process that has changed its user."""
    assert sys.platform != "win32"
    for path in (handed_in, *handed_in.rglob("*")):
        os.lchown(path, NOBODY, NOBODY)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    kept = {name: os.environ[name] for name in ("PATH", "TMPDIR") if name in os.environ}
    os.environ.clear()  # Gradescope's variables are not for the bot
    os.environ.update(kept, HOME=str(new_folder()), LANG="C.UTF-8")


def _bot(handed_in: Path, limits: Limits) -> Program:
    """It runs from a copy, so that its fingerprint covers its data files too."""
    with archives.members_of(handed_in) as members:
        program = submission.of_members("Your bot", members, limits, new_folder(), archives.Usage())
    return submission.compiled(program)


def seed_for(program: Program, seed: int) -> int:
    """The same files get the same games. A student can submit again, so other files get other
    games: what one run reveals of the opponent's secrets is of no use in the next."""
    digest = hashlib.sha256(f"{seed} {program.digest}".encode()).digest()
    return int.from_bytes(digest[:8]) >> 1


def results_of(mark: Mark) -> dict[str, Any]:
    """The contents of results.json. What a bot printed is shown as text, and never as HTML."""
    lines = [f"The file that was run: {mark.file}"] if mark.file else []
    lines += [mark.report] if mark.report else []
    return {
        "score": mark.mark,
        "output": "\n\n".join(lines),
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "tests": list(map(_test, mark.goals)),
    }


def _test(attempt: Attempt) -> dict[str, Any]:
    goal = attempt.goal
    lines = [f"Goal: {requirement(goal)}", f"Your bot: {attempt.result()}"]
    lines += ["This was too close for the games to decide clearly."] * attempt.is_borderline
    lines += [f"Hint: {goal.hint}"] if goal.hint and not attempt.is_met else []
    return {
        "name": goal.name,
        "score": attempt.points,
        "max_score": goal.points,
        "status": "passed" if attempt.is_met else "failed",
        "output": "\n".join(lines),
    }


if __name__ == "__main__":
    run(Path.cwd())
