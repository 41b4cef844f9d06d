import pytest
from hypothesis import given
from hypothesis import strategies as st

from wartable.programs.explanations import error_and_place, error_message, fatal_trace

CRASHED = "exited with status 1 when it was to move"
TRACES = {
    "KeyError at line 7 of aim.py": """Traceback (most recent call last):
  File "bot.py", line 3, in choose
  File "aim.py", line 7, in best
  File "/usr/lib/python3.11/random.py", line 9, in choice
KeyError: it broke
""",
    "Error at line 2 of my bot.js": """node:internal/modules/cjs/loader:1210
  throw err;
  ^

Error: it broke
    at Module._load (node:internal/modules/cjs/loader:1038:27)
    at my bot.js:2:1
""",
    "StackOverflowError": """Exception in thread "main" java.lang.StackOverflowError: it broke
\tat Bot.deeper(Bot.java:11)
""",
    "Error [ERR_MODULE_NOT_FOUND]": """node:internal/modules/esm/resolve:283
    throw error;
    ^

Error [ERR_MODULE_NOT_FOUND]: it broke
    at finalizeResolution (node:internal/modules/esm/resolve:283:11)
""",
    "IOException at line 5 of Aim.java": """Exception in thread "main" java.io.IOException: it broke
\tat java.base/java.util.ArrayList.get(ArrayList.java:427)
\tat sea.war.Aim.best(Aim.java:5)
\tat sea.war.Main.main(Main.java:9)
""",
}
NOISE = st.lists(st.text() | st.sampled_from([*TRACES.values(), "bot.js:1", "^"])).map("\n".join)


@pytest.mark.parametrize("told", TRACES)
@given(NOISE)
def test_the_last_trace_is_read_whatever_was_printed_before_it(told, noise):
    trace = fatal_trace(CRASHED, f"{noise}\n\n{TRACES[told]}")
    assert (trace, error_and_place(trace), error_message(trace)) == (TRACES[told], told, "it broke")


@pytest.mark.parametrize("reason", ["took more than 1 s to move", "exited with status 0"])
def test_a_bot_that_did_not_crash_has_no_fatal_trace(reason):
    assert {fatal_trace(reason, trace) for trace in TRACES.values()} == {""}


def test_thrown_text_is_known_by_its_place():
    trace = fatal_trace(CRASHED, 'bot.js:35\n  throw "no coins";\n  ^\nno coins\n')
    assert error_and_place(trace) == "an error at line 35 of bot.js"
