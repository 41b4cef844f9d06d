"""A plug-in's game, in plain Python: name the hidden number. Each fault breaks one promise."""

from functools import partial
from itertools import count

from wartable.engine.bots import Bot
from wartable.engine.contract import Rules, State
from wartable.engine.dice import PLAY, SET_UP
from wartable.engine.game import Game, Player
from wartable.engine.options import Options

NUMBERS = 30
_clock = count()


class RiddleOptions(Options, frozen=True, kw_only=True):
    fault: str = ""


class RiddleRules(Rules):
    def __init__(self, options):
        super().__init__(1, [f"say {number}" for number in range(NUMBERS)])
        self.fault = options.fault

    def start(self, seed):
        riddle = Riddle(self, seed.dice(PLAY, 0), seed.dice(SET_UP, 0).below(NUMBERS), [])
        riddle.note = seed.number() if self.fault == "shown seed" else None
        return riddle


class Riddle(State):
    def __init__(self, rules, dice, secret, said):
        super().__init__(rules, dice)
        self.rules, self.fault, self.secret, self.said = rules, rules.fault, secret, said

    def objection(self, action):
        return "You said that." if action in self.said else None

    def legal(self):
        return super().legal()[self.fault == "short list" :]

    def apply(self, action):
        self.said.append(action)
        self.report("say", number=action)
        if self.fault == "clock":
            self.note = next(_clock)
        if self.fault == "rolls for events" and self.events is not None:
            self.dice.lane()
        if action == self.secret and self.fault != "dead end":
            self.finish(0)

    def view(self, seat):
        said = {"live view": self.said, "tuple": tuple(self.said)}.get(self.fault, self.said[:])
        return {"said": said, "note": self.secret if self.fault == "shown secret" else self.note}

    def copy(self):
        said = self.said if self.fault == "shallow copy" else self.said[:]
        riddle = Riddle(self.rules, self.dice.copy(), self.secret, said)
        riddle.take_progress(self)
        riddle.note = self.note
        return riddle

    def redraw_secrets(self, seat):
        left = [number for number in range(NUMBERS) if number not in self.said]
        if self.fault == "near guess":
            left = [number for number in left if abs(number - self.secret) <= 5]
        if left and not self.over:
            self.secret = left[self.dice.below(len(left))]

    def fingerprint(self):
        return [self.secret, *self.said]


class Counter(Bot):
    def __init__(self, stuck):
        self.stuck = stuck

    def choose(self, seat):
        return 0 if self.stuck else len(seat.view()["said"])


def riddle(fault=""):
    return Game(
        name="riddle",
        title="Riddle",
        summary="Name the hidden number.",
        package="support.riddle",
        options=RiddleOptions,
        rules=RiddleRules,
        narrate=lambda event, names: "" if fault == "mute" else f"You say {event['number']}.",
        bots={"counter": Player("counts up", partial(Counter, fault == "stuck bot"))},
    )


GAME = riddle()
