"""Reading hand histories, and the file of preflop ranges."""

import re
import sys
import warnings
from collections import Counter

import pytest
from histories import CHECKED_DOWN, PREFLOP, check_line_is_in_its_trees, outside, read, stars
from hypothesis import given, settings
from hypothesis import strategies as st

import regretless as rl
from regretless.cards import Range, format_cards
from regretless.formats.histories.files import read_histories
from regretless.formats.histories.hand import Hand, Player, positions_of
from regretless.formats.range_book import RangeBook
from regretless.formats.text import read_text
from regretless.games.holdem.real_cards import hand_texts

pokerkit = pytest.importorskip("pokerkit")

PHH = """variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [200, 200, 200]
players = ['Ann', 'Bob', 'Cat']
actions = [
  'd dh p1 ????', 'd dh p2 ????', 'd dh p3 AhKh',
  'p3 cbr 6', 'p1 f', 'p2 cc # a note',
  'd db Ks7s2s', 'p2 cc', 'p3 cc',
  'd db 9d', 'p2 cc', 'p3 cc',
  'd db 4c', 'p2 cc', 'p3 cc',
]
"""


def streets(found):
    assert found.hand, found.reason
    return [(street.pot, street.stack, ", ".join(street.actions)) for street in found.hand.streets]


def test_both_formats_give_the_same_hand(tmp_path):
    (found,) = read(tmp_path, stars())
    assert (found.name, found.line, streets(found)) == ("1000001", 1, [(13, 194, "check, check")] * 3)
    held = hand_texts().index("AhKh")
    assert found.hand.players == (Player("Bob", ("BB",), "called", None), Player("Cat", ("BTN",), "opened", held))
    assert [read(tmp_path, PHH, name)[0].hand for name in ("a.phh", "a.txt")] == [found.hand] * 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (stars(f"{PREFLOP}; FLOP; Bob: bets $4.35; Cat: folds"), [(13, 194, "bet 4.35, fold")]),
        (stars(f"{PREFLOP}; FLOP; Bob: folds"), [(13, 194, "fold")]),
        (  # a bet of more than the other has
            stars(f"{PREFLOP}; FLOP; Bob: bets $90; Cat: calls $24 and is all-in; TURN; RIVER", (200, 200, 30)),
            [(13, 24, "all in 24, call")],
        ),
        (  # an all in that is less than a raise
            stars(f"{PREFLOP}; FLOP; Bob: bets $20; Cat: raises $4 to $24 and is all-in; Bob: calls $4", (9, 200, 30)),
            [(13, 24, "bet 20, all in 24, call")],
        ),
        (
            stars(
                f"{PREFLOP}; FLOP; Bob: bets $194; Cat: calls $194; *** FIRST TURN *** [Ks 7s 2s] [9d]; "
                "*** FIRST RIVER *** [Ks 7s 2s 9d] [4c]; *** SECOND TURN *** [Ks 7s 2s] [3d]"
            ),
            [(13, 194, "all in 194, call")],
        ),
        (
            stars(f"{PREFLOP}; FLOP; Bob: folds", posts="Ann: posts the ante $0.50; Bob: posts the ante $0.50"),
            [(14, 193.5, "fold")],
        ),
        (
            stars(f"{PREFLOP}; FLOP; Bob: folds", posts="Cat: posts small & big blinds $3"),
            [(14, 193, "fold")],
        ),
        (
            stars("Ann: folds; Bob: calls $2; Cat: checks; FLOP; Bob: folds", posts="Cat: posts straddle $4"),
            [(9, 196, "fold")],
        ),
        (
            stars(f"{PREFLOP}; FLOP; Bob: folds", game="Holdem No Limit ($1/$2 - $40 Cap -  USD)"),
            [(13, 34, "fold")],
        ),
        (stars(f"{PREFLOP}; FLOP; Bob: bets $1,500; Cat: folds", (9, "2,006", 3000)), [(13, 2000, "bet 1500, fold")]),
    ],
)
def test_pots_and_stacks(text, expected, tmp_path):
    (found,) = read(tmp_path, text)
    assert streets(found) == expected
    check_line_is_in_its_trees(found.hand)


