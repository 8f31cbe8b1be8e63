"""Strategies as aligned plain text."""

from collections.abc import Sequence

from regretless.agents.visits import visit_shares
from regretless.core.mix_text import mix_grid
from regretless.core.strategy import Strategy, view_count
from regretless.display.listing import Listing, listings
from regretless.support.grids import columns

_LARGE_TABLE = 2000  # views


def is_large(strategy: Strategy) -> bool:
    return view_count(strategy) > _LARGE_TABLE


def strategy_text(strategy: Strategy, most: int | None, hint: str) -> str:
    """A table for each player, with at most `most` views: in a large one, the most visited."""
    visits = visit_shares(strategy) if is_large(strategy) else None
    return listings_text(listings(strategy, most, visits=visits), hint)


def listings_text(parts: Sequence[Listing], hint: str, heading: str = "Visits") -> str:
    """`hint` says how to see the views that are left out, and `heading` what any `visits` are."""
    blocks = []
    for player, part in enumerate(parts):
        rows, align, _ = mix_grid(f"Player {player}" if len(parts) > 1 else "View", part.mixes)
        if part.visits is not None:
            shares = [heading, *(f"{share:.3%}" for share in part.visits)]
            rows, align = [[share, *row] for share, row in zip(shares, rows, strict=True)], f">{align}"
        more = f"\n... and {part.left_out:,} more views; {hint}" if part.left_out else ""
        blocks.append(columns(rows, align) + more)
    return "\n\n".join(blocks)
