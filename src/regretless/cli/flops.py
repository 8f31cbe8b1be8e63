from typing import Annotated

import typer

from regretless.cards.flop_subsets import flop_subset
from regretless.cli.arguments import Json, number, print_json
from regretless.cli.outputs import outputs
from regretless.formats.flop_list import flop_lines, save_flops


def command(
    size: Annotated[int, typer.Argument(parser=number, metavar="N", help="How many flops, from 1 to 1,755.")],
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save them: a table if it ends in .csv, and otherwise a list.")
    ] = None,
    json: Json = False,
) -> None:
    """List N flops, weighted to stand for all 22,100. They are those that `batch --flops N` solves."""
    weights = flop_subset(size)
    with outputs(out, announce=not json) as (file,):
        if file:
            file.last_save = lambda path: save_flops(path, weights)
        if json:
            print_json({"flops": weights})
        elif not file:
            print(flop_lines(weights), end="")
