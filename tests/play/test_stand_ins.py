"""One bot's failure does not end the game for the rest of its table."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from support import race_game
from support.lab import found

import wartable
from wartable.engine.errors import BadRecord
from wartable.engine.saves import dumps, loads
from wartable.engine.work import completed
from wartable.play.controllers import Controller, Forfeit
from wartable.play.loop import play_game, take_turns
from wartable.play.session import Session
from wartable.service.replays import turns
from wartable.store.matches import MatchStore
from wartable.tournaments.results import SavedTournament

NAMES = ["Ann", "Bob", "Cy", "Di"]


@pytest.fixture(autouse=True)
def race(monkeypatch):
    race_game.install(monkeypatch)


class Walker(Controller):
    def __init__(self, moves=99):
        self.moves = moves

    def begin(self, match, seat):
        if self.moves < 0:
            raise Forfeit("cannot start")

    def choose(self, match):
        if self.moves == 0:
            raise Forfeit("crashed")
        self.moves -= 1
        return "walk"


def table(*moves, seed=1):
    """A game between bots that each fail after so many moves."""
    match = wartable.new("race", seed=seed, seats=len(moves), names=NAMES[: len(moves)])
    return play_game(match, dict(enumerate(map(Walker, moves))))


@pytest.mark.parametrize("moves", [-1, 0, 3])
def test_the_others_play_to_the_end_and_the_failed_seat_comes_last(moves):
    games = [table(99, 99, moves, 99, seed=seed) for seed in range(20)]
    assert any(game.outcome.scores[2] >= 12 for game in games), "no stand-in finished first"
    for game in games:
        assert max(game.outcome.scores) >= 12
        assert game.outcome.winner != 2
        assert (game.match.placings()[2], game.scores[2], len(game.forfeits)) == (4, 0, 1)


def test_a_stand_in_s_win_goes_to_the_best_of_the_rest():
    match = wartable.load(Path(__file__).parents[1] / "samples/record-format-3.json")
    ann, stand_in, *others = match.outcome.scores
    assert stand_in >= 12 > ann > max(others)
    assert (match.outcome.winner, match.placings()) == (0, [1, 4, 2, 2])
    assert match.verdict().startswith("Bob forfeited, and had a stand-in. Ann wins")


@pytest.mark.parametrize("moves", [(-1, -1, 99, -1), (3, 3, 99, 4), (-1, 1, 99)])
def test_the_last_working_bot_wins(moves):
    for seed in range(10):
        game = table(*moves, seed=seed)
        assert game.outcome.winner == 2
        assert set(game.match.placings()) == {1, 2}


def test_nobody_wins_if_no_bot_can_start():
    assert table(-1, -1, -1).outcome.winner is None


def test_a_record_replays_and_tells_when_the_stand_in_came():
    match = table(99, 1, 99).match
    again = loads(dumps(match))
    assert (again.outcome, again.verdict()) == (match.outcome, match.verdict())
    told = completed(turns(Session(again), None))
    said = "Bob forfeits, and a stand-in takes the seat."
    assert [turn["move"] for turn in told if said in turn["lines"]] == [5]


@pytest.mark.parametrize("stand_ins", [{}, {"0": 4}, {"7": 4}, {"0": 1, "1": 1, "2": 1}])
def test_a_record_with_other_stand_ins_is_refused(stand_ins):
    record = json.loads(dumps(table(99, 1, 99).match))
    with pytest.raises(BadRecord):
        loads(json.dumps(record | {"stand_ins": stand_ins}))


def test_a_person_plays_on_and_the_stand_in_outlasts_an_undo_and_a_save(tmp_path):
    match = wartable.new("race", seed=1)
    match.assign_seats(NAMES[:3], ["human", "bot:bob", "random"])
    session, bots = Session(match), {1: Walker(0), 2: Walker()}
    session.play("walk")
    assert [one.seat for one in take_turns(session, bots) if one] == [1]
    assert "Bob forfeits, and a stand-in takes the seat." in map(match.tell, session.news()[0])
    session.undo()
    with closing(MatchStore(tmp_path)) as store:
        store.save(session)
        session = store.load(session.key)
    session.play("walk")
    assert not any(take_turns(session, bots))
    assert (session.match.move_count, session.awaits_person()) == (3, True)


def test_three_bots_play_their_tournament_beside_one_with_a_syntax_error(bot):
    bot("class/ann"), bot("class/bob"), bot("class/cy"), bot("class/di", "def (")
    flags = ("--set", "seats=4", "--bots", "class", "--games", 4, "--seed", 1, "--workers", 1)
    found("tournament", "race", *flags, "--out", "out")
    results = SavedTournament(Path("out"))
    assert results.games_of("di")
    for game in results.games_of("di"):
        seat, match = game.players.index("di"), results.game(game.number).match
        assert max(match.outcome.scores) >= 12
        assert match.outcome.winner == game.winner != seat
        assert (game.placings[seat], [*game.forfeits]) == (4, [seat])


def test_a_simulation_s_kept_game_has_its_stand_in(bot):
    from wartable.config.settings import Settings
    from wartable.runs.experiment import Experiment
    from wartable.submissions.discovery import Limits, gather

    programs = gather([f"di={bot('di', 'def (')}"], [], Limits())
    run = Experiment.of(Settings(race_game.GAME), ["random", "di", "random"], 1, programs)
    steps = []
    results = run.play(0, 6, steps)
    assert 1 not in results.winners
    assert min(results.steps) > 3
    assert run.match_of(5, steps[5]).to_record() == run.match_of(5).to_record()
