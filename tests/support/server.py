"""A real `wartable serve` on a free loopback port."""

import subprocess
import sys

from support.commands import OWN_CONSOLE

MAIN = "from wartable.cli import main; main()"


class Server:
    def __init__(self, folder, *flags, prelude=""):
        """The prelude is Python for the server's process to run first."""
        self.prelude = prelude
        self.folder = folder
        self.flags = flags
        self.port = 0
        self.start()

    def start(self):
        """On the same port as before, if it has run already."""
        command = ["serve", "--port", self.port, "--data", self.folder, *self.flags]
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", f"{self.prelude}\n{MAIN}", *map(str, command)],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                **OWN_CONSOLE,
            )
        with self.process.stdout as out:
            first_line = out.readline()
        assert first_line, self.log()
        self.printed_address = first_line.split()[-1]
        self.address, _, query = self.printed_address.rpartition("/")
        self.token = query.removeprefix("?token=")
        self.port = int(self.address.rpartition(":")[2])

    def log(self):
        return (self.folder / "server.log").read_text("utf-8")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        assert "Traceback" not in self.log(), self.log()
