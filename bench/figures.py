"""Redraws the pictures in docs/images, and prints the tables that go with them. Arguments pick functions."""

import sys
from pathlib import Path
from statistics import geometric_mean

from postflop_spots import TUNING

import regretless as rl
from regretless.training.algorithms import running_on

UPDATE_RULES = [name for name in running_on("tree") if name in running_on("vector")]
IMAGES = Path(__file__).parent.parent / "docs" / "images"


def table(header: list[str], rows: list[list[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(f"{cell:.2g}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print()


def update_rules() -> None:
    games = [rl.game(name) for name in ("toy_poker", "liars_dice(sides=4)", "leduc", "push_fold", "liars_dice")]
    rows = [
        [f"`{rule}`", *(rl.solve(game, rule, iterations=3000, form="tree").exploitability for game in games)]
        for rule in UPDATE_RULES
    ]
    table(["Rule", *(game.name for game in games)], rows)
    rl.plot([rl.solve("leduc", rule, seconds=1, history=True) for rule in UPDATE_RULES], IMAGES / "leduc.png")


def comparison() -> None:
    games = {"Kuhn poker": "kuhn", "Leduc hold'em": "leduc", "Liar's dice, four sides": "liars_dice(sides=4)"}
    algorithms = {"CFR": "cfr", "CFR+": "cfr+", "DCFR": "dcfr", "PCFR+": "pcfr+", "External sampling": "external"}
    rl.plot(rl.compare(games, algorithms, iterations=10_000, seeds=10), IMAGES / "comparison.png")


def sampling_options() -> None:
    choices = [("outcome", {"linear": linear, "baseline": rate}) for rate in (0, 0.05) for linear in (False, True)]
    choices += [(name, {"linear": linear}) for name in ("external", "cs") for linear in (False, True)]
    games = [rl.game("leduc"), rl.game("liars_dice(sides=5)")]

    def reached(game: rl.Game, name: str, options: dict[str, float]) -> float:
        return geometric_mean(rl.solve(game, name, seconds=1, seed=seed, **options).exploitability for seed in range(3))

    rows = [
        [f"`{name}({', '.join(f'{k}={v}' for k, v in options.items())})`", *(reached(g, name, options) for g in games)]
        for name, options in choices
    ]
    table(["Algorithm", *(game.name for game in games)], rows)


def results_against_outcome() -> None:
    runs = [rl.solve("toy_poker", name, iterations=10**8, history=True) for name in ("results", "outcome")]
    table(["Algorithm", "Exploitability"], [[f"`{run.algorithm}`", run.exploitability] for run in runs])
    rl.plot(runs, IMAGES / "results-outcome.png")


def push_fold() -> None:
    rows = []
    for name, options in (("equilibrium", {}), ("linear-q", {}), ("results", {"iterations": 10**7})):
        result = rl.push_fold(10, algorithm=None if name == "equilibrium" else name, **options)
        result.save_chart(IMAGES / f"push-fold-{name}.svg")
        rows.append([name, f"{result.shove:.1%}", f"{result.call:.1%}", f"{result.value:+.4f}", result.exploitability])
    table(["Strategy", "Shoves", "Calls", "Small blind's value", "Exploitability"], rows)
    runs = [rl.push_fold(10, algorithm="linear-q", seed=seed) for seed in range(10)]
    weights = [run.solution.details["weights"] for run in runs]
    means = {name: sum(one[name] for one in weights) / 10 for name in weights[0]}
    means |= {"shove": sum(run.shove for run in runs) / 10, "call": sum(run.call for run in runs) / 10}
    table(list(means), [[f"{mean:.3f}" for mean in means.values()]])


def tournament() -> None:
    result = rl.tournament([15, 5, 9], [50, 30, 20], ante=0.125)
    result.save_chart(IMAGES / "tournament.svg", ["BB vs BTN", "BB vs SB"])


def next_card() -> None:
    solution = rl.postflop(**TUNING["flop 2"], target_pct=0.3, threads=2)
    solution.card_table("check, bet").plot(IMAGES / "next-card.png")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    drawings = update_rules, comparison, sampling_options, results_against_outcome, push_fold
    for draw in (*drawings, tournament, next_card):
        if draw.__name__ in sys.argv or len(sys.argv) == 1:
            draw()
