"""A student's answers to Sky Wars' goals. Each adds one hint to the one before."""

DEATH, SPEND = 8, 0.25  # the cost of dying, and of an aggressive move, counted in kills
STEPS = {
    "north": (0, -1),
    "northeast": (1, -1),
    "east": (1, 0),
    "southeast": (1, 1),
    "south": (0, 1),
    "southwest": (-1, 1),
    "west": (-1, 0),
    "northwest": (-1, -1),
}


def neighbours(square, size):
    near = {way: (square[0] + right, square[1] + down) for way, (right, down) in STEPS.items()}
    return {way: (x, y) for way, (x, y) in near.items() if 1 <= x <= size and 1 <= y <= size}


def arrivals(view):
    """For each way to fly, the chance of meeting each enemy that can reach that square."""
    reach = [neighbours(enemy["square"], view["size"]).values() for enemy in view["enemies"]]
    return {
        way: [1 / len(squares) for squares in reach if square in squares]
        + [1 / 3] * (square == (1, 1))
        for way, square in neighbours(view["master"], view["size"]).items()
    }


def fly(way, is_risky, legal):
    return f"{way} aggressive" if is_risky and f"{way} aggressive" in legal else f"{way} passive"


def goal2(view, legal):
    ways = arrivals(view)
    way = min(ways, key=lambda way: len(ways[way]))
    return fly(way, len(ways[way]) > 1, legal)


def goal3(view, legal):
    ways = arrivals(view)
    lone = [way for way in ways if len(ways[way]) == 1]
    return fly(lone[0], False, legal) if lone else goal2(view, legal)


def goal4(view, legal):
    ways = arrivals(view)

    def worth(action):
        way, mode = action.split()
        meets = [1.0]  # the chance of meeting no enemy, one, two and so on
        for chance in ways[way]:
            pairs = zip([*meets, 0], [0, *meets], strict=True)
            meets = [same * (1 - chance) + fewer * chance for same, fewer in pairs]
        limit = 3 if mode == "aggressive" else 2
        kills = sum(count * chance for count, chance in enumerate(meets[:limit]))
        return kills - DEATH * sum(meets[limit:]) - SPEND * (mode == "aggressive")

    return max(legal, key=worth)
