from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated, Any

import typer

from regretless.agents.exploiting import gain_text
from regretless.agents.matches import estimate_note, self_play
from regretless.agents.strategies import AgentLike, agent_for
from regretless.api.exploiting import exploit_in
from regretless.api.games import played_game
from regretless.api.sequences import counterfactual_values
from regretless.cli.agent_arguments import AGENTS, agent_argument
from regretless.cli.arguments import (
    Game,
    Json,
    Remember,
    Seed,
    given,
    number_option,
    print_json,
    saved_spot,
    with_recall,
)
from regretless.core.alignment import StrategyLike
from regretless.core.labels import Label, keyed_by_text
from regretless.engines.engine import Measurer
from regretless.rules.played import PlayedGame
from regretless.support.errors import InputError, TooLargeError
from regretless.support.grids import columns
from regretless.support.run_loop import Limits
from regretless.training.caveats import caveats, in_units
from regretless.training.forms import Forms
from regretless.training.measuring import cheap_form, form_for, remembering_exploitability
from regretless.training.policies import as_table, table_if_cheap
from regretless.training.summary import figures

_ESTIMATE_SECONDS = 0.5


def command(
    game: Game,
    strategy: Annotated[str, typer.Argument(metavar="STRATEGY", help=AGENTS)],
    exploit: Annotated[
        bool, typer.Option("--exploit", help="Also try to beat it, which works in a game of any size.")
    ] = False,
    seconds: Annotated[float | None, number_option("S", "How long the exploiter trains (default 10).")] = None,
    iterations: Annotated[float | None, number_option("N", "Or how many games it trains on.")] = None,
    games: Annotated[float | None, number_option("N", "New games to measure it on (a quarter as many).")] = None,
    agent: Annotated[
        list[str] | None, typer.Option(metavar="STRATEGY", help="Another for the exploiter to try. Repeatable.")
    ] = None,
    values: Annotated[bool, typer.Option("--values", help="Also list every action's counterfactual value.")] = False,
    seed: Seed = None,
    remember: Remember = False,
    json: Json = False,
) -> None:
    """Measure a strategy's value and exploitability: exactly, or in any game with --exploit."""
    if not exploit and (
        stray := given(seconds=seconds, iterations=iterations, games=games, agent=agent or None, seed=seed)
    ):
        raise InputError(f"--{next(iter(stray))} goes with --exploit.")
    limits = Limits.checked(iterations, seconds, None)
    played = played_game(with_recall(saved_spot(game, strategy), remember))
    source, rivals = agent_argument(strategy, played.game), [agent_argument(name, played.game) for name in agent or []]
    with _suggesting_the_exploiter():
        forms, table = Forms(played), table_if_cheap(played, source) if exploit else as_table(played, source)
        form = None if table is None or (exploit and cheap_form(forms) is None) else form_for(forms, table)
    measured = source if table is None else table
    found = exploit_in(played, measured, limits, games, seed or 0, True, rivals) if exploit else None
    facts = _measured(forms, form, table) if form and table is not None else _estimated(played, source)
    by_view = _by_text(counterfactual_values(played.game, measured)) if values else None
    if json:
        more = given(exploit=found and asdict(found), counterfactual_values=by_view)
        print_json({"game": played.name, **facts, **more})
        return
    if by_view:
        print(f"{_values_text(by_view)}\n")
    counted = "last views" if played.plain and form is not forms.built.tree else "information sets"
    rows = [["Game", f"{played.name}, {form.infosets:,} {counted}" if form else played.name]]
    rows += figures(facts["value"], facts["exploitability"], facts)
    if found:
        rows.append(["Exploiter's gain", gain_text(found)])
    print("\n".join([columns(rows, "<<"), *facts["notes"]]))
    if found:
        print(f"\n{found}")


def _by_text(tables: list[dict[Label, dict[Label, float]]]) -> list[dict[str, dict[str, float]]]:
    return [{view: keyed_by_text(row) for view, row in keyed_by_text(table).items()} for table in tables]


def _values_text(tables: list[dict[str, dict[str, float]]]) -> str:
    rows = [
        [str(player), view, "  ".join(f"{action} {value:+.6g}" for action, value in row.items())]
        for player, table in enumerate(tables)
        for view, row in table.items()
    ]
    return columns([["Player", "View", "Counterfactual values"], *rows], "<<<")


@contextmanager
def _suggesting_the_exploiter() -> Iterator[None]:
    try:
        yield
    except TooLargeError as error:
        raise TooLargeError(f"{error} Or add --exploit, for a lower bound in a game of any size.") from None


def _measured(forms: Forms, form: Measurer, strategy: StrategyLike) -> dict[str, Any]:
    played, evaluation = forms.played, form.evaluate(strategy)
    gain = remembering_exploitability(forms, strategy) if form.forgetfulness else None
    return {
        "infosets": form.infosets,
        "value": evaluation.value,
        "best_response_value": evaluation.best_values,
        "exploitability": evaluation.exploitability,
        **in_units(played, evaluation),
        **given(remembering_exploitability=gain),
        "unseen": evaluation.unseen,
        "notes": caveats(played, form, evaluation),
    }


def _estimated(played: PlayedGame, strategy: AgentLike) -> dict[str, Any]:
    estimate = self_play(played, agent_for(played, strategy), _ESTIMATE_SECONDS)
    notes = [estimate_note(estimate)]
    if unseen := max(estimate.unseen):
        notes.append(f"Up to {unseen:.2%} of a seat's decisions were at unseen views, which are played uniformly.")
    return {"value": estimate.mean, "exploitability": None, "notes": notes}
