"""A student's answers to Battleship's goals. Each adds one hint to the one before."""

import random
from collections import Counter
from functools import cache

SIDES = [(-1, 0), (1, 0), (0, -1), (0, 1)]
AROUND = [(right, down) for right in (-1, 0, 1) for down in (-1, 0, 1)]


def name(cell):
    return chr(ord("A") + cell[0]) + str(cell[1] + 1)


def marked(view, seat, sign):
    marks, size = view["seas"][1 - seat]["marks"], view["size"]
    return {(index % size, index // size) for index, mark in enumerate(marks) if mark == sign}


def beside(cells, steps):
    return {(x + right, y + down) for x, y in cells for right, down in steps}


def open_water(view, seat):
    return marked(view, seat, ".") - beside(marked(view, seat, "X"), AROUND)


def any_of(cells):
    return name(random.choice(sorted(cells)))


def goal2(view, legal, seat):
    if view["placing"]:
        return "auto"
    water = open_water(view, seat)
    return any_of(water & beside(marked(view, seat, "x"), SIDES) or water)


def packed(view, legal, seat):
    length = view["fleet"][len(view["seas"][seat]["ships"])]
    left = [one for one in legal if one.endswith("down") and one.split()[1][0] in "AC"]
    return left[0] if length > 1 and left else "auto"


def goal3(view, legal, seat):
    return packed(view, legal, seat) if view["placing"] else goal2(view, legal, seat)


@cache
def placings(size, length):
    """Every way in which a ship can lie."""
    starts = [(x, y) for x in range(size - length + 1) for y in range(size)]
    across = [frozenset((x + step, y) for step in range(length)) for x, y in starts]
    return across + [frozenset((y, x) for x, y in ship) for ship in across]


def goal4(view, legal, seat):
    if view["placing"]:
        return packed(view, legal, seat)
    water, hits = open_water(view, seat), marked(view, seat, "x")
    afloat = Counter(view["fleet"]) - Counter(map(len, view["seas"][1 - seat]["sunk"]))
    room, covered = water | hits, []
    for length, ships in afloat.items():
        for ship in placings(view["size"], length):
            if hits <= ship <= room:
                covered += [*ship - hits] * ships
    ways = Counter(covered or water & beside(hits, SIDES))  # two ships may have been hit
    most = max(ways.values())
    return any_of(cell for cell in ways if ways[cell] == most)
