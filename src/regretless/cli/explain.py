from contextlib import suppress
from typing import Annotated

import typer

from regretless.agents.explanation import described_beliefs
from regretless.api.games import played_game
from regretless.api.questioning import explain_in
from regretless.cli.agent_arguments import AGENTS, agent_argument
from regretless.cli.arguments import Game, Json, Remember, number_option, print_json, saved_spot, with_recall
from regretless.core.labels import canonical, parsed, text, texts
from regretless.games.spec import parse_value
from regretless.support.errors import KindError


def command(
    game: Game,
    strategy: Annotated[str, typer.Argument(metavar="STRATEGY", help=AGENTS)],
    view: Annotated[str, typer.Option(metavar="TEXT", help="What the player sees, as `regretless show` prints it.")],
    player: Annotated[
        float | None, number_option("N", "Whose view it is, from 0. By default, the first to have it.")
    ] = None,
    games: Annotated[float | None, number_option("N", "Play this many games, even where it could be exact.")] = None,
    remember: Remember = False,
    json: Json = False,
) -> None:
    """Say what each action is worth at a view, how often that comes up, and what the player should believe."""
    played, spellings = played_game(with_recall(saved_spot(game, strategy), remember)), [view, *parsed(view)]
    with suppress(KindError):  # it may be typed with other spaces, quotes or brackets than it is printed with
        spellings.append(canonical(parse_value(view)))
    found = explain_in(played, agent_argument(strategy, played.game), player, spellings, games)
    if not json:
        print(found)
        return
    actions = texts(list(found.mix))
    print_json(
        {
            "player": found.player,
            "view": text(found.view),
            "mix": dict(zip(actions, found.mix.values(), strict=True)),
            "action_values": dict(zip(actions, found.action_values.values(), strict=True)),
            "reach": found.reach,
            "beliefs": list(described_beliefs(found).items()),
            "exact": found.exact,
            "notes": found.notes,
        }
    )
