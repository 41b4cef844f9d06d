"""Decides what a confined bot may reach. `confine.py` has the system enforce it.

The library nono limits files, with Landlock on Linux and Seatbelt on macOS. On Linux, a seccomp
filter refuses the calls that Landlock leaves open.
"""

import errno
import os
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from wartable.engine.errors import BadInput, printable
from wartable.programs import confine, janitor
from wartable.programs.program import Limits, MachineFault, Program
from wartable.programs.scratch import disk_faults

_PYTHON = (sys.executable, "-I", "-S")
# Never a whole prefix such as /usr, since a class's folder may be kept in it.
_IN_PREFIX = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "pyvenv.cfg")
_SYSTEM = (
    *("/dev/random", "/dev/urandom", "/dev/zero", "/sys/devices/system/cpu"),
    *("/proc/self", "/proc/cpuinfo", "/proc/meminfo"),  # another process's entry shows the seed
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/passwd", "/etc/ssl/openssl.cnf"),
    *("/System/Library", "/opt/homebrew/Cellar", "/opt/homebrew/opt", "/usr/local/Cellar"),
)
# Any other variable may hold a password.
_VARIABLES = ("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "PYTHONPATH")

_REFUSED_CALLS = (
    *("socket", "io_uring_setup"),  # the second can open sockets too
    *("chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat"),
    *("setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"),
    *("utime", "utimes", "futimesat"),
    *("shmget", "shmat", "shmctl", "msgget", "msgsnd", "msgrcv", "msgctl", "mq_open", "mq_unlink"),
    *("semget", "semop", "semtimedop", "semctl", "add_key", "request_key", "keyctl"),
    *("setpriority", "ioprio_set"),
    *(452, 463, 466),  # fchmodat2, setxattrat and removexattrat, which libseccomp may not know
)
_CALLS_ON_A_PROCESS = (
    *("prlimit64", "sched_setaffinity", "sched_setattr", "sched_setparam", "sched_setscheduler"),
)
_SIGNAL_CALLS = (
    *("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "pidfd_send_signal"),
)
_FIRST_WITH_TRUNCATE, _FIRST_WITH_SIGNALS = 3, 6  # versions of Landlock


def confines(program: Program) -> bool:
    if not program.own_files or not program.limits.sandbox:
        return False
    require(program.limits)  # a cluster's worker may be unlike the computer that found the bot
    return True


def require(limits: Limits) -> None:
    if limits.sandbox and obstacle():
        raise BadInput(
            f"This computer cannot confine bots: {obstacle()}. "
            "Unconfined, a bot can read and change your files, other bots' files and the results. "
            "To accept that, add --no-sandbox, or in Python sandbox=False."
        )


@cache
def obstacle() -> str:
    """Why this system cannot confine a bot, or "" if it can. It finds out by trying."""
    if sys.platform not in ("linux", "darwin"):
        return "the sandbox needs Linux or macOS"
    if find_spec("nono_py") is None:
        return "the library nono-py is not installed for this Python"
    if sys.platform == "linux":
        if _landlock_version() < _FIRST_WITH_TRUNCATE:
            return "the sandbox needs Linux 6.2 or later, with Landlock turned on"
        try:
            import pyseccomp  # noqa: F401
        except RuntimeError:
            return "the system's library libseccomp is not installed"
    with disk_faults(), tempfile.TemporaryDirectory(prefix="wartable-") as folder:
        try:
            status = start([*_PYTHON, "-c", ""], Path(folder), (), {}).wait()
        except MachineFault as failure:
            return f"a trial of the sandbox failed. {failure}".rstrip(".")
    return f"Python exited with status {status} in a trial of the sandbox" if status else ""


def start(
    command: Sequence[str],
    home: Path,
    readable: Iterable[str | Path],
    variables: Mapping[str, str],
    **options: Any,
) -> subprocess.Popen[bytes]:
    """Like Popen, for a command that starts with a full path. It may write only in `home`."""
    library = find_spec("nono_py")
    assert library
    assert library.origin
    calls = _filter().hex() if sys.platform == "linux" else ""
    places = [home, *_runtimes(), *readable]
    reader, writer = os.pipe()
    settings = map(str, [writer, Path(library.origin).parent, calls, *places])
    with os.fdopen(reader, "rb") as report:
        try:
            child = subprocess.Popen(
                [*_PYTHON, confine.__file__, *settings, "--", *command],
                env={**_environment(home), **variables},
                pass_fds=[writer],
                **janitor.SHIELDED,
                **options,
            )
        except OSError as error:
            raise MachineFault(f"The sandbox could not be started: {error.strerror}.") from None
        finally:
            os.close(writer)
        failure = report.read().decode()
    if not failure:
        return child
    child.communicate()
    if failure.isdigit():
        raise OSError(int(failure), os.strerror(int(failure)))
    raise MachineFault(f"The sandbox could not be set up: {printable(failure)}.")


def _environment(home: Path) -> dict[str, str]:
    kept = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
    # Python would look for the user's own libraries in the new home.
    return kept | {"HOME": str(home), "TMPDIR": str(home), "PYTHONUSERBASE": site.getuserbase()}


def installed_under(prefix: str | Path) -> list[Path]:
    return [Path(prefix, name) for name in _IN_PREFIX]


def _runtimes() -> list[str | Path]:
    """The system's programs, and Python with its libraries."""
    prefixes = dict.fromkeys(["/", "/usr", "/usr/local", sys.prefix, sys.base_prefix])
    # The path starts with the folder of the user's script, and may name the one that they work in.
    imported = [Path(one).resolve() for one in sys.path[not sys.flags.safe_path :]]
    libraries = [one for one in imported if not Path.cwd().is_relative_to(one)]
    installed = [one for prefix in prefixes for one in installed_under(prefix)]
    return [*_SYSTEM, *installed, *libraries, Path(__file__).parents[1]]


@cache
def _landlock_version() -> int:
    """Asks the kernel directly, since importing nono here would delay every run."""
    import ctypes

    create_ruleset, ask_version = 444, 1
    return int(ctypes.CDLL(None).syscall(create_ruleset, None, ctypes.c_size_t(0), ask_version))


@cache
def _filter() -> bytes:
    import socket

    import pyseccomp as seccomp

    calls, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EACCES)
    # An older Landlock cannot tell the bot's own processes from others, so no signal is allowed.
    signals = _SIGNAL_CALLS if _landlock_version() < _FIRST_WITH_SIGNALS else ()
    for name in (*_REFUSED_CALLS, *signals):
        calls.add_rule(refuse, name)
    for name in _CALLS_ON_A_PROCESS:
        calls.add_rule(refuse, name, seccomp.Arg(0, seccomp.NE, 0))  # 0 is the caller
    # Pipes to a child are often a pair of sockets. These kinds could also send to any other.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        calls.add_rule(refuse, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, kind))
    calls.add_rule(refuse, "utimensat", seccomp.Arg(1, seccomp.NE, 0))  # by a file's name
    with os.fdopen(os.memfd_create("filter"), "r+b") as file:
        calls.export_bpf(file)
        file.seek(0)
        return file.read()
