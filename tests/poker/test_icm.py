from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_tournament import harville

import regretless as rl


def test_reference_values():
    assert rl.icm([5000, 3000, 2000], [50, 30, 20]) == pytest.approx([38.392857, 32.75, 28.857143], abs=1e-6)
    four = rl.icm(np.array([4000, 3000, 2000, 1000]), (prize for prize in (50, 30, 20)))
    assert four == pytest.approx([33.603175, 29.488095, 23.587302, 13.321429], abs=1e-6)
    assert (four.exact, four.error) == (True, 0)


@given(st.lists(st.floats(1e-3, 1e6), min_size=1, max_size=6), st.lists(st.integers(0, 99), min_size=5, max_size=5))
def test_it_equals_the_sum_over_every_order(stacks, prizes):
    prizes = sorted([100, *prizes], reverse=True)[: len(stacks)]
    assert rl.icm(stacks, prizes) == pytest.approx(harville(stacks, prizes), abs=1e-11)


def two_sizes(counts, sizes, prizes):
    """Exact for any number of players: all that matters is how many of each size have a place."""

    @cache
    def won_by_first_kind(*placed):
        if sum(placed) == len(prizes):
            return 0
        first, second = ((count - gone) * size for count, gone, size in zip(counts, placed, sizes, strict=True))
        if_first = first and prizes[sum(placed)] + won_by_first_kind(placed[0] + 1, placed[1])
        if_second = second and won_by_first_kind(placed[0], placed[1] + 1)
        return (first * if_first + second * if_second) / (first + second)

    won = won_by_first_kind(0, 0)
    return [won / counts[0]] * counts[0] + [(sum(prizes) - won) / counts[1]] * counts[1]


@pytest.mark.parametrize(
    ("counts", "sizes", "prizes"),
    [
        ((10, 11), (1, 3), [50, 30, 20]),
        ((1, 29), (1, 1e9), list(range(30, 0, -1))),
        ((100, 400), (70, 9), [1000 / place for place in range(1, 76)]),
        ((150, 50), (1, 2), [1] * 199),  # a satellite's bubble
        ((3, 297), (1e6, 1), [1] * 150),
    ],
)
def test_a_large_field_is_within_its_stated_error(counts, sizes, prizes):
    equities = rl.icm(np.repeat(sizes, counts), prizes)
    assert not equities.exact
    assert np.abs(np.subtract(equities, two_sizes(counts, sizes, prizes))).max() <= equities.error < 1e-9 * prizes[0]


def test_prizes_beyond_the_players_are_cut():
    with pytest.warns(rl.GameWarning, match="3 prizes for 2 players"):
        assert rl.icm([3, 1], [50, 30, 20]) == pytest.approx([45, 35])


@pytest.mark.parametrize(
    ("stacks", "prizes", "message"),
    [
        ([5, 0], [1], "is zero"),
        ([], [1], "at least one stack"),
        ([5, 3], [1, 2], "cannot rise"),
        ([5, 3], [1, -2], "cannot be negative"),
        ([1e-300, 1e300], [1], "too far apart"),
        ([1] * 2001, [1], "at most 2,000"),
    ],
)
def test_bad_input(stacks, prizes, message):
    with pytest.raises(rl.Error, match=message):
        rl.icm(stacks, prizes)
