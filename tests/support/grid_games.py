"""Plug-ins' games that use each feature of a Board, and one with cards."""

from importlib.metadata import EntryPoint
from typing import Annotated

from wartable.engine import registry
from wartable.plugin import NOBODY, Board, Deck, Game, Options, Rules, State, about


class StonesOptions(Options, frozen=True, kw_only=True):
    seats: Annotated[int, about("Players", 1, 8)] = 8
    columns: Annotated[int, about("Columns", 2, 26)] = 9
    rows: Annotated[int, about("Rows", 2, 26)] = 9


class StonesRules(Rules):
    def __init__(self, options):
        marks = {"stone": "", "king": "K", "rock": ""}
        self.board = Board(options.columns, options.rows, marks=marks)
        placings = [f"stone {cell}" for cell in self.board.cells]
        super().__init__(options.seats, [*placings, "king b1", "pass"])

    def start(self, seed):
        return Stones(self, seed)


class Stones(State):
    """A rock lies on a1, and a king may go on b1. Whoever fills the board wins."""

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.pieces = {"a1": (NOBODY, "rock")}
        self.last = []

    def objection(self, action):
        return (
            "That cell is taken." if self.rules.actions[action].split()[-1] in self.pieces else None
        )

    def apply(self, action):
        mark, _, cell = self.rules.actions[action].partition(" ")
        self.report(mark, seat=self.to_move, cell=cell)
        if cell:
            self.pieces[cell], self.last = (self.to_move, mark), [cell]
        if len(self.pieces) == len(self.rules.board.cells):
            self.finish(self.to_move)
        else:
            self.to_move = (self.to_move + 1) % self.seats

    def view(self, seat):
        owners = [owner for owner, _ in self.pieces.values()]
        return {
            "board": self.rules.board.view(self.pieces, self.last),
            "empty": len(self.rules.board.cells) - len(owners),
            "seats": [{"stones": owners.count(owner)} for owner in range(self.seats)],
        }


class DropRules(Rules):
    def __init__(self, options):
        plays = {column + row: f"drop {n}" for n, column in enumerate("abc", 1) for row in "12"}
        self.board = Board(3, 2, plays=plays)
        self.tray = Board(2, 1, plays={})
        super().__init__(2, ["drop 1", "drop 2", "drop 3"])

    def start(self, seed):
        return Drop(self, seed)


class Drop(State):
    """Any cell of a column drops a piece in it. A second board shows whose move it is."""

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.pieces = {}

    def objection(self, action):
        return "That column is full." if "abc"[action] + "2" in self.pieces else None

    def apply(self, action):
        column = self.rules.board.line("abc"[action] + "2", 0, -1)
        self.pieces["abc"[action] + "2" if column[0] in self.pieces else column[0]] = self.to_move
        self.report("drop", seat=self.to_move, column=action + 1)
        self.to_move = 1 - self.to_move
        if len(self.pieces) == 6:
            self.finish(NOBODY)

    def view(self, seat):
        tray = self.rules.tray.view({"b1": self.to_move})
        return {"board": self.rules.board.view(self.pieces), "tray": tray}


class LeadRules(Rules):
    def __init__(self, options):
        super().__init__(2, ["play 10♥", "play Q♠"])

    def start(self, seed):
        return Lead(self, seed)


class Lead(State):
    """The first seat holds both cards, and plays them."""

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        deck = Deck(self.dice, ["10♥", "Q♠"])
        self.hand, self.table = deck.hand(0, 2), deck.pile()

    def objection(self, action):
        return None if self.rules.actions[action][5:] in self.hand else "You do not hold that."

    def apply(self, action):
        self.hand.move(self.rules.actions[action][5:], self.table)
        if not self.hand:
            self.finish(0)

    def view(self, seat):
        return {"hand": self.hand.seen_by(seat), "table": self.table.seen_by(seat)}


class TwinRules(Rules):
    def __init__(self, options):
        super().__init__(2, ["play Lamp", "buy Rug"])

    def start(self, seed):
        return Twin(self, seed)


class Twin(State):
    """Both hands and the market show a card with the same name."""

    def apply(self, action):
        self.finish(self.to_move)

    def view(self, seat):
        return {"market": {"cards": ["Lamp", "Rug"]}, "seats": [{"cards": ["Lamp"]} for _ in "ab"]}


TWIN = Game(name="twin", title="Twin", summary="Play one card.", rules=TwinRules)
LEAD = Game(name="lead", title="Lead", summary="Play two cards.", rules=LeadRules)
STONES = Game(
    name="stones",
    title="Stones",
    summary="Fill the board.",
    options=StonesOptions,
    rules=StonesRules,
)
DROP = Game(name="drop", title="Drop", summary="Fill the columns.", rules=DropRules)


def install(folder):
    """Make a folder that, on a process's path, installs these games."""
    info = folder / "grid_games-1.dist-info"
    info.mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: grid-games\nVersion: 1\n")
    entries = [f"{game.name} = {__name__}:{game.name.upper()}\n" for game in (STONES, DROP, TWIN)]
    entries.append("court = support.court_game:COURT\n")
    (info / "entry_points.txt").write_text("".join(["[wartable.games]\n", *entries]))
    return folder


def register(monkeypatch):
    """For this process alone."""
    entries = registry._entries() | {
        name: EntryPoint(name, f"{__name__}:{name.upper()}", "wartable.games")
        for name in ("stones", "drop", "lead")
    }
    monkeypatch.setattr(registry, "_entries", lambda: entries)
