"""A person at a browser, for the tests."""

import json
from pathlib import Path

import pytest

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
# Sifted in the page, because axe's whole report is slow to bring over.
SERIOUS_FAULTS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(one => ["serious", "critical"].includes(one.impact))
    .map(one => [one.id, one.nodes[0].html])"""

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# The page ignores a press that comes too soon for a person. `pause` lets that time pass at once.
SKIPPING_CLOCK = """{
    const now = performance.now.bind(performance);
    window.skipped = 0;
    performance.now = () => now() + window.skipped;
    // A person reads a result or a request before answering it.
    addEventListener("click", ({ target }) => {
        if (target.closest(".notice")) window.skipped += 1000;
    }, { capture: true });
}"""
IS_IN_VIEW = """element => {
    const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
    const holder = element.parentElement.closest(".board") ?? document.body;
    const frame = holder.getBoundingClientRect();
    const front = document.elementFromPoint(left + width / 2, top + height / 2);
    return width > 0 && left > -1 && right < innerWidth + 1 && top > Math.max(frame.top, 0) - 1
        && bottom < Math.min(frame.bottom, innerHeight) + 1
        && (element.contains(front) || front?.contains(element));
}"""
OVERFLOW = """() => [document.documentElement, document.querySelector(".board")].flatMap(
    one => [one.scrollWidth - one.clientWidth, one.scrollHeight - one.clientHeight])"""


class Visitor:
    def __init__(self, context):
        self.context = context
        self.errors = []
        self.missed_axe = False
        self.received = []  # every socket message, as text
        context.set_default_timeout(20_000)
        context.add_init_script(SKIPPING_CLOCK)
        self.page = self.new_tab()

    def new_tab(self):
        page = self.context.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note)
        page.on("websocket", lambda socket: socket.on("framereceived", self._keep))
        return page

    def _keep(self, message):
        self.received.append(message)

    def _note(self, message):
        # A refusal or a dropped link is logged by the browser itself, and is no fault.
        expected = message.text.startswith(("Failed to load resource", "WebSocket connection"))
        if message.type == "error" and not expected:
            self.errors.append(message.text)

    @property
    def frame(self):
        """The match as last sent to this visitor."""
        messages = map(json.loads, reversed(self.received))
        return next(message["match"] for message in messages if "match" in message)

    def go(self, path):
        self.page.goto(path)
        return self

    def set_up(self, game, company=None, **options):
        """Fill in the set-up page. `company` is the label of a kind of opponent."""
        self.go(f"/new/{game}")
        self.page.get_by_text("More options").wait_for()
        if self.button("Reset").is_visible():  # the page remembers the last set-up
            self.button("Reset").click()
            self.button("Reset").wait_for(state="hidden")
        self.page.get_by_text("More options").click()
        if company:
            self.page.get_by_label(company).check()
        for name, value in options.items():
            field = self.page.get_by_label("Seed") if name == "seed" else self.field(name)
            if isinstance(value, bool):
                field.set_checked(value)
            else:
                field.fill(str(value))
        return self

    def field(self, option):
        return self.page.locator(f'form [name="{option}"]')

    def start(self):
        self.button("Start").click()
        self.page.wait_for_url("**/match/*")
        return self.settled()

    def join(self, host, name=""):
        self.page.goto(host.page.locator(".invite input").input_value())
        self.page.get_by_label("Your name").fill(name)
        self.pause()
        self.button("Take the seat").click()
        self.button("Take the seat").wait_for(state="hidden")
        return self.settled()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def settled(self):
        """Wait until the last command is answered, and all that has come is shown."""
        self.page.wait_for_selector("main[data-busy=false]")
        return self.pause()

    def pause(self):
        """Take a second to look, so that the next press is not taken for a slip."""
        self.page.evaluate("window.skipped += 1000")
        return self

    def stop_clock(self):
        """No timer fires until `let_pass`, however slow the machine. Needs `fake_clock`."""
        # It can pause only at a time that has not passed, so the date is held first.
        self.context.clock.set_fixed_time(0)
        self.context.clock.pause_at(0)
        return self

    def let_pass(self, seconds):
        """Fire the timers due in that time, and wait for what they ask. Needs `fake_clock`."""
        self.context.clock.run_for(seconds * 1000)
        return self.settled()

    def my_move_or_the_end(self):
        """Wait for one or the other. True if the game goes on."""
        self.page.wait_for_function(
            """() => document.querySelector("main[data-busy=false] .status")
                ?.textContent.match(/^Your move|^The game is over|^(?!Watching).* to move$/)"""
        )
        return not self.pause().is_over()

    def is_over(self):
        return self.page.locator(".status").text_content() == "The game is over"

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self

    def tab_to(self, control):
        """Reach a control by the Tab key alone."""
        for _ in range(80):
            if control.evaluate("control => control.contains(document.activeElement)"):
                return self
            self.press("Tab")
        pytest.fail(f"Tab never reaches {control}")

    def log(self):
        """The events in the log, oldest first."""
        return self.page.locator(".log li").all_text_contents()[::-1]

    def spoken(self):
        return self.page.locator("#live p").all_text_contents()

    def check_log_was_spoken(self):
        log = self.log()
        assert [line for line in self.spoken() if line in log] == log != []

    def check_in_view(self, *parts):
        """Nothing scrolls, and these parts are whole on the screen, with nothing in front."""
        assert max(self.page.evaluate(OVERFLOW)) <= 1, self.page.evaluate(OVERFLOW)
        for part in parts:
            found = self.page.locator(part) if isinstance(part, str) else part
            shown = found.filter(visible=True).all()
            assert shown, f"{part} is not shown"
            assert all(one.evaluate(IS_IN_VIEW) for one in shown), f"{part} is not in view"

    def check_accessible(self):
        """In light and in dark, axe finds nothing serious, and nothing is wider than the window."""
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if not AXE.is_file():
            self.missed_axe = True  # `visit` reports the skip, once the rest of the test has run
            return
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text("utf-8"))
        for scheme in ("dark", "light"):
            self.page.emulate_media(color_scheme=scheme)
            faults = self.page.evaluate(SERIOUS_FAULTS)
            assert faults == [], faults
