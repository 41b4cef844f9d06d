"""Where a results folder keeps its feedback, and how feedback that is out of date is removed."""

from contextlib import suppress
from pathlib import Path

from wartable.engine.errors import Fault, printable

FEEDBACK = "feedback"
PAGE = "feedback.html"

# The zips go first, since they are what a teacher uploads.
_WRITTEN = (
    *(f"{FEEDBACK}-{platform}.zip" for platform in ("moodle", "canvas")),
    *(f"{FEEDBACK}/*/{name}" for name in (PAGE, "loss-[0-9].json", "forfeit-[0-9].json")),
)


def feedback_in(out: Path) -> list[Path]:
    """Only files that Wartable wrote. A teacher may keep notes beside them."""
    return [file for pattern in _WRITTEN for file in out.glob(pattern)]


def discard_feedback(out: Path) -> None:
    """Call it before the results change, so that a run that stops leaves no old feedback."""
    for file in feedback_in(out):
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise Fault(
                f"{printable(str(file))} is out of date, and cannot be removed: {error.strerror}."
            ) from None
    for folder in [*out.glob(f"{FEEDBACK}/*/"), out / FEEDBACK]:
        with suppress(OSError):  # it is not empty
            folder.rmdir()
