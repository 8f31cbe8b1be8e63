"""Hand categories and board textures, against a plain reading of their rules."""

import random
from collections import Counter
from functools import lru_cache
from itertools import combinations

import pytest

import regretless as rl
from regretless.cards import HANDS, Range, format_cards, parse_cards
from regretless.cards.categories import DRAWS, MADE_HANDS, categories, category_text
from regretless.cards.categories_by_name import read_selection
from regretless.cards.deck import hand_index
from regretless.cards.textures import CARD_FEATURES, FLOP_FEATURES

AWKWARD = ["Kh7c2d9s", "KhKd7c", "8s8h8d", "Js9s4s", "Ah2h3h4h", "QsQh5d5c", "7s7h7d7c", "KhKd7c7s3d", "5c6d7h8s9c"]
AWKWARD += ["2s6s9sJsKs", "9c9d9hAcAd", "4c4d4h4sKd", "TcJcQcKcAc", "6c6d6hKsQs", "Ac2d3h"]
RANDOM = [format_cards(random.Random(size).sample(range(52), 3 + size % 3)) for size in range(9)]


def straight_top(ranks):
    ranks = {*ranks, *([-1] if 12 in ranks else [])}
    return max((top for top in range(3, 13) if all(top - step in ranks for step in range(5))), default=0)


