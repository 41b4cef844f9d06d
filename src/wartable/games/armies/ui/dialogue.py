"""Armies in the terminal."""

from collections.abc import Sequence

from wartable.engine.contract import View
from wartable.engine.errors import BadInput
from wartable.engine.game import HUMAN
from wartable.games.armies.options import MAX_UNITS, ArmiesOptions
from wartable.games.armies.orders import STRATEGIES
from wartable.games.armies.ui.drawing import Detail, army_picture, side_picture
from wartable.games.armies.ui.narration import (
    READABLE_UNITS,
    STRATEGY_SUMMARIES,
    side_names,
    type_title,
)
from wartable.play.session import person_name
from wartable.terminal.dialogue import Dialogue, SetUp, Turn
from wartable.terminal.drawing import beside
from wartable.terminal.screen import Picture, menu, read_choice, read_number
from wartable.words import counted, listed

DETAILS = {
    Detail.FALLEN: "Fallen: only which units fell",
    Detail.STRENGTHS: "Strengths: every survivor's strength as well",
    Detail.TOTALS: "Totals: units and soldiers by type, for armies too big to read",
}
PACES = ("Next clash", "Straight through", "Change the display")
CLASH_SECONDS = 0.6


class ArmiesDialogue(Dialogue):
    help = (
        "A unit is its type's code and its place in its army: HC7 is heavy cavalry.\n"
        "> marks the enemy that it attacks, and + the ally that it defends.\n"
        "Space fights the next clash. In a draft, `3 5` enlists five units of type 3.\n"
        "`log` names every unit that fell or changed its target, however many there are."
    )
    _detail: Detail | None = None
    _filling: int | None = None  # the seat whose draft is being filled at random

    def opponents(self) -> dict[str, str]:
        return {"random": "", **super().opponents()} | {"random": "keeps its strategy a secret"}

    def set_up(self, set_up: SetUp) -> None:
        """The armies come first, since to choose a bot is to choose its strategy."""
        set_up.names = list(self.game.seat_names)
        has_person = not set_up.players or HUMAN in set_up.players
        if has_person and not set_up.settings.gives("units", "draft"):
            self._ask_armies(set_up)
        self.ask_players(set_up)

    def _ask_armies(self, set_up: SetUp) -> None:
        settings, options = set_up.settings, set_up.settings.options()
        assert isinstance(options, ArmiesOptions)
        units = list(options.units)
        for seat, name in enumerate(self.game.seat_names):
            if settings.gives(f"army{seat}"):
                continue
            if self.screen.choose(f"The {name.lower()}", ("Random", "Custom")) == 0:
                units[seat] = self.screen.number("How many units?", 1, MAX_UNITS)
            else:
                set_up.names[seat] = self._ask_name(name)
                settings.changes[f"army{seat}"] = self._ask_army(options)
        settings.changes["units"] = units

    def _ask_name(self, usual: str) -> str:
        return self.screen.ask(
            f"Its name (Enter for {usual})",
            lambda typed: self.game.clean_name(person_name(typed or usual), ()),
            blank=True,
        )

    def _ask_army(self, options: ArmiesOptions) -> dict[str, int]:
        while True:
            army: dict[str, int] = {}
            for kind in options.types:
                room = MAX_UNITS - sum(army.values())
                army[kind.name] = self.screen.number(f"{type_title(kind.name)}?", 0, room)
            if any(army.values()):
                return army
            self.screen.say("An army needs at least one unit.", "red")

    def choose(self, turn: Turn) -> list[str]:
        if turn.view["phase"] == "draft":
            return self._enlist(turn)
        if turn.view["phase"] == "strategy":
            choices = [f"{name}: {text}" for name, text in STRATEGY_SUMMARIES.items()]
            choice = self.screen.choose(
                f"{turn.name}, your strategy", [*choices, "random: any one of the four"]
            )
            return [STRATEGIES[choice] if choice < len(STRATEGIES) else turn.at_random()]
        if self._detail is None:
            self._ask_detail(turn)
        while not self.is_running(CLASH_SECONDS):
            pace = self.screen.ask(
                menu(f"Clash {turn.view['round'] + 1}", PACES, {" ": "1"}),
                lambda typed: 0 if turn.named(typed) == "clash" else read_choice(typed, PACES),
            )
            if pace == 2:
                self._ask_detail(turn)
                continue
            if pace == 1:
                self.run_on()
            break
        return ["clash"]

    def reveal(self, views: Sequence[View]) -> list[str]:
        chosen = [view["armies"][seat]["strategy"] for seat, view in enumerate(views)]
        both = zip(side_names(self.names), chosen, strict=True)
        told = [f"{name} chose {strategy}" for name, strategy in both if strategy]
        return [f"{listed(told)}."] if told else []

    def stop_running(self) -> None:
        super().stop_running()
        self._filling = None

    def _enlist(self, turn: Turn) -> list[str]:
        if self._filling == turn.seat:
            return [turn.at_random()]
        names = [kind["name"] for kind in turn.view["types"]]
        army = turn.view["armies"][turn.seat]
        room = army["size"] - sum(army["enlisted"])
        choices = [*map(type_title, names), "The rest at random"]

        def read(typed: str) -> list[str]:
            if action := turn.named(typed):
                return [turn.checked(action)]
            kind, _, times = typed.rpartition(" ")
            if not (kind and times.isdigit()):
                kind, times = typed, "1"
            choice = read_choice(kind.strip(), choices)
            if choice < len(names):
                return [f"enlist {names[choice]}"] * read_number(times, 1, room)
            if times != "1":
                raise BadInput("The rest at random takes no number.")
            self._filling = turn.seat
            return [turn.at_random()]

        prompt = f"{turn.name}, enlist {counted(room, 'more unit')} (a type, then how many)"
        return self.screen.ask(menu(prompt, choices), read)

    def _ask_detail(self, turn: Turn) -> None:
        choice = self.screen.choose("How much to show after a clash?", list(DETAILS.values()))
        self._detail = list(DETAILS)[choice]
        self.draw(turn.view, turn.seat)

    def picture(self, view: View, seat: int | None) -> Picture:
        names = side_names(self.names)
        if view["phase"] != "battle":
            left, right = (army_picture(view, side, names[side]) for side in (0, 1))
            return beside(left, right, stacked=self.screen.is_narrow)
        is_big = max(army["size"] for army in view["armies"]) > READABLE_UNITS
        detail = self._detail or (Detail.TOTALS if is_big else Detail.STRENGTHS)
        left, right = (side_picture(view, side, names[side], detail) for side in (0, 1))
        return beside(left, right, 2, self.screen.is_narrow)


DIALOGUE = ArmiesDialogue