@pytest.mark.parametrize(
    ("text", "reason", "line"),
    [
        (stars("Cat: folds; Ann: folds"), "it ended before the flop", None),
        (stars("Cat: calls $2; Ann: calls $1; Bob: checks; FLOP; Ann: folds; Bob: folds"), "3 players saw", None),
        (stars(f"{PREFLOP}; FLOP; TURN; RIVER", (9, 6, 9)), "all in before the flop", None),
        (stars(game="Omaha Pot Limit ($1/$2 USD)"), "not no-limit Texas", None),
        (stars(game="6+ Holdem No Limit ($1/$2 USD)"), "not no-limit Texas", None),
        (stars(game="Holdem Limit ($1/$2 USD)"), "not no-limit Texas", None),
        (stars(f"{PREFLOP}; FLOP; Cat: checks"), "Cat acts, but it is Bob's turn", 14),
        (stars(f"{PREFLOP}; FLOP; Bob: bets $5"), "stops before the betting is over", 14),
        (stars(f"{PREFLOP}; FLOP; Bob: bets $500"), "bet to 500 is not from 2 to 194", 14),
        (stars(f"{PREFLOP}; FLOP; Bob: bets lots"), "'bets lots' is no move", 14),
        (stars(f"{PREFLOP}; FLOP; Bob: bets $5; Cat: checks"), "Cat checks, but has 5 to call", 15),
        (stars(f"{PREFLOP}; FLOP; Bob: bets $5; Cat: calls $6"), "Cat calls 6, but has 5", 15),
        (stars(f"{PREFLOP}; FLOP; Bob: checks; TURN"), "it is Cat's turn", 15),
        (stars(f"{PREFLOP}; FLOP; Dan: checks"), "Dan has no seat", 14),
        (stars(f"{PREFLOP}; FLOP; Bob: folds; *** SUMMARY ***; Total pot $20 | Rake $0"), "add up to 13", 16),
        (stars(cards="Ks Kh"), "Ks is dealt twice", 13),
        (stars(cards="Ah Kx"), "'Kx' is not a card", 9),
        (PHH.replace("'NT'", "'PO'"), "not no-limit Texas", None),
        (PHH.replace("[200, 200,", "[200, inf,"), "stack is not known", None),
        (PHH.replace("'d db 9d', 'p2 cc'", "'d db 9d', 'p3 cc'"), "it is Bob's turn", 11),
        (PHH.replace("[1, 2, 0]", "[0, 0, 0]"), "it has no blinds", None),
        (stars("Bob: checks").replace("Ann: posts", "Ann said"), "from 2 to 23 players, and has 1", 1),
        (PHH.replace("p1 f", "p9 f"), "no player p9", 9),
        (PHH.replace("min_bet = 2", "min_bet = two"), "not TOML", 4),
        (PHH.replace("[0, 0, 0]", "[0, 0]"), "antes must have an entry", 2),
        (PHH.replace("antes = [0, 0, 0]\n", ""), "it has no antes", 1),
    ],
)
def test_a_hand_is_skipped_with_its_reason_and_costs_no_other(text, reason, line, tmp_path):
    is_phh = text.startswith("variant")
    before, after = (f"[1]\n{PHH}\n[2]\n", f"\n[3]\n{PHH}") if is_phh else (stars() + "\n", stars())
    first, found, last = read(tmp_path, before + text + after, "hands.phhs" if is_phh else "hands.txt")
    assert first.hand == last.hand is not None
    assert (found.hand, found.is_fault) == (None, line is not None)
    assert reason in found.reason
    at_its_start = is_phh and line in (None, 1)  # which is its heading
    assert found.line == before.count("\n") + (line or 1) - at_its_start


def test_a_hand_with_a_spoilt_header_does_not_vanish(tmp_path):
    found = read(tmp_path, stars() + stars().replace("Hand #", "Hnd ") + stars()[:-9] + stars())
    assert [(bool(one.hand), one.is_fault) for one in found] == [(True, False), *[(False, True)] * 2, (True, False)]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: "Sent by mail\n\n*********** # 1 **************\n" + text.replace("\n", "\n\n\n "),
        lambda text: text.replace("Stars Hand", "Stars Zoom Hand").replace("$", "€"),
        lambda text: text.replace("Stars Hand", "Stars Home Game Hand").replace("$", "Rs. "),
        lambda text: text.replace("$", "").replace(" in chips", " in chips, $5 bounty"),
        lambda text: text.replace("*** FLOP", 'Ann said, "Bob: folds"\nDan: sits out\nBob has timed out\n*** FLOP'),
    ],
)
def test_text_as_people_save_it(saved, tmp_path):
    assert [found.hand for found in read(tmp_path, saved(stars() * 2))] == [read(tmp_path, stars())[0].hand] * 2


