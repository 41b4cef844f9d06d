"""What a bot's author is told of its commonest faults, in the terminal and in the page."""

from wartable.engine.errors import printable, quoted
from wartable.engine.match import Match
from wartable.play.controllers import Forfeit

SOME_MOVES = 4
NO_RETURN = (
    "choose ended without giving a move. Check that every path through it ends in a `return` "
    "of one of the strings in `legal`."
)
# Each key is the start of a forfeit's reason.
FOR_FUNCTIONS = {
    "exited": "A bot must return its move, and never call exit().",
    "called input()": "Nobody is there to type. All that a bot may know is in `view` and `legal`.",
    "raised ModuleNotFoundError": "A bot can import its own files, and what is installed here.",
}


def illegal_answer(match: Match, answer: object) -> Forfeit:
    """For a bot that gave this in place of a legal move."""
    legal = match.legal()
    some = ", ".join(legal[:SOME_MOVES]) + ", ..." * (len(legal) > SOME_MOVES)
    forfeit = Forfeit(f"answered {quoted(answer)}, which is not among the legal moves ({some})")
    if answer is None:
        forfeit.advice = NO_RETURN
    elif isinstance(answer, str) and answer in match.rules.numbers:
        forfeit.advice = printable(f"The rules say: {match.objection(answer)}")
    else:
        fault = "No move has that name" if isinstance(answer, str) else "A move is a string"
        example = quoted(legal[0])
        forfeit.advice = f"{fault}. Give one from `legal` just as it is written, such as {example}."
    return forfeit


def advice_on_hang(place: str) -> str:
    """`place` is where a slow bot was stopped, such as "line 7 of bot.py"."""
    return f"It was stopped at {place}. Look there for a loop that never ends, or that is too slow."
