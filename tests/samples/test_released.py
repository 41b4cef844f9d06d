"""What release 0.1.0 pickled opens and plays on as it did there, and its seeds give its results."""

import json
from pathlib import Path

import pytest
from samples.released import digest_of_playing_on, simulated

from wartable.engine.playout import is_compiled

FOLDER = Path(__file__).parent / "release-0.1.0"
PICKLES = json.loads((FOLDER / "pickles.json").read_text("utf-8"))
SIMULATIONS = json.loads((FOLDER / "simulations.json").read_text("utf-8"))


@pytest.mark.parametrize("name", PICKLES)
def test_a_pickle_plays_on_as_it_did(name):
    assert digest_of_playing_on(FOLDER / name) == PICKLES[name]


@pytest.mark.parametrize("arguments", SIMULATIONS)
@pytest.mark.slow
def test_a_seed_gives_the_results_that_it_gave(arguments):
    released = SIMULATIONS[arguments] | {"compiled": is_compiled()}
    assert simulated(arguments).items() >= released.items()
