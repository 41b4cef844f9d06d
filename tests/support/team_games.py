"""Games that several seats can win. Each seat has one move, and looting raises only its score."""

from importlib.metadata import EntryPoint

from wartable.engine import registry
from wartable.plugin import NOBODY, Game, Rules, State


class Job(State):
    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.loot = [0] * self.seats

    def apply(self, action):
        self.loot[self.to_move] = action
        if self.to_move + 1 < self.seats:
            self.to_move += 1
        else:
            self.finish(self.victors())

    def score(self, seat):
        return self.loot[seat]

    def view(self, seat):
        return {"loot": list(self.loot)}


class Traitor(Job):
    """Seat 1 wins if either of the crew loots. In random play that is 3 games of 4."""

    def victors(self):
        return 1 if self.loot[0] or self.loot[2] else [0, 2]


class Pairs(Job):
    """The pair that loots less wins. A coin settles a tie."""

    def victors(self):
        even, odd = sum(self.loot[::2]), sum(self.loot[1::2])
        first = self.dice.below(2) if even == odd else int(odd < even)
        return [first, first + 2]


class Together(Job):
    """Both win, unless either loots."""

    def victors(self):
        return NOBODY if any(self.loot) else [0, 1]


def _game(state, seats):
    class JobRules(Rules):
        def __init__(self, options):
            super().__init__(seats, ["work", "loot"])

        def start(self, seed):
            return state(self, seed)

    name = state.__name__
    return Game(name=name.lower(), title=name, summary="Work or loot.", rules=JobRules)


TRAITOR, PAIRS, TOGETHER = _game(Traitor, 3), _game(Pairs, 4), _game(Together, 2)


def install(monkeypatch):
    """For this process alone."""
    entries = registry._entries() | {
        name: EntryPoint(name, f"{__name__}:{name.upper()}", "wartable.games")
        for name in ("traitor", "pairs", "together")
    }
    monkeypatch.setattr(registry, "_entries", lambda: entries)
