"""The commands that play many games."""

import json
import sys
from typing import Annotated

import typer

from wartable.cli import flags
from wartable.cli.flags import app
from wartable.engine.match import checked_seed
from wartable.engine.playout import is_compiled

Games = Annotated[int, typer.Option("--games", metavar="N", min=1, max=1 << 32, help="How many.")]

SLOW = (
    "Wartable is running interpreted, some 100 times slower, as it was installed without a C "
    "compiler. Install one, then install Wartable again. The results are the same."
)


@app.command()
def simulate(
    game: flags.GameName,
    players: flags.Players = None,
    games: Games = 1_000,
    seed: flags.SeedText = None,
    preset: flags.PresetName = None,
    rules: flags.RulesPath = None,
    changes: flags.Changes = None,
    boosts: flags.BoostsPath = None,
    map_: flags.MapPath = None,
    layouts: flags.LayoutPaths = None,
    as_json: flags.AsJson = False,
) -> None:
    """Play many games between bots (`random` by default), and report how they went."""
    from wartable.lab import simulation, summary

    settings = flags.settings_from(game, preset, rules, changes, boosts, map_, layouts)
    options = settings.options()
    bots = flags.player_list(players) or ["random"] * settings.game.rules_for(options).seats
    plan = simulation.Plan(settings.game, options, tuple(bots), checked_seed(seed))
    if not is_compiled():
        print(SLOW, file=sys.stderr)
    tally = simulation.simulate(plan, games)
    print(json.dumps(summary.summary(plan, tally)) if as_json else summary.table(plan, tally))
