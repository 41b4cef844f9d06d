"""Field's events and warnings in words, and each person's outcome file."""

import re
from collections.abc import Sequence
from pathlib import Path

from wartable.engine.contract import Event, View
from wartable.engine.game import Outcome
from wartable.engine.outputs import FileKind, starts_with
from wartable.words import counted, listed

OUTCOME = FileKind("a game's outcome", starts_with(rb"Name: .*\nTurns played: "))
OUTCOME_FILE = Path("outcome.txt")


def narrate(event: Event, names: Sequence[str]) -> str:
    mover, rival = names[event["seat"]], names[1 - event["seat"]]
    square = ",".join(map(str, event.get("square", ())))
    match event["kind"]:
        case "capture":
            ours = _sum(event["attack_dice"], event["attack"])
            theirs = _sum(event["defence_dice"], event["defence"])
            verb = "captures" if event["won"] else "fails to capture"
            return f"{mover} {verb} {square}: {ours} against {theirs}."
        case "boost":
            gains = {
                "attack": event["damage"],
                "defence": event["defence"],
                "coins": event["coins"],
            }
            boosts = [f"{amount:+,} {what}" for what, amount in gains.items() if amount]
            return f"The square gives {mover} {listed(boosts)}."
        case "weaken":
            now = f"-{event['deficit']}, which counts as 0" if event["deficit"] else event["now"]
            price = counted(event["price"], "coin")
            return f"{mover} pays {price} to lower {rival}'s {event['what']} to {now}."
        case "sabotage":
            verb, price = "take" if event["stolen"] else "free", counted(event["price"], "coin")
            return f"{mover} pays {price} to {verb} {rival}'s square {square}."
    hearts = counted(event["hearts"], "heart") if event["hearts"] else "no hearts"
    return f"{mover} strikes! {rival} has {hearts} left."


def _sum(dice: list[int], total: int) -> str:
    return "".join(f"[{face}]" for face in dice) + f"+{total - sum(dice)} = {total}"


def sabotage_warning(view: View, seat: int, what: str) -> str | None:
    """Why lowering the other side's attack or defence would leave every chance as it is."""
    ours, theirs = view["sides"][seat], view["sides"][1 - seat]
    fall = min(view["weaken_by"], theirs[what])
    if fall == 0:
        why = "is already 0" if theirs[what] == 0 else "would not fall"
        return f"This changes nothing now: their {what} {why}."
    # The attacker's lead over the defender, at its lowest and highest before and after the fall.
    if what == "attack":
        whose, highest = "their", theirs["attack"] - ours["defence"]
        lowest = highest - fall
    else:
        whose, lowest = "your", ours["attack"] - theirs["defence"]
        highest = lowest + fall
    (attack_dice, defence_dice), sides = view["dice"], view["die_sides"]
    if lowest + attack_dice > defence_dice * sides:
        return f"This changes nothing now: {whose} captures succeed either way."
    if highest + attack_dice * sides <= defence_dice:
        return f"This changes nothing now: {whose} captures fail either way."
    return None


def outcome_text(view: View, name: str, seat: int, outcome: Outcome) -> str:
    winner = outcome.winner
    undecided = "capped" if outcome.capped else "aborted"
    side = view["sides"][seat]
    lines = {
        "Name": name,
        "Turns played": outcome.metrics["turns"],
        "Attack": side["attack"],
        "Defence": side["defence"],
        "Squares captured": side["captured"],
        "Squares lost": side["lost"],
        "Result": undecided if winner is None else "won" if winner == seat else "lost",
    }
    return "".join(f"{label}: {value}\n" for label, value in lines.items())


def second_file(first: Path, name: str) -> Path:
    """The other person's file, such as outcome-Bob.txt. No name can lead out of the folder."""
    safe_name = "-".join(re.findall(r"\w+", name)) or "2"
    return first.parent / f"{first.stem}-{safe_name}{first.suffix}"
