"""The `regretless` command. Each subcommand has a file of its own."""

from typing import Annotated

import typer

from regretless import __version__
from regretless.cli import (
    batch,
    check,
    compare,
    equity,
    evaluate,
    export,
    games,
    match,
    play,
    postflop,
    pushfold,
    show,
    solve,
)
from regretless.cli.reporting import reporting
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
app.command("solve")(solve.command)
app.command("show")(show.command)
app.command("eval")(evaluate.command)
app.command("match")(match.command)
app.command("play")(play.command)
app.command("compare")(compare.command)
app.command("check")(check.command)
app.command("export")(export.command)
app.command("equity")(equity.command)
app.command("pushfold")(pushfold.command)
app.command("postflop")(postflop.command)
app.command("batch")(batch.command)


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
    with as_command(), reporting():
        app(arguments, prog_name="regretless")
