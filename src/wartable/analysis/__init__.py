"""Reviews of finished matches, for any game."""
