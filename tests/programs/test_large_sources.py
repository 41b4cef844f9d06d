"""A large file is understood as a small one is, without the memory that parsing it would take."""

import tracemalloc
from pathlib import Path

import pytest

from wartable.programs.sources import MOST_PARSED, read_source

CHOOSE = "def choose(view, legal):\n    return legal[0]\n"
LOOP = "for line in sys.stdin:\n    json.loads(line)\n"


def read(text):
    Path("bot.py").write_text(text)
    return read_source(Path("bot.py"))


@pytest.mark.parametrize(
    "code",
    [
        CHOOSE,
        "class Bot:\n    def choose(self, view, legal):\n        return legal[0]\n",
        "from brain import best as choose\n",
        "choose = make()\n",
        f"'''\n{CHOOSE}import os\n'''\n# input()\nhint = 'it\\'s on stdin'\n",
        "import a.b, c as d; import e\nfrom . import f\n",
        "from .g.h import (\n  i as j,  # k\n  l,\n)\n",
        "def load():\n    from weights import *\n",
        f"import json, sys\n{LOOP}",
        f"{CHOOSE}{LOOP}",
        f"{CHOOSE}{LOOP}    print(json.dumps({{'protocol': 1}}))\n",
        f"{CHOOSE}if __name__ == '__main__':\n    input('Press Enter')\n",
        "print(open(0).read())\n",
    ],
)
def test_weights_do_not_change_what_is_found(code):
    weights = f"W = [{'0.5, ' * (MOST_PARSED // 5)}]\n"
    assert read(weights + code) == read(code)


@pytest.mark.parametrize(
    "data", ["1\n" * 500_000, f"W = [{'1,' * 500_000}]\n"], ids=["lines", "list"]
)
def test_a_megabyte_of_data_takes_little_memory(data):
    tracemalloc.start()
    try:
        found = read(data + CHOOSE)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert found.defines_entry
    assert peak < 60 * len(data)
