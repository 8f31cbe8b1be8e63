from dataclasses import asdict
from typing import Annotated, Any

import typer

from regretless.agents.matches import estimate_note, self_play
from regretless.agents.strategies import agent_for
from regretless.api.exploiting import exploit_in
from regretless.api.games import played_game
from regretless.cli.arguments import (
    Game,
    Json,
    Remember,
    Seed,
    given,
    number_option,
    print_json,
    saved_spot,
    strategy_argument,
    with_recall,
)
from regretless.core.alignment import StrategyLike
from regretless.display.text import columns, figures, gain_text
from regretless.engines.engine import Measurer
from regretless.rules.played import PlayedGame
from regretless.support.errors import InputError, TooLargeError
from regretless.support.run_loop import Limits
from regretless.training.caveats import caveats, in_units
from regretless.training.forms import Forms
from regretless.training.measuring import cheap_form, form_for, remembering_exploitability

_ESTIMATE_SECONDS = 0.5


def command(
    game: Game,
    strategy: Annotated[str, typer.Argument(metavar="STRATEGY", help="A file, `uniform` or `rules`.")],
    exploit: Annotated[
        bool, typer.Option("--exploit", help="Train a learner against it, for a lower bound on exploitability.")
    ] = False,
    seconds: Annotated[float | None, number_option("S", "How long that learner trains (default 10).")] = None,
    iterations: Annotated[float | None, number_option("N", "Or how many games it trains on.")] = None,
    games: Annotated[float | None, number_option("N", "New games to measure it on (a quarter as many).")] = None,
    seed: Seed = None,
    remember: Remember = False,
    json: Json = False,
) -> None:
    """Measure a strategy's value and exploitability: exactly, or in any game with --exploit."""
    if not exploit and (stray := given(seconds=seconds, iterations=iterations, games=games, seed=seed)):
        raise InputError(f"--{next(iter(stray))} goes with --exploit.")
    limits = Limits.checked(iterations, seconds, None)
    played, measured = played_game(with_recall(saved_spot(game, strategy), remember)), strategy_argument(strategy)
    found = exploit_in(played, measured, limits, games, seed or 0, progress=True) if exploit else None
    forms = Forms(played)
    form = None if exploit and cheap_form(forms) is None else _exact_form(forms, measured)
    facts = _measured(forms, form, measured) if form else _estimated(played, measured)
    if json:
        print_json({"game": played.name, **facts, **given(exploit=found and asdict(found))})
        return
    counted = "last views" if played.plain and form is not forms.built.tree else "information sets"
    rows = [["Game", f"{played.name}, {form.infosets:,} {counted}" if form else played.name]]
    rows += figures(facts["value"], facts["exploitability"], facts)
    if found:
        rows.append(["Exploiter's gain", gain_text(found)])
        facts["notes"].append(
            f"The exploiter trained on {found.iterations:,} games and was measured on {found.games:,} new ones. Its "
            "gain is a lower bound on exploitability, which more training may raise."
        )
        facts["notes"] += found.notes
    print("\n".join([columns(rows, "<<"), *facts["notes"]]))


def _exact_form(forms: Forms, strategy: StrategyLike) -> Measurer:
    try:
        return form_for(forms, strategy)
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


def _estimated(played: PlayedGame, strategy: StrategyLike) -> dict[str, Any]:
    estimate = self_play(played, agent_for(played, strategy), _ESTIMATE_SECONDS)
    notes = [estimate_note(estimate)]
    if unseen := max(estimate.unseen):
        notes.append(f"Up to {unseen:.2%} of a seat's decisions were at unseen views, which are played uniformly.")
    return {"value": estimate.mean, "exploitability": None, "notes": notes}
