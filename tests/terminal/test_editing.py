"""Typing and editing on the full screen. Keys come through a pipe, so this runs on Windows too."""

import io
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import pyte
import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from rich.console import Console
from rich.text import Text
from support.commands import wait_until

import wartable
from wartable.play.session import Session, with_people
from wartable.store.matches import MatchStore
from wartable.terminal.app import App
from wartable.terminal.live import LiveScreen
from wartable.terminal.screen import Question

UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
HOME, END, DELETE, PAGE_DOWN = "\x1b[H", "\x1b[F", "\x1b[3~", "\x1b[6~"
ESC, BACKSPACE, CTRL_LEFT = "\x1b", "\x7f", "\x1b[1;5D"
ARROWS = {"up": "north", "left": "west", " ": "wait", "\t": "switch"}


def ctrl(letter):
    return chr(ord(letter) - ord("a") + 1)


class Player:
    """Someone at a full screen, on which `dialogue` runs in a thread of its own."""

    def __init__(self, dialogue, stack):
        self.output = io.StringIO()
        console = Console(
            file=self.output, width=80, height=24, force_terminal=True, legacy_windows=False
        )
        self.keys = stack.enter_context(create_pipe_input())
        thread = stack.enter_context(ThreadPoolExecutor(1))
        stack.callback(self.keys.close)

        def run():
            screen = LiveScreen(console)
            with create_app_session(input=self.keys), closing(screen), suppress(EOFError):
                return dialogue(screen)

        self.running = thread.submit(run)

    def presses(self, keys):
        self.keys.send_text(keys)
        return self

    def screen(self):
        screen = pyte.Screen(80, 24)
        pyte.Stream(screen).feed(self.output.getvalue().rpartition("\x1b[H")[2])
        return screen

    def text(self):
        return "\n".join(self.screen().display)

    def sees(self, wanted):
        wait_until(lambda: wanted in self.text() or self.running.done())
        assert not self.running.done(), self.running.result()
        return self

    def result(self):
        return self.running.result(60)


@pytest.fixture
def player():
    with ExitStack() as stack:
        yield lambda dialogue: Player(dialogue, stack)


def asking(times=1, keys=None):
    question = Question("Well?", keys=keys or {})
    return lambda screen: [screen.read(question, "") for _ in range(times)]


def playing(match):
    def play(screen):
        with closing(MatchStore()) as store:
            App(screen, store, None).go_on(Session(with_people(match)))

    return play


@pytest.mark.parametrize(
    ("keys", "answer"),
    [
        (f"b7 dwn{LEFT}{LEFT}o", "b7 down"),
        (f"7 dow{HOME}b{END}n", "b7 down"),
        (f"xb7{HOME}{DELETE}{RIGHT}{RIGHT}x{BACKSPACE}", "b7"),
        (f"b7 across{ctrl('w')}down", "b7 down"),
        (f"b7 across{ESC}{BACKSPACE}down", "b7 down"),
        (f"save game{CTRL_LEFT}my-", "save my-game"),
        (f"nonsense{ctrl('u')}b7", "b7"),
        (f"b77{LEFT}{ctrl('d')}{ctrl('z')}", "b7"),
        (f"李龙{LEFT}小", "李小龙"),
        (f"{ESC}9b7", "b7"),
        ("2\t7", "2\t7"),
    ],
)
def test_an_answer_can_be_edited(player, keys, answer):
    assert player(asking()).presses(keys + "\r").result() == [answer]


def test_earlier_answers_come_back_and_can_be_changed(player):
    keys = f"a1\rb2\r{UP}{UP}\r{UP}{UP}{UP}{DOWN}{BACKSPACE}3\r"
    assert player(asking(4)).presses(keys).result() == ["a1", "b2", "a1", "b3"]


def test_a_single_key_answers_only_while_the_line_is_empty(player):
    keys = f"{UP} \t{LEFT}a c{LEFT}b\r"
    answers = ["north", "wait", "switch", "west", "a bc"]
    assert player(asking(5, ARROWS)).presses(keys).result() == answers


def test_an_arrow_held_from_a_walk_brings_no_earlier_answer_into_the_next_question(player):
    def walk_then_ask(screen):
        return asking(2, ARROWS)(screen) + asking(2)(screen)

    keys = f"y\r{UP}{UP}{UP}n\r{ctrl('p')}\r"
    assert player(walk_then_ask).presses(keys).result() == ["y", "north", "n", "n"]


