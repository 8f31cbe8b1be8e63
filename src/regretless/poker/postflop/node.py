"""One point of a solved hand, in real cards."""

from functools import cached_property

import numpy as np

from regretless.engines.vector.betting import Kind
from regretless.engines.vector.public_states import PublicState, Values
from regretless.games.holdem.real_cards import cards_text, unblocked
from regretless.games.postflop.game import Postflop
from regretless.games.postflop.lines import LineLike, Path, steps_of
from regretless.games.postflop.sizes import PLAYERS, STREETS
from regretless.poker.postflop.hand_table import HandTable, hand_table
from regretless.support.arrays import Floats, Ints
from regretless.support.errors import InputError, unknown

_LEAST_REACH = 1e-25  # of the likeliest hand's; with much less, values would underflow in float32


class PostflopNode:
    """One point of a solved hand. Get one from `PostflopSolution.node`.

    Arrays run over `rl.cards.HANDS`, after the player (out of position first) or the action. They hold NaN for a hand
    that is not in the range, or that the board rules out.

    Attributes
    ----------
    line, board
        The actions and cards that lead here, and the whole board, as text.
    pot
        In chips.
    player
        Who is to act: 0 for out of position, 1 for in position, or None.
    actions
        What they may do.
    """

    def __init__(self, spot: Postflop, values: Values, streets: int, path: Path, state: PublicState) -> None:
        """`streets` is how many the solution has."""
        self._spot, self._values, self._streets, self._path, self._state = spot, values, streets, path, state
        self._node = path.line.node
        self.line = str(path)
        self.board = cards_text([*spot.board, *path.cards])
        self.player = self._node.mover if self._node.kind is Kind.DECISION else None
        self.actions = tuple(self._node.children) if self.player is not None else ()
        self.pot = sum(self._node.put_in)

    def __repr__(self) -> str:
        return f"<PostflopNode on {self.board} after {self.line!r}>"

    def __str__(self) -> str:
        state = f"{PLAYERS[self.player]} to act" if self.player is not None else "no one to act"
        return f"{self.board}, pot {self.pot:g}, {f'after {self.line}, ' * bool(self.line)}{state}"

    def then(self, line: LineLike) -> "PostflopNode":
        """Go on from here.

        Parameters
        ----------
        line
            More actions and cards, as in "call, Kh".

        Returns
        -------
        PostflopNode
            Where they lead.
        """
        path, state = self._path, self._state
        for step in steps_of(line):
            path = path.then(step, self._spot.board, self._spot.chip)
            if path.line.node.street >= self._streets:
                last = STREETS[self._streets - 1 - self._spot.stakes.streets]
                raise InputError(f"The solution was saved only up to the {last}, so it does not have '{path}'.")
            if path.line.moves[-1]:
                state = next(after for after in state.after_actions() if after.line == path.line)
            else:
                state = state.after_deal(self._spot.board_of(path))
        return PostflopNode(self._spot, self._values, self._streets, path, state)

    @cached_property
    def weights(self) -> Floats:
        """The range's weight, times how often the hand plays this way. 0 rather than NaN."""
        state, heaviest = self._state, self._spot.ranges.max(axis=1, keepdims=True)
        each = [self._by_hand(state.reaches[player] / state.hands(player)["copies"], player) for player in (0, 1)]
        return np.asarray(np.nan_to_num(each) * heaviest)

    @cached_property
    def strategy(self) -> Floats:
        """[action][hand]: its probability, for the player to act."""
        return self._by_hand(self._state.mixes, self._mover())

    @cached_property
    def equity(self) -> Floats:
        """The share of the pot against the opponent's range here, were there no more betting."""
        run_outs, state = self._spot.run_outs, self._state
        street, board, reaches = self._node.street, state.board, state.reaches
        shares = [self._per_matchup(run_outs.values(p, street, board, reaches[1 - p]), p) for p in (0, 1)]
        return np.asarray(np.clip(shares, 0, 1))

    @cached_property
    def ev(self) -> Floats:
        """The expected share of the pot as it stands, net of what the player puts in from here."""
        return np.array([self._expected(self._state, player) for player in (0, 1)])

    @cached_property
    def action_ev(self) -> Floats:
        """[action][hand]: the `ev` of taking it, for the player to act."""
        player = self._mover()
        return np.array([self._expected(after, player) for after in self._state.after_actions()])

    def table(self, by: str = "class", player: int | str | None = None) -> HandTable:
        """List a player's range here.

        Parameters
        ----------
        by
            A row for each "combination" or "class", or one for the whole "range".
        player
            "oop" or "ip", or 0 or 1. By default the player to act, or else the first.

        Returns
        -------
        HandTable
            Weights, equity and EV, and for the player to act, their strategy.
        """
        player = (self.player or 0) if player is None else player_named(player)
        figures = {"equity": self.equity[player], "ev": self.ev[player]}
        if player == self.player:
            figures |= dict(zip(self.actions, self.strategy, strict=True))
            figures |= {f"ev {action}": values for action, values in zip(self.actions, self.action_ev, strict=True)}
        return hand_table(by, self.weights[player], self._matchups(player), figures)

    def _mover(self) -> int:
        if self.player is None:
            raise InputError(f"After '{self.line}' it is no player's turn.")
        return self.player

    def _matchups(self, player: int) -> Floats:
        return np.asarray(self.weights[player] * self._opposition[player])

    @cached_property
    def _opposition(self) -> Floats:
        """[player][hand]: the opponent's reach that the hand does not block."""
        reaches = self.weights / self._spot.ranges.max(axis=1, keepdims=True)
        left = np.array([unblocked(reaches[1]), unblocked(reaches[0])])
        return np.asarray(np.where(left > _LEAST_REACH * reaches.max(axis=1, keepdims=True)[::-1], left, 0))

    @cached_property
    def _columns(self) -> list[Ints]:
        return [self._spot.columns(player, [1 << card for card in self._path.cards])[1] for player in (0, 1)]

    def _by_hand(self, by_column: Floats, player: int) -> Floats:
        absent = np.full((*by_column.shape[:-1], 1), np.nan)
        return np.asarray(np.concatenate([by_column, absent], axis=-1)[..., self._columns[player]])

    def _per_matchup(self, values: Floats, player: int) -> Floats:
        opposition = self._opposition[player]
        return np.asarray(self._by_hand(values, player) / np.where(opposition > 0, opposition, np.nan))

    def _expected(self, state: PublicState, player: int) -> Floats:
        paid = self._node.put_in[player] - self._spot.pot / 2
        return np.asarray(self._per_matchup(self._values.at(state, player), player) + paid)


def player_named(player: object) -> int:
    names = {"oop": 0, "ip": 1, "0": 0, "1": 1}
    if (name := str(player).strip().lower()) not in names:
        raise unknown("player", player, PLAYERS)
    return names[name]
