"""The test games that a bot's author has watched. They are stored, but are on nobody's list."""

from functools import partial

from wartable.engine.saves import loads
from wartable.play.session import Notes, Session
from wartable.service.jobs import MatchJobs

MOST_KEPT = 5

_WATCHED = "SELECT key FROM matches JOIN rooms USING (key) WHERE invitation = ''"


def add(jobs: MatchJobs, record: str, printed: dict[str, str], forfeit: str) -> str:
    """Store a game, in place of the oldest. One that is not marked temporary stays."""
    notes = Notes(printed=printed, is_temporary=True)
    if forfeit:
        notes["forfeit"] = forfeit
    key = jobs.add_public_replay(partial(Session, loads(record), notes=notes))
    with jobs.store.database.transaction() as sql:
        others = sql.execute(
            f"""{_WATCHED} AND key != ? AND json_extract(notes, '$.is_temporary')
                ORDER BY updated DESC""",
            (key,),
        ).fetchall()
    for (old,) in others[MOST_KEPT - 1 :]:
        jobs.delete(old)
    return key


def keys(jobs: MatchJobs) -> list[str]:
    with jobs.store.database.transaction() as sql:
        return [key for (key,) in sql.execute(_WATCHED)]


def delete_all(jobs: MatchJobs) -> None:
    for key in keys(jobs):
        jobs.delete(key)
