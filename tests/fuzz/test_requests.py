"""Whatever a page sends, the service answers or refuses in words, and loses nothing."""

import asyncio
import json
from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import damage, race_game
from support.application import application, check_error
from support.http_client import upload
from support.service import run

from wartable.engine.errors import BadInput
from wartable.service.messages import Command, parse
from wartable.service.room import Connection
from wartable.store.seating import Visitor

FORMS = [
    {"game": "field", "names": ["Ann"], "changes": {"size": "3", "hearts": "1"}},
    {"game": "battleship", "options": {"size": 3, "fleet": [2, 1]}},
    {"game": "armies", "options": {"units": 2, "draft": True}},
    {"game": "race", "changes": {"seats": "3"}},
    {"game": "skywars", "seed": "1", "preset": "pilot", "rules": upload("a.toml", b"size = 4")},
    {"game": "dungeon", "files": {"map": [upload("map.txt", b"-EF\nPG-")]}},
]
SEATINGS = [
    {"by_link": True},
    {"by_link": True, "move_seconds": 30, "advice": False},
    {"players": ["human", "random", "random"]},
    {"players": ["human"] * 3},
]
# By the method and the address. A match's own addresses do not start with a slash.
BODIES = {
    "POST join": {"invitation": "{invitation}", "name": "Cat"},
    "POST seat": {"secret": "{secret}"},
    "POST file": upload("fleet.txt", b"A1 down 2\nC3 across 1\n"),
    "POST practice": {"move": 1, "seat": 0},
    "POST /api/qr-code": {"address": "http://localhost/"},
    "POST /api/records": upload("game.json", b"{}"),
    "POST /api/preview": FORMS[1],
    **dict.fromkeys(["POST seat-link", "DELETE seat-link", "POST bots", "DELETE "], b""),
    **dict.fromkeys(["GET record", "GET result", "GET /api/matches?page={number}"], b""),
    **dict.fromkeys(["GET replay?move={number}&fresh", "GET replay?seat={number}"], b""),
    "GET moves?seat={number}": b"",
}
NUMBERS = ["0", "1", "2", "8", "-1", "-2", "", "1.5", "null", "9" * 19, "9" * 5000, "%ff", "%1b"]
COMMANDS = ["prepare", "undo", "agree", *Command.__annotations__["do"].__args__]

people, friends = st.sampled_from(["Ann", "Bob", "Cat"]), st.sampled_from(["Ann", "Bob"])
unchanged = st.just(lambda data: data)
in_json = st.one_of(unchanged, damage.in_json())
in_bytes = st.one_of(unchanged, damage.in_bytes(1))


class Page:
    """One person's socket."""

    def __init__(self, service, who, key):
        self.frame = {"revision": 0, "legal": [], "early": []}
        self._connection = Connection(Visitor(who, is_local=False))
        self._inbox, self._is_idle = asyncio.Queue(), asyncio.Event()
        self._task = asyncio.create_task(service.serve(self._connection, key, self._messages()))
        self._task.add_done_callback(lambda _: self._is_idle.set())

    async def _messages(self):
        self._is_idle.set()
        while (message := await self._inbox.get()) is not None:
            yield message
            self._is_idle.set()

    async def read(self):
        await self._is_idle.wait()
        if self._task.done() and not isinstance(self._task.exception(), BadInput):
            self._task.result()
        outbox = self._connection.outbox
        messages = [json.loads(outbox.get_nowait()) for _ in range(outbox.qsize())]
        for message in messages:
            self.frame = message.get("match", self.frame)
        return messages

    async def send(self, message):
        """None closes the socket."""
        if not self._task.done():
            self._is_idle.clear()
            self._inbox.put_nowait(message)
        return await self.read()


