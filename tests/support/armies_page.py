"""Playing Armies in the browser, for the tests."""


def army(visitor, name):
    return visitor.page.get_by_role("group", name=name)


def set_up(visitor, units, company=None, **options):
    visitor.set_up("armies", company, **options)
    for name in ("Blue army", "Red army"):
        army(visitor, name).get_by_label("Units", exact=True).fill(str(units))
    return visitor


def choose(visitor, strategy):
    visitor.page.get_by_text("Choose your strategy").wait_for()
    visitor.my_move_or_the_end()
    visitor.page.get_by_role("button", name=strategy).click()
    return visitor.settled()


def draw_up(visitor, strategy):
    """Start a match against the computer, and stand before the first clash."""
    choose(visitor.start(), strategy).button("Next clash").wait_for()
    visitor.my_move_or_the_end()
    return visitor


def press(visitor, *buttons):
    for name in buttons:
        visitor.button(name).click()
        visitor.settled()
    return visitor


def wait_for_the_end(visitor):
    visitor.page.locator(".status").get_by_text("The game is over").wait_for()
    return visitor.settled()


def fight_to_the_end(visitor):
    visitor.button("To the end").click()
    return wait_for_the_end(visitor)


def reload(visitor):
    visitor.page.reload()
    return visitor.settled()


def jump(visitor, move):
    if move:
        visitor.page.locator(f'.move-list li[value="{move}"]').dispatch_event("click")
    else:
        visitor.page.get_by_role("slider").fill("0")
    visitor.page.locator(".status").get_by_text(f"Move {move} of").wait_for()
    return visitor


def chart(visitor):
    """The points of the blue army's curve."""
    return visitor.page.locator(".chart polyline.seat-0").get_attribute("points").split()
