"""Games in plain Python: their graphs of states, sampling on those, and perfect recall through rectangles.

Each measurement starts a new process with an empty cache.
"""

import gc
import json
import os
import sys
import tempfile
import time
import warnings
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from harness import PeerMissing, Result, Row, best_times, duration, faster, in_new_process, peak_memory, seconds

import regretless as rl
from regretless.api.games import played_game
from regretless.games.user import import_place
from regretless.rules import graphing

PEERS: list[str] = []
EXAMPLES = Path(__file__).parent.parent / "examples"
PHANTOM = "phantom_tic_tac_toe.py:PhantomTicTacToe"


def example(spec: str) -> rl.Game:
    return rl.game(f"{EXAMPLES / spec}")


def cold(function: Callable[..., Result], *arguments: object) -> Result:
    with tempfile.TemporaryDirectory() as cache:
        return in_new_process(_with_cache, cache, function, *arguments)


def _with_cache(cache: str, function: Callable[..., Result], *arguments: object) -> Result:
    os.environ["REGRETLESS_CACHE"] = cache
    warnings.simplefilter("ignore", rl.GameWarning)
    return function(*arguments)


def bare_walk(game: Any) -> int:
    """Calls each rule once for each distinct state, and keeps only the set of those. Returns the number of moves."""
    seen, waiting, moves = {game.start()}, [game.start()], 0
    while waiting:
        state = waiting.pop()
        turn = game.turn(state)
        if turn == rl.END:
            game.payoffs(state)
            continue
        if turn == rl.CHANCE:
            options = game.chances(state)
        elif turn == rl.ALL:
            options = product(*[game.choices(state, player) for player in range(game.players)])
            for player in range(game.players):
                game.view(state, player)
        else:
            options = game.actions(state)
            game.view(state, turn)
        for move in options:
            moves += 1
            if (after := game.play(state, move)) not in seen:
                seen.add(after)
                waiting.append(after)
    game.states = len(seen)
    game.table_bytes = sys.getsizeof(seen)
    return moves


def _walk(spec: str) -> tuple[float, int, int, int]:
    """The seconds, the bytes of the user's states, the states and the moves."""
    game: Any = example(spec)
    before, began = peak_memory(), time.perf_counter()
    moves = bare_walk(game)
    return time.perf_counter() - began, peak_memory() - before - game.table_bytes, game.states, moves


def _build(spec: str) -> tuple[float, int]:
    game = example(spec)
    gc.collect()
    before = peak_memory()
    return seconds(lambda: played_game(game).states()), peak_memory() - before


def graphs(_: Namespace) -> Iterator[Row]:
    pairs = {
        "Pig": ("pig.py:Pig(36)", "pig.py:Pig(79)"),
        "Perudo": ("perudo.py:Perudo(3, 5)", "perudo.py:Perudo(3, 7)"),
    }
    per_move = {}
    for spec in [*(spec for pair in pairs.values() for spec in pair), f"{PHANTOM}()", "goofspiel.py:Goofspiel(6)"]:
        walks, builds = zip(*[(cold(_walk, spec), cold(_build, spec)) for _ in range(2)], strict=True)
        (walked, own_bytes, states, moves), (built, all_bytes) = min(walks), min(builds)
        name, extra = f"{spec.partition(':')[2]}, {states:,} states", (all_bytes - own_bytes) / moves
        per_move[spec] = built / moves, all_bytes / moves
        yield Row(f"{name}: time to build", duration(built), f"bare walk: {duration(walked)}", built / walked, None, 2)
        yield Row(f"{name}: memory beyond the states", "", f"{moves:,} moves", extra, None, 100, " bytes a move")
    for name, (small, large) in pairs.items():
        for index, what in enumerate(("time", "memory")):
            growth = per_move[large][index] / per_move[small][index]
            yield Row(f"{name}: {what} for each move, the larger over the smaller", "", "", growth, None, 1.5)


def _sampling_rate(spec: str, algorithm: str, on_graph: bool) -> float:
    """Without a graph, the rules are played through Python."""
    if not on_graph:
        graphing.UNASKED_MOVES = graphing.UNASKED_TREE = 0
    trainer = rl.trainer(example(spec), algorithm)
    solution = trainer.run(seconds=3)
    return solution.iterations / solution.seconds


def sampling(_: Namespace) -> Iterator[Row]:
    for spec, algorithm in product((f"{PHANTOM}()", "perudo.py:Perudo()", "skull.py:Skull()"), ("outcome", "results")):
        ours, before = (cold(_sampling_rate, spec, algorithm, on_graph) for on_graph in (True, False))
        what = f"{spec.partition(':')[2]}, a game of {algorithm}"
        yield faster(what, 1 / ours, "through Python", 1 / before, 100)


