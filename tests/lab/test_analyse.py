"""`analyse`, on small games whose truths are planted."""

import json
import signal
from math import comb

import pytest
from support.commands import piped
from support.games import assert_mean
from support.lab import found, timeless
from support.small_games import game_of

import wartable
from wartable.engine.ladder import Ladder
from wartable.lab import measure
from wartable.lab.trials import kinds_of
from wartable.plugin import NOBODY, Bot, Player, Secret, State
from wartable.runs.experiment import Crash
from wartable.runs.intervals import Z, bounded_mean


@pytest.fixture
def analysed(monkeypatch):
    """The summary of a game that is not installed. Only level1 has the time to play."""
    monkeypatch.setattr("wartable.engine.game.LEVEL_BUDGETS", (50,))
    monkeypatch.setattr(measure, "LADDER_SECONDS", 0)

    def run(game, games, seed=1, **options):
        return wartable.analyse(game, games=games, seed=seed, workers=1, **options).summary

    return run


def claims(summary):
    return [finding for finding in summary["findings"] if not finding.startswith("No ")]


def by_name(summary):
    return {action["name"]: action for action in summary["actions"]}


class Points(State):
    """The seats take turns to gain points, and all those with the most share the win."""

    rounds = 2

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.points, self.moves = [0] * self.seats, 0

    def apply(self, action):
        self.gain(self.rules.actions[action])
        self.moves += 1
        self.to_move = self.moves % self.seats
        if self.moves == self.length():
            self.finish(self.best())

    def length(self):
        return self.rounds * self.seats

    def best(self):
        return [seat for seat, points in enumerate(self.points) if points == max(self.points)]

    def view(self, seat):
        return {"points": list(self.points)}


class Luck(Points):
    """Each action draws its own dice, so that a change of action changes the result."""

    def gain(self, action):
        self.points[self.dice.faces(len(action), self.seats)[-1] - 1] += 1

    def length(self):
        return 5


class Cannon(Points):
    rounds = 1

    def gain(self, action):
        self.points[self.to_move] += self.dice.roll(1, 6) + 6 * (action == "cannon")


class Lone(Cannon):
    def score(self, seat):
        return self.points[seat]


class Teams(Cannon):
    def best(self):
        return [0, 1] if sum(self.points[:2]) > sum(self.points[2:]) else [2, 3]


class Together(Cannon):
    def best(self):
        return [0, 1] if sum(self.points) > 17 else NOBODY

    def score(self, seat):
        return sum(self.points)


LUCK = game_of(Luck, ["a", "bb", "ccc"])
WEAPONS = ["sword", "cannon", "bow"]


def test_pure_luck_has_no_skill_and_no_valuable_action_and_findings_are_rare(analysed, calibrating):
    summaries = [analysed(LUCK, 40, seed) for seed in range(200 if calibrating else 6)]
    false = sum(bool(claims(one)) for one in summaries)
    worths = [action["ci95"] for one in summaries for action in one["actions"]]
    covered = sum(low <= 0 <= high for low, high in worths) / len(worths)
    print(f"{false} of {len(summaries)} have a finding, and {covered:.1%} of worths hold 0")
    assert false <= 0.05 * len(summaries)
    assert covered > 0.88
    assert_mean([action["worth"] for one in summaries for action in one["actions"]], 0)
    assert_mean([rung["wins"] for one in summaries for rung in one["ladder"]], 0.5)


def test_in_a_race_of_coins_the_favourite_wins_as_often_as_the_leader_should(analysed):
    def chance(tossed):
        def holds(heads):
            left = 5 - tossed
            wins = sum(comb(left, more) for more in range(left + 1) if heads + more > 2) / 2**left
            return max(wins, 1 - wins)

        return sum(comb(tossed, heads) * holds(heads) for heads in range(tossed + 1)) / 2**tossed

    for stage in analysed(LUCK, 200)["favourite"][::2]:
        assert stage["wins"] == pytest.approx(chance(round(stage["played"] * 5)), abs=0.09)


@pytest.mark.parametrize(
    ("state", "seats", "least"),
    [(Cannon, 2, 0.4), (Cannon, 8, 0.1), (Lone, 1, 0.4), (Teams, 4, 0.2), (Together, 2, 0.3)],
)
def test_an_overpowered_action_is_found_with_any_seats_and_wins(analysed, state, seats, least):
    summary = analysed(game_of(state, WEAPONS), 160 if seats > 2 else 60, seats=seats)
    first, *others = summary["actions"]
    assert first["name"] == "cannon"
    assert first["worth"] > least
    assert all(one["ci95"][0] <= 0 for one in others)
    assert [line[:8] for line in claims(summary) if "matters" in line] == ["'cannon'"]
    assert summary["ladder"][0]["ci95"][0] > 0.5
    assert bool(summary["favourite"]) == (state not in (Lone, Together))


