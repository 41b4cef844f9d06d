"""What `wartable.plugin` does for a game that says as little as it can."""

from dataclasses import dataclass
from importlib.metadata import EntryPoint

import pytest

from wartable.engine import registry
from wartable.engine.errors import DeadEnd
from wartable.engine.game import plain_narration
from wartable.engine.match import Match
from wartable.plugin import NOBODY, BadInput, Game, Options, Preset, Rules, Secret, Seed, State
from wartable.service.catalogue import describe


@dataclass
class Box:
    content: object


class Least(Rules):
    def __init__(self, options):
        super().__init__(2, ["go"])

    def start(self, seed):
        return Position(self, seed)


class Position(State):
    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.boxes = {seat: Box(Secret(seat, self.draw, self.dice)) for seat in (NOBODY, 0, 1)}
        self.grid = [[0], [0]]
        self.row = self.grid[0]
        self.marks = {"a", "b"}
        self.flat, self.nested = {"a1": 0}, {"rows": (self.row, [1])}
        self.also_flat = self.flat

    def draw(self, dice):
        return [dice.lane()]

    def apply(self, action):
        self.report("step", seat=0, far=2)

    def values(self):
        return [box.content.value for box in self.boxes.values()]


GAME = Game(name="least", title="Least", summary="Go.", rules=Least)


def start():
    return Least(None).start(Seed.of(1))


@pytest.mark.parametrize(
    "change",
    [
        lambda state: state.row.append(1),
        lambda state: state.marks.add("c"),
        lambda state: state.flat.clear(),
        lambda state: state.nested["rows"][1].append(1),
        lambda state: state.values()[0].append(1),
        lambda state: state.boxes[1].content.reveal(),
    ],
)
def test_a_change_to_a_copy_shows_in_its_fingerprint_alone(change):
    state = start()
    copy = state.copy()
    assert (copy.fingerprint(), copy.rules) == (state.fingerprint(), state.rules)
    assert copy.row is copy.grid[0] is copy.nested["rows"][0]
    assert copy.flat is copy.also_flat
    assert copy.boxes[0].content.draw.__self__ is copy
    change(copy)
    assert copy.fingerprint() != state.fingerprint() == start().fingerprint()


@pytest.mark.parametrize("seat", [NOBODY, 0, 1])
def test_a_seat_sees_and_keeps_only_its_own_and_revealed_secrets(seat):
    state = start()
    for known in ([False, seat == 0, seat == 1], [False, seat == 0, True]):
        guess = state.guess(seat, Seed.of(2).dice(0, 0))
        assert [a == b for a, b in zip(guess.values(), state.values(), strict=True)] == known
        assert [box.content.seen_by(seat) != [None] for box in state.boxes.values()] == known
        state.boxes[1].content.reveal()


def test_what_cannot_be_digested_is_named():
    state = start()
    state.later = iter([])
    with pytest.raises(BadInput, match="cannot hold a list_iterator"):
        state.fingerprint()


@pytest.mark.parametrize("use", [State.fingerprint, lambda state: state.redraw_secrets(0)])
def test_a_value_that_holds_itself_is_named(use):
    state = start()
    state.row.append(Box(state.grid))
    with pytest.raises(BadInput, match="holds itself"):
        use(state)


class Picky(State):
    def __init__(self, allowed):
        super().__init__(Rules(1, list(map(str, range(80)))), Seed.of(1))
        self.allowed, self.asked = allowed, []

    def objection(self, action):
        self.asked.append(action)
        return None if action in self.allowed else "No."


@pytest.mark.parametrize("seed", range(20))
def test_a_random_action_is_the_first_legal_draw_and_refusals_are_remembered(seed):
    state, dice = Picky({7, 70}), Seed.of(seed).dice(0, 0)
    plain = dice.copy()
    wanted = next(one for one in iter(lambda: plain.below(80), None) if one in state.allowed)
    assert (state.random_action(dice), dice.lanes()) == (wanted, plain.lanes())
    later = state.asked[20:]  # the first few draws are not worth remembering
    assert len(later) == len(set(later))


def test_with_no_legal_action_a_random_player_stops():
    with pytest.raises(DeadEnd):
        Picky(()).random_action(Seed.of(1).dice(0, 0))


def test_a_game_needs_no_options_or_narration():
    [event] = Match(GAME, Options()).play("go")
    assert GAME.tell(event, ["Ann", "Bo"]) == "Ann: step (far 2)."
    assert GAME.rulebook() == "Go."


def test_an_entry_point_must_have_its_games_name(monkeypatch):
    entry = EntryPoint("other", "wartable.games.field:GAME", "wartable.games")
    monkeypatch.setattr(registry, "_entries", lambda: {"other": entry})
    with pytest.raises(BadInput, match="its game's name, 'field'"):
        registry.find_game("other")


def test_a_ninth_seat_is_refused():
    with pytest.raises(BadInput, match="1 to 8 seats, not 9"):
        Rules(9, ["go"])


def test_the_page_offers_the_usual_rules_before_a_games_own_presets():
    presets = {"quick": Preset("short", {"max_turns": 5})}
    game = Game(name="least", title="Least", summary="", rules=Least, presets=presets)
    assert [preset["name"] for preset in describe(game)["presets"]] == ["standard", "quick"]


@pytest.mark.parametrize(("seat", "who"), [(1, "Bob: "), (NOBODY, ""), (None, "")])
def test_an_event_of_no_seat_is_told_with_no_name(seat, who):
    assert plain_narration({"kind": "trick", "seat": seat}, ["Ann", "Bob"]) == f"{who}trick."
