import textwrap
from pathlib import Path

import pytest


@pytest.fixture
def bot():
    """Writes a Python bot whose `choose` does this, and then plays its last legal move."""

    def write(name, body="pass", heading=""):
        file = Path(f"{name}.py")
        file.parent.mkdir(parents=True, exist_ok=True)
        lines = ["import json, os, random, subprocess, sys, time", heading]
        lines += ["def choose(view, legal, events, seat, options):"]
        lines += [textwrap.indent(body, "    "), "    return legal[-1]\n"]
        file.write_text("\n".join(lines), "utf-8")
        return file

    return write


def pytest_itemcollected(item):
    item.add_marker("slow")
