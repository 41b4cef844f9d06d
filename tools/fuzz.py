"""Runs a file of tests/fuzz under Atheris, which steers its inputs towards code not yet reached.

    pip install atheris
    PYTHONPATH=src python tools/fuzz.py classes -max_total_time=60

`classes` stands for tests/fuzz/test_classes.py, and any other arguments go to libFuzzer.
Atheris needs the interpreted source, to see which lines an input reaches.
"""

import sys
import tempfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from random import Random
from types import ModuleType

import atheris
import hypothesis

TESTS = Path(__file__).parents[1] / "tests" / "fuzz"

Target = Callable[[bytes], object]

# Words for libFuzzer to put into inputs, since random bytes seldom spell one.
WORDS = [
    *("undo", "redo", "agree", "resign", "take_back", "auto", "human", "none", "true", "inf"),
    *("nan", "across", "down", "cell", "preset", "format", "game", "name", "coins", "1,000"),
    *("practice ", "[[goal]]\n", "Participant 1", "_assignsubmission_file_", "_LATE", "choose"),
    *('"files":{', '"by_link":true,', '"players":[', '"rules":', "\\ud800", "\\u0000"),
    *("e+99", "9" * 30, "\u2028", "²", "ß", "３", "–", "\n", "\t", "[[", "{}"),
]


def raw_bytes(tests: ModuleType, corpus: Path) -> tuple[Target, list[str]]:
    """An input's first byte picks one of the READERS, which is given the rest."""
    for number, (_, sound) in enumerate(tests.READERS):
        (corpus / str(number)).write_bytes(bytes([number]) + sound)
    words = corpus.with_suffix(".dict")
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    words.write_text("".join(f'"{word}"\n' for word in escaped), "ascii")
    return lambda data: data and tests.read(data[0], data[1:]), ["-max_len=600", f"-dict={words}"]


def through_hypothesis(tests: ModuleType, corpus: Path) -> tuple[Target, list[str]]:
    """An input's first byte picks a test. Hypothesis makes that test's arguments from the rest."""
    targets = [
        test.hypothesis.fuzz_one_input
        for test in vars(tests).values()
        if hypothesis.is_hypothesis_test(test)
    ]
    for number in range(100):
        (corpus / str(number)).write_bytes(Random(number).randbytes(1_000))
    return lambda data: data and targets[data[0] % len(targets)](data[1:]), ["-len_control=0"]


def main() -> None:
    names = sorted(file.stem.removeprefix("test_") for file in TESTS.glob("test_*.py"))
    if len(sys.argv) < 2 or sys.argv[1] not in names:
        sys.exit(f"Name what to fuzz: {', '.join(names)}.")
    hypothesis.settings.register_profile("fuzz", database=None, deadline=None)
    hypothesis.settings.load_profile("fuzz")
    corpus = Path(tempfile.mkdtemp())
    print(f"Inputs that reach new code are kept in {corpus}")
    sys.path += [str(TESTS), str(TESTS.parent)]
    with atheris.instrument_imports(include=["wartable"]):  # some modules load during the run
        tests = import_module(f"test_{sys.argv[1]}")
        make_target = raw_bytes if hasattr(tests, "READERS") else through_hypothesis
        target, flags = make_target(tests, corpus)
        flags += ["-timeout=30", f"-artifact_prefix={corpus}-"]
        atheris.Setup([sys.argv[0], *flags, *sys.argv[2:], str(corpus)], target)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
