"""Every kind of file that the package saves. tests/saved keeps one of each for every format version.

After raising the version, run this file to add its folder. Never change or remove an older one.
"""

import json
import math
import zlib
from pathlib import Path

import numpy as np
from own_rules import Hedge

import regretless as rl
from regretless.formats.archive import VERSION
from regretless.games.registry import GAMES
from regretless.training.algorithms import ALGORITHMS

SAVED = Path(__file__).parent / "saved"
SPOT = {"oop": "AA,KQs", "ip": "JJ,A5s", "pot": 20, "stack": 12.5, "bets": "a", "rake": 0.05}
BATCH = {"flops": "AsKd7h:2, 9h8h2c", "iterations": 3, **SPOT}
TURN = rl.game("postflop", board="Td9d6hQc", locks={"all in": {"JJ": "call"}}, **SPOT)


class Labels(rl.Game):
    """Its views and actions are of every type that can be saved."""

    players = 2
    HANDS = (None, 17, "17", 0.1, b"\xff", frozenset({1, "é"}), (("a",), False))

    def start(self):
        return ()

    def turn(self, state):
        return (rl.CHANCE, 0, 1, rl.END)[len(state)]

    def chances(self, state):
        return dict.fromkeys(range(7), 1 / 7)

    def actions(self, state):
        return ["=1+1", (2, None)]

    def play(self, state, action):
        return (*state, action)

    def view(self, state, player):
        return state[1] if player else self.HANDS[state[0]]

    def payoffs(self, state):
        won = state[0] - 2 if state[1] == state[2] else 1
        return won, -won


def _first_round(seen):
    return seen.round, seen.betting


OWN_GAMES = {
    "python": Labels,
    "python-sampled": Labels,
    "matrix": lambda: rl.matrix_game([[2, -1], [-1, 1]], ["=left", "right"]),
    "own-view": lambda: rl.game("five_card_draw", players=2, view=_first_round),
}
SMALL = {
    "sticks": "sticks(sticks=7)",
    "liars_dice": "liars_dice(dice=(2, 1), sides=2)",
    "bluff": "bluff(dice=(2, 1), sides=2)",
    "flop_holdem": "flop_holdem(ranks=4, suits=2, bets=1)",
    "limit_holdem": "limit_holdem(buckets=2, ranks=5, suits=2, bets=1)",
    "postflop": TURN,
    "goofspiel": "goofspiel(cards=3, bids='hidden')",
    "battleship": "battleship(rows=1, columns=3, shots=2)",
    "sheriff": "sheriff(items=1, bribe=1, rounds=2)",
    "phantom_tic_tac_toe": "phantom_tic_tac_toe(size=2)",
    "dark_hex": "dark_hex(rows=2, columns=2)",
    "tic_tac_toe": None,  # these are sampled only, to keep the files small
    "five_card_draw": None,
    "coup": None,
    "tournament": None,
}
_FITTING = {"backward": "sticks(sticks=7)", "regret-matching": "rock_paper_scissors", "linear-q": "push_fold"}
_FITTING |= dict.fromkeys(["opcs", "spcs", "pcs"], SMALL["flop_holdem"])


def runs():
    """By name: the game, the algorithm and its options."""
    named = {f"algorithm-{name.replace('+', 'plus')}": (_FITTING.get(name, "kuhn"), name, {}) for name in ALGORITHMS}
    for name in GAMES:
        game = SMALL.get(name, name)
        named[f"game-{name}"] = (game, "dcfr", {}) if game else (name, "outcome", {})
    named |= {
        f"vector-{bits}": (SMALL["liars_dice"], "pcfr+", {"form": "vector", "bits": bits}) for bits in (16, 32, 64)
    }
    named |= {
        "own-rule": ("kuhn", Hedge(0.5), {}),
        "last-iterate": ("kuhn", "pcfr+", {"iterate": "last"}),
        "coarse-correlated": ("kuhn(players=3)", "cfr+", {"simultaneous": True}),
        "vector-schedule": (SMALL["liars_dice"], "dcfr", {"form": "vector", "beta": -math.inf, "gamma": "2 + t/10"}),
    }
    named |= {"vector-leduc": ("leduc", "cs", {"form": "vector"})}
    named |= {
        "threads-walked": ("toy_poker", "results", {"threads": 2}),
        "threads-played": ("coup", "results", {"threads": 3}),
    }
    return named | {
        name: (make(), "dcfr" if name in ("python", "matrix") else "outcome", {}) for name, make in OWN_GAMES.items()
    }


