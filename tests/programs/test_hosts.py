"""A bot that is one Java class, or one JavaScript function."""

import shutil
from pathlib import Path

import pytest
from support.commands import piped

import wartable
from wartable.play.controllers import Forfeit
from wartable.programs.java import HOST_SOURCES
from wartable.programs.java_views import java_sources
from wartable.programs.player import ProgramController
from wartable.submissions.discovery import Limits, named

pytestmark = pytest.mark.skipif(
    not (shutil.which("java") and shutil.which("node")), reason="it needs Java and Node"
)
OLD = Path(__file__).parents[1] / "samples" / "protocol-starters"
CHOOSE = "public String choose(BattleshipView view, List<String> legal) throws Exception"
BY_HAND = 'public static void main(String[] a) { new Scanner(System.in).next().equals("hello"); }'


def java(body="", members="", head=CHOOSE, top=""):
    """The body is on line 4."""
    return (
        f"{top} import java.util.*; import wartable.*;\npublic class Mine {{ {members}\n"
        f"{head} {{\n{body}\nreturn legal.get(0); }} }}"
    )


def script(body="", top=""):
    """The body is on line 3."""
    return f"{top}\nexport async function choose(view, legal, more) {{\n{body}\nreturn legal[0]; }}"


def bot(files, given=None, seconds=30):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")
    return named("mine", given or next(iter(files)), Limits(60, seconds))


def printed(program, seed=1):
    """What it prints at its first move of a game."""
    match, player = wartable.new("battleship", seed=seed), ProgramController(program)
    player.begin(match, 0)
    assert player.choose(match) in match.legal()
    player.end(match, [0, 0])
    return player.printed.get(1, "")


def forfeit(program):
    with pytest.raises(Forfeit) as caught:
        printed(program)
    return caught.value


COUNTING = {
    "java": {
        "bot/Mine.java": java(
            'System.out.print("é " + ++own + ++shared + ++Tally.count + " "'
            ' + (int) view.get("size") + " " + view.seat'
            ' + " " + Math.random() + " " + new Random().nextLong());'
            'var cards = Arrays.asList("abcdefghijk".split("")); Collections.shuffle(cards);'
            'System.out.print(" " + String.join("", cards) + " "'
            " + java.util.concurrent.ThreadLocalRandom.current().nextInt()); System.out.close();",
            "int own; static int shared;",
        ),
        "bot/Tally.java": "class Tally { static int count; }",
    },
    "module": {
        "bot/mine.js": script(
            "globalThis.shared = (globalThis.shared || 0) + 1; await null;"
            "console.log('é', `${++own}${shared}${next()}`, view.size, more.seat, Math.random());",
            "import { next } from './tally.js'; import fs from 'fs'; let own = 0;",
        ),
        "bot/tally.js": "let count = 0; export const next = () => ++count;",
    },
    "commonjs": {
        "bot/mine.js": "const next = require('./tally'); let own = 0;"
        "module.exports = { choose(view, legal, { seat }) {"
        "shared = typeof shared === 'undefined' ? 1 : 2;"
        "process.stdout.write(`é ${++own}${shared}${next()} ${view.size} ${seat} `"
        "+ Math.random());"
        "return legal[0]; } };",
        "bot/tally.js": "let count = 0; module.exports = () => ++count;",
    },
}


@pytest.mark.parametrize("kind", COUNTING)
def test_each_game_is_fresh_and_seeded_and_may_print(kind):
    program = bot(COUNTING[kind], "bot")
    first, other, again = (printed(program, seed).split() for seed in (1, 2, 1))
    assert first[:4] == other[:4] == ["é", "111", "10", "0"]
    assert first == again
    assert all(one != two for one, two in zip(first[4:], other[4:], strict=True))


