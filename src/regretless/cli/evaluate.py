from typing import Annotated

import typer

from regretless.api.caveats import caveats
from regretless.api.model import Model
from regretless.cli.arguments import Game, Json, print_json, strategy_argument
from regretless.display.text import columns, figures


def command(
    game: Game,
    strategy: Annotated[str, typer.Argument(metavar="STRATEGY", help="A saved run, a strategy file, or `uniform`.")],
    json: Json = False,
) -> None:
    """Measure a strategy's value and exploitability exactly."""
    model, played = Model(game), strategy_argument(strategy)
    form = model.form()
    evaluation = form.evaluate(played)
    notes = caveats(model, form, evaluation)
    if json:
        print_json(
            {
                "game": model.name,
                "infosets": form.infosets,
                "value": evaluation.value,
                "best_response_value": evaluation.best_values,
                "exploitability": evaluation.exploitability,
                "unseen": evaluation.unseen,
                "notes": notes,
            }
        )
        return
    rows = [["Game", f"{model.name}, {form.infosets:,} information sets"]]
    rows += figures(evaluation.value, evaluation.exploitability)
    print("\n".join([columns(rows, "<<"), *notes]))
