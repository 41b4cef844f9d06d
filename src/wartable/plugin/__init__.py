"""All that a game of your own imports. docs/own-game.md builds one."""

from wartable.engine.bots import Bot, Seat
from wartable.engine.contract import NOBODY, Event, Rules, View
from wartable.engine.dice import Dice, Seed
from wartable.engine.errors import BadInput
from wartable.engine.game import Game, Outcome, Player, Preset
from wartable.engine.options import Options, Table, about
from wartable.plugin.board import Board
from wartable.plugin.deck import Deck, Pile
from wartable.plugin.secrets import Sealed, Secret
from wartable.plugin.state import State

__all__ = [
    "NOBODY",
    "BadInput",
    "Board",
    "Bot",
    "Deck",
    "Dice",
    "Event",
    "Game",
    "Options",
    "Outcome",
    "Pile",
    "Player",
    "Preset",
    "Rules",
    "Sealed",
    "Seat",
    "Secret",
    "Seed",
    "State",
    "Table",
    "View",
    "about",
]
