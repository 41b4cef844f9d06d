"""What a confined bot can and cannot reach. Each target is made by the test itself."""

import shutil
import socket
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest
from support.commands import piped

import wartable
from wartable.engine.errors import BadInput
from wartable.programs import sandbox
from wartable.programs.process import Process
from wartable.submissions.discovery import Limits, gather, named

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox is tested on Linux")

SMALL = ("battleship", "--set", "size=4", "--set", "fleet=3,2")


def answer_of(program):
    process = Process(program)
    try:
        return process.exchange(b"", 60, "start", answered=True).decode().strip()
    finally:
        process.close()


def attempt(code):
    """What happens to this Python code with the sandbox, and then without."""
    Path("mine").mkdir(exist_ok=True)
    Path("mine/bot.py").write_text(
        "import json, os, resource, socket, subprocess, sys\nsys.stdin.readline()\n"
        f"try:\n{textwrap.indent(code, '    ')}\n"
        "except PermissionError: print('refused')\nelse: print('done')\n"
    )
    return [answer_of(named("mine", "mine", Limits(sandbox=one))) for one in (True, False)]


@pytest.mark.parametrize(
    "code",
    [
        "open(FILE).read()",
        "open(FILE, 'a')",
        "open(FILE + '.new', 'w')",
        "os.listdir(os.path.dirname(FILE))",
        "os.truncate(FILE, 0)",
        "os.remove(FILE)",
        "os.chmod(FILE, 0)",
        "os.utime(FILE, (0, 0))",
        "os.symlink(FILE, 'link'); open('link')",
        "open('submitted-link')",
    ],
)
def test_other_files_are_out_of_reach(code):
    (secret := Path("seed.txt").resolve()).write_text("7")
    Path("mine").mkdir()
    Path("mine/submitted-link").symlink_to(secret)
    assert attempt(code.replace("FILE", repr(str(secret)))) == ["refused", "done"]


@pytest.mark.parametrize(
    "code",
    [
        "open('/proc/PID/cmdline').read()",
        "open('/proc/PID/environ').read()",
        "os.kill(PID, 15)",
        "os.setpriority(os.PRIO_PROCESS, PID, 19)",
        "os.sched_setaffinity(PID, os.sched_getaffinity(0))",
        "resource.prlimit(PID, resource.RLIMIT_CORE, (0, 0))",
    ],
)
def test_other_processes_are_out_of_reach(code):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        assert attempt(code.replace("PID", str(other.pid))) == ["refused", "done"]


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("place", ["loopback", "file", "abstract"])
def test_sockets_are_out_of_reach(place, kind, tmp_path_factory):
    family = socket.AF_INET if place == "loopback" else socket.AF_UNIX
    file = str(tmp_path_factory.mktemp("s") / "s")
    with socket.socket(family, kind) as listener:
        listener.bind({"loopback": ("127.0.0.1", 0), "file": file, "abstract": ""}[place])
        address = listener.getsockname()
        if kind == socket.SOCK_STREAM:
            listener.listen()
        elif family == socket.AF_UNIX:
            paired = f"socket.socketpair(type={kind})[0].sendto(b'x', {address!r})"
            assert attempt(paired) == ["refused", "done"]
        code = f"socket.socket({family}, {kind}).connect({address!r})"
        assert attempt(code) == ["refused", "done"]


def test_the_environment_keeps_its_secrets(monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "made up")
    assert attempt("if 'COURSE_TOKEN' not in os.environ: raise PermissionError") == [
        "refused",
        "done",
    ]


def test_a_bot_keeps_its_data_its_log_its_libraries_and_its_children():
    Path("mine/logs").mkdir(parents=True)
    Path("mine/data.txt").write_text("opening")
    Path("mine/large.bin").write_bytes(bytes(9 << 20))
    code = """
import asyncio, numpy, tempfile
assert open('data.txt').read().startswith('opening')
assert len(open('large.bin', 'rb').read()) == 9 << 20
open('data.txt', 'a').write('!')
open('logs/log.txt', 'a').write('!')
open(os.path.join(os.path.dirname(__file__), 'beside.txt'), 'w')
tempfile.TemporaryFile()
asyncio.run(asyncio.sleep(0))
subprocess.run([sys.executable, '-c', ''], check=True)"""
    assert attempt(code) == ["done", "done"]
    assert Path("mine/data.txt").read_text() == "opening!"  # only the unconfined run changed it


