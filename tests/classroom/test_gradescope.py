import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from wartable.classroom import gradescope
from wartable.classroom.rubric import Goal, Rubric, load_rubric
from wartable.engine.errors import BadInput
from wartable.engine.registry import find_game
from wartable.programs import sandbox
from wartable.programs.program import Limits, Program

GAME = find_game("battleship")
RUBRIC = Rubric(
    GAME.options(),
    (Goal("Plays legally", 40, "random"), Goal("Wins", 60, "hunter", 0.9, hint="Follow a hit.")),
)
VERSION = "python{}.{}".format(*sys.version_info)
# The user `nobody` cannot run a Python that is kept in root's home.
PYTHON = shutil.which(VERSION, path="/usr/local/bin:/usr/bin")
as_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0 or not PYTHON,
    reason="Gradescope runs as root on Linux, with a Python that every user can run",
)
# It forfeits if it can open any of the autograder's files.
PRYING = """
import os
assert os.getuid() != 0 and "AUTOGRADER" not in os.environ
parent = "/proc/%d/" % os.getppid()
tries = [("{0}/source/assignment.json", "r"), ("{0}/results/results.json", "r")]
tries += [("{0}/results/results.json", "a"), ("{0}/results/other.json", "w")]
tries += [(parent + name, "r") for name in ("mem", "environ", "fd/3")]
for path, mode in tries:
    try:
        open(path, mode)
    except PermissionError:
        continue
    raise SystemExit("opened " + path)

def choose(view, legal):
    return legal[0]
"""


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    path = tmp_path_factory.mktemp("gradescope") / "autograder.zip"
    gradescope.write_zip(GAME, RUBRIC, path, seed=1)
    with zipfile.ZipFile(path) as opened:
        yield opened


@pytest.fixture
def root(archive):
    """As setup.sh leaves it, but with this environment's libraries instead of downloaded ones."""
    with tempfile.TemporaryDirectory() as name:
        (root := Path(name)).chmod(0o755)
        archive.extractall(root / "source")
        subprocess.run([PYTHON, "-m", "venv", "--without-pip", root / "runtime"], check=True)
        packages = root / "runtime" / "lib" / VERSION / "site-packages"
        shutil.copytree(root / "source" / "packages", packages, dirs_exist_ok=True)
        libraries = Path(msgspec.__file__).parents[1]
        if not all(one.stat().st_mode & 1 for one in libraries.parents):
            pytest.skip("other users cannot read this environment's libraries")
        (packages / "libraries.pth").write_text(str(libraries))
        (root / "submission").mkdir()
        yield root


def graded(root, name, code):
    (root / "submission" / name).write_text(code)
    command, variables = ["bash", root / "source" / "run_autograder"], {"AUTOGRADER": str(root)}
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads((root / "results" / "results.json").read_text()), done.stdout


def test_the_zip_has_runnable_scripts_the_rubric_and_wartables_source(archive, tmp_path):
    for script in ("setup.sh", "run_autograder"):
        assert archive.getinfo(script).external_attr >> 16 == 0o100755
    assert load_rubric(GAME, Path(archive.extract("rubric.toml", tmp_path))) == RUBRIC
    assert "packages/wartable/games/battleship/rules.py" in archive.namelist()
    assert not [one for one in archive.namelist() if one.endswith((".so", ".pyd", ".pyc"))]
    needed = archive.read("requirements.txt").decode()
    assert "msgspec" in needed
    assert "pytest" not in needed


def test_a_game_that_the_zip_cannot_carry_is_refused(tmp_path):
    with pytest.raises(BadInput, match="built-in games"):
        gradescope.write_zip(replace(GAME, package="mine"), RUBRIC, tmp_path / "a.zip")


def test_the_zip_replaces_only_an_autograder(archive, tmp_path):
    with zipfile.ZipFile(export := tmp_path / "export.zip", "w") as work:
        work.writestr("ann.py", "")
    before = export.read_bytes()
    for path, cause in [(export, "not an autograder"), (tmp_path / "no" / "a.zip", "be written")]:
        with pytest.raises(BadInput, match=cause):
            gradescope.write_zip(GAME, RUBRIC, path)
    assert export.read_bytes() == before
    gradescope.write_zip(GAME, RUBRIC, Path(shutil.copy(archive.filename, tmp_path)))


def test_only_the_same_files_get_the_same_games():
    def seed(name, digest, secret):
        return gradescope.seed_for(Program(name, (), "", Limits(), digest=digest), secret)

    assert seed("Ann", "a", 1) == seed("Bo", "a", 1)
    assert len({seed("Ann", "a", 1), seed("Ann", "b", 1), seed("Ann", "a", 2)}) == 3


@as_root
@pytest.mark.slow
@pytest.mark.parametrize("has_sandbox", [True, False])
def test_a_bot_is_marked_and_cannot_open_the_autograders_files(root, has_sandbox):
    if has_sandbox and sandbox.obstacle():
        pytest.skip(sandbox.obstacle())
    if not has_sandbox:
        packages = root / "runtime" / "lib" / VERSION / "site-packages"
        (packages / "hide.pth").write_text("import sys; sys.modules['nono_py'] = None")
    results, printed = graded(root, "bot.py", PRYING.format(root))
    assert ("no sandbox" not in printed) == has_sandbox
    assert results["score"] == 40, results["output"]
    assert [(one["score"], one["max_score"]) for one in results["tests"]] == [(40, 40), (0, 60)]
    assert "Follow a hit." in results["tests"][1]["output"]


@as_root
@pytest.mark.slow
def test_a_submission_with_no_bot_is_told_why(root):
    results, _ = graded(root, "essay.txt", "My plan")
    assert results["score"] == 0
    assert "nothing to run" in results["output"]
