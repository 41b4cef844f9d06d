"""Where a bot's stderr goes. A file never blocks its writer, and holds a note before the answer."""

import os
import tempfile
from pathlib import Path

STDERR_KEPT = 64 * 1024  # of what is taken at one time


class StderrFile:
    def __init__(self) -> None:
        first, name = tempfile.mkstemp(prefix="wartable-")
        os.close(first)
        # The two ends need a position each. Windows deletes the file when the last one closes.
        flags = getattr(os, "O_TEMPORARY", 0) | getattr(os, "O_BINARY", 0)
        self.writer = os.fdopen(os.open(name, flags | os.O_WRONLY | os.O_APPEND), "ab", 0)
        self._reader = os.fdopen(os.open(name, flags | os.O_RDONLY), "rb", 0)
        if os.name == "posix":
            Path(name).unlink()

    def size(self) -> int:
        return os.fstat(self._reader.fileno()).st_size

    def take(self) -> str:
        """The end of what has been written since this was last called."""
        data = self._reader.read(1)  # most bots write nothing, and this is the quickest test
        if not data:
            return ""
        text = (data + self._reader.readall())[-STDERR_KEPT:].decode("utf-8", "replace")
        return text.replace("\r\n", "\n")

    def clear(self) -> None:
        self.writer.truncate(0)
        self.writer.seek(0)  # on Windows the bot does not append, but writes at this position
        self._reader.seek(0)

    def close(self) -> None:
        self.writer.close()
        self._reader.close()
