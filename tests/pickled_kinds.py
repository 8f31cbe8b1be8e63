"""Every kind of strategy, and the results and games that hold or go with them, as users pickle them.

tests/released keeps each release's. tests/freeze.py adds a new release's.
"""

import contextlib
import pickle
import tempfile
from pathlib import Path

from saved_kinds import (
    BATCH,
    HANDS,
    REVIEW,
    RIVER,
    SMALL,
    TABLE,
    TURN,
    Labels,
    Pennies,
    add_to_index,
    strategy_contents,
)

import regretless as rl

RELEASED = Path(__file__).parent / "released"
_VECTOR_GAMES = {"leduc": "leduc"} | {
    name: SMALL[name] for name in ("liars_dice", "bluff", "flop_holdem", "limit_holdem", "postflop")
}
_MATRIX = [[2, -1], [-1, 1]]

# By the name of a strategy's file: a game that it can be measured in.
GAMES = {
    "strategy-tree": "kuhn",
    "strategy-graph": "sticks(sticks=7)",
    "strategy-sampled": "toy_poker",
    "strategy-shared": "sticks(sticks=7)",
    "strategy-python": Labels(),
    "strategy-matrix": rl.matrix_game(_MATRIX),
    "strategy-written": "kuhn",
    "strategy-learner": Labels(),
    "strategy-remembering": rl.remembering(Pennies(forgets=True)),
    "strategy-simultaneous": Pennies(),
    "strategy-numpy": "kuhn",
    "strategy-vector-16": SMALL["liars_dice"],
    "strategy-vector-64": SMALL["liars_dice"],
    "strategy-vector-sampled": SMALL["flop_holdem"],
    **{f"strategy-vector-{name}": game for name, game in _VECTOR_GAMES.items()},
}


def _strategies():
    runs = {
        "tree": ("cfr+", {}),
        "graph": ("backward", {}),
        "sampled": ("outcome", {}),
        "shared": ("hats", {}),
        "python": ("dcfr", {}),
        "matrix": ("regret-matching", {}),
        "remembering": ("dcfr", {}),
        "simultaneous": ("dcfr", {}),
        "numpy": ("mmd", {}),
        "vector-16": ("dcfr", {"bits": 16}),
        "vector-64": ("dcfr", {"form": "vector", "bits": 64}),
        "vector-sampled": ("pcs", {}),
        **{f"vector-{name}": ("dcfr", {"form": "vector"}) for name in _VECTOR_GAMES},
    }
    for name, (algorithm, options) in runs.items():
        yield name, rl.solve(GAMES[f"strategy-{name}"], algorithm, iterations=11, **options).strategy
    yield "written", rl.Strategy([{"K": {"b": "2/3", "p": "1/3"}}, {"Jb": {"p": 1}}])
    learner = rl.Learner("results")
    for hand in Labels.HANDS:
        episode = learner.episode()
        episode.choose(0, hand, ["=1+1", (2, None)])
        episode.finish([1, -1])
    yield "learner", learner.strategy()


def _review():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):  # its rows name the file
        Path("hands.txt").write_text(HANDS)
        return rl.review("hands.txt", **REVIEW)


def _saved_bot():
    with tempfile.TemporaryDirectory() as folder:
        return rl.save_bot(rl.solve("kuhn", iterations=11).strategy, Path(folder, "bot.py"), digits=1)


def _results():
    river = rl.postflop(**RIVER, iterations=11)
    table = rl.tournament(**TABLE, iterations=3)
    return {
        "solution": rl.solve("rock_paper_scissors", "regret-matching", iterations=3, history=True),
        "best-response": rl.best_response("kuhn", "uniform"),
        "match": rl.match("kuhn", ["uniform"], 100),
        "exploit": rl.exploit("kuhn", "uniform", iterations=100),
        "report": rl.check("kuhn"),
        "batch": rl.batch(**BATCH),
        "postflop": rl.postflop(TURN, iterations=3, bits=16),
        "postflop-locked": rl.postflop(river.locked("bet 10 | total fold=60%"), iterations=11),
        "postflop-refined": river.node("check").solve(safe=True, iterations=11),
        "postflop-simplified": river.simplified(round_to=0.25),
        "hand-table": river.node().table("category"),
        "board-table": rl.postflop(TURN, iterations=3).card_table(by="suit"),
        "review": _review(),
        "tournament": table,
        "decision": table.decisions[0],
        "prize-equities": rl.icm([5, 3, 2], [70, 30]),
        "push-fold": rl.push_fold(10, iterations=11),
        "push-fold-table": rl.push_fold_table([5, 10], iterations=11),
        "equities": rl.cards.equities(["AA", "KK", "T9s"], "Td9d6hQc"),
        "range": rl.cards.Range("AA,KQs:0.5"),
        "balance": rl.balance("kuhn", "uniform"),
        "explanation": rl.explain(Labels(), "uniform", 1, "=1+1"),
        "comparison": rl.compare("kuhn", ["cfr", "cfr+"], iterations=3),
        "plan": rl.plan("kuhn"),
        "saved-bot": _saved_bot(),
        "game-remembering": GAMES["strategy-remembering"],
        "game-tournament": rl.game("tournament", **TABLE),
        "game-postflop": river.locked({"bet 10": river.node("bet 10").strategy}),
        "game-built-in": rl.game("kuhn", players=3),
        "game-matrix": rl.matrix_game(_MATRIX),
    }