def test_the_arrows_scroll_a_page_and_enter_closes_it(player):
    def read_a_page(screen):
        asking()(screen)
        screen.page([Text(str(number)) for number in range(99)])
        return asking()(screen)

    me = player(read_a_page).presses("old\r").sees("Lines 1 to")
    me.presses(PAGE_DOWN + DOWN + DOWN + UP).sees("Lines 12 to")
    assert me.presses("\rnew\r").result() == ["new"]


def test_the_cursor_stands_where_the_next_character_goes(player):
    me = player(asking()).presses(f"李小龙{LEFT}x").sees("李小x龙")
    assert me.screen().cursor.x == len("Well? › ") + 5
    me.presses(f"{HOME}{'a' * 100}end").sees("aend")
    assert me.screen().cursor.x == 79
    me.presses(f"{HOME}start").sees("› starta")
    assert me.screen().cursor.x == len("Well? › start")


@pytest.mark.parametrize("key", [ctrl("d"), ctrl("z")])
def test_the_end_of_input_can_be_typed_on_an_empty_line(player, key):
    assert player(asking()).presses(f"{key}more\r").result() is None


def test_ctrl_c_interrupts_even_if_it_arrives_as_a_key(player):
    assert isinstance(player(asking()).presses("b7\x03").running.exception(60), KeyboardInterrupt)


@pytest.mark.parametrize(("key", "answer"), [("q", "quit"), (" ", "uit"), (ESC, "uit")])
def test_any_key_pauses_and_a_letter_is_kept(player, key, answer):
    def run_until_paused(screen):
        while not screen.linger(0.05, interruptible=True):
            pass
        return asking()(screen)

    me = player(run_until_paused).presses(key).sees("Well?")
    assert me.presses("uit\r").result() == [answer]


def test_no_mixture_of_keys_crashes_the_editor(player):
    dice = random.Random(1)
    leaving = {ctrl("c"), ctrl("d"), ctrl("z"), "\x1b[200~"}
    special = [*sorted(set(ANSI_SEQUENCES) - leaving), "\x1b[31m", "\x1b[<0;3;4M", "\x1b[5;5R"]
    typical = [ESC, *"ab 19#(.\r", *map(ctrl, "klopqtuwxy")]
    keys = [dice.choice(dice.choice([special, typical])) for _ in range(2_000)]

    def read_to_the_end(screen):
        while (answer := asking()(screen)) != ["done"]:
            pass
        return answer

    assert player(read_to_the_end).presses("".join(keys) + "...\rdone\r").result() == ["done"]


# Every way to bring text back: undoing an edit, earlier answers, deleted text and the last word.
RECALL = f"\x1f{UP}{END}{ctrl('y')}{ESC}."


def recalled(me):
    """What stands in the line, once the player has tried to bring something back."""
    line = me.presses(f"{RECALL}{END}|").sees("|").text().rpartition("› ")[2].partition("|")[0]
    me.presses(ctrl("u"))
    return line


@pytest.fixture
def _no_last_look(monkeypatch):
    monkeypatch.setattr("wartable.terminal.play.LAST_LOOK", 0)


@pytest.mark.usefixtures("_no_last_look")
def test_a_fleet_cannot_be_recalled_by_the_other_player(player):
    match = wartable.new("battleship", names=["Ann", "Bob"], size=5, fleet=(3, 2), seed=1)
    me = player(playing(match)).presses("\r2\ra1 down\r").sees("ship of 2")
    assert "a1 down" in recalled(me)
    me.presses(f"c1 down{ctrl('u')}c1 down\r").sees("Hand over to Bob")
    assert recalled(me) == ""
    me.presses("c1 down\r").sees("without typing").presses("\r").sees("Bob, how will you")
    assert recalled(me) == ""


@pytest.mark.usefixtures("_no_last_look")
def test_a_strategy_cannot_be_recalled_once_both_players_watch_the_battle(player):
    match = wartable.new("armies", names=["Ann", "Bob"], seed=1)
    me = player(playing(match)).sees("Ann, your strategy").presses("defensive\r")
    me.sees("Hand over to Bob").presses("\r").sees("Bob, your strategy")
    me.presses("aggressive\r").sees("How much to show")
    assert recalled(me) == ""


def test_someone_who_plays_alone_keeps_earlier_answers_after_an_undo(player):
    match = wartable.new("battleship", solo=True, seed=1)
    me = player(playing(match)).presses("b7\rundo\r").sees("Undone")
    me.presses(UP + UP).sees("› b7")
