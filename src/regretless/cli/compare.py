import re
from typing import Annotated

import typer

from regretless.api.algorithms import checked_settings
from regretless.api.games import game as make_game
from regretless.api.limits import Limits
from regretless.api.solving import new_trainer
from regretless.cli import arguments
from regretless.cli.arguments import Game, Json, Plot, Seed, Threads, given, number_option
from regretless.core.errors import InputError
from regretless.display import plots
from regretless.display.text import columns
from regretless.games.spec import parse_spec


def command(
    game: Game,
    algorithms: Annotated[
        str, typer.Option(metavar="A,B,...", help="Algorithms, with any options: 'cfr+,dcfr(gamma=3)'.")
    ],
    seconds: Annotated[float, number_option("S", "Training time for each.")],
    seed: Seed = None,
    threads: Threads = None,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Give several algorithms the same time on one game."""
    Limits.checked(None, seconds, None)
    if plot is not None:
        plots.check_plottable(plot)
    entrants = {spec: parse_spec(spec) for spec in re.findall(r"[^,\s(]+(?:\([^)]*\)?)?", algorithms)}
    if not entrants:
        raise InputError("--algorithms needs at least one, as in cfr+,dcfr.")
    for spec, (name, values, options) in entrants.items():
        checked_settings(name, options, 0, 1)
        if values:
            raise InputError(f"Name the options in {spec}, as in dcfr(gamma=3).")
    rules = make_game(game)
    solutions = {}
    for spec, (name, _, options) in entrants.items():
        trainer = new_trainer(rules, options, name, **given(seed=seed, threads=threads))
        solutions[spec] = solution = trainer.run(seconds=seconds, history=True, progress=True)
        if solution.stopped_by == "interrupt":
            break
    if plot is not None:
        plots.plot(solutions, plot)
    if json:
        results = [arguments.solution_json(one) | {"name": spec} for spec, one in solutions.items()]
        arguments.print_json({"game": solution.game, "results": results})
    else:
        rows = [
            [spec, f"{one.iterations:,}", f"{one.seconds:.3g}", f"{one.exploitability:.2e}"]
            for spec, one in sorted(solutions.items(), key=lambda item: item[1].exploitability or 0)
        ]
        print(columns([["Algorithm", "Iterations", "Seconds", "Exploitability"], *rows], "<>>>"))
        for note in dict.fromkeys(note for one in solutions.values() for note in one.notes):
            print(note)
    if solution.stopped_by == "interrupt":
        raise typer.Exit(arguments.INTERRUPTED)
