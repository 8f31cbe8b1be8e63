import math
import re
from typing import Annotated, Any

import typer

from regretless.cli import arguments, tournament
from regretless.cli.arguments import Algorithm, Json, Options, Seed, Threads, given, number_option, print_json
from regretless.cli.outputs import outputs
from regretless.cli.spot_options import text_option
from regretless.display.charts import check_chart_path
from regretless.formats.amounts import ante_amount
from regretless.poker.push_fold import (
    MOST_STACKS,
    PushFold,
    push_fold,
    push_fold_table,
    stack_text,
    table_text,
)
from regretless.support.checks import positive, warn_of_unused
from regretless.support.errors import InputError
from regretless.training.settings import checked_settings


def command(
    stack: Annotated[str | None, text_option("S", "Heads-up, in big blinds (default 10), or a span: 1-20.")] = None,
    stacks: tournament.Stacks = None,
    ante: Annotated[str | None, text_option("A", "Each player's, in the stacks' unit, or as in 12.5%.")] = None,
    big_blind_ante: tournament.BigBlindAnte = None,
    blinds: tournament.Blinds = None,
    prizes: tournament.Prizes = None,
    field: tournament.Field = None,
    bounties: tournament.Bounties = None,
    progressive: Annotated[
        bool, typer.Option("--progressive", help="As much again goes on the winner's head.")
    ] = False,
    lock: tournament.Locks = None,
    show: tournament.Show = None,
    strategy: tournament.Measured = None,
    step: Annotated[float | None, number_option("S", "The step through a span of stacks (default 0.1).")] = None,
    algorithm: Algorithm = None,
    option: Options = None,
    target: Annotated[
        float | None, number_option("X", "Stop at this exploitability (default 1e-6), or with --stacks this gain.")
    ] = None,
    iterations: Annotated[float | None, number_option("N", "Stop after this many iterations.")] = None,
    seconds: Annotated[float | None, number_option("S", "Stop after this much training.")] = None,
    seed: Seed = None,
    threads: Threads = None,
    chart: Annotated[str | None, typer.Option(metavar="FILE", help="Draw the charts as SVG.")] = None,
    out: tournament.Out = None,
    json: Json = False,
) -> None:
    """Solve and chart push/fold hold'em: heads-up with --stack, or a tournament's table with --stacks."""
    passed = dict(locals())
    if chart is not None:
        check_chart_path(chart)
    if stacks is not None:
        _refuse(passed, ["stack", "step", "algorithm", "option"], "is for heads-up play with --stack, not --stacks")
        return tournament.solve_table(passed)
    _refuse(passed, tournament.OWN_OPTIONS, "needs --stacks, as in --stacks 12,8,20")
    options = arguments.algorithm_options(option)
    checked_settings(algorithm or "dcfr+", options, 0, 1)
    settings = options | given(
        ante=None if ante is None else ante_amount("--ante", ante, 1),
        algorithm=algorithm,
        target=target,
        iterations=iterations,
        seconds=seconds,
        seed=seed,
    )
    span = _stacks("10" if stack is None else stack, 0.1 if step is None else positive("--step", step))
    warn_of_unused(["--step"] * (step is not None and len(span) == 1), "--stack is not a span such as 1-20")
    with outputs(chart, announce=not json) as (chart_file,):
        result = (
            push_fold(span[0], progress=bool(algorithm), **settings)
            if len(span) == 1
            else push_fold_table(span, **settings)
        )
        if chart_file:
            chart_file.last_save = result.save_chart
        if json:
            print_json(_as_json(result) if isinstance(result, PushFold) else vars(result))
        else:
            print(stack_text(result) if isinstance(result, PushFold) else table_text(result))


def _refuse(passed: dict[str, Any], names: list[str], why: str) -> None:
    for name in names:
        if passed[name] is not None and passed[name] is not False:
            raise InputError(f"--{name.replace('_', '-')} {why}.")


def _stacks(text: str, step: float) -> list[float]:
    if re.search(r",(?!\d{3}).*,|,\d\d$", text):
        raise InputError(f"--stack is one stack or a span. For a table, give --stacks {text[:200]}.")
    parts = re.split(r"(?<=[\d ])(?:-|\u2013|\.\.|to)", text.lower().replace("bb", ""), maxsplit=1)
    low, high = (positive("--stack", arguments.number(part)) for part in (parts[0], parts[-1]))
    low, high = sorted((low, high))
    if (high - low) / step >= MOST_STACKS:
        raise InputError(f"That is more than {MOST_STACKS:,} stacks. Raise --step.")
    return [*(low + step * number for number in range(math.ceil((high - low) / step - 1e-9))), high]


def _as_json(result: PushFold) -> dict[str, Any]:
    own = {name: value for name, value in vars(result).items() if name != "solution"}
    ranges = {"shove_range": result.shove_range.to_pio(), "call_range": result.call_range.to_pio()}
    return arguments.solution_json(result.solution) | own | ranges
