"""What `rl.search` gives."""

import random
from typing import Any, NamedTuple

from regretless.agents.agent import Agent
from regretless.agents.search.agent import SearchAgent, Searcher, searched
from regretless.core.game import ALL
from regretless.core.labels import canonical
from regretless.rules.played import PlayedGame
from regretless.rules.wrappers import own_state, unwrapped
from regretless.support.checks import whole_number
from regretless.support.errors import InputError, KindError
from regretless.support.run_loop import Limits


class Terms(NamedTuple):
    """With the game, all that a search is made from."""

    limits: Limits
    strategy: Any  # for its play-outs, or None
    seed: int


class Search:
    """An agent that thinks at each move. Make one with `rl.search`, and give it to `rl.match` or `rl.play`.

    In a game loop of your own, call `move`. One serves one thread at a time.
    """

    def __init__(self, played: PlayedGame, searcher: Searcher, terms: Terms) -> None:
        self._game, self._searcher, self._terms = played.game, searcher, terms
        self._own: Any = unwrapped(played.game)
        self._remembers = played.traits.remembers

    def __repr__(self) -> str:
        limits = self._terms.limits
        named = {"seconds": limits.seconds, "simulations": limits.iterations}
        return f"search({', '.join(f'{name}={value}' for name, value in named.items() if value)})"

    def move(self, state: Any, player: int | None = None, rng: random.Random | None = None) -> Any:
        """Search, and choose.

        Parameters
        ----------
        state
            The true state. The search sees only what `sample_state` makes of it.
        player
            Who is to choose. It is needed only at a turn of `rl.ALL`.
        rng
            A `random.Random`, for play that varies. Without one, the search's seed gives the same random numbers at
            every call.

        Returns
        -------
        action
            The one that was tried most.
        """
        state, player, actions, seed = self._question(state, player, rng)
        return actions[self._searcher.best(state, player, actions, seed)]

    def action_values(
        self, state: Any, player: int | None = None, rng: random.Random | None = None
    ) -> dict[Any, float]:
        """Search, and report.

        Parameters
        ----------
        state, player, rng
            As for `move`.

        Returns
        -------
        dict
            For each action that was tried, by its label, the player's mean payoff in those simulations.
        """
        state, player, actions, seed = self._question(state, player, rng)
        results = self._searcher.think(state, player, seed).mean_payoffs()
        return {label: results[label] for label in map(canonical, actions) if label in results}

    def _question(self, state: Any, player: int | None, rng: random.Random | None) -> tuple[Any, int, list[Any], int]:
        own = self._own
        if not (rng is None or isinstance(rng, random.Random)):
            raise KindError(f"rng must be a random.Random, not {rng!r}.")
        if self._remembers:
            player, state = self._game.turn(state) if player is None else player, own_state(self._game, state)
        turn = own.turn(state)
        if turn == ALL and player is None:
            raise InputError("Everyone moves at once here, so say which player is to choose.")
        player = turn if player is None else whole_number("player", player, 0, own.players - 1)
        actions = list(own.choices(state, player) if turn == ALL else own.actions(state) if turn == player >= 0 else ())
        if not actions:
            raise InputError(f"{'No player has' if player < 0 else f'Player {player} does not have'} a move here.")
        return state, player, actions, self._terms.seed if rng is None else rng.getrandbits(64)

    def _agent(self, played: PlayedGame) -> Agent:
        made_for = self._searcher.played
        if unwrapped(played.game) is not unwrapped(self._game) and searched(played).fingerprint != made_for.fingerprint:
            raise InputError(
                f"The search was made for {made_for.name}, with other rules or options than this {played.name}."
            )
        agent = SearchAgent(played, self._searcher, self._terms.seed)
        agent.name = repr(self)
        return agent
