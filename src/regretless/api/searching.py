"""An agent for games that are too large for any table."""

from regretless.agents.search.public import Search, Terms
from regretless.agents.strategies import AgentLike, search_for
from regretless.api.games import GameLike, played_game
from regretless.support.checks import checked_seed, positive, whole_number
from regretless.support.run_loop import Limits

_USUAL_SIMULATIONS = 1000


def search(
    game: GameLike,
    *,
    seconds: float | None = None,
    simulations: float | None = None,
    strategy: AgentLike | None = None,
    seed: int = 0,
) -> Search:
    """Make an agent that thinks at each move, by Monte Carlo tree search. It needs no training, and has no guarantee.

    Parameters
    ----------
    game
        An `rl.Game`, or any name that `rl.game` takes. If it hides anything, it needs a method `sample_state`.
    seconds, simulations
        For each move. The first limit reached ends the search. With neither, 1,000 simulations.
    strategy
        What its play-outs follow, such as a trained `Strategy` or a function. By default they are uniform.
    seed
        For its random numbers.

    Returns
    -------
    Search
        An agent for `rl.match`, `rl.play`, `rl.balance` and `rl.exploit`.
    """
    limits = Limits(
        None if simulations is None else whole_number("simulations", simulations),
        None if seconds is None else positive("seconds", seconds),
    )
    seed = checked_seed(seed)
    return search_for(
        played_game(game), Terms(Limits(_USUAL_SIMULATIONS) if limits == Limits() else limits, strategy, seed)
    )
