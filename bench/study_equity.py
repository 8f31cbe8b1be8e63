"""Equity among three to nine ranges, exact and sampled."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from harness import Row, best_times, cold_times, duration, faster, seconds

from regretless import cards

NARROW = ["QQ+,AK", "JJ-88", "AJs+,KQs"]
EXACT = [(["A2o", "88", "QJs"], ""), (["AA", "QQ", "93o"], ""), (NARROW, ""), (["15%"] * 3, "Td9d6h")]


def exact_equities(_: Namespace) -> Iterator[Row]:
    for ranges, board in EXACT:
        work = partial(cards.equities, ranges, board)
        if not work().exact:
            raise AssertionError(f"{ranges} should be exact.")
        (taken,) = cold_times(work)
        what = f"Exact equity of {' against '.join(ranges)} {f'on {board}' if board else 'before the flop'}, cold"
        yield Row(what, duration(taken), "", taken, at_most=1, unit=" s")


def sampled_equities(_: Namespace) -> Iterator[Row]:
    for count, hands in (3, "15%"), (9, "any"), (9, "5%"):
        work = partial(cards.equities, [hands] * count)
        margin = max(high - low for low, high in work().interval) / 2
        (taken,) = cold_times(work)
        what = f"Equity of {count} ranges of `{hands}` from a million deals (±{100 * margin:.2f} points), cold"
        yield Row(what, duration(taken), "", taken, unit=" s")


def equities_beside_pokerkit(_: Namespace) -> Iterator[Row]:
    """PokerKit plays far fewer deals, so the time that it takes to set up is left out."""
    import pokerkit

    def by_pokerkit(deals: int) -> None:
        ranges = [pokerkit.parse_range(hands) for hands in NARROW]
        pokerkit.calculate_equities(
            ranges, (), 2, 5, pokerkit.Deck.STANDARD, [pokerkit.StandardHighHand], sample_count=deals
        )

    (ours,) = best_times(lambda: cards.equities(NARROW, samples=10**6))
    set_up, whole = (seconds(partial(by_pokerkit, deals)) for deals in (1, 2001))
    yield faster("A random deal among three ranges, warm", ours / 1e6, "PokerKit", (whole - set_up) / 2000)


PEERS = ["pokerkit"]
BENCHMARKS = [exact_equities, sampled_equities, equities_beside_pokerkit]
