"""The `regretless` command. Each subcommand has a file of its own."""

import sys
from typing import Annotated

import typer

from regretless import __version__
from regretless.cli import (
    balance,
    batch,
    check,
    compare,
    equity,
    evaluate,
    explain,
    export,
    flops,
    games,
    icm,
    match,
    play,
    postflop,
    pushfold,
    ranges,
    review,
    serve,
    show,
    solve,
)
from regretless.cli.file_options import reading
from regretless.cli.reporting import plain_streams, print_traceback, reporting
from regretless.formats.file_layout import FLOP_OPTIONS, MATRIX_OPTIONS, TABLE_OPTIONS, TEXT_OPTIONS
from regretless.support.stopping import as_command

app = typer.Typer(
    help="Learn and solve games of hidden information by self-play.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("games")(games.command)
app.command("solve")(reading(solve.command, MATRIX_OPTIONS))
app.command("show")(reading(show.command, TABLE_OPTIONS))
app.command("eval")(reading(evaluate.command, MATRIX_OPTIONS))
app.command("match")(reading(match.command, MATRIX_OPTIONS))
app.command("play")(reading(play.command, MATRIX_OPTIONS))
app.command("serve")(reading(serve.command, MATRIX_OPTIONS))
app.command("balance")(reading(balance.command, MATRIX_OPTIONS))
app.command("explain")(reading(explain.command, MATRIX_OPTIONS))
app.command("compare")(reading(compare.command, MATRIX_OPTIONS))
app.command("check")(reading(check.command, MATRIX_OPTIONS))
app.command("export")(reading(export.command, MATRIX_OPTIONS))
app.command("equity")(reading(equity.command, TEXT_OPTIONS))
app.command("range")(reading(ranges.command, TEXT_OPTIONS))
app.command("pushfold")(pushfold.command)
app.command("icm")(icm.command)
app.command("postflop")(reading(postflop.command, TEXT_OPTIONS))
app.command("batch")(reading(batch.command, FLOP_OPTIONS))
app.command("flops")(flops.command)
app.command("review")(reading(review.command, TEXT_OPTIONS))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"regretless {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    with as_command(), plain_streams(), reporting():
        try:
            app(arguments, prog_name="regretless")
        except Exception:
            sys.excepthook = print_traceback  # typer has put its own there
            raise
