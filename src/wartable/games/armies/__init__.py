"""Armies: two armies clash until one or both are gone."""

from functools import partial

from wartable.engine.game import Game, Player, Preset
from wartable.engine.ladder import Ladder
from wartable.games.armies.ai.bots import Strategist
from wartable.games.armies.ai.chances import LAPSES
from wartable.games.armies.ai.expert import Expert
from wartable.games.armies.options import ArmiesOptions
from wartable.games.armies.orders import AGGRESSIVE, COOPERATIVE, STRATEGIES
from wartable.games.armies.rules import ArmiesRules
from wartable.games.armies.ui.narration import STRATEGY_SUMMARIES, Narrator, verdict

GAME = Game(
    name="armies",
    title="Armies",
    summary="Raise an army, pick a strategy, and watch the clash.",
    package=__name__,
    options=ArmiesOptions,
    rules=lambda options, version: ArmiesRules(options),  # the versions differ only in their cap
    rules_version=2,
    oldest_rules_version=1,
    narrate=Narrator(ArmiesOptions()),
    narrator=Narrator,
    verdict=verdict,
    metrics=("rounds",),
    presets={
        "standard": Preset("two random armies"),
        "draft": Preset("each side picks its own units in secret", {"draft": True}),
    },
    bots={
        name: Player(STRATEGY_SUMMARIES[name], partial(Strategist, strategy))
        for strategy, name in enumerate(STRATEGIES)
    }
    | {"expert": Player("drafts a strong army, and tries out each strategy", Expert)},
    seat_names=("Blue army", "Red army"),
    skills=Ladder(
        partial(Strategist, COOPERATIVE),
        "crowds its units on to a few targets",
        tuple(LAPSES.values()),
        careful=partial(Strategist, AGGRESSIVE),  # a draft that is half the expert's has no plan
        seconds=0.08,
    ),
    recommended="draft",
    menu_place=2,
    shared_action="clash",
    sealed={"enlist": "draft", **dict.fromkeys(STRATEGIES, "strategy")},
)
