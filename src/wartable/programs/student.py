"""Who handed in a bot, as Moodle's or Canvas's export names them."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Student:
    """One entrant: a student, or a group that handed in one bot."""

    name: str
    id: str  # empty for a group that has `members`, and for Moodle's default group
    platform: Literal["moodle", "canvas"]
    source: str  # their folder's or file's name in the export, which the feedback zip reuses
    late: bool = False  # only Canvas's export says so
    members: tuple["Student", ...] = ()  # Moodle before 4.1 gives each one a copy of the files

    @property
    def recipients(self) -> tuple["Student", ...]:
        """Those to whom the platform must be told to give this entrant's feedback and mark."""
        return self.members or (self,)
