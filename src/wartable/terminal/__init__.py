"""Screens, prompts and the play loop that the games' dialogues use."""
