"""The armies that the expert drafts from, under the usual table and against an unseen rival."""

Army = tuple[int, ...]  # the count of each type, in the table's order

UNITS = 20
ROTATIONS = 3

# Weight, army and strategy. Printed by `python tools/armies_mix.py mix 1`.
FAMILIES: tuple[tuple[int, Army, str], ...] = (
    (175, (6, 6, 1, 0, 4, 3), "defensive"),
    (165, (6, 1, 5, 2, 1, 5), "aggressive"),
    (156, (1, 7, 1, 5, 5, 1), "aggressive"),
    (155, (4, 3, 4, 3, 3, 3), "defensive"),
    (104, (5, 6, 1, 0, 5, 3), "defensive"),
    (92, (4, 3, 4, 3, 3, 3), "cooperative"),
    (83, (7, 0, 7, 0, 0, 6), "defensive"),
    (41, (0, 8, 0, 6, 6, 0), "aggressive"),
    (28, (10, 1, 0, 8, 0, 1), "defensive"),
)


def rotations(army: Army) -> list[Army]:
    """Equally good armies: the table is the same if each type takes the place of one it beats."""
    found = [army]
    while len(found) < ROTATIONS:
        found.append(tuple(found[-1][kind] for kind in (2, 3, 5, 4, 1, 0)))
    return found


MIX = tuple((weight, one, name) for weight, army, name in FAMILIES for one in rotations(army))
