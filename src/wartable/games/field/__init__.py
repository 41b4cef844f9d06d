"""Field: two sides fight for a path across a grid."""

from wartable.engine.game import FileOption, Game, Player, Preset
from wartable.engine.ladder import Ladder
from wartable.games.field.ai.bots import Classic, Novice
from wartable.games.field.ai.expert import Expert
from wartable.games.field.options import FieldOptions
from wartable.games.field.reader import read_boosts
from wartable.games.field.rules import FieldRules
from wartable.games.field.ui.narration import narrate

GAME = Game(
    name="field",
    title="Field",
    summary="Capture squares with dice, hold a path, and strike.",
    package=__name__,
    options=FieldOptions,
    rules=FieldRules,
    narrate=narrate,
    metrics=("turns",),
    presets={
        "standard": Preset("the second side has far more coins"),
        "even": Preset("both sides have the same chances", {"coins": (3_000, 3_500)}),
    },
    bots={
        "classic": Player(
            "breaks your path, strikes when it can, and otherwise plays at random", Classic
        ),
        "expert": Player("weighs every promising move by its winning chance", Expert),
    },
    files={
        "boosts": FileOption(
            "boosts",
            read_boosts,
            usual_name="boosts.txt",
            help="Read the boosts from this file, in a game with boosts.",
        )
    },
    name_length=(3, 12),
    skills=Ladder(
        Novice, "wanders between lines, and saves its coins", (1, 0.8, 0.63, 0.48, 0.35, 0.23, 0.11)
    ),
    recommended="even",
    original="classic",
    menu_place=1,
)
