"""Python games with perfect recall, through rectangles. Each starts in a new process with an empty cache."""

import json
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench_graph import PHANTOM, example
from harness import PeerMissing, Row, best_times, cold, duration, faster, peak_memory, seconds

import regretless as rl

PEERS: list[str] = []


def _solve_remembering(spec: str, limits: dict[str, float]) -> dict[str, Any]:
    began, game = time.perf_counter(), rl.remembering(example(spec))
    trainer = rl.trainer(game, threads=2)
    found: dict[str, Any] = {"ready": time.perf_counter() - began, "ready_bytes": peak_memory()}
    uniform = trainer.strategy()
    found["first_measuring"] = seconds(lambda: rl.exploitability(game, uniform))
    began += found["first_measuring"]  # which is no part of solving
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
    yield Row(f"{name}: ready, cold", "5,990,669 information sets", "", found["ready"], None, 90, " s")
    yield Row(f"{name}: memory when ready", "", "", found["ready_bytes"] / 1e9, None, 4, " GB")
    yield Row(f"{name}: exploitability 0.001 on two threads, cold", "", "", found["in_all"], None, 300, " s")
    yield _bounds_row(name, found["bounds"], 0.66665, 0.00026, False)
    if not options.exp_a_spiel:
        raise PeerMissing("exp-a-spiel's times were not given")
    peer = json.loads(Path(options.exp_a_spiel).read_text(encoding="utf-8").splitlines()[-1])  # after its log
    assert abs(sum(peer["gains"]) - sum(found["to_uniform"])) < 1e-7
    yield faster(f"{name}: one exploitability, warm", found["measuring"], "exp-a-spiel", peer["exploitability"], 3000)
    ours, theirs = found["ready"] + found["first_measuring"], peer["set_up"] + peer["exploitability"]
    yield faster(f"{name}: one exploitability, cold", ours, "exp-a-spiel", theirs)
    yield faster(f"{name}: set-up alone, cold", found["ready"], "exp-a-spiel", peer["set_up"])


def _large(name: str, spec: str, target: float, published: tuple[float, float], infosets: int) -> Iterator[Row]:
    found = cold(_solve_remembering, spec, {"target": target, "seconds": 3000})
    assert found["infosets"] == infosets
    size, ready = f"{infosets:,} information sets", f"ready in {duration(found['ready'])}"
    yield Row(f"{name}: memory at the peak", size, "", found["bytes"] / 1e9, None, 20, " GB")
    yield Row(f"{name}: exploitability {target:g} on two threads, cold", ready, "", found["in_all"], None, 3600, " s")
    yield _bounds_row(name, found["bounds"], *published, True)


def abrupt(_: Namespace) -> Iterator[Row]:
    yield from _large("The abrupt game, remembering", f"{PHANTOM}(True)", 1e-4, (0.55017, 0.00014), 23_310_269)


def liars_dice(_: Namespace) -> Iterator[Row]:
    name = "Liar's dice, two dice of five sides, remembering"
    yield from _large(name, "perudo.py:Perudo(2, 5, 5)", 1.5e-4, (0.01770, 0.00018), 15 << 20)


BENCHMARKS = [phantom, liars_dice, abrupt]
