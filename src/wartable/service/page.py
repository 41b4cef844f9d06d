"""What a game tells the browser front end, in its optional `page` module.

The game's `static` folder holds the rest: view.js, art.svg, any style sheets, and optionally
sprites.svg and setup.js.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from wartable.config.text import Source
from wartable.engine.contract import Event, View
from wartable.engine.game import Game
from wartable.engine.match import Match
from wartable.service import limits


@dataclass(frozen=True)
class Page:
    up_front: tuple[str, ...] = ()  # the options that matter most; the rest are folded away
    # Changes that a match by link starts with.
    by_link: Mapping[str, object] = field(default_factory=dict)
    # These leave out what would be too much to send.
    trim_view: Callable[[View], View] = lambda view: view
    trim_event: Callable[[Event], Event] = lambda event: event
    # Shortens a run of events for the page, by dropping some or joining several into one.
    condense: Callable[[Iterable[Event]], Iterable[Event]] = lambda events: events
    # How many of the latest events a newly opened page's log is made from.
    log_length: Callable[[Match], int] = lambda match: limits.LOG_EVENTS
    # Extra data for drawing a match from scratch, such as its past, or secrets once it has ended.
    # While the match runs, it must show the viewer no secret.
    recap: Callable[[Match, int | None], object] = lambda match, viewer: None
    # The result's figures by label: one for each seat, or one in all. By default, the metrics.
    statistics: Callable[[Match], Mapping[str, Sequence[int | str]]] | None = None
    # One sentence on why the match ended as it did, for a viewer.
    why: Callable[[Match, int | None], str] = lambda match, viewer: ""
    names_computer: bool = False  # whether a person may name the computer's side too
    # Texts to download at the end, by file name, for a viewer.
    downloads: Callable[[Match, int | None], dict[str, str]] = lambda match, viewer: {}
    # Whether the mover may take back their last move freely, because it revealed nothing.
    can_take_back: Callable[[View, int], bool] = lambda view, seat: False
    # Turns a file that is uploaded during a match, such as a fleet, into actions.
    read_actions: Callable[[View, Source], list[str]] | None = None


@cache
def page_of(game: Game) -> Page:
    module = game.part("page")
    page: Page = module.PAGE if module else Page()
    return page
