"""Runs a tournament, new or resumed. It prints nothing."""

import os
import re
from collections.abc import Callable, Collection
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path

import msgspec

from wartable.config.option_text import as_typed
from wartable.engine.errors import BadInput, printable
from wartable.engine.options import plain
from wartable.engine.seeds import checked_seed
from wartable.programs.program import Limits, Program, Student
from wartable.runs.experiment import Experiment
from wartable.runs.pool import Progress, WorkerPool
from wartable.runs.report import page
from wartable.runs.variants import Baseline
from wartable.tournaments import upgrade
from wartable.tournaments.folder import ResultsFolder
from wartable.tournaments.games import Chunk, GameResult, PendingGames
from wartable.tournaments.standings import Standings
from wartable.tournaments.terms import MOST_GAMES, Terms, rescheduled, tables_of
from wartable.words import listed

NAMES_SHOWN = 5


class Tournament:
    """With a `rival`, the other entrants play only against that one."""

    def __init__(
        self, base: Baseline, games: int, out: Path | None = None, rival: str | None = None
    ) -> None:
        self.folder = ResultsFolder(out) if out else None
        old = self.folder.terms() if self.folder else None
        self._upgrade = (
            upgrade.FormatOne(old, base.programs) if old and upgrade.applies(old) else None
        )
        if self._upgrade:
            base = replace(base, programs=self._upgrade.programs)
        self.base = _resumed(base, old) if old else base
        self.terms = _terms(self.base, games, rival, old)
        self.joined: list[str] = []  # entrants that are new since the folder was last used
        self.changed: list[str] = []  # entrants whose code has changed since then
        self.withdrawn: list[str] = []  # entrants whose games this run takes out of the folder
        self.entered_by_file = self._upgrade.entered_by_file if self._upgrade else []
        self.standings = Standings(self.terms)
        self._done = bytearray().join(  # a flag for each number: it is played, or has no game
            bytes([table is None]) * self.terms.games for table in self.terms.tables
        )
        if self.folder:
            if old:
                self._carry_over(self.folder, old)
            self.folder.claim(self.terms)
            for result in self.folder.results(self.terms):
                self._add(result)

    @property
    def games_left(self) -> int:
        return self.terms.total - self.standings.played

    def play(
        self,
        pool: WorkerPool,
        progress: Progress,
        keep_elsewhere: Callable[[Chunk], None] | None = None,  # if there is no folder
    ) -> None:
        """Play the games that are left, on a pool that is open."""
        pending = [range(*gap.span()) for gap in re.finditer(b"\0+", self._done)]
        keeps_logs = bool(self.folder or keep_elsewhere)
        job = PendingGames(self.terms, self.base.programs, pending, keeps_logs, self.base.functions)
        with self.folder.appending() if self.folder else nullcontext(keep_elsewhere) as keep:
            # A pairing that is split between workers starts its bots in each of them.
            for chunk in pool.chunks(job, self.games_left, group=self.terms.games):
                if keep:
                    keep(chunk)
                for result, _ in chunk:
                    self._add(result)
                progress(len(chunk))

    def write_standings(self, by_command: bool = True) -> None:
        """Write the leaderboard and the CSV, if there is a folder."""
        if self.folder:
            findings, options = self.standings.findings(), {"Options": self.terms.experiment}
            self.folder.write("leaderboard.html", page(findings, {}, options, by_command))
            # A byte order mark tells Excel that the file is UTF-8.
            self.folder.write("standings.csv", findings.csv().encode("utf-8-sig"))

    def _add(self, result: GameResult) -> None:
        self.standings.add(result)
        self._done[result.number] = True

    def _carry_over(self, folder: ResultsFolder, old: Terms) -> None:
        """Check that the command fits the folder, and drop the games that no longer count."""
        terms, older = self.terms, self._upgrade if old.format == 1 else None
        _check_same(old, terms, folder.shown, self.base.withdrawn)
        self.withdrawn = [name for name in old.players if name not in terms.players]
        self.joined = [name for name in terms.players if name not in old.players]
        digests = older.digests if older else terms.bots
        stayed = [name for name in old.players if name in terms.players]
        self.changed = [name for name in stayed if digests.get(name) != old.bots.get(name)]
        changed, empty = set(self.changed), older.without_code if older else set()

        def is_stale(game: GameResult) -> bool:
            players = set(game.players)
            return not terms.has_game(game.number) or bool(changed & players) or empty >= players

        if changed or len(empty) > 1 or terms.tables[: len(old.tables)] != old.tables:
            folder.forget(old, is_stale)
        if old.shared_seeds:  # the games that are still to play get seeds of their own
            shared = bytearray(old.end)
            for game in folder.results(old):
                shared[game.number] = old.has_shared_seed(game.number)
            terms.shared_seeds = [span.span() for span in re.finditer(b"\1+", shared)]


