"""Opens a record in another process, where a set of strings has another order."""

import os
import pickle
import subprocess
import sys

from wartable.engine.errors import BadInput, BadRecord
from wartable.engine.saves import dumps, loading
from wartable.engine.work import completed
from wartable.runs.packing import Parcel
from wartable.testing.trial import Trial

REFUSED = 3  # an exit status


def a_record_opens_in_another_process(trial: Trial) -> None:
    match = trial.match()
    for move in trial.moves_for(match):
        match.play(move)
    other_order = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    ran = subprocess.run(
        [sys.executable, "-c", f"from {__name__} import open_given; open_given()"],
        input=pickle.dumps((Parcel.of(trial.game), dumps(match))),
        env=os.environ | {"PYTHONHASHSEED": other_order, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdout=subprocess.DEVNULL,
        check=False,
    )
    trial.require(
        ran.returncode != REFUSED,
        match.move_count,
        "another run of Python plays another game, so a saved game would not open. "
        "If the rules use the order of a set, use `sorted(the_set)` instead",
    )
    ran.check_returncode()


def open_given() -> None:
    parcel, record = pickle.load(sys.stdin.buffer)
    try:
        game = parcel.open()
    except BadInput:  # a game that cannot leave its process is still fit to play in it
        return
    try:
        completed(loading(record, game))
    except BadRecord:
        sys.exit(REFUSED)