@pytest.mark.parametrize(
    ("code", "reason", "output"),
    [
        (
            java("legal.get(999);"),
            "raised IndexOutOfBoundsException at line 4 of Mine.java",
            "\tat Mine.choose(Mine.java:4)\n",
        ),
        (
            java('view.text("size");', head=CHOOSE.replace("Battleship", "")),
            "raised IllegalArgumentException at line 4 of Mine.java",
            '"size" is an integer, not text\n\tat Mine.choose(Mine.java:4)\n',
        ),
        (java(members="static int n = 1 / 0;"), "raised ArithmeticException at line 2 of", ""),
        (java("choose(view, legal);"), "raised StackOverflowError", ""),
        (java("if (view.size > 0) return null;"), "answered null. choose must", ""),
        (java("new Scanner(System.in).next();"), "read System.in at line 4 of Mine.java", ""),
        (java(head=CHOOSE.replace("Battleship", "Field")), "takes FieldView, which is", ""),
        (java(head="String choose(List<String> legal)"), "has String choose(List), which", ""),
        (java(head=CHOOSE.replace("choose", "Choose")), "has no method called choose", ""),
        (java(members="Mine(int n) {}"), "cannot be made with new Mine()", ""),
        (java("int n = new Random();"), "does not compile: Mine.java:4", "new Random();\n"),
        (script("view.no.more;"), "raised TypeError at line 3 of mine.js", "mine.js:3:9)\n"),
        (script("let let;"), "raised SyntaxError at line 3 of mine.js", "let let;"),
        ("exports.choose = () => {\n)", "raised SyntaxError at line 2 of mine.js", ""),
        (script("throw 'no coins';"), "raised 'no coins'", ""),
        (script("return;"), "answered undefined. Every path", ""),
        (script("process.stdin.on('data', Date);"), "read stdin at line 3 of mine.js", ""),
        (script("await new Promise(Date);"), "waited for a promise that never settles", ""),
        ("function choose() {}", "exports no function called choose", ""),
    ],
    ids=lambda value: value[:30] if "\n" not in value else "",
)
def test_a_mistake_is_named_in_its_authors_terms(code, reason, output):
    fault = forfeit(bot({"Mine.java" if "class" in code else "mine.js": code}))
    assert fault.reason.startswith(reason)
    assert output in fault.stderr
    assert not any(word in fault.stderr for word in ("wartable.", "reflect", "node_host", "node:"))


@pytest.mark.parametrize(
    ("file", "code", "line"),
    [
        ("Mine.java", java('System.out.println("hm"); while (view.size > 0) {}'), 4),
        ("mine.js", script("console.log('hm'); while (view.size > 0) {}"), 3),
    ],
    ids=["java", "javascript"],
)
def test_an_endless_loop_gets_its_line(file, code, line):
    fault = forfeit(bot({file: code}, seconds=0.5))
    assert (fault.reason, fault.stderr) == ("took more than 0.5 s to move", "hm\n")
    assert f"stopped at line {line} of {file}" in fault.advice


SUPPORT = {name: (HOST_SOURCES / name).read_text("utf-8") for name in ("Data.java", "View.java")}
SAYS = java("System.out.print(Aid.choose(1));", BY_HAND, top="package sea;")
AID = "package sea; class Aid { static int choose(int n) { return n; } }"
MAIN = (
    f"package sea; import java.util.*; class Main {{ Mine mine; {BY_HAND.replace('hello', '')} }}"
)


@pytest.mark.parametrize("form", ["maven", "renamed", "zip"])
def test_a_class_is_found_among_its_helpers_and_the_editors_files(form):
    support = SUPPORT | java_sources()
    if form == "maven":
        files = {"sea/Mine.java": SAYS, "sea/Aid.java": AID, "sea/Main.java": MAIN}
        files |= {f"wartable/{name}": text for name, text in support.items()}
        files = {f"src/main/java/{name}": text for name, text in files.items()}
    else:
        files = {"Mine-2.java": SAYS, "Aid (1).java": AID} | support
    program = bot({f"ann/{name}": text for name, text in files.items()}, "ann")
    if form == "zip":
        program = bot({}, shutil.make_archive("ann", "zip", "ann"))
    assert (printed(program), program.other_entries) == ("1", ())
    assert len(program.java_files) == 2


@pytest.mark.parametrize("file", ["Old.java", "old.js"])
def test_the_starters_that_spoke_the_protocol_still_play(file):
    shutil.copy(OLD / file, file)
    assert not bot({}, file).is_function
    ran = piped("bot", "check", "battleship", file, "--games", 2, "--move-timeout", 30)
    assert (ran.status, "without a fault" in ran.out) == (0, True), ran.out


def test_a_choose_that_a_protocol_program_calls_is_not_the_bot():
    loop = 'class Io { void run() { System.in.read(); print("{\\"protocol\\": 1}"); } Bot bot; }'
    files = {
        "ann/App.java": "class App { public static void main(String[] a) { new Io().run(); } }",
        "ann/Io.java": loop,
        "ann/Bot.java": "class Bot { String choose(Object view, Object legal) { return null; } }",
    }
    program = bot(files, "ann")
    assert (program.entry, program.is_function, program.other_entries) == ("App.java", False, ())
