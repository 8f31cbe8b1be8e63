"""What a comparison of algorithms has found."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median, median_low
from typing import Any, NamedTuple

from regretless.agents.exploiting import Exploit, gain_text
from regretless.formats.sheets import as_cell
from regretless.support.files import PathLike, checked_suffix
from regretless.support.grids import Grid, Gridded
from regretless.support.output import check_writable, write_text
from regretless.support.progress import Measurement

COLUMNS = ("game", "algorithm", "seed", "iterations", "seconds", "exploitability")


class Run(NamedTuple):
    """One algorithm on one game with one seed. It holds no strategy, so a long comparison does not fill memory."""

    game: str
    algorithm: str
    seed: int
    iterations: int
    seconds: float
    exploitability: float | None
    stopped_by: str
    history: tuple[Measurement, ...]
    exploit: Exploit | None = None  # where exploitability is unknown
    cce_gap: float | None = None  # where the run measured one

    @property
    def score(self) -> float:
        """Less is better."""
        if self.exploit:
            return self.exploit.gain
        return math.inf if self.exploitability is None else self.exploitability


@dataclass(frozen=True)
class Comparison(Gridded):
    """The result of `rl.compare`. It prints as a ranking for each game, and `rl.plot` draws its curves.

    Attributes
    ----------
    runs
        How each ended: its `game`, `algorithm`, `seed`, `iterations`, `seconds`, `exploitability`, `stopped_by` and
        `history`; in a game too large to measure its `exploit`; and any `cce_gap`.
    notes
        Whatever limits the meaning of these figures, in sentences. Any counts in them are the first seed's.
    """

    runs: tuple[Run, ...] = field(repr=False)
    notes: tuple[str, ...] = ()
    _by_iterations: bool = field(default=False, repr=False)  # rather than by time
    _by_last_iterate: frozenset[str] = field(default=frozenset(), repr=False)  # the algorithms that are measured so

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The curves: a dict for each measurement, with game, algorithm, seed, iterations, seconds and exploitability.

        `pandas.DataFrame` takes them as they are.
        """
        return [
            dict(zip(COLUMNS, (run.game, run.algorithm, run.seed, *point), strict=True))
            for run in self.runs
            for point in run.history
        ]

    def save_csv(self, path: PathLike) -> None:
        """Write the `rows`, with every digit.

        Parameters
        ----------
        path
            Ending in .csv.
        """
        check_csv_path(path)
        table = io.StringIO()
        writer = csv.writer(table, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        table.write(",".join(COLUMNS) + "\n")
        for run in self.runs:
            writer.writerows((as_cell(run.game), as_cell(run.algorithm), run.seed, *point) for point in run.history)
        write_text(path, table.getvalue())

    def __repr__(self) -> str:
        return str(self)

    def _grids(self) -> list[Grid]:
        games = grouped(self.runs)
        groups = [runs for own in games.values() for runs in sorted(own.values(), key=lambda one: _middle(one).score)]
        has_seeds, exploited = any(runs[1:] for runs in groups), [run.exploit is not None for run in self.runs]
        measure = "Exploiter's gain" if exploited and all(exploited) else "Exploitability"
        rows = [["Game", "Algorithm", "Iterations", "Seconds", measure, "Seeds", "Least", "Most"]]
        rows += [_summary(runs) for runs in groups]
        shown = slice(0 if len(games) > 1 else 1, None if has_seeds else 5)
        rows, align = [row[shown] for row in rows], "<<>>>>>>"[shown]
        if any(run.cce_gap is not None for run in self.runs):
            gaps = ("" if (gap := _middle(runs).cce_gap) is None else _score_text(gap) for runs in groups)
            rows, align = [[*row, gap] for row, gap in zip(rows, ["CCE gap", *gaps], strict=True)], align + ">"
        return [Grid(rows, align)]

    def _sentences(self) -> Sequence[str]:
        said = []
        if any(runs[1:] for own in grouped(self.runs).values() for runs in own.values()):
            said.append("Figures are medians over the seeds. An algorithm that samples nothing is run once.")
        if len({run.exploit is None for run in self.runs}) > 1:
            said.append("A figure with an interval is an exploiter's gain, which is a lower bound on exploitability.")
        return [*said, *self.notes]


def grouped(runs: Sequence[Run]) -> dict[str, dict[str, list[Run]]]:
    """By game and algorithm. A run that was cut short would spoil a median, so it counts only if there is no other."""
    games: dict[str, dict[str, list[Run]]] = {}
    for run in sorted(runs, key=lambda run: run.stopped_by == "interrupt"):
        group = games.setdefault(run.game, {}).setdefault(run.algorithm, [])
        if not (group and run.stopped_by == "interrupt"):
            group.append(run)
    return games


def attributed(notes: Mapping[tuple[str, str], Sequence[str]]) -> list[str]:
    """Each note once, from those by game and algorithm. Unless it is about all, it says which it is about."""
    games, said = list(dict.fromkeys(game for game, _ in notes)), []
    for note in dict.fromkeys(note for own in notes.values() for note in own):
        about = [pair for pair, own in notes.items() if note in own]
        its_games, algorithms = (list(dict.fromkeys(names)) for names in zip(*about, strict=True))
        is_of_all_there = len(about) == sum(game in its_games for game, _ in notes)
        parts = [] if is_of_all_there or note.startswith(f"{algorithms[0]} ") else [", ".join(algorithms)]
        parts += [] if its_games == games else [", ".join(its_games)]
        said.append(f"{' on '.join(parts)}: {note}" if parts else note)
    return said


def check_csv_path(path: PathLike) -> None:
    checked_suffix(path, [".csv"], "a comparison's curves")
    check_writable(path)


def _middle(runs: list[Run]) -> Run:
    """Of an even number, one with the mean of the middle two scores; but an exploiter's interval is one run's."""
    run = sorted(runs, key=lambda run: run.score)[(len(runs) - 1) // 2]
    return run if run.exploitability is None else run._replace(exploitability=median(one.score for one in runs))


def _summary(runs: list[Run]) -> list[str]:
    middle, scores = _middle(runs), [run.score for run in runs]
    figure = gain_text(middle.exploit) if middle.exploit else _score_text(middle.score)
    extremes = [_score_text(min(scores)), _score_text(max(scores))] if runs[1:] else ["", ""]
    work = f"{median_low(run.iterations for run in runs):,}", f"{median(run.seconds for run in runs):.3g}"
    return [middle.game, middle.algorithm, *work, figure, str(len(runs)), *extremes]


def _score_text(score: float) -> str:
    return f"{score:.2e}" if score < math.inf else "unknown"