@lru_cache(maxsize=4096)  # hands share most of their fives
def plain_rank(five):
    """Its kind, from 0 for high card, and its ranks with the most frequent first."""
    counts = Counter(card // 4 for card in five)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    top, is_flush = straight_top(counts), len({card % 4 for card in five}) == 1
    if top:
        return 8 if is_flush else 4, [top]
    shapes = {(4, 1): 7, (3, 2): 6, (3, 1, 1): 3, (2, 2, 1): 2, (2, 1, 1, 1): 1}
    return 5 if is_flush else shapes.get(tuple(counts[rank] for rank in ranks), 0), ranks


def plain_made(board, hand, best):
    kind, ranks = best
    own, shown = sorted(card // 4 for card in hand), {card // 4 for card in board}
    if kind in (4, 5, 6, 8):
        names = {4: "straight", 5: "flush", 6: "full house", 8: "straight flush"}
        return "nothing" if len(board) == 5 and plain_rank(tuple(board)) == best else names[kind]
    if kind in (3, 7) and ranks[0] in own:
        return "quads" if kind == 7 else "set" if own[0] == own[1] else "trips"
    pairs = [rank for rank in ranks[:kind] if rank in own] if kind < 3 else []
    if len(pairs) == 2:
        return "two pair"
    if not pairs:
        return {12: "ace high", 11: "king high"}.get(own[1], "nothing")
    above = min(sum(rank > pairs[0] for rank in shown), 3)
    if own[0] == own[1]:
        above = 3 if pairs[0] < min(shown) else above
        return ["overpair", "high underpair", "middle underpair", "low underpair"][above]
    if above:
        return ["second pair", "third pair", "low pair"][above - 1]
    better = [rank for rank in range(sum(own) - pairs[0] + 1, 13) if rank not in shown]
    return f"top pair {'weak' if better[3:] else 'good' if better else 'top'} kicker"


def plain_draw(board, hand, kind):
    if len(board) == 5 or kind >= 5:
        return "no draw"
    shown, held = {card // 4 for card in board}, {card // 4 for card in board + hand}
    outs = [rank for rank in range(13) if kind < 4 and straight_top(held | {rank}) > straight_top(shown | {rank})]
    suited, suit = max((sum(card % 4 == own % 4 for card in board + hand), own % 4) for own in hand)
    if suited == 4:
        nuts = max(card for card in range(52) if card % 4 == suit and card not in board)
        return "combo draw" if outs else "nut flush draw" if nuts in hand else "low flush draw"
    if outs:
        return "open-ended" if outs[1:] else "gutshot"
    return "backdoor flush draw" if suited == 3 == len(board) else "no draw"


@pytest.mark.parametrize("text", AWKWARD + RANDOM)
def test_every_hand_is_named_as_a_plain_reading_names_it(text):
    board = parse_cards(text)
    for hand, made, draw in zip(HANDS.tolist(), *categories(board), strict=True):
        if set(hand) & set(board):
            assert (made, draw) == (-1, -1)
            continue
        best = max(map(plain_rank, combinations(board + hand, 5)))
        expected = plain_made(board, hand, best), plain_draw(board, hand, best[0])
        assert (MADE_HANDS[made], DRAWS[draw]) == expected, format_cards(hand)


@pytest.mark.parametrize(
    ("board", "hand", "name"),
    [
        ("Kh7c2d9s", "AsKs", "top pair top kicker"),
        ("Kh7c2d9s", "3s3h", "low underpair"),
        ("Kh7c2d9s", "QsQh", "high underpair"),
        ("Kh7c2d9s", "Ts8s", "open-ended"),
        ("KhKd7c", "2s2h", "low underpair"),
        ("KhKd7c", "As7s", "second pair"),
        ("KhKd7c7s3d", "As3s", "ace high"),
        ("Js9s4h", "AsJd", "top pair top kicker with backdoor flush draw"),
        ("Js9s4h", "QsTs", "combo draw"),
    ],
)
def test_hands_have_the_names_that_players_use_and_those_select_them(board, hand, name):
    index = int(hand_index(*parse_cards(hand)))
    assert category_text(parse_cards(board), index) == name
    assert read_selection(name).on(parse_cards(board))[index]


@pytest.mark.parametrize(
    ("text", "hands"),
    [
        ("Sets", "KK,77,22"),
        ("two-pair+", "KK,77,22,K7,K2,72"),
        ("overpair, 65s", "AA,65s"),
        ("top pair without KQ-K3, set without 77", "AK,KK,22"),
        ("KQ,AK without top pair top kicker", "KQ"),
        ("bottom pair & A2+, air & QJs", "A2,QJs"),
        ("TPTK", "AK"),
        ("top pair with A2s+,  under pairs & 55-22", "AKs,55-33"),
        ("AA # raises with these, set", "AA"),
        ("AA // with these", "AA"),
        ("JJ+ AK", "JJ+,AK"),
    ],
)
def test_hands_are_selected_by_name(text, hands):
    chosen = read_selection(text).on(parse_cards("Kh7c2d"))
    assert Range(chosen) == Range(hands).without("Kh7c2d")


@pytest.mark.parametrize("text", ["AA:0, 77+, set", "top pair, !AQ"])
def test_hands_are_taken_out_only_by_without(text):
    with pytest.raises(rl.Error, match="top pair without AQ"):
        read_selection(text)


def test_overcards_are_both_above_the_board():
    assert Range(read_selection("overcards").on(parse_cards("Jh7c2d"))) == Range("AK,AQ,KQ")


def test_a_misspelled_category_gets_the_nearest():
    with pytest.raises(rl.Error, match="Unknown category 'top piar'. Did you mean 'top pair'"):
        read_selection("AA, top piar")


@pytest.mark.parametrize(
    ("board", "groups"),
    [
        ("Kh7c2d", ["king high", "unpaired", "rainbow", "disconnected"]),
        ("Ah2h4h", ["ace high", "unpaired", "monotone", "connected"]),
        ("JsJh9h", ["jack high", "paired", "two-tone", "semi-connected"]),
        ("Qs9s2h Ks", ["overcard", "flush card", "straight card", "king", "spades"]),
        ("Qs9s4h 4d", ["pairs the board", "no flush card", "no straight card", "four", "diamonds"]),
        ("Qs9s4h 2h", ["undercard", "flush-draw card", "no straight card", "two", "hearts"]),
        ("Qs9s4h2d 7h", ["middle card", "no flush card", "no straight card", "seven", "hearts"]),
    ],
)
def test_textures(board, groups):
    features = CARD_FEATURES if " " in board else FLOP_FEATURES
    assert [feature.groups[feature.place(parse_cards(board))] for feature in features.values()] == groups
