"""A student's answers to Dungeon's goals. Each follows that goal's hint."""

import heapq

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def route(view, wanted):
    """The fights on the way to the nearest wanted sign, and the first step. Fewer fights win."""
    rows, (x, y) = view["rows"], view["position"]
    if not any(sign in "".join(rows) for sign in wanted):
        return None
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


def play(view, legal, is_fit):
    if view["phase"] == "fighting":
        is_in_danger = view["player"]["health"] <= 2 * view["enemy"]["damage"]
        return "drink" if is_in_danger and "drink" in legal else "attack"
    found = route(view, "G#")
    if not found or found[0]:  # nothing more is free
        found = (is_fit and (found or route(view, "E"))) or route(view, "F") or found
    way = found[1]
    if view["phase"] == "walking":
        return way
    (x, y), (right, down) = view["position"], STEPS[way]
    ahead = [(x + right - 1) % view["width"] + 1, (y + down - 1) % view["height"] + 1]
    return "fight" if ahead == view["faced"] else "decline"


def goal2(view, legal):
    return play(view, legal, is_fit=view["player"]["potions"] > 2)


def goal3(view, legal):
    return play(view, legal, is_fit=view["player"]["potions"] > 0)
