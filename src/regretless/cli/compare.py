import math
import re
from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

from regretless.agents.exploiting import Exploit, gain_text
from regretless.api.exploiting import exploit
from regretless.api.games import game as make_game
from regretless.api.solving import trainer as make_trainer
from regretless.cli import arguments
from regretless.cli.arguments import Game, Json, Plot, Seed, Threads, given, number_option
from regretless.cli.outputs import outputs
from regretless.display import plots
from regretless.display.figures import check_plottable
from regretless.games.spec import parse_spec
from regretless.support.errors import InputError
from regretless.support.grids import columns
from regretless.support.run_loop import Limits
from regretless.support.stopping import is_stopping
from regretless.training.algorithms import checked_settings
from regretless.training.solution import Solution
from regretless.training.trainer import is_measured


def command(
    game: Game,
    algorithms: Annotated[
        str, typer.Option(metavar="A,B,...", help="Algorithms, with any options: 'cfr+,dcfr(gamma=3)'.")
    ],
    seconds: Annotated[float, number_option("S", "Training time for each.")],
    seed: Seed = None,
    threads: Threads = None,
    plot: Plot = None,
    remember: arguments.Remember = False,
    json: Json = False,
) -> None:
    """Give several algorithms the same time on one game. In a large game, an exploiter then gets as long on each."""
    Limits.checked(None, seconds, None)
    if plot is not None:
        check_plottable(plot)
    entrants = {spec: parse_spec(spec) for spec in re.findall(r"[^,\s(]+(?:\([^)]*\)?)?", algorithms)}
    if not entrants:
        raise InputError("--algorithms needs at least one, as in cfr+,dcfr.")
    for spec, (name, values, options) in entrants.items():
        checked_settings(name, options, 0, 1)
        if values:
            raise InputError(f"Name the options in {spec}, as in dcfr(gamma=3).")
    with outputs(plot, announce=not json) as (plot_file,):
        rules = make_game(arguments.with_recall(game, remember))
        solutions: dict[str, Solution] = {}
        exploits: dict[str, Exploit] = {}
        try:
            for spec, (name, _, options) in entrants.items():
                trainer = make_trainer(rules, name, **given(seed=seed, threads=threads), **options)
                measured = plot is not None or is_measured(trainer)
                solutions[spec] = solution = trainer.run(seconds=seconds, history=measured, progress=True)
                if plot_file:
                    plot_file.last_save = partial(plots.plot, solutions)
                if not (measured or is_stopping()):
                    exploits[spec] = exploit(rules, solution.strategy, seconds=seconds, progress=True)
                if is_stopping():
                    break
        finally:  # whatever stops a later algorithm, the earlier ones have been paid for
            if solutions:
                _print_results(solutions, exploits, json)


def _print_results(solutions: dict[str, Solution], exploits: dict[str, Exploit], json: bool) -> None:
    if json:
        bounds = {spec: {"exploit": asdict(one)} for spec, one in exploits.items()}
        results = [
            arguments.solution_json(one) | {"name": spec} | bounds.get(spec, {}) for spec, one in solutions.items()
        ]
        arguments.print_json({"game": results[0]["game"], "results": results})
    else:
        print(_ranking(solutions, exploits))
        found: list[Solution | Exploit] = [*solutions.values(), *exploits.values()]
        for note in dict.fromkeys(note for one in found for note in one.notes):
            print(note)


def _ranking(solutions: dict[str, Solution], exploits: dict[str, Exploit]) -> str:
    scores = {spec: (found.gain, gain_text(found)) for spec, found in exploits.items()}
    for spec, one in solutions.items():
        exact = one.exploitability
        scores.setdefault(spec, (math.inf, "unknown") if exact is None else (exact, f"{exact:.2e}"))
    rows = [
        [spec, f"{solutions[spec].iterations:,}", f"{solutions[spec].seconds:.3g}", scores[spec][1]]
        for spec in sorted(scores, key=scores.__getitem__)
    ]
    measure = "Exploiter's gain" if exploits else "Exploitability"
    return columns([["Algorithm", "Iterations", "Seconds", measure], *rows], "<>>>")