def _solve_remembering(spec: str, limits: dict[str, float]) -> dict[str, Any]:
    began, game = time.perf_counter(), rl.remembering(example(spec))
    trainer = rl.trainer(game, threads=2)
    found: dict[str, Any] = {"ready": time.perf_counter() - began, "ready_bytes": peak_memory()}
    uniform = trainer.strategy()
    solution = trainer.run(**limits)
    found |= {"in_all": time.perf_counter() - began, "bytes": peak_memory(), "infosets": solution.infosets}
    found["measuring"] = best_times(lambda: rl.exploitability(game, solution.strategy), rounds=3)[0]
    form = trainer._forms.tree()
    first, second = form.evaluate(solution.strategy).best_values or ()
    return found | {"bounds": (-second, first), "to_uniform": form.evaluate(uniform).best_values}


def _bounds_row(what: str, bounds: tuple[float, float], value: float, margin: float, tighter: bool) -> Row:
    low, high = bounds
    assert low - margin <= value <= high + margin, f"{what}: {bounds} leaves out the published value"
    ours, published = f"{(low + high) / 2:.6f} ± {(high - low) / 2:.6f}", f"published: {value} ± {margin:.5f}"
    return Row(f"{what}: its value's margin", ours, published, (high - low) / 2 / margin, None, 1 if tighter else None)


def phantom(options: Namespace) -> Iterator[Row]:
    found, name = cold(_solve_remembering, f"{PHANTOM}()", {"target": 0.001}), "Phantom tic-tac-toe, remembering"
    assert found["infosets"] == 5_990_669
    assert [round(best, 7) for best in found["to_uniform"]] == [0.9531250, 0.6243386]
    yield Row(f"{name}: ready", "5,990,669 information sets", "", found["ready"], None, 90, " s")
    yield Row(f"{name}: memory when ready", "", "", found["ready_bytes"] / 1e9, None, 4, " GB")
    yield Row(f"{name}: exploitability 0.001 on two threads, set-up included", "", "", found["in_all"], None, 300, " s")
    yield _bounds_row(name, found["bounds"], 0.66665, 0.00026, False)
    if not options.exp_a_spiel:
        raise PeerMissing("exp-a-spiel's times were not given")
    peer = json.loads(Path(options.exp_a_spiel).read_text(encoding="utf-8"))
    assert abs(sum(peer["gains"]) - sum(found["to_uniform"])) < 1e-7
    yield faster(f"{name}: one exploitability", found["measuring"], "exp-a-spiel", peer["exploitability"], 3000)
    yield faster(f"{name}: set-up", found["ready"], "exp-a-spiel", peer["set_up"])


def _large(name: str, spec: str, target: float, published: tuple[float, float], infosets: int) -> Iterator[Row]:
    found = cold(_solve_remembering, spec, {"target": target, "seconds": 3000})
    assert found["infosets"] == infosets
    size, ready = f"{infosets:,} information sets", f"ready in {duration(found['ready'])}"
    yield Row(f"{name}: memory at the peak", size, "", found["bytes"] / 1e9, None, 20, " GB")
    yield Row(f"{name}: exploitability {target:g} on two threads", ready, "", found["in_all"], None, 3600, " s")
    yield _bounds_row(name, found["bounds"], *published, True)


def abrupt(_: Namespace) -> Iterator[Row]:
    yield from _large("The abrupt game, remembering", f"{PHANTOM}(True)", 1e-4, (0.55017, 0.00014), 23_310_269)


def liars_dice(_: Namespace) -> Iterator[Row]:
    name = "Liar's dice, two dice of five sides, remembering"
    yield from _large(name, "perudo.py:Perudo(2, 5, 5)", 1.5e-4, (0.01770, 0.00018), 15 << 20)


def _play_heuristic(spec: str, remembers: bool) -> tuple[float, rl.Solution, rl.Match]:
    module = import_place(str(EXAMPLES / spec.partition(":")[0]))
    began = time.perf_counter()
    game = rl.remembering(example(spec)) if remembers else example(spec)
    solution = rl.solve(game)
    taken = time.perf_counter() - began
    result = rl.match(game, [solution.strategy, module.remembering_heuristic if remembers else module.heuristic])
    return taken, replace(solution, strategy=None), result


def examples(_: Namespace) -> Iterator[Row]:
    files = ["goofspiel.py:Goofspiel", "love_letter.py:LoveLetter", "perudo.py:Perudo", "pig.py:Pig", "skull.py:Skull"]
    for spec, remembers in [*((file, False) for file in files), (PHANTOM, False), (PHANTOM, True)]:
        taken, solution, result = cold(_play_heuristic, spec, remembers)
        assert spec != "pig.py:Pig" or round((solution.value[0] + 1) / 2, 7) == 0.5305927
        gain = solution.details.get("remembering_exploitability", solution.exploitability)
        exploitable = "exploitability unknown" if gain is None else f"exploitability {gain:.2g}"
        low, high = result.interval[0]
        yield Row(f"{solution.game}: rl.solve with no options", solution.algorithm, exploitable, taken, None, 300, " s")
        won = f"{result.mean[0]:+.3f}, in [{low:+.3f}, {high:+.3f}]"
        yield Row(
            f"{solution.game}: its gain from the heuristic, over the margin", won, "", (high + low) / (high - low), 1
        )


BENCHMARKS = [graphs, sampling, phantom, abrupt, liars_dice, examples]