def test_a_level_plays_for_a_whole_team(analysed):
    game = game_of(Teams, WEAPONS)
    rung = analysed(game, 1_500, seats=4)["ladder"][0]
    shares = []
    for seat, pair in ((0, ["level1", "random"]), (2, ["random", "level1"])):
        players = [one for one in pair for _ in range(2)]
        run = wartable.simulate(game, players=players, games=2_000, seed=1, workers=1, seats=4)
        shares.append(run.summary["wins"][seat] / 2_000)
    assert rung["wins"] == pytest.approx(sum(shares) / 2, abs=0.035)  # three standard errors


class Throws(Points):
    """Only rock scores, and a coin breaks a tie."""

    def gain(self, action):
        self.points[self.to_move] += action == "rock"

    def best(self):
        return self.dice.choice(super().best())


class Parity(Throws):
    """Either action is needed, but neither is always right."""

    rounds = 4

    def gain(self, action):
        self.points[self.to_move] += (action == "odd") == (self.moves // 2 % 2)


def test_a_dominant_strategy_is_told_from_an_action_that_is_only_needed(analysed):
    dominant = claims(analysed(game_of(Throws, ["paper", "rock", "scissors"]), 120))
    assert any(line.startswith("Always choosing 'rock'") for line in dominant)
    needed = claims(analysed(game_of(Parity, ["odd", "even"]), 120))
    assert sum("matters" in line for line in needed) == 2
    assert not any("dominant" in line for line in needed)


class Riddle(Throws):
    """Answer 7 scores, by either hand. The game's bot knows that, and a search cannot."""

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.answer = Secret(NOBODY, lambda dice: dice.below(30), self.dice)
        self.answer.value = 7

    def gain(self, action):
        self.points[self.to_move] += action.endswith(f" {self.answer.value}")


class Knowing(Bot):
    def choose(self, seat):
        return 7


def test_a_search_that_is_weaker_than_the_games_bot_gives_no_false_worth(analysed, monkeypatch):
    monkeypatch.setattr("wartable.lab.trials.STAND_IN_BUDGET", 30)
    actions = [f"{hand} {number}" for hand in ("left", "right") for number in range(30)]
    bots, skills = {"expert": Player("knows", Knowing)}, Ladder(Knowing, "knows", (1,))
    left = by_name(analysed(game_of(Riddle, actions, bots=bots, skills=skills), 100))["left"]
    assert left["use"] == 1
    assert abs(left["worth"]) < 0.15


class Swings(Points):
    """Nobody chooses. A coin gives one seat the game, and each upset hands it to the other."""

    def gain(self, action):
        if self.moves == 0:
            self.points[self.dice.below(2)] = 1
        if self.moves in self.upsets and self.is_real:
            self.points.reverse()

    def length(self):
        return 20

    def objection(self, action):
        return "Not now." if action else None

    def redraw_secrets(self, seat):
        self.is_real = False  # so that no guess foresees an upset

    is_real, upsets = True, ()


@pytest.mark.parametrize("upsets", [(), (7,), (5, 11, 19)])
def test_planted_changes_of_lead_are_counted_with_no_score(analysed, upsets):
    summary = analysed(game_of(type("Swings", (Swings,), {"upsets": upsets}), ["go", "no"]), 60)
    assert summary["lead_changes"]["mean"] == pytest.approx(len(upsets), abs=0.04)
    known = [line.split("favourite ")[1] for line in claims(summary) if "known early" in line]
    expected = {(): "10%", (7,): "40%"}
    assert known == [f"after {expected.get(upsets)} of a game wins 100% of games."] * (
        upsets in expected
    )
    # The only legal kind is still played.
    assert [(one["name"], one["worth"], one["use"]) for one in summary["actions"]] == [
        ("go", 0, None)
    ]


class Doors(Points):
    def gain(self, action):
        self.points[action != "a"] = 1

    def length(self):
        return 1


def test_nobody_leads_before_the_first_move_though_random_play_would_lose(analysed):
    summary = analysed(game_of(Doors, "abcdef"), 20)
    assert summary["seats"][0]["wins"] == 1
    assert summary["lead_changes"]["mean"] == 0


class HeadStart(Luck):
    def best(self):
        return int(self.points[1] > 1)


def test_an_unfair_seat_is_found(analysed):
    [finding] = claims(analysed(game_of(HeadStart, ["a"]), 100))
    assert finding.startswith("Seat 1 has an advantage")


def test_the_default_work_is_counted_so_that_a_seed_repeats(analysed, monkeypatch):
    for step in ("PLAIN", "WORTH", "SUSPENSE"):
        monkeypatch.setattr(measure, f"{step}_SECONDS", 0.1)
    summary = analysed(LUCK, None)
    assert measure.FIRST_SEEDS < summary["games"] < measure.MOST_SEEDS
    assert summary == analysed(LUCK, None)


def test_a_crash_names_its_game(analysed):
    broken = type("Broken", (Luck,), {"best": lambda _: 1 / 0})
    with pytest.raises(Crash, match="Game 0 from seed 1 crashed"):
        analysed(game_of(broken, ["a", "b"]), 2)


def test_kinds_are_first_words_unless_the_names_are_few():
    assert kinds_of(["raise 1", "raise 2", "call"]) == ["raise 1", "raise 2", "call"]
    assert set(kinds_of([f"{verb} {at}" for verb in "abc" for at in range(9)])) == set("abc")
    assert len(set(kinds_of([f"play {card}" for card in range(30)]))) == 30


def test_a_few_equal_results_prove_nothing():
    assert bounded_mean([1, 1, 1], -1, 1, Z)[0] < 0
    assert bounded_mean([0] * 20, -1, 1, Z)[1] > 0.1


SMALL = ("field", "--set", "size=3", "--set", "hearts=1", "--seed", 1, "--games", 4)


def test_the_command_gives_what_python_does_whatever_the_workers():
    summary = wartable.analyse("field", size=3, hearts=1, seed=1, games=4, workers=1).summary
    printed = found("analyse", *SMALL, "--workers", 2)
    assert [one["level"] for one in printed["ladder"]] == [f"level{n}" for n in range(1, 9)]
    assert timeless(json.dumps(summary)) == printed


def interrupt_at(monkeypatch, step):
    def announce(survey, name, usual=measure.Survey._announce):
        usual(survey, name)
        if name.startswith(step):
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(measure.Survey, "_announce", announce)


@pytest.mark.parametrize(("step", "rungs"), [("level1", 0), ("level3", 2), ("Forbidding", 8)])
def test_ctrl_c_reports_the_finished_steps_and_claims_nothing_of_the_rest(monkeypatch, step, rungs):
    whole = wartable.analyse("field", size=3, hearts=1, seed=1, games=4, workers=1).summary
    interrupt_at(monkeypatch, step)
    ran = piped("analyse", *SMALL, "--workers", 1, "--json")
    part = json.loads(ran.out)
    assert (ran.status, part["interrupted"], whole["interrupted"]) == (130, True, False)
    assert (part["seats"], part["ladder"]) == (whole["seats"], whole["ladder"][:rungs])
    assert part["favourite"] == (whole["favourite"] if rungs == 8 else [])
    assert (part["actions"], part["untested_kinds"], part["slow_levels"]) == ([], 0, [])
    assert any("level" in line for line in part["findings"]) == bool(rungs)
    assert not any("action" in line for line in part["findings"])


def test_an_interrupted_analysis_names_its_step_and_still_stops_the_caller(monkeypatch, tmp_path):
    interrupt_at(monkeypatch, "level1")
    ran = piped("analyse", *SMALL, "--workers", 1, "--report", tmp_path / "part.html")
    assert "stopped at 'level1 against random'" in ran.out
    assert (tmp_path / "part.html").read_text("utf-8").count("<figure>") == 2
    with pytest.raises(KeyboardInterrupt):
        wartable.analyse("field", size=3, games=2, workers=1)
    interrupt_at(monkeypatch, "Ordinary")
    ran = piped("analyse", *SMALL, "--workers", 1)
    assert (ran.status, ran.out) == (130, "")


def test_the_page_begins_with_the_findings(tmp_path):
    ran = piped("analyse", *SMALL, "--report", tmp_path / "field.html")
    page = (tmp_path / "field.html").read_text("utf-8")
    assert ran.out.split("\n\n")[1].startswith("No seat was shown")
    assert "Ordinary games" in ran.err
    assert page.index("No seat was shown") < page.index("<figure>")
    assert page.count("<figure>") == 5


@pytest.mark.parametrize("game", ["armies", "battleship", "dungeon", "skywars"])
def test_each_game_is_analysed(game):
    options = {"battleship": {"size": 5, "fleet": [3, 2]}}.get(game, {})
    result = wartable.analyse(game, games=1, seed=1, workers=1, **options)
    assert result.summary["actions"]
    assert len(result.table()) > len(result.summary["ladder"]) > 2


class WholeHand(Points):
    """Each seat must play both of its cards, so a ban only changes their order."""

    def __init__(self, rules, seed):
        super().__init__(rules, seed)
        self.played = {}

    def objection(self, action):
        return "It is gone." if self.played.get(self.to_move) == action else None

    def gain(self, action):
        self.played[self.to_move] = self.rules.numbers[action]
        self.points[self.to_move] += self.dice.roll(1, 6) + 9 * (action == "flood")


def test_a_card_that_must_be_played_anyway_is_not_called_worthless(analysed):
    summary = analysed(game_of(WholeHand, ["flood", "drip"]), 20)
    assert [one["still_played"] for one in summary["actions"]] == [1, 1]
    assert any(line.startswith("No ban stops '") for line in summary["findings"])
    assert not any(line.startswith("No kind") for line in summary["findings"])
    free = analysed(game_of(Cannon, WEAPONS), 20)
    assert not any(line.startswith("No ban") for line in free["findings"])