def _terms(base: Baseline, games: int, rival: str | None, old: Terms | None) -> Terms:
    programs = base.programs
    entrants = sorted({*base.named_players(), *programs})
    experiment = Experiment.of(base.settings, (), base.seed, programs, base.functions)
    experiment.seated(entrants).check_players()
    seats = len(experiment.players)
    if len(entrants) < 2:
        raise BadInput("A tournament needs two players or more: give --players, --bot or --bots.")
    tables = tables_of(entrants, seats, str(experiment.seed), rival)
    before = tables_of(old.players, old.seats, old.seed, old.rival) if old else []
    late = [*old.late, *(name for name in entrants if name not in old.players)] if old else []
    terms = Terms(
        game=experiment.name,
        rules_version=experiment.rules_version,
        seed=str(experiment.seed),
        games=games + -games % seats,
        players=entrants,
        late=[name for name in late if name in entrants],
        rival=rival,
        bots={name: program.digest for name, program in programs.items()}
        # We cannot tell whether a function has changed, so its games are always played again.
        | {name: os.urandom(8).hex() for name in base.functions},
        students={name: one.student for name, one in programs.items() if one.student},
        limits=next((asdict(program.limits) for program in programs.values()), None),
        options=msgspec.to_builtins(plain(experiment.options)),
        tables=rescheduled(old.tables if old else [], before, tables),
    )
    if terms.end > MOST_GAMES:
        raise BadInput(f"That is {terms.end:,} games, and the limit is {MOST_GAMES:,}.")
    return terms


def _resumed(base: Baseline, old: Terms) -> Baseline:
    """The same command, with the seed, rules version and bots' names that `old` began with."""
    if old.game == base.settings.game.name:
        base = replace(base, settings=replace(base.settings, game=old.definition))
    programs = [entrant for one in base.programs.values() for entrant in _as_entered(one, old)]
    if len({one.name for one in programs}) == len(programs):
        base = replace(base, programs={one.name: one for one in programs})
    return base if base.seed_was_given else replace(base, seed=checked_seed(old.seed))


def _check_same(old: Terms, new: Terms, folder: str, withdrawn: Collection[str]) -> None:
    """`withdrawn` has the names or the ids of entrants that are left out on purpose."""
    if differences := _differences(old, new):
        raise BadInput(
            f"{folder} holds a tournament that differs in its {listed(differences)}. "
            f"It began with {_flags(old)}. "
            "Repeat those to resume it, or give another folder to --out."
        )
    excused = {*withdrawn, *(name for name, one in old.students.items() if one.id in withdrawn)}
    if missing := sorted({*old.players} - {*new.players} - excused):
        raise BadInput(
            f"{folder} holds a tournament with {some_of(missing)}, whom this command leaves out. "
            "Give all its players to resume it, name those who have left with --withdraw, "
            "or give another folder to --out."
        )


def some_of(names: list[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return printable(listed([*names[:NAMES_SHOWN], f"{more} more"] if more > 1 else names))


def _as_entered(program: Program, old: Terms) -> list[Program]:
    """A student keeps the name that they entered under, even if a namesake joins.

    Before format 3, each member of a Moodle group was an entrant. In such a folder they stay so.
    """
    if not (student := program.student):
        return [program]
    if any(_entered_name(member, old) not in (None, program.name) for member in student.members):
        return [
            replace(program, name=_entered_name(member, old) or member.name, student=member)
            for member in student.members
        ]
    return [replace(program, name=_entered_name(student, old) or program.name)]


def _entered_name(student: Student, old: Terms) -> str | None:
    known = old.students.items()
    by_source = (name for name, one in known if one.source == student.source)
    by_id = (name for name, one in known if student.id and one.id == student.id)
    return next(by_source, None) or next(by_id, None)


def _flags(terms: Terms) -> str:
    changes = [
        (name, as_typed(getattr(terms.experiment.options, name)))
        for name in terms.experiment.changes()
    ]
    flags = [f"{terms.game} --games {terms.games} --seed {terms.seed}"]
    flags += [f"--set {name}={'...' if typed is None else typed}" for name, typed in changes]
    began, usual = terms.limits or {}, asdict(Limits())
    names = {
        "start_seconds": "start-timeout",
        "move_seconds": "move-timeout",
        "megabytes": "memory",
    }
    changed = [name for name in names if began.get(name, usual[name]) != usual[name]]
    flags += [f"--{names[name]} {began[name]}" for name in changed]
    flags += [] if began.get("sandbox", True) else ["--no-sandbox"]
    return printable(" ".join(flags))


def _differences(old: Terms, new: Terms) -> list[str]:
    """An option or a limit that was added after the folder was made does not count."""
    if old.game != new.game:
        return ["game"]
    began = old.limits or {}
    changed = {
        name for name, value in (new.limits or {}).items() if began.get(name, value) != value
    }
    same = {
        "seed": old.seed == new.seed,
        "number of games": old.games == new.games,
        "rival": old.rival == new.rival,
        "limits": changed <= {"sandbox"},
        "use of the sandbox": "sandbox" not in changed,
        "options": plain(old.experiment.options) == plain(new.experiment.options),
    }
    return [name for name, is_same in same.items() if not is_same]
