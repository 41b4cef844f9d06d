# mypyc: compile
"""Sky Wars' expert: the exact chances of one move, times an estimate of the life after it."""

from functools import lru_cache
from typing import cast, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.engine.bots import Bot, Seat
from wartable.games.skywars.ai.lifespan import STOCKS, Encounters, Lifespan, is_usual_sky, network
from wartable.games.skywars.rules import AGGRESSIVE, NO_LIMIT, PASSIVE, Sky, SkyWarsRules


@final
class Evaluator:
    """Values moves under one set of rules."""

    def __init__(self, rules: SkyWarsRules) -> None:
        self.rules = rules
        self.encounters = Encounters(rules)
        self.lifespan = Lifespan(self.encounters)
        self.network = network() if rules.steer and is_usual_sky(rules) else None

    def lives(self, sky: Sky) -> dict[int, float]:
        """For each legal action, the moves that the ship can expect, this one included."""
        lives: dict[int, float] = {}
        for action in range(0, sky.action_count, 2):
            if sky.objection(action) is not None:
                continue
            targets = self.encounters.targets(sky, action)
            passive, aggressive = 0.0, 0.0
            for target in targets:
                after = self._after(sky, target)
                passive += after[PASSIVE]
                aggressive += after[AGGRESSIVE]
            lives[action + PASSIVE] = 1 + passive / float(len(targets))
            if sky.aggressive_left != 0:
                lives[action + AGGRESSIVE] = 1 + aggressive / float(len(targets))
        return lives

    def best(self, sky: Sky) -> i64:
        # Aggressive wins a tie if it is unlimited and survives more enemies.
        limits = self.rules.limits
        is_free = sky.aggressive_left == NO_LIMIT and limits[AGGRESSIVE] > limits[PASSIVE]
        best, longest = 0, 0.0
        for action, life in self.lives(sky).items():
            if life > longest or (life == longest and is_free and action % 2 == AGGRESSIVE):
                best, longest = action, life
        return best

    def _after(self, sky: Sky, target: i64) -> vec[float]:
        """By mode, the moves to be expected after a flight to the target. Death counts as none."""
        meeting, left = self.encounters.meeting(sky, target), sky.aggressive_left
        spent = left - 1 if left > 0 else left
        if self.network is None or not 0 <= left < STOCKS:
            passive = self._estimate(sky, meeting, PASSIVE, left)
            return vec[float]([passive, self._estimate(sky, meeting, AGGRESSIVE, spent)])
        lives = self.network.lives(sky, target, meeting)
        few = meeting[0] + meeting[1]
        aggressive = few * lives[spent] + meeting[2] * lives[STOCKS + spent]
        return vec[float]([max(few * lives[left], 0.0), max(aggressive, 0.0)])

    def _estimate(self, sky: Sky, meeting: vec[float], mode: i64, left: i64) -> float:
        strength: i64 = 0
        for kind in sky.types:
            strength += self.rules.strengths[kind]
        life = 0.0
        for met in range(self.rules.limits[mode]):
            if meeting[met] > 0:
                life += meeting[met] * self.lifespan.moves(max(strength - met, 0), left)
        return life


@lru_cache(maxsize=16)
def evaluator_for(rules: SkyWarsRules) -> Evaluator:
    """An evaluator fills its tables as it is used, so all who play by these rules share one."""
    return Evaluator(rules)


@final
class Expert(Bot):
    def choose(self, seat: Seat) -> i64:
        sky = cast(Sky, seat.guess())
        return evaluator_for(sky.rules).best(sky)


@final
class Novice(Bot):
    """In a lapse, a lower level stays passive, and flies to any square but the worst."""

    def choose(self, seat: Seat) -> i64:
        sky = cast(Sky, seat.guess())
        lives = evaluator_for(sky.rules).lives(sky)
        passive = sorted([one for one in lives if one % 2 == PASSIVE], key=lives.__getitem__)
        return seat.dice.choice(passive[1:] or passive)
