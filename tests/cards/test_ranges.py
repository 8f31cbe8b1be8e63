from itertools import combinations

import numpy as np
import pytest
from conftest import INPUTS
from hypothesis import given, settings
from hypothesis import strategies as st

import regretless as rl
from regretless.cards import HANDS, Range, format_cards
from regretless.cards.deck import CLASS_OF_HAND


@pytest.mark.parametrize(
    ("text", "count"),
    [
        *{"AK": 16, "22+": 78, "A2s+": 48, "ATo+": 48, "T8s+": 8, "QQ-88": 30, "A5s-A2s": 16}.items(),
        *{"98s-65s": 16, "KJo-97o": 60, "T9s+": 20, "any": 1326, "[50]AA,KK[/50],QQ": 12, "AK+": 16}.items(),
        ("AA,AK,AQs:0.75,AQo-ATo:0.5", 43),
        ("2d2c: 1,AhKs: 0.5", 1.5),
        ("AA-JJ,[50.0]AQo,KTo-K9o[/50.0]", 42),
        ("[25%]AKs[/25%] [0.5]AKo[/0.5]", 1.06),
        ("77+, ATs+, KQs, AJo+", 104),
        ("AQs:75%, aa :.5,kk:1e-05", 6.00006),
        ("\ufeff89S,,JJ - KK\n\t22\xa033 ; A10s,", 38),
        ("A♠K♠ QQ\u2013JJ", 13),
        ("AA:0, 77", 6),
    ],
)
def test_notations(text, count):
    assert Range(text).combinations == pytest.approx(count)


def test_weights_are_kept_for_each_hand():
    assert Range("AKs:0.5").weights[Range("AKs").weights > 0].tolist() == [0.5] * 4
    assert len(Range("AKs:0.0003").without("Kh")) == 3


@pytest.mark.parametrize("separator", [" ", ",", "\n"])
def test_pio_lists_of_numbers(separator):
    assert [format_cards(hand) for hand in HANDS[:4]] == ["2d2c", "2h2c", "2h2d", "2s2c"]
    assert Range(separator.join(["0", "0.25", "1"] + ["0"] * 1323)) == Range("2h2c:0.25,2d2h")