def save_all(folder):
    for name, (game, algorithm, options) in runs().items():
        rl.solve(game, algorithm, iterations=11, seed=1, out=folder / f"{name}.rgl", **options)
    for algorithm in (name for name, entry in ALGORITHMS.items() if not entry.needs_rules):
        learner = rl.Learner(algorithm, shared_views=algorithm == "hats")
        for number, hand in enumerate(Labels.HANDS * 3):
            episode = learner.episode()
            won = episode.choose(number % 2, hand, ["a", 1]) == 1
            episode.finish([won, -won])
        learner.save(folder / f"learner-{algorithm}.rgl")
    solution = rl.postflop(TURN, iterations=11, bits=16)
    solution.save(folder / "postflop-whole.rgl")
    solution.save(folder / "postflop-early.rgl", "turn")
    edited = {"after": "check", "raises": "3x; 2nd: a", "add_lines": ["bet 2"], "remove_lines": ["check"]}
    rl.postflop(TURN, locks=(), iterations=11, out=folder / "postflop-edited.rgl", **edited)
    for ending in ("json", "csv"):
        rl.save_strategy(rl.load_strategy(folder / "python.rgl"), folder / f"strategy.{ending}")
    rl.save_game("kuhn", folder / "export.efg")
    rl.save_game(OWN_GAMES["matrix"](), folder / "export.nfg")
    rl.batch(out=folder / "batch.csv", **BATCH)


def contents(path):
    """Numbers that say what a file holds, as users can see it. It may write to a batch's file."""
    if path.name == "batch.csv":
        result = rl.batch(out=path, **BATCH)
        return {"solved": result.solved, **result.mean}
    if path.stem == "export":
        return dict(zip(("value 0", "value 1"), rl.value(path, "uniform"), strict=True))
    if path.stem.startswith("postflop-"):
        solution = rl.load_postflop(path)
        (row,) = solution.node("all in").table("range").rows()
        return {"ev": solution.ev[0], "gap": solution.exploitability_pct, "call": row["call"], "ev after": row["ev"]}
    found = strategy_contents(rl.load_strategy(path))
    if path.suffix == ".rgl":
        run = resumed(path)
        found["iterations"] = run.iterations
        found |= {name: _checksum(column) for name, column in run.table().columns.items()}
    return found


def resumed(path):
    game = OWN_GAMES[path.stem]() if path.stem in OWN_GAMES else None
    return rl.load(path, game, rule=Hedge(0.5) if path.stem == "own-rule" else None)


def strategy_contents(strategy):
    """Each probability is weighted by a number made from its player, view and action."""
    total, views = 0.0, 0
    for player in range(strategy.players):
        for view, mix in strategy.player(player).items():
            views += 1
            total += math.fsum(share * _weight(player, view, action) for action, share in mix.items())
    return {"views": views, "probabilities": total}


def _weight(*labels):
    spelled = repr([sorted(map(repr, label)) if isinstance(label, frozenset) else label for label in labels])
    return zlib.crc32(spelled.encode()) / 2**32


def _checksum(column):
    return float(np.abs(column.astype(np.float64)).sum())


if __name__ == "__main__":
    folder = SAVED / f"v{VERSION}"
    folder.mkdir()
    save_all(folder)
    expected = {path.name: contents(path) for path in sorted(folder.iterdir())}
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(found)}" for name, found in expected.items())
    folder.with_suffix(".json").write_text(f"{{\n{lines}\n}}\n")
