import hashlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regretless as rl
from regretless.cards import CLASSES, Range, preflop_conflicts, preflop_equities
from regretless.cards.deck import CLASS_OF_HAND, CLASS_SIZES, FIRST_OF_CLASS
from regretless.cards.top_hands import RANKING


def nearest_whole_classes(ranking, percent):
    totals = np.cumsum([0, *(CLASS_SIZES[CLASSES.index(name)] for name in ranking)])
    return list(ranking[: np.abs(totals - 13.26 * percent).argmin()])


def test_the_ranking_follows_from_its_definition():
    equities, possible = preflop_equities()[FIRST_OF_CLASS], ~preflop_conflicts()[FIRST_OF_CLASS]
    rival, rankings = np.ones(1326), []
    for _ in range(8):
        rankings.append(tuple(CLASSES[index] for index in np.argsort(-(equities @ rival) / (possible @ rival))))
        rival = np.isin(np.array(CLASSES)[CLASS_OF_HAND], nearest_whole_classes(rankings[-1], 15)) * 1.0
    assert rankings[0] != rankings[-2] == rankings[-1] == RANKING


def test_the_ranking_never_changes():
    """Saved spots hold ranges as text."""
    assert hashlib.sha256(" ".join(RANKING).encode()).hexdigest()[:16] == "8ef855fcd3663c92"
    assert str(Range("15%")) == "33+,A7s+,A5s,A9o+,KTs+,KQo,QTs+,JTs"


@settings(max_examples=50)
@given(st.integers(23, 9900), st.integers(100, 9000))
def test_a_share_is_the_nearest_whole_classes_and_spans_fit_together(start, width):
    low, high = start / 100, min(start + width, 10_000) / 100
    assert Range(f"top {low}%") == Range([f"{name}:1" for name in nearest_whole_classes(RANKING, low)])
    assert (Range(f"top {low}%").weights + Range(f"{low}%-{high}%").weights == Range(f"top {high}%").weights).all()


@pytest.mark.parametrize(
    ("written", "same"),
    [
        *((text, "TT+,AKs") for text in ("3%", "3 %", "top 3%", "Top3%", "BEST 3.0 %", "0%-3%", "3\uff05", ["3%"])),
        *((text, "99,AQs,AQo+") for text in ("3%-5%", "3-5%", "3% - 5%", "5%\u20133%", "top 3 - 5 %")),
        *((text, "TT+:0.5,AKs:0.5") for text in ("3%:0.5", "top 3%: 50%", "3%@50", "[50]3%[/50]", {"3%": 0.5})),
        *((text, "TT+,AKs,76s") for text in ("3%, 76s", "3%\n76s", "76s top 3%", "76s, top 3%", "76s,AA,3%")),
        ("3%, 5%:0.5", "TT+,AKs,99:0.5,AQs:0.5,AQo+:0.5"),
        ("3%,[50]5%[/50]", "TT+,AKs,99:0.5,AQs:0.5,AQo+:0.5"),
        ("3% 1\n3%-5% 0.5", "TT+,AKs,99:0.5,AQs:0.5,AQo+:0.5"),
        ("AA:0, 3%", "KK-TT,AKs"),
        ("3%, 3%-6%", "top 6%"),
        (".3%", "AA"),
        # These had a meaning before the best hands could be named.
        ("100%", "any"),
        ("99.5%", "any"),
        ("0% AA", "AA"),
        ("3% JJ+ AK", "JJ+,AK"),
        ("AA 50%", "AA:0.5"),
        ("AA,50%\nKK,25%", "AA:0.5,KK:0.25"),
        ("AA\n50%", "AA:0.5"),
        ("AA:\n50% KK", "AA:0.5,KK"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_spellings(written, same):
    assert Range(written) == Range(same)


@pytest.mark.parametrize(
    ("written", "same", "message"),
    [
        ("76s, 15%", "76s:0.15", "read as a weight"),
        ("3%, 22-88", "22-88", "read as the size"),
        ("5%, 99+, AK", "top 5%", "title"),
        ("Top 3%\nJJ+, AK", "TT+,AK", "title"),
        ("3%, AA:0.5", "top 3%", "named earlier"),
    ],
)
def test_doubtful_spellings_get_a_warning(written, same, message):
    with pytest.warns(rl.GameWarning, match=message):
        assert Range(written) == Range(same)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((text, "write top 50%") for text in ("KK, 50% AA", "AA 50%, KK", "AA,50%\nKK", "AA,50%,KK,25%", "50 % AA")),
        ("150%", "more than all"),
        ("0%", "no hands"),
        ("15%-15%", "no hands"),
        ("top 15", "top 12.5%"),
        ("15%+", "top 12.5%"),
        ("-5%", "top 12.5%"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(rl.Error, match=message):
        Range(text)