def test_the_first_mention_wins():
    with pytest.warns(rl.GameWarning, match="AK"):
        assert Range("AKs:0.5,AK").combinations == 14
    assert Range("AKs,AK").combinations == 16


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AAs", "'AAs'"),
        ("AhAh", "'AhAh'"),
        ("AKx", "'AKx'"),
        ("AA:50", "such as 50%"),
        ("AA:-0.5", "'AA:-0.5'"),
        ("AA:nan", "'AA:nan'"),
        ("AA:0,75", "with a point"),
        ("AA:", "'AA:'"),
        ("AQo-86s", "'AQo-86s'"),
        ("AA-AKs", "alike"),
        ("AKs-Q9s", "alike"),
        ("[50]AA", "never closed"),
        ("[50]AA[/25]", "does not close"),
        ("[50AA", "no partner"),
        ("[150]AA[/150]", "0 to 100"),
        ("[50]AA:0.5[/50]", "only one"),
        (" , ", "empty"),
        ("1 " * 1325, "1,326"),
        ("AA," * 400_000, "at most"),
        ([1.0] * 5, "1,326 weights"),
        (np.full(1326, np.nan), "1,326 weights"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_token(text, message):
    with pytest.raises(rl.Error, match=message):
        Range(text)


def test_ranges_are_written_as_the_tools_write_them():
    hands = Range("JJ+,A5s-A2s,KQs,AQo:0.5,KTo-K9o:0.5,7h6h")
    assert hands.to_pio() == "AA-JJ,A5s-A2s,AQo:0.5,KQs,KTo-K9o:0.5,7h6h"
    assert hands.to_gto_plus() == "AA-JJ,A5s-A2s,KQs,7h6h,[50]AQo,KTo-K9o[/50]"
    assert str(hands).startswith("JJ+,")


@given(st.integers(0, 10**6), st.integers(0, 30))
def test_any_range_survives_writing(seed, odd_hands):
    rng, levels = np.random.default_rng(seed), [0, 0, 1, 1, 1, 0.5, 1 / 3, 1e-7]
    weights = np.repeat(rng.choice(levels, 57), 3)[CLASS_OF_HAND]
    weights[rng.integers(1326, size=odd_hands)] = rng.choice(levels, odd_hands)
    hands = Range(weights)
    for text in (str(hands), hands.to_pio(), hands.to_pio(spans=False), hands.to_gto_plus()):
        assert Range(text).weights == pytest.approx(weights, rel=1e-10, abs=0)


@pytest.mark.filterwarnings("ignore::regretless.GameWarning")
@settings(max_examples=1500)
@given(
    st.lists(st.sampled_from([*"AKT92sohc+-:,.%[]/ 015e♠ßſ²٣", "AK", "QQ", "[50]", "[/50]"]), max_size=8).map("".join)
    | st.text()
)
def test_any_text_is_read_or_refused(text):
    try:
        weights = Range(text).weights
    except rl.Error:
        return
    assert 0 <= weights.min() <= weights.max() <= 1


@pytest.mark.parametrize(
    ("name", "same", "count"),
    [
        ("range-any-kicker.txt", "55+,A2+,K9s+", 268),
        ("range-monker.rng", "AA,AKs:0.5", 8),
        ("range-comment.txt", "AA,KK", 12),
    ],
)
def test_files_from_other_tools(name, same, count):
    hands = Range((INPUTS / name).read_text())
    assert (hands, hands.combinations) == (Range(same), count)


@pytest.mark.parametrize(
    ("written", "same"),
    [
        ("Kxs", "K2s+"),
        ("Qxo:0.5", "Q2o+:0.5"),
        ("Kx+", "K2+,A2+"),
        ("3x", "32"),
        ("20.2%, 55+ Ax K9s+", "55+,A2+,K9s+"),
        ("AA@50, KK@100", "AA:0.5,KK"),
        ("AA:1/4", "AA:0.25"),
        ("AA, KK  # not QQ\n// nor JJ\nTT", "AA,KK,TT"),
        ("AA 0.5\nKK 1", "AA:0.5,KK"),
        ("AA;0,5\r\nKK;25%", "AA:0.5,KK:0.25"),
        ("AA\n0,5;-12,5\n22\n1;3", "AA:0.5,22"),
        ("AA\n22\nKK\n33", "AA,22,KK,33"),
        ('["AA", "KK"]', "AA,KK"),
        ('{"AA": 0.5, "KK": 1}', "AA:0.5,KK"),
        (["AA", "KK:0.5"], "AA,KK:0.5"),
        ({"AA": 0.5, "QQ-JJ": "25%"}, "AA:0.5,QQ-JJ:0.25"),
    ],
)
def test_other_layouts(written, same):
    assert Range(written) == Range(same)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# only a note", "but for comments"),
        ("BTN open\nAA", "starts with #"),
        ("50% AA", "follows a colon"),
        ("AA@0.5", "percentage"),
        ("AA:37,5%", "with a point"),
        ("77+, !AA", "weight 0 first"),
        ("AAKK", "two cards"),
        ("#Range0#AA,KK", "PioSolver tree"),
        ("0.5 " * 2652, "own half"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(rl.Error, match=message):
        Range(text)


def test_a_column_of_numbers_that_are_also_hands_gets_a_warning():
    with pytest.warns(rl.GameWarning, match="write AA:75%"):
        assert Range("AA 75\nKK 25") == Range("AA,75,KK,52")


@pytest.mark.parametrize("spell", [list, np.array, lambda weights: " ".join(map(str, weights))])
def test_openspiels_order(spell):
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "shdc"]
    names = ["".join(hand) for hand in combinations(deck, 2)]
    assert names[:4] == ["2s2h", "2s2d", "2s2c", "2s3s"]
    weights = np.random.default_rng(0).random(1326).tolist()
    assert Range(spell(weights), "OpenSpiel") == Range(dict(zip(names, weights, strict=True)))
    assert Range(spell(weights), "pio").weights.tolist() == weights
    with pytest.raises(rl.Error, match="pio, openspiel"):
        Range(spell(weights), "gto")
