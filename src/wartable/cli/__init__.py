"""The `wartable` command. It parses arguments, and loads the rest only when a command needs it."""

import sys

# isort: off
# `--help` lists the commands in this order.
from wartable.cli import playing, bots, grade, lab, new_game

# isort: on
from wartable.cli.flags import app
from wartable.cli.streams import standard_streams
from wartable.engine.errors import BadInput, Fault

__all__ = ["bots", "grade", "lab", "main", "new_game", "playing"]


@standard_streams()
def main() -> None:
    try:
        app(prog_name="wartable")
    except (BadInput, Fault) as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, BadInput) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