READERS = {
    "bot.js": """const fs = require("fs"); process.stdin;
        fs.writeFileSync("log.txt", fs.readFileSync("data.txt"));
        try { fs.readFileSync("FILE"); console.log("done") } catch (e) { console.log(e.code) }""",
    "Bot.java": """import java.nio.file.*;
        public class Bot { public static void main(String[] all) throws Exception {
            System.in.read();
            Files.write(Path.of("log.txt"), Files.readAllBytes(Path.of("data.txt")));
            Files.createTempFile("a", "b");
            try { Files.readAllBytes(Path.of("FILE")); System.out.println("done"); }
            catch (AccessDeniedException e) { System.out.println("EACCES"); } } }""",
    "run": "#!/bin/sh\nset -e\ncat data.txt > log.txt\ncat 'FILE' && echo done || echo EACCES",
}


@pytest.mark.parametrize(
    ("file", "needs"), [("bot.js", "node"), ("Bot.java", "java"), ("run", "sh")]
)
def test_every_language_is_confined(file, needs):
    if not shutil.which(needs):
        pytest.skip(f"{needs} is not installed")
    (secret := Path("seed.txt").resolve()).touch()
    Path("mine").mkdir()
    Path("mine/data.txt").write_text("opening")
    Path("mine", file).write_text(READERS[file].replace("FILE", str(secret)))
    Path("mine", file).chmod(0o755)
    answers = [answer_of(named("mine", "mine", Limits(sandbox=one))) for one in (True, False)]
    assert answers == ["EACCES", "done"]


@pytest.mark.skipif(not shutil.which("javac"), reason="a JDK is not installed")
def test_the_compiler_cannot_read_a_classmates_classes():
    Path("Other.java").write_text("public class Other { public static final int SECRET = 7; }")
    subprocess.run(["javac", "-d", "theirs", "Other.java"], check=True)
    Path("mine").mkdir()
    Path("mine/Bot.java").write_text(
        "class Bot { public static void main(String[] all) { System.out.println(Other.SECRET); } }"
    )
    with zipfile.ZipFile("theirs.jar", "w") as jar:
        jar.write("theirs/Other.class", "Other.class")
    with zipfile.ZipFile("mine/lib.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nClass-Path: ../theirs.jar\n")
    assert "does not compile" in named("mine", "mine", Limits()).problem
    assert answer_of(named("mine", "mine", Limits(sandbox=False))) == "7"


@pytest.mark.parametrize("path", ["'ben.py'", "CLASS + '/ben.py'"])
def test_a_loose_file_cannot_read_its_neighbour_and_is_told_why(bot, path):
    bot("class/ben")
    bot("class/ann", f"open({path}).read()", f"CLASS = {str(Path('class').resolve())!r}")
    check = ("bot", "check", *SMALL, "--bots", "class", "--games", 1)
    assert piped(*check).status == 1
    assert piped(*check, "--no-sandbox").status == 0
    if "CLASS" in path:
        assert "The sandbox refused this" in piped("bot", "check", *SMALL, "class/ann.py").out


def test_python_confines_its_workers_bots_unless_told_not_to(bot):
    (secret := Path("seed.txt").resolve()).touch()
    players = [bot("mine/bot", f"open({str(secret)!r})").parent, "random"]
    given = {"players": players, "games": 4, "seed": 1, "workers": 2}
    assert "PermissionError" in str(wartable.simulate("battleship", **given))
    assert "forfeit" not in str(wartable.simulate("battleship", **given, sandbox=False))


def test_a_command_runs_as_typed():
    Path("seed.txt").write_text("7\n")
    assert answer_of(named("mine", "cat seed.txt", Limits())) == "7"


def test_a_system_that_cannot_confine_refuses_a_class_but_not_one_bot(bot, monkeypatch, capsys):
    monkeypatch.setattr(sandbox, "obstacle", lambda: "it is too old")
    bot("class/ann")
    with pytest.raises(BadInput, match=r"it is too old.*--no-sandbox"):
        gather((), [Path("class")], Limits())
    assert [*gather((), [Path("class")], Limits(sandbox=False))] == ["ann"]
    assert not sandbox.confines(named("ann", "class/ann.py", Limits()))
    assert "ann runs without a sandbox" in capsys.readouterr().err


def test_a_worker_that_cannot_confine_runs_nothing(bot, monkeypatch):
    program = named("ann", str(bot("ann")), Limits())
    monkeypatch.setattr(sandbox, "obstacle", lambda: "it is too old")
    with pytest.raises(BadInput, match="cannot confine"):
        Process(program)


def test_the_copy_is_removed_with_the_bot():
    Path("mine").mkdir()
    Path("mine/run").write_text("#!/bin/sh\npwd")
    Path("mine/run").chmod(0o755)
    folder = answer_of(named("mine", "mine", Limits()))
    assert (Path(folder).is_absolute(), Path(folder).exists()) == (True, False)
