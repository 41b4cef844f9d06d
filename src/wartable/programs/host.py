"""The script that a Python bot is started with. It loads `python_host` without all of Wartable."""

import os
import sys
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import ModuleType

if __name__ == "__main__":
    here = os.path.dirname(__file__)
    # An import would also load the packages that hold this module.
    calling = sys.modules["wartable.engine.calling"] = ModuleType("wartable.engine.calling")
    calling.__file__ = os.path.join(os.path.dirname(here), "engine", "calling.py")
    SourceFileLoader(calling.__name__, calling.__file__).exec_module(calling)
    sys.path.append(here)
    server = import_module("python_host.server")
    sys.path.pop()
    sys.dont_write_bytecode = True  # in the student's folder
    server.main(*sys.argv[1:])
