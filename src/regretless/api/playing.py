"""A person against a bot."""

from regretless.agents.person import Sitting
from regretless.agents.strategies import AgentLike, agent_for, with_recall_if_needed
from regretless.api.games import GameLike, played_game


def play(
    game: GameLike,
    opponent: AgentLike,
    *,
    seat: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    greedy: bool = False,
) -> list[float]:
    """Play against a bot, at the terminal or in Jupyter. Type a move's number or its name; `quit` stops.

    Parameters
    ----------
    game
        An `rl.Game`, or any name that `rl.game` takes. Its `render_for` and `action_text` are used, if it has them.
    opponent
        For every other seat: anything that `rl.match` takes.
    seat
        Yours, from 0. By default it moves on after each game.
    games
        Stop after this many.
    seed
        For the deals. By default they are new.
    greedy
        Have the opponent play its most likely move.

    Returns
    -------
    list of float
        Your payoff in each game that was finished.
    """
    played, (opponent,) = with_recall_if_needed(played_game(game), [opponent])
    sitting, agent = Sitting(played, seat, games, seed), agent_for(played, opponent, greedy)
    return sitting.play(lambda against: against(agent))
