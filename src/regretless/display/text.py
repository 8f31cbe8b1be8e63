"""Strategies and results as aligned plain text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from regretless.agents.exploiting import Exploit
from regretless.agents.visits import visit_shares
from regretless.core.labels import Label, texts
from regretless.core.strategy import Strategy, describe_mix, view_count
from regretless.display.listing import Listing, listings
from regretless.display.payoffs import estimate_texts, value_text
from regretless.support.printing import printable
from regretless.training.solution import Solution

_MOST_ACTION_COLUMNS = 6
_LARGE_TABLE = 2000  # views
_UNITS = {"exploitability_mbb": " mbb/game", "exploitability_pct": "% of the pot"}
STOPS = {
    "target": "reached the target",
    "iterations": "reached the iteration limit",
    "seconds": "reached the time limit",
    "solved": "solved exactly",
    "rounding": "stopped short by rounding",
    "interrupt": "interrupted",
}


def columns(rows: Sequence[Sequence[str]], align: str, gap: str = "  ") -> str:
    """`align` has a < or > for each column."""
    from rich.cells import cell_len

    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, side: str, width: int) -> str:
        padding = " " * (width - cell_len(cell))
        return cell + padding if side == "<" else padding + cell

    return "\n".join(gap.join(map(padded, row, align, widths)).rstrip() for row in rows)


def is_large(strategy: Strategy) -> bool:
    return view_count(strategy) > _LARGE_TABLE


def strategy_text(strategy: Strategy, most: int | None, hint: str) -> str:
    """A table for each player, with at most `most` views: in a large one, the most visited."""
    visits = visit_shares(strategy) if is_large(strategy) else None
    return listings_text(listings(strategy, most, visits=visits), hint)


def listings_text(parts: Sequence[Listing], hint: str) -> str:
    """`hint` says how to see the views that are left out."""
    blocks = []
    for player, part in enumerate(parts):
        rows, align = _mix_rows(f"Player {player}" if len(parts) > 1 else "View", part.mixes)
        if part.visits is not None:
            shares = ["Visits", *(f"{share:.3%}" for share in part.visits)]
            rows, align = [[share, *row] for share, row in zip(shares, rows, strict=True)], f">{align}"
        more = f"\n... and {part.left_out:,} more views; {hint}" if part.left_out else ""
        blocks.append(columns(rows, align) + more)
    return "\n\n".join(blocks)


def _mix_rows(title: str, mixes: Mapping[Label, Mapping[Label, float]]) -> tuple[list[list[str]], str]:
    """Cells and their alignment."""
    widest_first = sorted(mixes.values(), key=len, reverse=True)
    actions = list(dict.fromkeys(action for mix in widest_first for action in mix))
    named = zip(texts(list(mixes)), mixes.values(), strict=True)
    if len(actions) > _MOST_ACTION_COLUMNS:
        return [[title, ""], *([view, describe_mix(mix)] for view, mix in named)], "<<"
    rows = [[view, *(f"{mix[action]:6.1%}" if action in mix else "" for action in actions)] for view, mix in named]
    return [[title, *texts(actions)], *rows], "<" + ">" * len(actions)


def figures(
    value: Sequence[float] | None, exploitability: float | None, details: Mapping[str, Any] | None = None
) -> Iterator[list[str]]:
    yield ["Value", "  ".join(value_text(share, exploitability) for share in value) if value else "unknown"]
    in_units = "".join(f" ({details[key]:.3g}{unit})" for key, unit in _UNITS.items() if details and key in details)
    yield ["Exploitability", "unknown" if exploitability is None else f"{exploitability:.3g}{in_units}"]
    if details and "remembering_exploitability" in details:
        yield ["  by rivals who remember", f"{details['remembering_exploitability']:.3g}"]


def gain_text(found: Exploit) -> str:
    return "{}, {} at 95%".format(*estimate_texts(found.gain, found.interval))


def _listed(numbers: int | list[float]) -> str:
    values = numbers if isinstance(numbers, list) else [numbers]
    return "  ".join(f"{value:,}" if isinstance(value, int) else f"{value:.3g}" for value in values)


def summary(solution: Solution) -> str:
    work = f"{solution.iterations:,} iteration{'s' * (solution.iterations != 1)} in {solution.seconds:.3g} s"
    rows = [
        ["Game", f"{solution.game}, {solution.infosets:,} information sets"],
        ["Algorithm", f"{solution.algorithm}, {work}: {STOPS[solution.stopped_by]}"],
        *figures(solution.value, solution.exploitability, solution.details),
        *(
            [name.capitalize(), _listed(value)]
            for name, value in solution.details.items()
            if isinstance(value, int | list)
        ),
    ]
    weights = solution.details.get("weights", {})
    rows += [[f"Weight of {name}", f"{weight:+.4g}"] for name, weight in weights.items()]
    return "\n".join([columns(rows, "<<"), *map(printable, solution.notes)])
