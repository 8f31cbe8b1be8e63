"""Exact measures of a strategy."""

from dataclasses import dataclass

from regretless.agents.strategies import AgentLike
from regretless.api.games import GameLike, played_game
from regretless.core.strategy import Strategy
from regretless.engines.engine import Evaluation
from regretless.support.checks import whole_number
from regretless.support.warning import warn_caller
from regretless.training.caveats import require_best_response, unseen_note
from regretless.training.forms import Forms
from regretless.training.measuring import form_for, form_to_respond
from regretless.training.policies import as_table


@dataclass(frozen=True)
class BestResponse:
    """The result of `rl.best_response`.

    Attributes
    ----------
    strategy
        The responder's best choices, with the other players as they were given.
    value
        What the responder wins.
    """

    strategy: Strategy
    value: float


def value(game: GameLike, strategy: AgentLike) -> tuple[float, ...]:
    """What each player can expect when all follow a strategy, exactly.

    Parameters
    ----------
    game
        An `rl.Game`, or any name that `rl.game` takes.
    strategy
        A `Strategy`, a mapping `{view: {action: probability}}`, a list with one for each player, or "uniform".
        Views that it lacks are played uniformly, with a warning. Or a function `bot(player, view, actions)`, or an
        object with such a `choose`, which must give `{action: probability}`, or always the same action at one view.

    Returns
    -------
    tuple of float
        A payoff for each player.
    """
    return _evaluate(game, strategy, responds=False).value


def exploitability(game: GameLike, strategy: AgentLike) -> float | None:
    """How far a strategy is from equilibrium, exactly.

    Parameters
    ----------
    game
        An `rl.Game`, or any name that `rl.game` takes.
    strategy
        As for `rl.value`.

    Returns
    -------
    float or None
        What a player gains by switching to a best response, averaged over the players: NashConv divided by their
        number. None where recall is imperfect, since no exact best response is known there. Measure the same strategy
        in `rl.remembering(game)` for what a rival who forgets nothing gains.
    """
    return _evaluate(game, strategy).exploitability


def best_response(game: GameLike, strategy: AgentLike, player: int = 0) -> BestResponse:
    """The play that wins most against a strategy.

    Parameters
    ----------
    game
        An `rl.Game` with perfect recall, or any name that `rl.game` takes.
    strategy
        As for `rl.value`.
    player
        Who responds, from 0.

    Returns
    -------
    BestResponse
        Its strategy, and what it wins.
    """
    played = played_game(game)
    player = whole_number("player", player, 0, played.players - 1)
    table = as_table(played, strategy)
    form = form_to_respond(Forms(played), table)
    require_best_response(form.forgetfulness, "best_response")
    return BestResponse(*form.best_response(table, player))


def _evaluate(game: GameLike, strategy: AgentLike, responds: bool = True) -> Evaluation:
    played = played_game(game)
    table = as_table(played, strategy)
    form = form_for(Forms(played), table, responds)
    evaluation = form.evaluate(table)
    if evaluation.unseen:
        warn_caller(unseen_note(form, evaluation))
    return evaluation
