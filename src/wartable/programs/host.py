"""The script that a Python bot is started with. It loads `python_host` without all of Wartable."""

import os
import sys
from importlib import import_module

if __name__ == "__main__":
    sys.path.append(os.path.dirname(__file__))
    server = import_module("python_host.server")
    sys.path.pop()
    sys.dont_write_bytecode = True  # in the student's folder
    server.main(*sys.argv[1:])
