"""The rules of a tournament's hand: its pots against PokerKit, and its prizes against a plain ICM."""

import pickle
import random
import warnings

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from plain_tournament import harville, played

import regretless as rl

UNIT = 2520  # chips that any number of winners can split
BLINDS = (5 * UNIT, 10 * UNIT)
stack_lists = st.lists(st.integers(1, 12) | st.integers(1, 200), min_size=2, max_size=9)


def random_hand(game, seed):
    """The cards, what each seat did, and the last state. Few ranks make many ties."""
    rng = random.Random(seed)
    ranks = rng.choice(["23456789TJQKA", "9TJQKA"])
    cards = rng.sample([rank + suit for rank in ranks for suit in "cdhs"], 2 * game.players + 5)
    folds = {seat for seat in range(game.players) if rng.random() < 0.35}
    state, moves = played(game, cards, folds)
    return cards, moves, state


def stacks_after(seed, **options):
    game = rl.game("tournament", **options)
    *_, state = random_hand(game, seed)
    return [game.stack(state, seat) for seat in range(game.players)]


def pokerkit_stacks(stacks, antes, is_trimmed, cards, moves):
    pokerkit = pytest.importorskip("pokerkit")
    assume(max(stacks[-2:]) > antes[-2])  # else PokerKit has no blind to call, where the rules have a whole one
    seats = len(stacks)
    order = [1, 0] if seats == 2 else [seats - 2, seats - 1, *range(seats - 2)]  # PokerKit's players, as our seats
    by_hand = ("HOLE_DEALING", "BOARD_DEALING", "CARD_BURNING")
    automatic = tuple(one for one in pokerkit.Automation if one.name not in by_hand)
    antes = [antes[seat] for seat in order][:: -1 if seats == 2 else 1]  # heads-up, it swaps them as it does blinds
    state = pokerkit.NoLimitTexasHoldem.create_state(
        automatic, is_trimmed, antes, BLINDS, BLINDS[1], [stacks[seat] for seat in order], seats
    )
    for seat in order:
        state.deal_hole("".join(cards[2 * seat : 2 * seat + 2]))
    board = iter(["".join(cards[-5:-2]), *cards[-2:]])
    while state.status:
        if state.can_burn_card("??"):
            state.burn_card("??")
            state.deal_board(next(board))
        elif (move := moves.get(order[state.actor_index])) == "fold":
            state.fold()
        elif move and not state.board_cards and state.can_complete_bet_or_raise_to():
            state.complete_bet_or_raise_to(state.max_completion_betting_or_raising_to_amount)
        else:
            state.check_or_call()
    return [state.stacks[order.index(seat)] for seat in range(seats)]


@settings(max_examples=120)
@given(stack_lists, st.sampled_from(["none", "ante", "big_blind_ante"]), st.integers())
def test_pots_agree_with_pokerkit(stacks, kind, seed):
    stacks, ante = [UNIT * stack for stack in stacks], {"none": 0, "ante": 2 * UNIT, "big_blind_ante": 10 * UNIT}[kind]
    game = rl.game("tournament", stacks=stacks, blinds=BLINDS, **({kind: ante} if ante else {}))
    cards, moves, state = random_hand(game, seed)
    antes = [ante] * len(stacks)
    if kind == "big_blind_ante":  # PokerKit would post it before the blind
        antes = [0] * (len(stacks) - 1) + [min(ante, max(stacks[-1] - BLINDS[1], 0))]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        expected = pokerkit_stacks(stacks, antes, kind == "ante", cards, moves)
    assert [BLINDS[1] * game.stack(state, seat) for seat in range(game.players)] == pytest.approx(expected, abs=1e-3)
    won = [(after - before) / BLINDS[1] for before, after in zip(stacks, expected, strict=True)]
    assert game.payoffs(state) == pytest.approx(won, abs=1e-8)


