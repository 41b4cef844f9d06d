"""Seeds `random` and NumPy, and every generator that a bot makes without a seed."""

import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

_NUMPY = "numpy.random"


class Seeder:
    """Creating one patches the random number generators of the whole interpreter."""

    def __init__(self) -> None:
        self._entropy = random.Random(0)
        self._seed = 0
        usual_seed = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            usual_seed(generator, self._entropy.getrandbits(128) if a is None else a, version)

        names = vars(random)
        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        names["seed"] = names["_inst"].seed
        names["_urandom"] = self._entropy.randbytes  # SystemRandom's source, and so NumPy's
        sys.meta_path.insert(0, self)

    def seed(self, number: int) -> None:
        self._seed = number
        random.seed(number)
        self._entropy.seed(f"entropy {number}")
        self._seed_numpy()

    def was_used(self) -> bool:
        """Whether any generator has moved since `seed`. It leaves them all seeded again."""
        moved = self._states()
        self.seed(self._seed)
        return moved != self._states()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """An import hook, so that a game goes the same whether or not NumPy was already loaded."""
        spec = PathFinder.find_spec(name, path) if name == _NUMPY else None
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_seed(module: ModuleType) -> None:
                before = self._entropy.getstate()
                run(module)
                self._entropy.setstate(before)
                self._seed_numpy()

            vars(spec.loader)["exec_module"] = run_and_seed
        return spec

    def _seed_numpy(self) -> None:
        if numpy := sys.modules.get(_NUMPY):
            numpy.seed(self._seed)

    def _states(self) -> list[object]:
        states: list[object] = [random.getstate(), self._entropy.getstate()]
        if numpy := sys.modules.get(_NUMPY):
            _, key, *rest = numpy.get_state()
            states += [key.tobytes(), rest]
        return states
