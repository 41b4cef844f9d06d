"""A student's answers to Armies' goals. Each adds one hint to the one before."""

import random


def goal2(view, legal):
    return "aggressive" if "aggressive" in legal else random.choice(legal)


def draft(view, seat, army):
    if view["phase"] == "strategy":
        return "aggressive"
    place = sum(view["armies"][seat]["enlisted"])
    return f"enlist {army[place % len(army)]}"


def goal3(view, legal, seat):
    return draft(view, seat, [kind["name"] for kind in view["types"]])


def goal4(view, legal, seat):
    circle = ["archers", "spearmen", "heavy_cavalry"]
    return draft(view, seat, ["cavalry_archers", "infantry", "light_cavalry", *circle * 6])
