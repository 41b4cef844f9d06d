"""Two matches that differ only in Ann's secrets give everyone else the same screen."""

import io
from contextlib import closing, suppress

from rich.console import Console
from support.commands import piped
from support.twins import armies, check_alike, for_all_twins

import wartable
from wartable.play.session import Session
from wartable.store.matches import MatchStore
from wartable.terminal.dialogue import Quit, dialogue_for
from wartable.terminal.live import LiveScreen
from wartable.terminal.play import PlayLoop


class Asked(Exception):
    pass


class Onlooker(LiveScreen):
    """Keeps what is drawn at each question, and the log, unless it is Ann who is looking."""

    def __init__(self):
        super().__init__(Console(file=io.StringIO(), width=100, height=50, force_terminal=True))
        self.seen = []
        self.loop = None

    def read(self, question, complaint):
        if self.loop.viewer != 0:
            self._draw(*self._footer(question, complaint, "", ""))
            self.commands("log")
            self.seen.append([self._drawn, *map(str, [*self._log, *self._page])])
            self._page = None
        if question.prompt.startswith("Hand over"):
            return ""
        raise Asked

    def linger(self, seconds, interruptible=False):
        return False

    def settle(self, seconds):
        pass

    def forget_answers(self):
        pass


def screens(twin, folder):
    match, screen, turns = twin.match(), Onlooker(), list(twin.turns)
    dialogue = dialogue_for(match.game, screen)
    ask, hinted = dialogue.choose, set()

    def choose(turn):
        if turn.seat == 0 and match.step_count not in hinted:
            hinted.add(match.step_count)
            screen.commands("hint")
        with suppress(Asked):
            ask(turn)
        if not turns:
            raise Quit
        return turns.pop(0)

    dialogue.choose = choose
    with closing(MatchStore(folder)) as store, suppress(Quit):
        screen.loop = PlayLoop(Session(match), dialogue, store, {})
        screen.loop.run()
    assert match.step_count == sum(map(len, twin.turns))
    return screen.seen


@for_all_twins
def test_the_others_see_the_same_screen(twins, tmp_path):
    check_alike(*(screens(twin, tmp_path) for twin in twins()))


def test_a_battle_that_all_watch_shows_nothing_that_red_was_told(tmp_path):
    twin = armies()[0]
    twin.turns.append(["mixed"])
    screen = Onlooker()
    dialogue, match = dialogue_for(twin.match().game, screen), twin.match()

    def choose(turn):
        if not twin.turns:
            raise Quit
        screen.say("For your eyes only.")
        return twin.turns.pop(0)

    dialogue.choose = choose
    with closing(MatchStore(tmp_path)) as store, suppress(Quit):
        screen.loop = PlayLoop(Session(match), dialogue, store, {})
        screen.loop.run()
    assert [str(line) for line in screen._log] == [match.tell(one) for one in match.history(None)]


def test_a_strategy_is_taken_back_only_if_both_agree():
    match = armies()[0].match()
    for action in ("mixed", "mixed"):
        match.play(action)
    match.save("start.json")
    for answer, moves in (("n", 2), ("y", 1)):
        ran = piped("resume", "start.json", typed=["undo", answer, f"save {answer}.json"])
        assert "do you both agree" in ran.out
        assert wartable.load(f"{answer}.json").move_count == moves
