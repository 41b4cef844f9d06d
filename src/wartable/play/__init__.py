"""A match with its players: the session, who controls each seat, and the loop that drives them."""
