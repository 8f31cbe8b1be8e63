"""Every kind of file that the package saves. tests/saved keeps one of each for every format version.

Run this file after adding a kind, or raising the version. It adds what is missing. Never change or remove a saved file.
"""

import json
import math
import os
import shutil
import tempfile
import zlib
from pathlib import Path

import numpy as np
from histories import PREFLOP, stars
from own_rules import Hedge

import regretless as rl
from regretless.formats.archive import VERSION, read_archive
from regretless.formats.flop_list import save_flops
from regretless.games.registry import GAMES
from regretless.games.user import import_place
from regretless.training.algorithms import ALGORITHMS

SAVED = Path(__file__).parent / "saved"
SPOT = {"oop": "AA,KQs", "ip": "JJ,A5s", "pot": 20, "stack": 12.5, "bets": "a", "rake": 0.05}
BATCH = {"flops": "AsKd7h:2, 9h8h2c", "iterations": 3, **SPOT}
TURN = rl.game("postflop", board="Td9d6hQc", locks={"all in": {"JJ": "call"}}, **SPOT)
RIVER = {"board": "Td9d6hQc2s", "oop": "AA,KQs,54s", "ip": "KK,JJ,A5s", "pot": 20, "stack": 40, "bets": "50%"}
TABLE = {"stacks": (6, 4, 9), "prizes": (50, 30, 20), "big_blind_ante": 1, "field": (5,), "bounties": 10}
REVIEW = {"raiser": "AKs,33", "caller": "QQ,A7o", "iterations": 3}
_SHOVE, _STACKS = f"{PREFLOP}; FLOP; Bob: bets $10 and is all-in", (200, 16, 200)
HANDS = stars(f"{_SHOVE}; Cat: folds", _STACKS) + stars(f"{_SHOVE}; Cat: calls $10", _STACKS, cards="3h 3d", number=2)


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


class Pennies(rl.Game):
    """Both move at once, twice. Those who forget see only the other's last move."""

    players = 2

    def __init__(self, forgets=False):
        self.forgets = forgets

    def start(self):
        return ()

    def turn(self, state):
        return rl.END if len(state) == 2 else rl.ALL

    def choices(self, state, player):
        return ["heads", "tails"]

    def play(self, state, action):
        return (*state, action)

    def view(self, state, player):
        return state[-1][1 - player] if self.forgets and state else state

    def payoffs(self, state):
        won = sum((1 + (mine == "heads")) * (mine == theirs) for mine, theirs in state) * (1 + (state[0] == state[1]))
        return won, -won


def _first_round(seen):
    return seen.round, seen.betting


OWN_GAMES = {
    "python": Labels,
    "python-sampled": Labels,
    "matrix": lambda: rl.matrix_game([[2, -1], [-1, 1]], ["=left", "right"]),
    "own-view": lambda: rl.game("five_card_draw", players=2, view=_first_round),
    "simultaneous": Pennies,
    "remembering": lambda: rl.remembering(Pennies(forgets=True)),
    "remembering-sampled": lambda: rl.remembering(Pennies(forgets=True)),
    "warm-up": lambda: rl.matrix_game([[2, -1], [-1, 1], [5, -1e9]]),
}
_OWN_ALGORITHMS = {"python": "dcfr", "matrix": "dcfr", "simultaneous": "dcfr", "remembering": "dcfr", "warm-up": None}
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
    named |= {
        "warm-start": ("kuhn", "dcfr", {"start": rl.Strategy([{"K": {"b": 1}}, {"Jb": {"p": 1}}])}),
        "options-leduc": ("leduc(ranks=2, merge_suits=True)", "dcfr", {}),
        "options-tournament": (rl.game("tournament", **TABLE, progressive=True, blinds=(0.4, 1)), "outcome", {}),
    }
    return named | {name: (make(), _OWN_ALGORITHMS.get(name, "outcome"), {}) for name, make in OWN_GAMES.items()}


