"""Battleship: sink the hidden fleet first."""

from wartable.engine.game import FileOption, Game, Player, Preset
from wartable.engine.ladder import Ladder
from wartable.games.battleship.ai.bots import Hunter, Novice
from wartable.games.battleship.ai.expert import Careful, Expert
from wartable.games.battleship.options import BattleshipOptions
from wartable.games.battleship.reader import read_layout
from wartable.games.battleship.rules import BattleshipRules
from wartable.games.battleship.ui.narration import narrate, verdict

GAME = Game(
    name="battleship",
    title="Battleship",
    summary="Hide your fleet, and sink theirs first.",
    package=__name__,
    options=BattleshipOptions,
    rules=BattleshipRules,
    narrate=narrate,
    verdict=verdict,
    metrics=("shots",),
    presets={
        "standard": Preset("ten ships, which may touch"),
        "spaced": Preset("ships never touch: more skill than luck", {"touching": False}),
        "five-ship": Preset(
            "five long ships, and one shot a turn",
            {"fleet": (5, 4, 3, 3, 2), "extra_shot": False},
        ),
    },
    bots={
        "hunter": Player("random until a hit, then follows the line", Hunter),
        "expert": Player("hides its fleet well, and fires where ships are likely", Expert),
    },
    files={
        "layout": FileOption(
            "layouts",
            read_layout,
            per_seat=True,
            help="Read where the ships are from this file, in a game with fleets. "
            "Give it once for each player, in order.",
        )
    },
    distinct_names=True,
    skills=Ladder(Novice, "wastes shots round hits and wrecks", (1, 0.72, 0.45, 0.18), Careful),
    recommended="spaced",
    menu_place=3,
    sealed={"place": "fleet", "auto": "fleet"},
)
