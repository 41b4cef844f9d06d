"""A position in plain Python."""

import json
from copy import deepcopy
from hashlib import sha256
from typing import Self

from wartable.engine import contract
from wartable.engine.contract import NOBODY, Rules
from wartable.engine.dice import PLAY, Seed
from wartable.engine.view_parts import PAUSE
from wartable.plugin import attributes
from wartable.plugin.deck import Pile
from wartable.plugin.secrets import Sealed, Secret


class State(contract.State):
    """A position in plain Python. Copies, digests and guesses are made from its attributes."""

    latest_sealed: Sealed | None = None  # a new Sealed sets this

    def __init__(self, rules: Rules, seed: Seed) -> None:
        super().__init__(rules, seed.dice(PLAY, 0))
        self.rules = rules

    def objection(self, action: int) -> str | None:
        return None

    def pause(self) -> None:
        """In `apply`: keep the table as it is now on each person's screen, until they go on."""
        if self.events is not None:
            # A view may share lists with the state, which the rest of the move will change.
            views = [deepcopy(self.view(seat)) for seat in range(NOBODY, self.seats)]
            self.report(PAUSE, only=NOBODY, views=views)

    def copy(self) -> Self:
        twin = type(self).__new__(type(self))
        contract.State.__init__(twin, self.rules, self.dice.copy())
        twin.take_progress(self)
        attributes.copy_into(twin, self)
        return twin

    def fingerprint(self) -> list[int]:
        return list(sha256(json.dumps(attributes.as_data(self)).encode()).digest())

    def redraw_secrets(self, seat: int) -> None:
        attributes.redraw(self, seat)

    def names_of_cards(self) -> list[str] | None:
        """For the encoding: those of every Deck. None if the state has no Deck and no Sealed."""
        pieces = [one for one in attributes.secret_holders(self) if not isinstance(one, Secret)]
        decks = [piece.deck for piece in pieces if isinstance(piece, Pile)]
        return list({card: 0 for deck in decks for card in deck.order}) if pieces else None

    def sealed_choices_left(self) -> int:
        waiting = self.latest_sealed.waiting if self.latest_sealed else []
        return len(waiting) if waiting[:1] == [self.to_move] else 0
