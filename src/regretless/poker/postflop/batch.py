"""One spot, solved on many flops."""

import os
from dataclasses import dataclass, field
from typing import Any, cast

from regretless.formats.file_layout import stating
from regretless.formats.spots import with_changes
from regretless.games.postflop.lines import LineLike
from regretless.interop.dask import ClusterLike
from regretless.poker.postflop.batching import Batching
from regretless.poker.postflop.board_table import BoardReport, BoardTable
from regretless.poker.postflop.effort import USUAL_BITS, Effort
from regretless.poker.postflop.flop_rows import FlopRow
from regretless.poker.postflop.flops import FlopsLike
from regretless.poker.postflop.kept_flops import KeptFlops, is_kept
from regretless.poker.postflop.solving import SpotLike, spot_options
from regretless.support.checks import checked_threads, known_options
from regretless.support.errors import InputError
from regretless.support.files import PathLike, inputs_other_than, is_same_file


class _Unstated(str):
    """A default that can be told from the same text when a user gives it."""


_UNSTATED = _Unstated("all")


@dataclass(frozen=True)
class Batch:
    """The result of `rl.batch`.

    Attributes
    ----------
    rows
        For each flop that is done, in the order asked for, a dict with the columns of the file.
    mean
        EV, equity, exploitability and the actions, over those flops by weight × matchups, and at a line by reach too.
    solved
        The flops that this call did, rather than found in the file or the folder.
    left
        The flops that Ctrl-C kept it from.
    """

    rows: list[FlopRow]
    mean: dict[str, float]
    solved: int
    left: int
    _report: BoardReport | None = field(default=None, repr=False, compare=False)

    def table(self, by: str = "flop") -> BoardTable:
        """Report on the flops that are done.

        Parameters
        ----------
        by
            A row for each "flop", or each group by "texture", "high card", "pairing", "suits" or "connectedness".
            Several of the last four, as in "high card, suits", are crossed.

        Returns
        -------
        BoardTable
            Both players' EV, equity, realisation and frequencies.
        """
        if not (self._report and self.rows):
            raise InputError("The batch has no flop to report on, or was pickled by 0.1.0. Run it again.")
        return self._report.table(by)

    def __repr__(self) -> str:
        return f"<Batch of {len(self.rows):,} flops>"


def batch(
    spot: SpotLike | None = None,
    flops: FlopsLike = _UNSTATED,
    *,
    line: LineLike | None = None,
    keep: PathLike | None = None,
    out: PathLike | None = None,
    cluster: ClusterLike = None,
    target_pct: float | None = None,
    iterations: float | None = None,
    seconds: float | None = None,
    algorithm: str | None = None,
    bits: int = USUAL_BITS,
    threads: int = 1,
    progress: bool = False,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    weight_column: str | None = None,
    **options: Any,
) -> Batch:
    """Solve one spot on many flops.

    Parameters
    ----------
    spot
        As for `rl.postflop`, but it needs no board. Or a folder that was given as `keep`, which stands for its spot,
        limits and flops.
    flops
        "all" for the 1,755 that differ in more than suits; a number, for a weighted subset of them; text such as
        "AsKd7h, 9h8h2c:0.5"; a file; a list; or a mapping from flop to weight.
    line
        Take the figures here, as in "check" or "check, bet, call, ?", with realisation and both players' frequencies.
    keep
        A folder for each flop's solution, without the later streets. Flops that it has are not solved again.
    out
        A CSV file. Each row is added when it is done, and flops that it already has are skipped.
    cluster
        Where to share the flops out: a Dask scheduler's address, "local", "local:N", or a Dask client.
    target_pct, iterations, seconds, algorithm, bits, threads
        As for `rl.postflop`, for each flop.
    progress
        Show a bar, on a terminal or in Jupyter.
    encoding
        Of any text file that is not Unicode, such as "cp1251".
    delimiter, decimal, weight_column
        Where the flops leave them in doubt: what parts a table's cells, "point" or "comma", and the heading of the
        weights, or "none".
    **options
        As for `rl.postflop`, but for `board`.

    Returns
    -------
    Batch
        A row for each flop, and their mean.
    """
    if "board" in options:
        raise InputError("A batch takes flops, not a board.")
    limits = {"target_pct": target_pct, "iterations": iterations, "seconds": seconds, "algorithm": algorithm}
    limits = {name: value for name, value in limits.items() if value is not None}
    limits |= {} if bits is USUAL_BITS else {"bits": bits}
    if isinstance(spot, str | os.PathLike) and str(spot).lower().endswith(".csv"):
        raise InputError(f"{spot} is no spot. To report on a batch's file, give the same spot, and the file as --out.")
    if is_kept(spot):
        if keep is not None and not is_same_file(keep, folder := cast(PathLike, spot)):
            raise InputError(f"{folder} keeps its flops already, so no other folder can.")
        keep, spot = cast(PathLike, spot), None
        earlier = KeptFlops(keep).described()
        known_options("kept limit", earlier["limits"], vars(Effort.checked()))
        options, limits = with_changes(earlier["spot"], options), earlier["limits"] | limits
        flops = earlier["flops"] if flops is _UNSTATED else flops
    effort, threads = Effort.checked(**limits), checked_threads(threads)
    with stating(encoding=encoding, delimiter=delimiter, decimal=decimal, weight_column=weight_column):
        with inputs_other_than(out):
            options = spot_options(spot, options)
        return Batch(*Batching(options, flops, line, effort, threads, keep).run(out, cluster, progress))