def contents(name, found):
    """Numbers that say what a pickle holds, as users can see it."""
    if name in GAMES:
        return strategy_contents(found) | {"value": rl.value(GAMES[name], found)[0]}
    if name == "game-tournament":  # which has no exact value
        return dict(zip(("payoff 0", "payoff 1", "payoff 2"), _one_hand(found), strict=True))
    if name.startswith("game-"):
        return {"value": rl.value(found, "uniform")[0]}
    figure = {
        "solution": lambda: found.history[-1].exploitability + strategy_contents(found.strategy)["probabilities"],
        "best-response": lambda: rl.value("kuhn", found.strategy)[0] + found.value,
        "match": lambda: found.interval[0][1] + found.games,
        "exploit": lambda: found.gain,
        "report": lambda: found.infosets,
        "batch": lambda: found.mean["ev_oop"],
        "postflop": lambda: found.node("all in").table("range").rows()[0]["ev"],
        "postflop-locked": lambda: found.lock_effect["gain"][0] + found.node("bet 10").table("range").rows()[0]["fold"],
        "postflop-refined": lambda: found.node().table("range").rows()[0]["ev"] + found.exploitability_pct,
        "postflop-simplified": lambda: found.cost[0] + found.node().table("range").rows()[0]["ev"],
        "hand-table": lambda: _numbers_in(found.rows()),
        "board-table": lambda: _numbers_in(found.rows()),
        "review": lambda: sum(row["loss_bb"] + row["ev_bb"]["call"] for row in found.rows),
        "tournament": lambda: (
            found.value[0] + found.decision(0).frequency + strategy_contents(found.strategy)["probabilities"]
        ),
        "decision": lambda: found.frequency + found.hands["K9s"] + found.gains["K9s"],
        "prize-equities": lambda: found[0] + found.exact,
        "push-fold": lambda: found.shove + found.call + found.solution.value[0],
        "push-fold-table": lambda: found.exploitability + found.shove["Q5s"][-1][1] + found.call["K9o"][-1][1],
        "equities": lambda: found[0],
        "range": lambda: found.combinations,
        "balance": lambda: found.value[0] + found.length + found.wins[0],
        "explanation": lambda: found.reach + found.action_values["=1+1"] + found.beliefs[0][1],
        "comparison": lambda: sum(row["exploitability"] for row in found.rows),
        "plan": lambda: found.memory + found.threads,
        "saved-bot": lambda: found.largest_change + found.rounded_exploitability,
    }
    return {"figure": figure[name]()}


def _one_hand(game):
    """The payoffs if chance always takes its first move, and the players their last."""
    state = game.start()
    while (turn := game.turn(state)) != rl.END:
        state = game.play(state, next(iter(game.chances(state))) if turn == rl.CHANCE else game.actions(state)[-1])
    return game.payoffs(state)


def _numbers_in(rows):
    return sum(cell for row in rows for cell in row.values() if isinstance(cell, float))


def add_missing():
    """To this version's. It needs Python 3.11 or later, as a review does."""
    folder = RELEASED / rl.__version__ / "pickles"
    folder.mkdir(parents=True, exist_ok=True)
    made = {f"strategy-{name}": strategy for name, strategy in _strategies()} | _results()
    new = {name: one for name, one in made.items() if not (folder / f"{name}.pickle").exists()}
    pickled = {name: pickle.dumps(one, protocol=4) for name, one in new.items()}  # before reading fills their caches
    added = {name: contents(name, one) for name, one in new.items()}
    for name, data in pickled.items():
        (folder / f"{name}.pickle").write_bytes(data)
    add_to_index(folder.with_suffix(".json"), added)


if __name__ == "__main__":
    add_missing()
