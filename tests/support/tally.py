"""A plug-in's game whose actions are named like the engine's steps, and whose rules changed."""

from importlib.metadata import EntryPoint

from wartable.engine import registry
from wartable.plugin import NOBODY, Game, Rules, State

ACTIONS = ["reroll ones", "reroll 1", "resign 0", "resign quietly"]


class TallyRules(Rules):
    def __init__(self, options, version=1):
        super().__init__(2, ACTIONS)
        self.points_per_move = 1 if version == 1 else 10

    def start(self, seed):
        return Tally(self, seed)


class Tally(State):
    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.points, self.rolls = 0, []

    def apply(self, action):
        self.points += self.rules.points_per_move
        self.rolls.append(self.dice.below(1_000_000))
        self.report("public")
        self.report("private", only=self.to_move)
        self.report("hidden", only=NOBODY)
        self.to_move = 1 - self.to_move
        if len(self.rolls) == 20:
            self.finish(0)

    def view(self, seat):
        return {"points": self.points, "total": sum(self.rolls)}


ABOUT = {"name": "tally", "title": "Tally", "summary": "Count.", "rules": TallyRules}
FIRST = Game(**ABOUT)
CORRECTED = Game(**ABOUT, rules_version=2, oldest_rules_version=1)
REWRITTEN = Game(**ABOUT, rules_version=2)


def install(monkeypatch, release):
    """Make one of the three the `tally` that Wartable finds."""
    entry = EntryPoint("tally", f"{__name__}:{release}", "wartable.games")
    monkeypatch.setattr(registry, "_entries", lambda: {"tally": entry})
