"""A student's answers to Field's goals. Each adds one hint to the one before."""


def capture(square, view):
    return f"capture {square % view['size'] + 1},{square // view['size'] + 1}"


def goal2(view, legal, seat):
    if "strike" in legal:
        return "strike"
    needs = [[one for one in line if view["holders"][one] != seat] for line in view["lines"]]
    return capture(min(needs, key=len)[0], view)


def goal3(view, legal, seat):
    for square, (attack, defence, _) in enumerate(view["boosts"]):
        if attack + defence > 0 and view["holders"][square] != seat and "strike" not in legal:
            return capture(square, view)
    return goal2(view, legal, seat)


def goal4(view, legal, seat):
    can_weaken = "weaken defence" in legal and view["sides"][1 - seat]["defence"] > 0
    return "weaken defence" if can_weaken and "strike" not in legal else goal3(view, legal, seat)
