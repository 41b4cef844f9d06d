"""Every example in the docs runs."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import piped
from support.doc_pages import PAGES, ROOT
from support.plugin import EXAMPLE, search_path

import wartable

pytestmark = pytest.mark.slow

# Some lines would install something, wait for ever or need another machine. Wartable's own among
# them get `--help`, which still checks each flag. Long runs are cut to two games, unless the page
# shows their output. What `balance` finds depends on Optuna's version, so it is always cut.
SHELL = f"""
set -e
make() {{ command make --directory {shlex.quote(str(ROOT))} --dry-run "$@"; }}
pip() {{ :; }}
dask() {{ :; }}
two_games() {{
  local kept=()
  while (($#)); do
    if [ "$1" = --games ]; then shift; else kept+=("$1"); fi
    shift
  done
  {shlex.quote(sys.executable)} -m wartable "${{kept[@]}}" --games 2
}}
wartable() {{
  case "$*" in
    serve* | *--cluster* | *docker*) set -- "$@" --help ;;
    balance* | analyse*) two_games "$@"; return ;;
    simulate* | sweep* | compare* | tournament*)
      [ -z "$SHORTEN" ] || {{ two_games "$@"; return; }} ;;
  esac
  {shlex.quote(sys.executable)} -m wartable "$@"
}}
mkdir submissions
echo 'def choose(legal): return legal[-1]' > submissions/ann.py
cp submissions/ann.py bob.py
{shlex.quote(sys.executable)} -m zipfile -c export.zip bob.py submissions
"""

# What a reader will have done before these lines, by playing.
PLAYED = {
    "players.md": "echo 1 | wartable play skywars --preset standard",
    "own-game.md": f"cp {shlex.quote(str(EXAMPLE / 'bluff' / '__init__.py'))} bluff.py\n"
    "yes 1 | head -300 | wartable play bluff.py --players human,random --set points=1",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pages_with("python")
def test_python_examples_run(page):
    examples = blocks(page, "python")
    for code in (code for code in examples if ">>>" not in code):
        exec(code, {})
    test = doctest.DocTestParser().get_doctest("\n".join(examples), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pytest.mark.skipif(sys.platform == "win32", reason="`bash` there is the stub that starts WSL")
@pages_with("sh")
def test_shell_examples_run(page):
    if not (shutil.which("bash") and shutil.which("make")):
        pytest.skip("the examples are written for bash and make")
    lines = "".join(blocks(page, "sh"))
    plug_in = {"PYTHONPATH": search_path()} if re.search(r"bluff\b(?!\.py)", lines) else {}
    outputs = blocks(page, "text output")
    ran = subprocess.run(
        ["bash", "-xc", "\n".join([SHELL, PLAYED.get(page.name, ""), lines])],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | plug_in | {"SHORTEN": "" if outputs else "yes"},
        timeout=600,
    )
    assert ran.returncode == 0, ran.stdout
    for output in outputs:
        assert output in ran.stdout


def test_the_first_game_shows_the_board_that_is_printed():
    page = ROOT / "docs" / "players.md"
    (line,) = (line for line in blocks(page, "sh") if line.startswith("wartable play"))
    (board,) = blocks(page, "text board")
    played = piped(*line.split()[1:], typed=["Ann", "2,2"])
    assert board in played.out
    assert re.search("Ann (captures|fails to capture) 2,2", played.out)


@pages_with("toml")
def test_rules_files_change_their_game(page):
    for text in blocks(page, "toml"):
        Path("rules.toml").write_text(text, "utf-8")
        game = re.search(r'game = "(\w+)"', text)[1]
        assert wartable.new(game, rules="rules.toml").options != wartable.new(game).options


def test_the_data_files_are_read():
    page = ROOT / "docs" / "options.md"
    boosts, chart, fleet, table = (f"{text}\n" for text in blocks(page, "text"))
    assert wartable.new("field", boosts=boosts).options.boosts == ((3, 0, 0), (0, -1, 1000))
    assert wartable.new("dungeon", map=chart).view(0)["width"] == 6
    match = wartable.new("battleship", fleet=(4, 3), layouts=fleet)
    assert match.view(0)["seas"][0]["ships"][1] == ["A1", "A2", "A3"]
    match = wartable.new("battleship", fleet=(4,), layouts=table)
    assert match.view(0)["seas"][0]["ships"] == [["B7", "C7", "D7", "E7"]]