@settings(max_examples=100)
@given(stack_lists, st.lists(st.integers(1, 99), min_size=1, max_size=9), st.booleans(), st.integers())
def test_prizes_bounties_and_chips_are_conserved(stacks, prizes, progressive, seed):
    prizes, bounties = sorted(prizes, reverse=True)[: len(stacks)], list(range(1, len(stacks) + 1))
    options = {"ante": 1, "bounties": bounties, "progressive": progressive, "blinds": (3, 7)}
    game = rl.game("tournament", stacks=stacks, prizes=prizes, **options)
    *_, state = random_hand(game, seed)
    assert sum(game.payoffs(state)) == pytest.approx(sum(prizes) + sum(bounties) * (1 + progressive))
    assert sum(stacks_after(seed, stacks=stacks, ante=1, blinds=(3, 7))) == pytest.approx(sum(stacks) / 7)


@given(st.lists(st.integers(1, 30), min_size=2, max_size=4), st.lists(st.integers(1, 30), max_size=3), st.integers())
def test_survivors_are_paid_by_icm_over_the_whole_field(stacks, field, seed):
    prizes = [50, 30, 20, 9, 4, 2, 1][: len(stacks) + len(field)]
    game = rl.game("tournament", stacks=stacks, prizes=prizes, field=field)
    *_, state = random_hand(game, seed)
    assert game.stack(state, 0) is None  # or `results` and `linear-q` would learn to win chips
    left = {seat: stack for seat, stack in enumerate(stacks_after(seed, stacks=stacks)) if stack}
    expected = harville([*left.values(), *field], prizes)[: len(left)]
    assert [game.payoffs(state)[seat] for seat in left] == pytest.approx(expected, abs=1e-10)


def test_a_field_of_hundreds_gives_the_icm_of_all_the_players():
    field, prizes = [3 + seat % 37 for seat in range(400)], [900 / place for place in range(1, 150)]
    paid = showdown("AsAh KsKh QsQh", folds=[1], stacks=(5, 20, 9), prizes=prizes, field=field)
    assert paid == pytest.approx(rl.icm([10.5, 19.5, 4, *field], prizes)[:3], abs=1e-9)


def showdown(hands, folds=(), board="2c7d9hJs3c", **options):
    game, cards = rl.game("tournament", **options), hands.replace(" ", "") + board
    return game.payoffs(played(game, [cards[at : at + 2] for at in range(0, len(cards), 2)], set(folds))[0])


@pytest.mark.parametrize(
    ("stacks", "field", "expected"),
    [((20, 5, 9), (), (20, 30)), ((20, 9, 5), (), (30, 20)), ((20, 7, 7), (), (25, 25)), ((20, 5, 9), (8,), (0, 20))],
)
def test_of_those_who_go_out_together_the_larger_stack_finishes_higher(stacks, field, expected):
    assert showdown("AsAh KsKh QsQh", stacks=stacks, prizes=(50, 30, 20), field=field)[1:] == pytest.approx(expected)


def test_stacks_that_are_equal_but_for_rounding_go_out():
    assert showdown("AsAh KsKh", stacks=(0.7 + 0.1, 0.8), prizes=(7, 3), ante=0.1) == pytest.approx((7, 3))
    assert showdown("AsAh KsKh", stacks=(1.2, 1.3), prizes=(7, 3), big_blind_ante=0.1) == pytest.approx((7, 3))
    thirds = {"stacks": (1900, 2000), "blinds": (150, 300), "big_blind_ante": 100, "bounties": 3000}
    assert showdown("AsAh KsKh", **thirds) == pytest.approx((2000 / 300 + 10, -2000 / 300))


def test_a_bounty_goes_to_the_winners_of_the_last_pot_that_the_loser_is_in():
    options = {"stacks": (4, 20, 10), "bounties": (1, 2, 6)}
    assert showdown("AsAh KsKh QsQh", **options) == pytest.approx((8, 2 + 6, -10))
    assert showdown("AsKh AhKs QsTh", **options) == pytest.approx((2, 8 + 6, -10))
    assert showdown("QsTh AsKh AhKs", **options) == pytest.approx((-4, 2 + 0.5, 2 + 0.5))