@pytest.mark.parametrize("name", ["Cat: folds", "Cat 2", "a (1 in chips)", "[Ah Kd]", "Seat 2: x", "打死", "=1+1", "*"])
def test_any_name(name, tmp_path):
    shown = f"{PREFLOP}; {CHECKED_DOWN}; *** SUMMARY ***; Seat 6: Bob (big blind) mucked [Qd Qc]"
    (found,) = read(tmp_path, stars(shown).replace("Bob", name))
    assert found.hand.players[0] == Player(name, ("BB",), "called", hand_texts().index("QdQc"))


def test_folders(tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    for name, text in {"a/b/1.PHH": PHH, "a/2.txt": stars(), "a/3.txt": "Notes", "a/4.png": "\0"}.items():
        (tmp_path / name).write_text(text)
    assert [(bool(one.hand), one.is_fault) for one in read_histories(tmp_path / "a")] == [(1, 0), (0, 1), (1, 0)]
    with pytest.raises(rl.Error, match="3.txt: it has no hand"):
        list(read_histories([tmp_path / "a" / "3.txt"]))


def test_without_pokerkit(monkeypatch):
    monkeypatch.setitem(sys.modules, "pokerkit", None)
    with pytest.raises(ImportError, match=r"pokerkit.*\[histories\]"):
        list(read_histories("hands.txt"))


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.lists(st.integers(5, 400), min_size=2, max_size=4), st.integers(0, 1), st.randoms(use_true_random=True))
def test_random_hands_have_the_pots_of_pokerkit_and_fit_their_trees(tmp_path_factory, stacks, ante, rng):
    game = pokerkit.NoLimitTexasHoldem(tuple(pokerkit.Automation), True, ante, (1, 2), 2)
    state, expected = game(stacks, len(stacks)), {}
    while state.status:
        if state.street_index:
            behind = min(stack for stack, is_in in zip(state.stacks, state.statuses, strict=True) if is_in)
            expected.setdefault(state.street_index, (state.total_pot_amount, behind))
        if state.can_fold() and (sum(state.statuses) > 2 or rng.random() < 0.1):
            state.fold()
        elif state.can_complete_bet_or_raise_to() and rng.random() < 0.4:
            least = state.min_completion_betting_or_raising_to_amount
            most = state.max_completion_betting_or_raising_to_amount
            state.complete_bet_or_raise_to(min(least + int(rng.expovariate(0.1)), most))
        else:
            state.check_or_call()
    text = pokerkit.HandHistory.from_game_state(game, state).dumps()
    (found,) = read(tmp_path_factory.mktemp("hand"), text, "hand.phh")
    assert not found.is_fault
    assert [row[:2] for row in (streets(found) if found.hand else [])] == list(expected.values())
    if found.hand:
        check_line_is_in_its_trees(found.hand, from_every_action=False)


def test_positions():
    def names(count, has_small_blind=True):
        return " ".join(positions_of(seat, count, has_small_blind)[0] for seat in range(count))

    assert (names(2), names(6), names(4, False)) == ("BB BTN", "SB BB LJ HJ CO BTN", "BB HJ CO BTN")
    assert names(9) == "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN"
    assert "UTG" in positions_of(2, 6, True)