def solutions():
    """By name: those whose files hold more than a spot and its tables."""
    plain = rl.postflop(**RIVER, iterations=11)
    locks = ["root | AA | never bet", "check | overpair | check=1/3, bet 10=2/3"]
    return {
        "text-locks": rl.postflop(plain.locked(locks), iterations=11),
        "array-lock": rl.postflop(plain.locked({"bet 10": plain.node("bet 10").strategy}), iterations=11),
        "total-lock": rl.postflop(plain.locked("bet 10 | total fold=60%"), iterations=11),
        "card-lock": rl.postflop(TURN, locks="check, check, ?s | AA | all in", iterations=11, bits=16),
        "simplified": plain.simplified(round_to=0.25),
        "response": plain.best_response("ip"),
        "refined": plain.node("check").solve(iterations=11),
        "safe": plain.node("check").solve(safe=True, iterations=11),
        "sizing": rl.postflop(**RIVER | {"bets": "33%, 36%"}, chip=0.5, merge="12%", sizing="pio", iterations=11),
    }


def save_all(folder):
    """That must be the working folder, since a review's file names its histories."""
    for name, (game, algorithm, options) in runs().items():
        rl.solve(game, algorithm, iterations=11, seed=1, out=folder / f"{name}.rgl", **options)
    for algorithm in (name for name, entry in ALGORITHMS.items() if not entry.needs_rules):
        learner = rl.Learner(algorithm, shared_views=algorithm == "hats")
        for number, hand in enumerate(Labels.HANDS * 3):
            episode = learner.episode()
            won = episode.choose(number % 2, hand, ["a", 1]) == 1
            episode.finish([won, -won])
        learner.save(folder / f"learner-{algorithm}.rgl")
    rl.train_pettingzoo("pettingzoo:tictactoe_v3", games=2, out=folder / "learner-environment.rgl")
    for ending in ("json", "csv"):
        rl.save_strategy(rl.load_strategy(folder / "python.rgl"), folder / f"strategy.{ending}")
    rl.save_bot(rl.load_strategy(folder / "python.rgl"), folder / "bot-plain.py", game=Labels())
    greedy = rl.load_strategy(folder / "remembering.rgl").greedy()
    rl.save_bot(greedy, folder / "bot-remembering.py", game=OWN_GAMES["remembering"]())
    rl.save_game("kuhn", folder / "export.efg")
    rl.save_game(OWN_GAMES["matrix"](), folder / "export.nfg")
    _save_poker(folder)


def _save_poker(folder):
    solution = rl.postflop(TURN, iterations=11, bits=16)
    solution.save(folder / "postflop-whole.rgl")
    solution.save(folder / "postflop-early.rgl", "turn")
    edited = {"after": "check", "raises": "3x; 2nd: a", "add_lines": ["bet 2"], "remove_lines": ["check"]}
    rl.postflop(TURN, locks=(), iterations=11, out=folder / "postflop-edited.rgl", **edited)
    for name, solution in solutions().items():
        solution.save(folder / f"solution-{name}.rgl")
    rl.batch(out=folder / "batch.csv", **BATCH)
    rl.batch(out=folder / "batch-line.csv", line="check", **BATCH)
    rl.batch(keep=folder / "batch-kept", **BATCH)
    for ending in ("csv", "txt"):
        save_flops(folder / f"flops.{ending}", rl.cards.flop_subset(3))
    Path("hands.txt").write_text(HANDS)
    rl.review("hands.txt", out=folder / "review.csv", **REVIEW)
    Path("hands.txt").unlink()
    rl.save_strategy(rl.tournament(**TABLE, iterations=3).strategy, folder / "tournament.json")


def contents(path):
    """Numbers that say what a file holds, as users can see it. It may write to the file, and beside it."""
    if read := _READERS.get(path.stem.partition("-")[0]):
        return read(path)
    found = strategy_contents(rl.load_strategy(path))
    if path.suffix == ".rgl":
        run = resumed(path)
        found["iterations"] = run.iterations
        found |= {name: _checksum(column) for name, column in run.table().columns.items()}
    return found


