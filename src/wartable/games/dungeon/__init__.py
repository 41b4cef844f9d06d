"""Dungeon: one player crosses a foggy map, for gold."""

from wartable.engine.game import FileOption, Game, Player, Preset
from wartable.engine.ladder import Ladder
from wartable.games.dungeon.ai.expert import Expert, Novice, mood
from wartable.games.dungeon.options import DungeonOptions
from wartable.games.dungeon.reader import read_map
from wartable.games.dungeon.rules import DungeonRules
from wartable.games.dungeon.ui.narration import narrate, verdict

GAME = Game(
    name="dungeon",
    title="Dungeon",
    summary="Cross a foggy map, gather gold, and pick your fights.",
    package=__name__,
    options=DungeonOptions,
    rules=DungeonRules,
    rules_version=2,
    oldest_rules_version=1,
    narrate=narrate,
    verdict=verdict,
    metrics=("gold", "kills", "piles_left"),
    bots={"expert": Player("takes the free gold, then fights while it is worth it", Expert)},
    presets={
        "standard": Preset("a few enemies, and fog that closes behind you"),
        "vault": Preset(
            "40 enemies who drop gold, on a map that stays drawn",
            {"enemies": 40, "loot": 400, "memory": True},
        ),
    },
    files={
        "map": FileOption(
            "map",
            read_map,
            usual_name="map.txt",
            help="Read the map from this file, in a game with a map.",
        )
    },
    seat_names=("Player",),
    skills=Ladder(Novice, "leaves too early", (0.4, 0.1, 0.025), mood=mood),
    recommended="vault",
    menu_place=4,
)