def test_ranges_fall_back(tmp_path):
    (tmp_path / "wide.txt").write_text("22")
    (tmp_path / "ranges.toml").write_text(
        'default = "wide.txt"\ncaller = "33"\ncalled = "44"\n"Call 3bet" = "55"\nip = "66"\n'
        '[BB]\ncalled = "77"\n"called v button" = "88"\n[open]\nUTG1 = "99"\n',
        encoding="utf-8-sig",
    )

    def chosen(position, action, rival="CO", player=0, **overrides):
        players = Player("", (position,), action, None), Player("", (rival,), "opened", None)
        hand = Hand(players[::-1] if player else players, (), 1, False)
        return str(RangeBook(tmp_path / "ranges.toml", overrides).range_of(hand, player))

    assert [chosen("BB", "called", "BTN"), chosen("BB", "called"), chosen("SB", "called")] == ["88", "77", "44"]
    assert [chosen("BB", "called 3-bet"), chosen("BB", "checked"), chosen("UTG+1", "opened")] == ["55", "33", "99"]
    assert [chosen("SB", "3-bet", player=1), chosen("SB", "3-bet")] == ["66", "22"]
    assert chosen("BB", "checked", caller=Range("TT")) == "TT"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[BTN]\nopend = "AA"', "Did you mean 'opened'"),
        ('[BB.BTN]\ncalled = "AA"', "Put vs before"),
        ('open = "AA"\nopened = "KK"', "given already"),
        ('opened = "AX9"', "In the range for opened"),
        ("\nopened = AA", "line 2"),
        ("# nothing", "needs preflop ranges"),
    ],
)
def test_faults_in_the_ranges(text, message, tmp_path):
    (tmp_path / "ranges.toml").write_text(text)
    with pytest.raises(rl.Error, match=message):
        RangeBook(tmp_path / "ranges.toml", {})


def replayed(history):
    """By PokerKit alone: why the hand is not reviewed, or else each street's board, pot and smaller stack."""
    at_flop, betting = 0, {}
    for state in history:
        board = "".join(repr(cards[0]) for cards in state.board_cards)
        at_flop = at_flop or (board and sum(state.statuses))
        if board and state.actor_index is not None:
            behind = min(stack for stack, is_in in zip(state.stacks, state.statuses, strict=True) if is_in)
            betting.setdefault(board, (board, float(state.total_pot_amount), float(behind)))
    if not at_flop:
        return "it ended before the flop"
    if at_flop > 2:
        return f"{at_flop} players saw the flop"
    return list(betting.values()) or "a player was all in before the flop"


def outcome(found):
    return found.reason or [(format_cards(street.board), street.pot, street.stack) for street in found.hand.streets]


@pytest.mark.timeout(3000)
@pytest.mark.parametrize(("folder", "count"), [("pluribus", 10_000), ("wsop", 83)])
def test_public_hands_in_phh(folder, count):
    hands = list(read_histories(outside(folder)))
    assert len(hands) == count
    for found in hands:
        with open(found.file, "rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            history = pokerkit.HandHistory.load(file)
            expected = replayed(history) if history.variant == "NT" else "it is not no-limit Texas hold'em"
        assert outcome(found) == expected, found.file
        if found.hand:
            check_line_is_in_its_trees(found.hand, from_every_action=False)


@pytest.mark.timeout(3000)
def test_the_pluribus_hands_are_the_same_as_pokerstars_text():
    folders = outside("pluribus"), outside("pluribus-as-stars")
    first, second = (Counter(found.hand or found.reason for found in read_histories(folder)) for folder in folders)
    assert first == second


@pytest.mark.filterwarnings("ignore::regretless.GameWarning")
@pytest.mark.parametrize("folder", ["fpdb", "hhsmithy"])
def test_real_pokerstars_files(folder):
    """Against a plain count of the lines."""

    for path in outside(folder).rglob("*.txt"):
        parts = re.split(r"(?i)(?:Hand|Game) #\d+:", read_text(path))[1:]
        hands = list(read_histories(path)) if parts else []
        assert len(hands) == len(parts), path
        for found, text in zip(hands, parts, strict=True):
            is_holdem = re.match(r"(?i).*(?<!6\+ )(?<!split )(?<!swap )(?<!showtime )hold'em no limit", text)
            assert bool(is_holdem) == ("not no-limit" not in found.reason), found
            if found.is_fault or not is_holdem:
                continue
            preflop, flop, later = re.sub(r"FIRST FLOP", "FLOP", text).partition("*** FLOP ***")
            dealt_in = set(re.findall(r"^ ?(.+): (?:posts|folds|calls|checks|raises)", preflop, re.MULTILINE))
            at_flop = len(dealt_in) - len(re.findall(r": folds", preflop))
            if found.hand:
                assert flop, found
                assert at_flop == 2, found
                moves = re.findall(r": (?:folds|calls|checks|bets|raises)", later)
                assert sum(len(street.actions) for street in found.hand.streets) == len(moves), found
                check_line_is_in_its_trees(found.hand)
            elif "all in" in found.reason:
                assert re.search("all-in|the .* cap", preflop), found
            else:
                assert found.reason == (f"{at_flop} players saw the flop" if flop else "it ended before the flop")
