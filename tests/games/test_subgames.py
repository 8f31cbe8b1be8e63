"""Spots that start in the middle of the betting, and the spot that starts at another's node."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regretless as rl
from regretless.cards import Range
from regretless.engines.vector.betting import Kind
from regretless.games.postflop.game import spot_of
from regretless.games.postflop.lines import read_path
from regretless.games.postflop.subgames import options_from, split_line
from regretless.games.registry import built_in

TURN = {"board": "Td9d6hQc", "oop": "TT+,AQs,87s,54s", "ip": "JJ-88,AJs,KQs", "pot": 100, "stack": 300}
RIVER = TURN | {"board": "Td9d6hQc2s"}


def spot_with(options):
    return spot_of(built_in("postflop", **options))


def part_of(options, line, weights=None, **changes):
    spot = spot_with(options)
    path = read_path(spot.root, spot.board, line)
    return options_from(options, path, spot.ranges if weights is None else weights, **changes)


def random_path(spot, random):
    """To a decision."""
    path, found = read_path(spot.root, spot.board, ""), []
    while (node := path.line.node).kind is Kind.DECISION or node.leads_on:
        found += [path] * (node.kind is Kind.DECISION)
        onward = [action for action, child in node.children.items() if child.kind is Kind.DECISION or child.leads_on]
        step = (
            ["2c", "3c"][len(spot.board) + node.street - 3]
            if node.leads_on
            else random.choice(onward or list(node.children))
        )
        path = path.then(step, spot.board, spot.chip)
    return random.choice(found)


def assert_same_tree(part, whole, streets_later, sunk, seen):
    if (part, whole) in seen:
        return
    seen.add((part, whole))
    assert (part.kind, part.mover, part.street + streets_later) == (whole.kind, whole.mover, whole.street)
    assert (list(part.children), part.put_in, part.stake) == (list(whole.children), whole.put_in, whole.stake)
    if not part.children:
        assert part.payoffs == pytest.approx(np.add(whole.payoffs, sunk))
    for action, child in part.children.items():
        assert_same_tree(child, whole.children[action], streets_later, sunk, seen)


TREES = st.fixed_dictionaries(
    {
        "board": st.sampled_from(["Td9d6h", "Td9d6hQc", "Td9d6hQc2s"]),
        "pot": st.sampled_from([100, 55, 6.5]),
        "stack": st.sampled_from([90, 301, 97.25]),
        "bets": st.sampled_from(["33%, 120%", "e", "50%; turn: 2e, a; ip river: 10c"]),
        "raises": st.sampled_from(["100%", "3x; 2nd: 2.2x, a; ip turn: 60%", "e"]),
        "leads": st.sampled_from([None, "none", "20%; river: 75%"]),
        "max_raises": st.sampled_from([2, "3; ip: 1; river: 0"]),
        "add_all_in": st.sampled_from([0, "river: 3; 2nd: 2"]),
        "force_all_in": st.sampled_from([0, 0.3, "33% of stack"]),
        "rake": st.sampled_from([0, 0.05]),
        "rake_cap": st.sampled_from([None, 7]),
        "chip": st.sampled_from([None, 0.5, 5]),
    }
)


@settings(max_examples=60)
@given(TREES, st.randoms(use_true_random=True))
def test_the_spot_from_a_node_has_its_subtree(tree, random):
    options = TURN | tree | {"add_lines": ["check, bet 41%, raise 2.3x"] * (tree["pot"] < tree["stack"])}
    path = random_path(spot := spot_with(options), random)
    if len(actions := list(path.line.node.children)) > 1:
        options["remove_lines"] = [[*filter(None, path.line.moves), random.choice(actions)]]
    for _ in range(2):  # the second starts from a spot that itself starts in the middle
        path = random_path(spot := spot_with(options), random)
        options = options_from(options, path, spot.ranges)
        part, node = spot_with(options), path.line.node
        assert_same_tree(part.root, node, node.street, np.subtract(node.put_in, spot.root.put_in), set())
        assert part.pot == pytest.approx(sum(node.put_in))
        assert list(part.board) == [*spot.board, *path.cards]


@pytest.mark.parametrize("line", ["check", "check, bet 66", "bet 66, call, 2s, bet 153"])
def test_the_same_play_has_the_same_ev_from_the_node(line):
    whole = rl.postflop(**TURN, iterations=5)
    node = whole.node(line)
    game = rl.game("postflop", **part_of(TURN, line, node.weights))
    locks, lines = [], [[]]
    for steps in lines:
        if (below := node.then(steps)).player is not None:
            lines += [[*steps, action] for action in below.actions]
            for hand in np.flatnonzero(node.weights[below.player]):
                mix = dict(zip(below.actions, below.strategy[:, hand].tolist(), strict=True))
                locks.append({", ".join(steps): {spot_of(game).hand_label(0, hand): mix}})
    if len(node.board) == 10:
        played = rl.postflop(game, locks=locks, iterations=1)
        assert played.ev == pytest.approx([node.table("range", seat).rows()[0]["ev"] for seat in (0, 1)], rel=1e-4)
    solved = rl.postflop(game, target_pct=0.5)
    assert sum(solved.ev) == pytest.approx(node.pot)
    assert rl.exploitability(game, solved.strategy) == pytest.approx(solved.exploitability_pct * node.pot / 100)


def test_a_spot_that_starts_facing_a_bet_saves_pickles_and_plays(tmp_path):
    """Kings win a quarter of the time, and calling 40 for a pot of 140 needs 2/7: they fold, which is worth 0."""
    spot = {"board": "Js9h7d4s2c", "oop": "AA,33:0.3333", "ip": "KK", "pot": 60, "stack": 40, "after": "bet 40"}
    solution = rl.postflop(**spot, target_pct=0.01, out=tmp_path / "spot.rgl")
    assert solution.ev == pytest.approx((100, 0), abs=0.02)
    assert (solution.node().player, solution.node().pot, solution.node().actions) == (1, 100, ("fold", "call"))
    assert rl.load_postflop(tmp_path / "spot.rgl").ev == solution.ev
    assert pickle.loads(pickle.dumps(solution)).node("call").pot == 140
    assert rl.match(solution.game, [solution.strategy] * 2, games=200).by_seat[0] == pytest.approx((100, 0), abs=2)


def test_tiny_weights_keep_their_digits():
    weights = spot_with(RIVER).ranges * 10.0 ** -np.random.default_rng(0).uniform(0, 200, (2, 1326))
    assert spot_with(part_of(RIVER, "check", weights)).ranges == pytest.approx(weights, rel=1e-11, abs=0)


def test_locks_below_the_node_come_along():
    locks = ["| AA | check", "check, bet, call, 2s | 87s | bet", "check, bet, call, 3s | 87s | check"]
    locks += ["check, b 66% | AA | c=0.25, f=0.75", "check, bet | KK | call"]
    weights = spot_with(TURN).ranges * (1 - Range("KK").weights)
    assert part_of(TURN | {"locks": locks}, "check, bet 66", weights)["locks"] == (
        ("call, 2s", "87s", (("bet 153", 1),)),
        ("call, 3s", "87s", (("check", 1),)),
        ("", "AA", (("fold", 0.75), ("call", 0.25))),
    )
    river = "check, bet 66, call, 2s"
    assert part_of(TURN | {"locks": locks}, river, locks="| AA | check")["locks"] == (
        ("", "87s", (("bet 153", 1),)),
        ("", "AA", (("check", 1),)),
    )
    with pytest.warns(UserWarning, match="The lock on 'check, bet 66, call, 2s' is left out"):
        assert part_of(TURN | {"locks": locks}, river, bets="10%")["locks"] == ()


def test_changes_apply_from_the_node_on():
    options = RIVER | {"remove_lines": ["check, bet 66, raise", "bet 66"], "add_lines": "check, bet 20"}
    assert list(spot_with(part_of(options, "check", bets="50%")).root.children) == ["check", "bet 20", "bet 50"]
    assert list(spot_with(part_of(options, "check, bet 66", bets="50%")).root.children) == ["fold", "call"]
    assert list(spot_with(part_of(options, "", add_lines="bet 66")).root.children) == ["check", "bet 66"]
    with pytest.raises(ValueError, match="pot cannot be changed"):
        part_of(RIVER, "check", pot=5)
    with pytest.raises(ValueError, match="no player's turn"):
        part_of(RIVER, "check, check")
    with pytest.raises(ValueError, match="No hand of ip plays 'check'"):
        part_of(RIVER, "check", spot_with(RIVER).ranges * [[1], [0]])


@pytest.mark.parametrize(
    ("line", "known", "rest"),
    [
        ("check, bet 66, call, 2s", "check, bet 66, call, 2s", []),
        ("check, bet 40", "check", ["bet 40"]),
        ("x, b 40%, r 3x, c", "check", ["bet 40", "r 3x", "c"]),
        ("bet, call, 2s, bet 50%", "bet 66, call, 2s", ["bet 116"]),
        ("bet 66, raise 2.5x", "bet 66", ["raise 165"]),
        ("bet 66, raise 100", "bet 66, raise 298", []),
        ("bet, call, 2s, bet 66 chips", "bet 66, call, 2s", ["bet 66"]),
        ("jam", "", ["all in 300"]),
    ],
)
def test_a_line_is_split_where_it_leaves_the_tree(line, known, rest):
    path, left = split_line(spot_with(TURN), line)
    assert (str(path), left) == (known, rest)
    if rest:
        assert rest[0] in spot_with(part_of(TURN, known, add_lines=rest[0])).root.children


@pytest.mark.parametrize(
    ("line", "message"), [("call", "not in the tree"), ("bet 66, raise 70", "the least is 132"), ("bet 301", "is 300")]
)
def test_an_illegal_line_is_not_split(line, message):
    with pytest.raises(ValueError, match=message):
        split_line(spot_with(TURN), line)
