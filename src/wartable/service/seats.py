"""Jobs on the seats of a match by link: taking one, and holding it on several devices."""

import secrets

from wartable.play.session import person_name, usual_names
from wartable.service import limits
from wartable.service.jobs import MatchJobs
from wartable.service.messages import Join, Reason, Refused
from wartable.store.seating import Seating, hashed


def join(jobs: MatchJobs, key: str, request: Join, visitor: str) -> None:
    seating = jobs.seating(key)
    expected = (seating.invitation or "").encode()
    if not (expected and secrets.compare_digest(request.invitation.encode(), expected)):
        raise Refused("That invitation is not for this match.", Reason.FORBIDDEN)
    if seating.seat_of(visitor) is not None:
        return
    session = jobs.store.load(key)  # not the cached session, in case the save fails
    match = session.match
    free = seating.free_seats(session.people)
    if not free:
        raise Refused("Someone else has taken that seat. You can watch.", Reason.TAKEN)
    seating.holders[free[0]] = visitor
    names = list(match.names)
    if request.name.strip():
        names[free[0]] = person_name(request.name)
    match.assign_seats(names, match.players)
    seating.restart_clock(session, jobs.clock())
    jobs.store.save(session, seating, jobs.clock())


def seat_bots(jobs: MatchJobs, key: str, visitor: str) -> None:
    """Give the seats that no friend has taken to the game's usual bot."""
    seating, session = jobs.seating(key), jobs.store.load(key)
    _seat_of(seating, visitor)
    match = session.match
    if len(seating.holders) < 2 or match.outcome:
        raise Refused("Bots can take the free seats once a friend has joined.", Reason.FORBIDDEN)
    free = seating.free_seats(session.people)
    if not free:
        return
    players, names = list(match.players), list(match.names)
    for seat in free:
        players[seat] = match.game.levels["medium"]
    for seat in free:
        names[seat] = usual_names(match.game, players)[seat]
    match.assign_seats(names, players)
    seating.restart_clock(session, jobs.clock())
    jobs.store.save(session, seating, jobs.clock())


def make_link(jobs: MatchJobs, key: str, visitor: str) -> str:
    """Only its hash is kept, so each new link replaces the one before."""
    seating, secret = jobs.seating(key), secrets.token_urlsafe(18)
    seating.details.seat_links[_seat_of(seating, visitor)] = hashed(secret)
    jobs.store.save_seating(key, seating)
    return secret


def follow_link(jobs: MatchJobs, key: str, secret: str, visitor: str) -> None:
    seating = jobs.seating(key)
    seat = {link: seat for seat, link in seating.details.seat_links.items()}.get(hashed(secret))
    if seat is None:
        raise Refused("That private link was revoked or replaced.", Reason.FORBIDDEN)
    if (held := seating.seat_of(visitor)) == seat:
        return
    if held is not None:
        raise Refused("This browser already holds another seat in this match.", Reason.TAKEN)
    if list(seating.seats().values()).count(seat) >= limits.DEVICES_PER_SEAT:
        limit = f"A seat can be on {limits.DEVICES_PER_SEAT} devices. Revoke its link first."
        raise Refused(limit, Reason.TOO_MANY)
    seating.devices[visitor] = seat
    jobs.store.save_seating(key, seating)


def start_of_series(jobs: MatchJobs, key: str, visitor: str) -> tuple[str, str]:
    """The first match in this run of rematches, and the first device of the visitor's seat."""
    seating = jobs.seating(key)
    holder = seating.holders[_seat_of(seating, visitor)]
    while earlier := jobs.store.match_before(key):
        key = earlier
    return key, holder


def revoke_link(jobs: MatchJobs, key: str, holder: str) -> str | None:
    """Sign out all but a seat's first device. Returns the rematch, which needs the same.

    The first device stays, so whoever finds a link cannot lock its owner out.
    """
    seating = jobs.seating(key)
    if (seat := seating.seat_of(holder)) is not None:
        seating.details.seat_links.pop(seat, None)
        seating.devices = {device: held for device, held in seating.devices.items() if held != seat}
        jobs.store.save_seating(key, seating)
    return seating.rematch if jobs.store.revision_of(seating.rematch) else None


def remove_from_list(jobs: MatchJobs, key: str, visitor: str) -> bool:
    """Take a match off one player's list. If nobody else lists it, delete it and return True."""
    seating = jobs.seating(key)
    if not seating.by_link:
        jobs.delete(key)
        return True
    seating.cleared.add(_seat_of(seating, visitor))
    if seating.cleared == set(seating.holders):
        if seating.rematch and (earlier := jobs.store.match_before(key)):
            jobs.store.set_rematch(earlier, seating.rematch)  # so that Revoke reaches the whole run
        jobs.delete(key)
        return True
    if jobs.session(key).match.outcome is None:
        raise Refused("A match with a friend is theirs too. Resign it first.", Reason.FORBIDDEN)
    jobs.store.save_seating(key, seating)
    return False


def _seat_of(seating: Seating, visitor: str) -> int:
    seat = seating.seat_of(visitor)
    if seat is None or not seating.by_link:
        raise Refused("You are not a player in this match by link.", Reason.FORBIDDEN)
    return seat


def qr_code(jobs: MatchJobs, address: str) -> list[list[int]]:
    """An invitation or a seat's link as rows of squares, where 1 is dark."""
    import segno

    return [list(row) for row in segno.make_qr(address, error="l").matrix]
