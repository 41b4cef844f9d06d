"""The script that shuts itself in the sandbox, and then becomes the bot.

Its arguments are a pipe, nono's folder, a seccomp filter in hexadecimal, the one folder to write,
the paths to read, `--` and the command. A failure goes to the pipe: an error number if the command
could not start, and otherwise a message. Every bot waits for this, so it imports very little.
"""

import os
import sys

_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2
_CAPABILITY_VERSION = 0x20080522


def _confine(library: str, calls: str, writable: str, *readable: str) -> None:
    # The package's own import takes 0.1 s, for an audit log that is not used here.
    package = sys.modules["nono_py"] = type(sys)("nono_py")
    package.__path__ = [library]
    import nono_py._nono_py as nono

    granted = nono.CapabilitySet()
    for path in filter(os.path.exists, readable):
        allow = granted.allow_path if os.path.isdir(path) else granted.allow_file
        allow(path, nono.AccessMode.READ)
    granted.allow_path(writable, nono.AccessMode.READ_WRITE)
    granted.allow_file(os.devnull, nono.AccessMode.READ_WRITE)
    granted.block_network()
    nono.apply(granted)
    if calls:
        _limit_calls(bytes.fromhex(calls))


def _limit_calls(instructions: bytes) -> None:
    """Loads the filter, and gives up root's powers, which reach past the rules for files."""
    import ctypes

    libc = ctypes.CDLL(None, use_errno=True)

    class Filter(ctypes.Structure):
        _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))

    calls = ctypes.byref(Filter(len(instructions) // 8, instructions))
    header, nothing = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    if libc.capset(header, nothing) or libc.prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, calls):
        raise OSError(os.strerror(ctypes.get_errno()))


if __name__ == "__main__":
    pipe, end = int(sys.argv[1]), sys.argv.index("--")
    os.set_inheritable(pipe, False)  # so that the bot cannot write to it
    try:
        _confine(*sys.argv[2:end])
    except Exception as error:
        os.write(pipe, repr(error).encode())
    else:
        try:
            os.execv(sys.argv[end + 1], sys.argv[end + 1 :])
        except OSError as error:
            os.write(pipe, str(error.errno).encode())
    sys.exit(1)
