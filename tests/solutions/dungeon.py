"""A student's answers to Dungeon's goals. Each adds one hint to the one before."""

import heapq

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def route(view, wanted):
    """The fights on the way to the nearest wanted sign, and the first step. Fewer fights win."""
    rows, (x, y) = view["rows"], view["position"]
    queue, seen = [(0, 0, x - 1, y - 1, "")], {(x - 1, y - 1)}
    while queue:
        fights, steps, x, y, first = heapq.heappop(queue)
        if rows[y][x] in wanted:
            return fights, first
        if rows[y][x] == "F":
            continue
        for way, (right, down) in STEPS.items():
            to_x, to_y = (x + right) % view["width"], (y + down) % view["height"]
            if (to_x, to_y) not in seen:
                seen.add((to_x, to_y))
                more = rows[to_y][to_x] == "E"
                heapq.heappush(queue, (fights + more, steps + 1, to_x, to_y, first or way))
    return None


def play(view, legal, is_fit, opens_exit=False):
    if view["phase"] == "fighting":
        is_in_danger = view["player"]["health"] <= 2 * view["enemy"]["damage"]
        return "drink" if is_in_danger and "drink" in legal else "attack"
    found = route(view, "G#")
    if not found or found[0]:  # nothing more is free
        way_out = route(view, "F")
        if is_fit and not (opens_exit and way_out and way_out[0]):
            found = found or route(view, "E") or way_out
        else:
            found = way_out or found
    way = found[1]
    if view["phase"] == "walking":
        return way
    (x, y), (right, down) = view["position"], STEPS[way]
    ahead = [(x + right - 1) % view["width"] + 1, (y + down - 1) % view["height"] + 1]
    return "fight" if ahead == view["faced"] else "decline"


def goal2(view, legal):
    return play(view, legal, is_fit=True)


def goal3(view, legal):
    return play(view, legal, is_fit=view["player"]["potions"] > 0)


def goal4(view, legal):
    me = view["player"]
    blows = 1500 / (me["damage"] - 20)  # to kill the strongest enemy, who drinks a potion
    cost = blows * (50 - me["armour"])
    return play(view, legal, me["health"] + 500 * me["potions"] > cost, opens_exit=True)