class Table:
    def __init__(self, app, key):
        self.app, self.key, self.pages = app, key, {}
        self.secrets = {"invitation": app.store.seating(key).invitation or "", "secret": ""}

    async def page_of(self, who):
        who = who if self.secrets["invitation"] else "Ann"  # nobody else can open it
        if who not in self.pages:
            self.pages[who] = Page(self.app.service, who, self.key)
        await self.pages[who].read()
        return self.pages[who]

    async def sound_move(self, choice):
        """So that the other steps meet a match that is under way."""
        if not self.secrets["invitation"]:
            await self.command("Ann", "sit", [])
        for who in ("Ann", "Bob", "Cat"):
            if (await self.page_of(who)).frame["legal"]:
                return await self.command(who, "play", [choice])
        return None

    async def command(self, who, do, choices, change=dict, splice=bytes):
        page = await self.page_of(who)
        offered = page.frame["legal"] or page.frame["early"] or ["auto"]
        actions = [offered[choice % len(offered)] for choice in choices]
        command = {"do": do, "revision": page.frame["revision"], "actions": actions}
        before = self.app.stored()
        answers = await page.send(splice(json.dumps(change(command)).encode()))
        for answer in answers:
            if "error" in answer:
                check_error(answer["error"])
        if any(answer.keys() & {"error", "stale"} for answer in answers):
            assert self.app.stored() == before, answers

    async def request(self, who, name, number, change, splice):
        method, address = name.format(number=number).split(" ")
        if not address.startswith("/"):
            address = f"/api/matches/{self.key}/{address}".removesuffix("/")
        if body := BODIES[name]:
            body = {key: self.secrets.get(key, value) for key, value in body.items()}
            body = splice(json.dumps(change(body)).encode())
        answer = await self.app.ask(who, method, address, body)
        if name == "POST seat-link" and answer:
            self.secrets |= answer

    async def wait(self, seconds):
        for _ in range(seconds // 5):  # a longer gap would count as the server's downtime
            self.app.clock.now += 5
            await self.app.service.check_clocks()

    async def close(self):
        for page in self.pages.values():
            await page.send(None)


choices = st.lists(st.integers(0, 20), min_size=1, max_size=2)
sound_commands = st.tuples(st.just(Table.command), friends, st.sampled_from(COMMANDS), choices)
damaged_commands = st.tuples(
    st.just(Table.command), people, st.sampled_from(COMMANDS), choices, in_json, in_bytes
)
moves = st.tuples(st.just(Table.sound_move), st.integers(0, 20))
names, numbers = st.sampled_from(list(BODIES)), st.sampled_from(NUMBERS)
requests = st.tuples(st.just(Table.request), people, names, numbers, in_json, in_bytes)
waits = st.tuples(st.just(Table.wait), st.sampled_from([5, 35]))
some_steps = st.tuples(moves, sound_commands, sound_commands, damaged_commands | requests | waits)
steps = st.lists(some_steps, min_size=3, max_size=8).map(lambda groups: [*chain(*groups)])


async def play(form, plan):
    async with application() as app:
        if not (made := await app.ask("Ann", "POST", "/api/matches", form)):
            return
        table = Table(app, made["key"])
        await table.request("Bob", "POST join", 0, lambda body: body | {"name": "Bob"}, bytes)
        for step, *arguments in plan:
            await step(table, *arguments)
        await table.close()
        listed = await app.ask("Ann", "GET", "/api/matches")
        for entry in listed["finished"] + listed["unfinished"]:
            stored, in_memory = app.store.load(entry["key"]), app.jobs.session(entry["key"])
            assert stored.match.to_record() == in_memory.match.to_record()


@settings(max_examples=40)
@given(st.sampled_from(FORMS), st.sampled_from(SEATINGS), steps)
def test_any_messages_and_requests_leave_a_match_that_opens(form, seating, plan):
    with pytest.MonkeyPatch.context() as patch:
        race_game.install(patch)
        run(play(form | seating, plan))


@given(
    st.sampled_from(FORMS[:3] + FORMS[4:]), st.sampled_from(SEATINGS), damage.in_json(), in_bytes
)
def test_a_damaged_form_starts_a_match_or_is_refused(form, seating, change, splice):
    run(play(splice(json.dumps(change(form | seating)).encode()), []))


def test_an_error_spells_out_a_control_character_that_it_quotes():
    with pytest.raises(BadInput, match=r"unknown field `\\x1b`"):
        parse(b'{"do": "sync", "\\u001b": 1}', Command)
