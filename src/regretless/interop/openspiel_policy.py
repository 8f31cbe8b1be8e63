"""Our strategies as OpenSpiel's policies. Importing this needs OpenSpiel."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from open_spiel.python.policy import Policy

from regretless.core.labels import Label
from regretless.core.policy import Layout
from regretless.core.strategy import Rows, look_up
from regretless.interop.openspiel import OpenSpielGame, SpielState
from regretless.rules.played import PlayedGame
from regretless.support.warning import warn_caller


class StrategyPolicy(Policy):  # type: ignore[misc]
    def __init__(self, game: OpenSpielGame, tables: Sequence[Rows]) -> None:
        super().__init__(game.rules, list(range(game.players)))
        self._game, self._tables = game, tables

    def __reduce__(self) -> tuple[Any, ...]:
        return StrategyPolicy, (self._game, self._tables)

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[Label, float]:
        player = state.current_player() if player_id is None else player_id
        return self._mix(player, self._game.view(SpielState(state), player), state.legal_actions(player))

    def table(self) -> dict[str, list[tuple[Label, float]]]:
        """`{key: [(action, probability), ...]}` for the whole game.

        Keys are those of OpenSpiel's `TabularPolicy`: information states, or observations in a game that has none.
        """
        table: dict[str, list[tuple[Label, float]]] = {}
        clashes = set()
        for row, (player, view) in enumerate(self._layout.seated_views()):
            key, mix = self._game.state_key(str(view)), self._mix(player, view, self._layout.action_labels(row))
            if dict(table.setdefault(key, list(mix.items()))) != mix:
                clashes.add(key)
        if clashes:
            warn_caller(
                f"OpenSpiel gives one key to states that differ in their player or actions, as at {min(clashes)!r}. "
                f"The table has only the first, at {len(clashes):,} such keys. The policy itself tells them apart."
            )
        return table

    @cached_property
    def _layout(self) -> Layout:
        played = PlayedGame(self._game)
        return Layout(played.tree().views, played.machine, played.players)

    def _mix(self, player: int, view: Label, actions: Sequence[Label]) -> dict[Label, float]:
        shares = look_up(self._tables[player], view, actions) or [1 / len(actions)] * len(actions)
        return dict(zip(actions, shares, strict=True))
