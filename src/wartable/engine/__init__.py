"""Dice, the game contract, matches and records. Nothing here names a game."""
