"""What `tournament` prints and writes, once its arguments are read."""

import sys
from contextlib import suppress
from pathlib import Path

from wartable.engine.errors import BadInput, printable
from wartable.runs.pool import WorkerPool, progress_bar
from wartable.runs.report import Output
from wartable.runs.variants import Baseline
from wartable.submissions.corrections import KeptCorrections
from wartable.tournaments.folder import FEEDBACK, discard_feedback, feedback_in
from wartable.tournaments.tournament import Tournament, some_of


def run(
    base: Baseline,
    games: int,
    pool: WorkerPool,
    output: Output,
    out: Path | None,
    feedback: bool,
    hide_names: bool,
) -> None:
    if hide_names and not feedback:
        raise BadInput("--hide-names is for the feedback pages, so give --feedback too.")
    if feedback and not (out and base.programs):
        raise BadInput("--feedback needs outside bots to write about, and --out DIR to write in.")
    had_feedback = out and feedback_in(out)
    corrections = out and KeptCorrections(out, base.programs)
    tournament = Tournament(base, games, out)
    if corrections:
        corrections.save()
    if out and (feedback or tournament.games_left):
        discard_feedback(out)
    if out and had_feedback and not (feedback or feedback_in(out)):
        _say("The old feedback is out of date, and was removed. Add --feedback to write it again.")
    _announce(tournament, games)
    with pool:
        with suppress(KeyboardInterrupt), progress_bar(tournament.terms.total) as progress:
            progress(tournament.standings.played)
            tournament.play(pool, progress)
        if tournament.standings.played:
            _report(tournament, output)
        if tournament.games_left:
            if tournament.folder:
                _say("To play the remaining games, run the same command again.")
            raise KeyboardInterrupt
        if feedback and out:
            _give_feedback(tournament, out, hide_names, pool)


def _announce(tournament: Tournament, games_asked: int) -> None:
    terms, played = tournament.terms, tournament.standings.played
    if terms.games != games_asked:
        each = "table" if terms.seats > 2 else "pairing"
        _say(f"Playing {terms.games} games a {each}, so that seats are even.")
    if tournament.entered_by_file:
        _say(
            f"This tournament began with each file of {some_of(tournament.entered_by_file)} as a "
            "separate bot, and continues that way. "
            "For one bot for each student, give another folder to --out."
        )
    for name, program in tournament.base.programs.items():
        if program.other_entries and not program.correction:
            others = " or ".join(program.other_entries)
            _say(printable(f"{name}: running {program.entry}. --entry could choose {others}."))
    if tournament.joined:
        _say(f"Adding the games of {some_of(tournament.joined)}.")
    if tournament.withdrawn:
        _say(f"Leaving out the games of {some_of(tournament.withdrawn)}.")
    if tournament.changed:
        _say(f"The code of {some_of(tournament.changed)} has changed. Playing those games again.")
    if played:
        _say(f"Resuming after {played:,} of {terms.total:,} games.")


def _report(tournament: Tournament, output: Output) -> None:
    output.print(tournament.standings.findings())
    tournament.write_standings()
    if folder := tournament.folder:
        _say(f"The leaderboard, the CSV and every game's record are in {folder.shown}.")


def _give_feedback(tournament: Tournament, out: Path, hide_names: bool, pool: WorkerPool) -> None:
    from wartable.classroom.tournament_feedback import level_tournaments, write_feedback

    levels = list(level_tournaments(tournament, out))
    with progress_bar(
        sum(one.games_left for one in levels), "games against the levels"
    ) as progress:
        for one in levels:
            one.play(pool, progress)
    with progress_bar(len(tournament.terms.bots), "feedback pages") as progress:
        uploads = write_feedback(out, tournament.base.programs, hide_names, pool, progress)
    _say(f"Each bot's feedback is in {printable(str(out / FEEDBACK))}.")
    for line in uploads:
        _say(line)


def _say(words: str) -> None:
    print(words, file=sys.stderr)