def _batch(path):
    """None of its flops is solved again."""
    if path.is_dir():
        result = rl.batch(path, line="all in")
    else:
        result = rl.batch(out=path, line="check" if path.stem == "batch-line" else None, **BATCH)
    return {"solved": result.solved, **result.mean}


def _bot(path):
    """It is read again as a user's bot. The one that remembers never mixes, so a few games are exact."""
    bot = import_place(str(path))
    if path.stem == "bot-plain":
        return {"value": rl.value(Labels(), bot)[0], "exploitability": rl.exploitability(Labels(), bot)}
    games = {"plain": Pennies(forgets=True), "remembering": OWN_GAMES["remembering"]()}
    return {name: rl.match(game, [bot, bot], games=50).by_seat[0][0] for name, game in games.items()}


def _flops(path):
    rows = rl.batch(**BATCH | {"flops": path, "iterations": 1}).rows
    return {row["flop"]: row["weight"] for row in rows}


def _game(path):
    return dict(zip(("value 0", "value 1"), rl.value(path, "uniform"), strict=True))


def _postflop(path):
    solution = rl.load_postflop(path)
    (row,) = solution.node("all in").table("range").rows()
    return {"ev": solution.ev[0], "gap": solution.exploitability_pct, "call": row["call"], "ev after": row["ev"]}


def _review(path):
    (hands := path.with_name("hands.txt")).write_text(HANDS)
    result = rl.review(hands, out=path, **REVIEW)
    found = {"solved": result.solved, "already done": result.already_done}
    for row in result.rows:
        found[f"{row['cards']} loss"] = row["loss_bb"]
        found |= {f"{row['cards']} {name} {one}": row[name][one] for name in ("mix", "ev_bb") for one in row[name]}
    return found


def _solution(path):
    """Uniform play keeps to the locks, so its value shows them, as well as the ranges and the tree."""
    solution = rl.load_postflop(path)
    solution.save(again := path.with_name("again.rgl"))
    return {
        "ev": solution.ev[0],
        "gap": solution.exploitability_pct,
        "ev at the node": solution.node().table("range").rows()[0]["ev"],
        "ev of uniform play": rl.postflop(solution.game, strategy="uniform").ev[0],
        **{mark: 1 for mark in ("safe", "response", "simplified") if mark in read_archive(again)[1]},
    }


def _tournament(path):
    """Its views are still the table's."""
    strategy = rl.load_strategy(path)
    (unseen,) = rl.match(rl.game("tournament", **TABLE), [strategy], 300).unseen
    return strategy_contents(strategy) | {"unseen": unseen}


_READERS = {
    "batch": _batch,
    "bot": _bot,
    "export": _game,
    "flops": _flops,
    "postflop": _postflop,
    "review": _review,
    "solution": _solution,
    "tournament": _tournament,
}


def copied(path, folder):
    """A file or a folder."""
    return Path((shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name))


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


def add_to_index(index, added):
    """An entry on each line. Those that it has stay as they are."""
    entries = added | json.loads(index.read_text()) if index.exists() else added
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(entries[name])}" for name in sorted(entries))
    index.write_text(f"{{\n{lines}\n}}\n", newline="\n")


def add_missing():
    folder, start = (SAVED / f"v{VERSION}").resolve(), Path.cwd()
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        try:
            save_all(Path())
        finally:
            os.chdir(start)
        new = [path for path in Path(scratch).iterdir() if not (folder / path.name).exists()]
        added = {path.name: contents(copied(path, Path(tempfile.mkdtemp(dir=scratch)))) for path in new}
        for path in new:
            copied(path, folder)
    add_to_index(folder.with_suffix(".json"), added)


if __name__ == "__main__":
    add_missing()