@pytest.mark.parametrize(("progressive", "left"), [(False, 20), (True, 50)])
def test_bounties_that_are_left_go_by_chips(progressive, left):
    options = {"stacks": (10, 10, 10), "prizes": (1,), "bounties": 10, "progressive": progressive}
    expected = ((1 + left) * 20.5 / 30 + 10, (1 + left) * 9.5 / 30, 0)
    assert showdown("AsAh KsKh QsQh", folds=[1], **options) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("stacks", "folds", "asked"),
    [
        ((10, 10, 10), {0, 1}, [0, 1]),  # a walk
        ((10, 0.5, 10), {0}, [0]),  # the small blind is all in from posting, and the big blind has nothing to call
        ((10, 10, 0.4), {0}, [0]),
        ((10, 10, 0.8), {0}, [0, 1]),
        ((0.9, 10, 10), {1}, [0, 1]),
        ((0.5, 1), set(), []),
    ],
)
def test_only_a_seat_with_a_choice_is_asked(stacks, folds, asked):
    cards = ["As", "Ah", "Ks", "Kh", "Qs", "Qh", "2c", "7d", "9h", "Js", "3c"]
    assert list(played(rl.game("tournament", stacks=stacks), cards, folds)[1]) == asked


def test_views_name_the_decision_and_the_class():
    game = rl.game("tournament", stacks=[10] * 9)
    state = game.start()
    for card in [rank + suit for rank in "23456789T" for suit in "cd"]:
        state = game.play(state, card)
    seen = []
    for move in ["fold", "shove", "fold", "call"]:
        seen.append(game.view(state, game.turn(state)))
        state = game.play(state, move)
    assert seen == ["UTG first in: 22", "UTG+1 first in: 33", "UTG+2 vs UTG+1: 44", "LJ vs UTG+1: 55"]
    assert game.view(state, 4) == "HJ vs UTG+1, LJ: 66"
    assert pickle.loads(pickle.dumps(game)).machine is game.machine


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stacks": (10, 0, 5)}, "stacks is zero"),
        ({"stacks": (10, -1)}, "above 0, not -1"),
        ({"stacks": (10, float("nan"))}, "above 0"),
        ({"stacks": (10, 1e7)}, "big blinds, not 1e"),
        ({"stacks": [10] * 10}, "2 to 9 seats, not 10.*field"),
        ({"stacks": [10]}, "2 to 9 seats, not 1"),
        ({"stacks": "12,8,20"}, "list of numbers"),
        ({"stacks": {12, 8}}, "list of numbers"),
        ({"stacks": 10}, "list of numbers"),
        ({"stacks": iter(int, 1)}, "at most 2,000"),
        ({"prizes": (30, 50)}, "cannot rise, but place 2 gets 50"),
        ({"prizes": (50, -1)}, "cannot be negative"),
        ({"prizes": (0, 0)}, "a prize above 0"),
        ({"prizes": ()}, "a prize above 0"),
        ({"field": (5,)}, "only with prizes"),
        ({"field": (5, 0), "prizes": (1,)}, "field is zero"),
        ({"field": [5] * 1999, "prizes": (1,)}, "at most 2,000 players"),
        ({"ante": -1}, "ante must be"),
        ({"ante": 0.1, "big_blind_ante": 1}, "not both"),
        ({"bounties": (1, 2)}, "or 3 for the seats, not 2"),
        ({"bounties": -1}, "A bounty must be"),
        ({"progressive": True, "bounties": 1}, "needs prizes and bounties"),
        ({"blinds": (200, 100)}, "small blind must be"),
        ({"blinds": (1, 2, 3)}, "a small and a big one"),
        ({"blinds": 0}, "big blind must be"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(rl.Error, match=message):
        rl.game("tournament", **options)
