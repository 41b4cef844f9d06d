"""Sky Wars: a master ship drifts through a sky that fills with enemies."""

from wartable.engine.game import Game, Player, Preset
from wartable.engine.ladder import Ladder
from wartable.games.skywars.ai.bots import Aggressive, Passive
from wartable.games.skywars.ai.expert import Expert, Novice
from wartable.games.skywars.options import SkyWarsOptions
from wartable.games.skywars.rules import SkyWarsRules
from wartable.games.skywars.ui.narration import narrate, verdict

GAME = Game(
    name="skywars",
    title="Sky Wars",
    summary="Keep the master ship alive as enemies pour in. Trust to luck, or pilot it by skill.",
    package=__name__,
    options=SkyWarsOptions,
    rules=SkyWarsRules,
    narrate=narrate,
    verdict=verdict,
    metrics=("moves", "kills"),
    presets={
        "standard": Preset("a game of chance: the ship drifts, and you choose its mode"),
        "pilot": Preset(
            "the game of skill: you steer, and have only ten aggressive moves",
            {"steer": True, "aggressive_moves": 10},
        ),
    },
    bots={
        "passive": Player("always passive", Passive),
        "aggressive": Player("aggressive whenever that is allowed", Aggressive),
        "expert": Player("picks the move with the longest expected life", Expert),
    },
    seat_names=("Pilot",),
    skills=Ladder(Novice, "flies carelessly, and forgets to attack", (1, 0.5, 0.2)),
    recommended="pilot",
    menu_place=5,
    rerolls_after_undo=True,
)
