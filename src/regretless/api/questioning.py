"""What a strategy says about its game: whether that is balanced, and why a move is made."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from regretless.agents.balance import Balance, exact_balance, sampled_balance
from regretless.agents.explanation import Explanation, exact_explanation, sampled_explanation
from regretless.agents.matches import THINKING_SECONDS, USUAL_GAMES
from regretless.agents.strategies import AgentLike, agent_for
from regretless.api.games import GameLike, played_game
from regretless.api.solving import solve
from regretless.core.labels import Label, canonical, parsed
from regretless.rules.played import PlayedGame
from regretless.support.checks import checked_seed, whole_number
from regretless.support.run_loop import DEFAULT_SECONDS, Limits
from regretless.training.policies import plain_game_for, policy_on_graph
from regretless.training.solution import Solution


def balance(game: GameLike, strategy: AgentLike | None = None, *, games: float | None = None, seed: int = 0) -> Balance:
    """Say how a game goes when one strategy has every seat: who wins, how long it takes, and which actions are used.

    The figures are exact where the game's graph or tree fits, and the strategy can be written as a table.

    Parameters
    ----------
    game
        An `rl.Game`, or any name that `rl.game` takes.
    strategy
        Anything that `rl.match` takes. By default `rl.solve` trains one.
    games
        Play this many, even if the figures could be exact. Where they cannot, 100,000 or those of 30 seconds.
    seed
        For the deals and the choices in those games.

    Returns
    -------
    Balance
        Each seat's value, wins and actions, the draws and the length.
    """
    played, seed = played_game(game), checked_seed(seed)
    wanted = None if games is None else whole_number("games", games, 2)
    if strategy is None:
        return balance_of_solution(played, solve(played.game), wanted, seed)
    if wanted is None:
        counted, source = plain_game_for(played, strategy)
        policy = policy_on_graph(counted, source)
        if policy and counted.whole_graph and (exact := exact_balance(counted, counted.whole_graph, policy)):
            return replace(exact, game=played.name)
    limits = Limits(wanted) if wanted else Limits(USUAL_GAMES, THINKING_SECONDS)
    return sampled_balance(played, agent_for(played, strategy), limits, seed)


def balance_of_solution(played: PlayedGame, solution: Solution, games: float | None, seed: int) -> Balance:
    """With a note on how good that strategy is."""
    result = balance(played.game, solution.strategy, games=games, seed=seed)
    gain = solution.details.get("remembering_exploitability", solution.exploitability)
    quality = "How far it is from the best play is unknown" if gain is None else f"It is exploitable by {gain:.2g}"
    trained = f"The strategy was trained by {solution.algorithm}. {quality}."
    return replace(result, notes=(*result.notes, trained, *(note for note in solution.notes if "equilibria" in note)))


def explain(game: GameLike, strategy: AgentLike, player: int, view: Any, *, games: float | None = None) -> Explanation:
    """Say why a strategy moves as it does at one view: what each action is worth, and what the player should believe.

    The figures are exact where those of `rl.balance` are. Elsewhere they come from games in which the view comes up.

    Parameters
    ----------
    game
        An `rl.Game`, or any name that `rl.game` takes.
    strategy
        For every seat: anything that `rl.match` takes.
    player
        Who is to move, from 0.
    view
        What they see, or that as text, as a table of the strategy prints it.
    games
        Play this many, even if the figures could be exact. Where they cannot, those of at most 10 seconds.

    Returns
    -------
    Explanation
        The `action_values`, the view's `reach`, and the `beliefs` about the true state.
    """
    label = canonical(view)
    return explain_in(
        played_game(game), strategy, player, [label, *parsed(label)] if isinstance(label, str) else [label], games
    )


def explain_in(
    played: PlayedGame, strategy: AgentLike, player: object, spellings: Sequence[Label], games: float | None
) -> Explanation:
    """The view is the first of the `spellings` that the player has. Without a player, it is the first who has it."""
    seat = None if player is None else whole_number("player", player, 0, played.players - 1)
    if games is None and (policy := policy_on_graph(played, strategy)) and played.whole_graph:
        return exact_explanation(played, played.whole_graph, policy, seat, spellings)
    limits = Limits(seconds=DEFAULT_SECONDS) if games is None else Limits(whole_number("games", games, 2))
    return sampled_explanation(played, agent_for(played, strategy), seat, spellings, limits)
