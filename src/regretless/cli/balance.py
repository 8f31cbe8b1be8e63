from functools import partial
from typing import Annotated, Any

import typer

from regretless.agents.balance import Balance
from regretless.api.games import GameLike, played_game
from regretless.api.games import game as make_game
from regretless.api.questioning import balance, balance_of_solution
from regretless.api.solving import solve
from regretless.cli.agent_arguments import AGENTS, agent_argument
from regretless.cli.arguments import (
    Game,
    Json,
    Remember,
    Seed,
    given,
    number_option,
    print_json,
    public_fields,
    saved_spot,
    with_recall,
)
from regretless.cli.outputs import outputs
from regretless.core.labels import keyed_by_text
from regretless.display.figures import check_plottable
from regretless.display.sweeps import plot_sweep, sweep_text
from regretless.games.spec import parse_spec
from regretless.support.checks import checked_seed, whole_number
from regretless.support.errors import InputError
from regretless.support.stopping import is_stopping


def command(
    game: Game,
    strategy: Annotated[
        str | None, typer.Argument(metavar="[STRATEGY]", help=f"{AGENTS} By default it trains one.", show_default=False)
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B,...", help="Report on each of these values of a game's option."),
    ] = None,
    plot: Annotated[str | None, typer.Option(metavar="FILE", help="Plot that sweep, as .png, .svg or .pdf.")] = None,
    seconds: Annotated[float | None, number_option("S", "How long to train each strategy.")] = None,
    restarts: Annotated[float | None, number_option("N", "Train each N more times, and keep the best.")] = None,
    games: Annotated[float | None, number_option("N", "Play this many games, even where it could be exact.")] = None,
    seed: Seed = None,
    remember: Remember = False,
    json: Json = False,
) -> None:
    """Report each seat's value and wins, the draws, the length, and how often each action is used."""
    training = given(seconds=seconds, restarts=restarts)
    if strategy is not None and training:
        raise InputError(f"--{next(iter(training))} is for training, and a STRATEGY leaves nothing to train.")
    if vary and vary[1:]:
        raise InputError(
            "--vary sweeps one option at a time. Fix any others in the game's name, as in kuhn(players=3)."
        )
    if plot is not None and not vary:
        raise InputError("--plot draws a sweep, so it needs --vary.")
    if plot is not None:
        check_plottable(plot)
    count, first_seed = games if games is None else whole_number("--games", games, 2), checked_seed(seed or 0, "--seed")

    def report(rules: GameLike) -> Balance:
        made = make_game(with_recall(rules, remember))
        if strategy is not None:
            return balance(made, agent_argument(strategy, made), games=count, seed=first_seed)
        solution = solve(made, progress=True, **training)
        return balance_of_solution(played_game(made), solution, count, first_seed)

    if not vary:
        result = report(saved_spot(game, strategy))
        return print_json(_as_json(result)) if json else print(result)
    option, values = _sweep(vary[0])
    variants = {name: make_game(game, **{option: value}) for name, value in values.items()}  # before any is trained
    results: dict[str, Balance] = {}
    with outputs(plot, announce=not json) as (plot_file,):
        try:
            while variants and not is_stopping():
                name = next(iter(variants))
                results[name] = report(variants.pop(name))
                if plot_file:
                    plot_file.last_save = partial(plot_sweep, option, results)
        finally:  # whatever stops a later one, the earlier ones have been paid for
            if results and json:
                print_json(
                    {"results": [{"options": {option: values[at]}} | _as_json(one) for at, one in results.items()]}
                )
            elif results:
                print(sweep_text(option, results))


def _sweep(text: str) -> tuple[str, dict[str, Any]]:
    """The option, and its values by their text."""
    option, _, listed = text.partition("=")
    try:
        _, values, named = parse_spec(f"values({listed})")
    except InputError:
        values, named = [], {}
    if named or not (values and option.strip().isidentifier()):
        raise InputError(
            f"Give --vary an option and its values, as in sticks=10,15,20 or 'dice=(1,1),(2,1)', not {text!r}."
        )
    return option.strip(), {value if isinstance(value, str) else repr(value): value for value in values}


def _as_json(result: Balance) -> dict[str, Any]:
    fields = public_fields(result)
    for name in ("actions", "actions_interval"):
        fields[name] = [keyed_by_text(own) for own in fields[name]]
    return fields
