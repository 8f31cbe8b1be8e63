"""A spot before it is solved: the memory and the time that it needs, and its betting tree in chips."""

import math
import time
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from regretless.core.game import Game
from regretless.engines.vector.betting import Kind, PublicNode
from regretless.engines.vector.tables import table_bytes
from regretless.formats.file_layout import stating
from regretless.games.postflop.game import Postflop, spot_of
from regretless.games.postflop.scopes import PLAYERS, STREETS
from regretless.poker.postflop import estimate
from regretless.poker.postflop.effort import DEFAULT_ALGORITHM, USUAL_BITS, Effort
from regretless.poker.postflop.solving import SpotLike, spot_game
from regretless.support.checks import checked_threads
from regretless.support.errors import TooLargeError
from regretless.support.memory import format_size
from regretless.training.algorithms import algorithm_of

MOST_TREE_LINES = 100_000
_UNITS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}


def plan_postflop(
    spot: SpotLike | None = None,
    *,
    target_pct: float | None = None,
    iterations: float | None = None,
    seconds: float | None = None,
    algorithm: str | None = None,
    bits: int = USUAL_BITS,
    threads: int = 1,
    encoding: str | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Say what `rl.postflop` would need to solve a spot from the start. It trains only a small one, for an instant.

    Parameters
    ----------
    spot, target_pct, iterations, seconds, algorithm, bits, threads, encoding, **options
        As for `rl.postflop`.

    Returns
    -------
    dict
        `bytes`, of the tables, under "32" and "16"; the `bits` that would be used, or None if the spot does not fit;
        estimates of the `iterations` and the `seconds` on this machine, or None where there is none; `notes`, which
        say why; the counts of `decisions` and `infosets`; and the `tree`, as up to 100,000 lines of text.
    """
    effort = Effort.checked(target_pct, iterations, seconds, algorithm, bits)
    with stating(encoding=encoding):
        rules = spot_game(spot, options)
    return plan_of(rules, effort, threads)


def plan_of(rules: Game, effort: Effort, threads: object) -> dict[str, Any]:
    return needs_of(rules, effort, threads) | {"tree": list(islice(tree_lines(spot_of(rules)), MOST_TREE_LINES))}


def needs_of(rules: Game, effort: Effort, threads: object) -> dict[str, Any]:
    """All of `plan_postflop` but the tree."""
    began, spot, threads = time.perf_counter(), spot_of(rules), checked_threads(threads)
    sizes = {
        "decisions": sum(spot.root.decisions),
        "infosets": sum(spot.infosets_by_player),
        "bytes": {str(bits): 2 * table_bytes(spot, bits) for bits in (32, 16)},
    }
    setting_up = time.perf_counter() - began
    try:
        bits, notes = effort.precision(rules)
    except TooLargeError as error:
        return sizes | {"bits": None, "iterations": None, "seconds": None, "notes": [f"It does not fit. {error}"]}
    effort.warn_of_floor(bits)
    iterations, seconds = _length(rules, effort, bits, threads)
    if seconds is None:
        notes += (f"There is no estimate of the time for {effort.algorithm or 'so little memory'}.",)
    seconds = None if seconds is None else seconds + setting_up
    return sizes | {"bits": bits, "iterations": iterations, "seconds": seconds, "notes": list(notes)}


def _length(rules: Game, effort: Effort, bits: int, threads: int) -> tuple[int | None, float | None]:
    """The iterations and the seconds until the nearest limit."""
    spot, algorithm = spot_of(rules), effort.algorithm or DEFAULT_ALGORITHM
    iterations = effort.iterations or math.inf
    if effort.target_pct and algorithm == DEFAULT_ALGORITHM:
        needed = estimate.iterations_needed(spot, effort.target_pct)
        iterations = min(effort.limits(spot.pot).iterations or math.inf, needed)
    samples = algorithm_of(algorithm).any_size  # so its iterations do not grow with the boards
    each = None if samples else estimate.seconds_an_iteration(rules, effort.algorithm, bits, threads)
    if each is None:
        return effort.iterations, None if effort.iterations else effort.seconds
    iterations = min(iterations, (effort.seconds or math.inf) / each)
    if iterations == math.inf:
        return None, None
    iterations = min(iterations, 1e15)
    return math.ceil(iterations), (iterations + estimate.measuring_iterations(iterations)) * each


def size_rows(needs: dict[str, Any], threads: int) -> list[list[str]]:
    """What `needs_of` gives, in words."""
    memory = ", or ".join(f"{format_size(count)} at {bits} bits" for bits, count in needs["bytes"].items())
    if needs["bits"] == 64:
        memory = f"{format_size(2 * needs['bytes']['32'])} at 64 bits, or {memory}"
    size = f"{needs['decisions']:,} decisions, {needs['infosets']:,} information sets"
    return [["Memory", memory], ["Time", _time(needs, threads)], ["Size", size]]


def _time(needs: dict[str, Any], threads: int) -> str:
    if needs["seconds"] is None:
        return "unknown"
    where = f"{threads} thread{'s' * (threads > 1)} here"
    work = f"{needs['iterations']:,} iterations on {where}" if needs["iterations"] else where
    return f"{_roughly(needs['seconds'])} (an estimate, for {work})"


def _roughly(seconds: float) -> str:
    if seconds < 1:
        return "under a second"
    unit = next((unit for unit, length in _UNITS.items() if seconds >= 2 * length), "second")
    count = round(float(f"{seconds / _UNITS[unit]:.2g}"))
    return f"about {count:,} {unit}{'s' * (count > 1)}"


def tree_lines(spot: Postflop, depth: float = math.inf) -> Iterator[str]:
    """Each action on a line, indented below the one before it. Only the first `depth` levels are given."""

    def below(node: PublicNode, level: int) -> Iterator[str]:
        for action, child in node.children.items():
            opens = child.leads_on
            goes_on = opens or child.kind is Kind.DECISION
            street = STREETS[child.street + opens - spot.stakes.streets]
            ending = "" if child.kind in (Kind.DECISION, Kind.FOLD) else street if opens else "showdown"
            pot = f" [{ending}, pot {sum(child.put_in):g}]" * bool(ending)
            yield f"{'  ' * level}{PLAYERS[node.mover]} {action}{pot}"
            if goes_on and level + 1 < depth:
                yield from below(child.children[""] if opens else child, level + 1)

    yield f"[{STREETS[-spot.stakes.streets]}, pot {spot.pot:g}]"
    yield from below(spot.root, 0)


def top_of_tree(spot: Postflop, most: int) -> tuple[list[str], bool]:
    """As many levels as fit in `most` lines, but at least the first; and whether that is the whole tree."""
    lines = list(tree_lines(spot, 1))
    for depth in count(2):
        deeper = list(islice(tree_lines(spot, depth), most + 1))
        if deeper == lines or len(deeper) > most:
            break
        lines = deeper
    return lines, deeper == lines
