"""One point of a solved hand, in real cards."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from regretless.cards.deck import is_live
from regretless.engines.vector.betting import Kind
from regretless.engines.vector.public_states import PublicState, Values
from regretless.engines.vector.strategy import BEST_RESPONSE, EVALUATE
from regretless.games.holdem.real_cards import cards_text, unblocked
from regretless.games.postflop.lines import LineLike, Path, steps_of
from regretless.games.postflop.named_lines import with_cards
from regretless.games.postflop.scopes import PLAYERS, STREETS
from regretless.poker.postflop import accuracy
from regretless.poker.postflop.hand_table import HandTable, hand_table
from regretless.poker.postflop.walking import after_step
from regretless.support.arrays import Floats, Ints
from regretless.support.errors import InputError, unknown

if TYPE_CHECKING:
    from regretless.poker.postflop.solution import PostflopSolution

_LEAST_REACH = 1e-25  # of the likeliest hand's; with much less, values would underflow in float32


@dataclass(frozen=True, eq=False)
class Source:
    """What the nodes of one solution share."""

    solution: "PostflopSolution"
    values: Values
    stands_for: "PostflopNode | None" = None  # if it was solved on demand: its root, in the solution that lacks it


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

    def __init__(self, source: Source, path: Path, state: PublicState, parent: "PostflopNode | None" = None) -> None:
        """`path` and `parent` stay within the source's own tree."""
        self._source = source
        self._spot = source.solution._spot
        self._path = path
        self._state = state
        self._parent = parent
        self._node = path.line.node
        self._equities: dict[int, Floats] = {}
        self._cards = [*self._spot.board, *path.cards]
        earlier = source.stands_for.line if source.stands_for else ""
        self.line: str = ", ".join(filter(None, [earlier, str(path)]))
        self.board = cards_text(self._cards)
        self.player = self._node.mover if self._node.kind is Kind.DECISION else None
        self.actions = tuple(self._node.children) if self.player is not None else ()
        self.pot = sum(self._node.put_in)

    def __repr__(self) -> str:
        return f"<PostflopNode on {self.board} after {self.line!r}>"

    def __str__(self) -> str:
        state = f"{PLAYERS[self.player]} to act" if self.player is not None else "no one to act"
        opened = self._opened._spot
        line = ", then ".join(filter(None, [with_cards(opened.after, opened.board), self.line]))
        return f"{self.board}, pot {self.pot:g}, {f'after {line}, ' * bool(line)}{state}"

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
        node = self
        for step in steps_of(line):
            node = after_step(node, step)
        return node

    def solve(self, *, safe: bool = False, **keywords: Any) -> "PostflopSolution":
        """Solve again from this decision, with the ranges that arrive here.

        Where a range never takes one of the line's actions, every hand that could take it is assumed to. The
        solution's notes say so.

        Parameters
        ----------
        safe
            Improve play only so far as no hand of the rival gains by coming here, from anywhere in their first range.
        **keywords
            Those of `rl.postflop`: limits such as `target_pct`, and changes to the tree such as `bets` or `add_lines`.
            Their lines start from here.

        Returns
        -------
        PostflopSolution
            Its root is this node.
        """
        from regretless.poker.postflop.refining import solved_from  # it builds on solutions, which build on nodes

        return solved_from(self, safe, keywords)

    @cached_property
    def reach(self) -> float:
        """The probability that the players take this line's actions, given its cards."""
        first = self._source.stands_for or self
        dealt = matchup_weight(without(first._spot.ranges / first._heaviest, self._cards))
        return min(matchup_weight(self.weights / first._heaviest) / dealt, 1.0) if dealt else 0.0

    @cached_property
    def exploitability_pct(self) -> float | None:
        """The error from here on, given the ranges that arrive, as a percentage of this pot.

        It is the mean of what the two players gain by a best response, within any locks. It is None where the line is
        never reached, and on the saved streets of a file from 0.1.0 that lacks the later ones.
        """
        if not self.reach or not (matchups := float(self._reaches[0] @ self._opposition[0])):
            return None
        if not self._path.line.moves:
            return max(self._source.solution.exploitability_pct, 0.0)
        if not self._source.solution._knows_best_responses(self._node):
            return None
        values, state, total = self._source.values, self._state, self._spot.payoff_range[1]
        best = sum(values.summed(state, player, BEST_RESPONSE) for player in (0, 1)) / matchups
        if total is None or not any(self._node.decisions):  # otherwise the two EVs add up to it, with no traversal
            total = sum(values.summed(state, player, EVALUATE) for player in (0, 1)) / matchups
        return max(100 * (best - total) / 2 / self.pot, 0.0)

    @property
    def settled(self) -> bool | None:
        """Whether the error is within 0.5% of the pot, and at most 0.5% of the acting range is losing hands.

        Those lose over 1% of the pot against their best action. It is None where no one acts, or the error is unknown.
        """
        if self._fault:
            return False
        return None if self.player is None or self.exploitability_pct is None else True

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """In sentences: `reach` and `exploitability_pct`, and whatever limits the meaning of this node's figures."""
        never = " and ".join(name for name, own in zip(PLAYERS, self.weights, strict=True) if not own.any())
        why_unknown = f"no hand of {never} gets here" if never else "no two hands get here together"
        if self.reach:
            why_unknown = "the file was saved without best responses on its later streets"
        notes = [accuracy.summary(self.reach, self.exploitability_pct, why_unknown, bool(self._opened._refinement))]
        notes += self._notes_on_demand
        if self._fault:
            notes += [f"Play here is not settled: {self._fault}. {self._advice}"]
        return tuple(notes)

    @cached_property
    def weights(self) -> Floats:
        """The range's weight, times how often the hand plays this way. 0 rather than NaN."""
        return np.asarray(self._reaches * self._heaviest)

    @cached_property
    def strategy(self) -> Floats:
        """[action][hand]: its probability, for the player to act."""
        return self._by_hand(self._state.mixes, self._mover())

    @cached_property
    def equity(self) -> Floats:
        """The share of the pot against the opponent's range here, were there no more betting."""
        return np.array([self._equity_of(player) for player in (0, 1)])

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
            A row for each "combination", "class", "made hand" or "draw"; the last two together, as "category"; or one
            for the whole "range".
        player
            "oop" or "ip", or 0 or 1. By default the player to act, or else the first.

        Returns
        -------
        HandTable
            Weights, equity and EV, and for the player to act, their strategy and any marked losses.
        """
        player = (self.player or 0) if player is None else player_named(player)
        figures = {"equity": self._equity_of(player)}
        if player != self.player:
            figures["ev"] = self._expected(self._state, player)
        else:
            figures["ev"] = (self.strategy * self.action_ev).sum(axis=0)
            figures |= dict(zip(self.actions, self.strategy, strict=True))
            figures |= {f"ev {action}": values for action, values in zip(self.actions, self.action_ev, strict=True)}
            figures |= {"losing": self._is_losing, "loss": self._losses}
        table = hand_table(by, self._cards, self.weights[player], self._matchups(player), figures)
        losing, loss = (table.columns.pop(name, np.zeros(0)) for name in ("losing", "loss"))
        marked = {table.hands[row]: float(loss[row]) for row in np.flatnonzero(losing > accuracy.LOSING_SHARE)}
        worst_first = sorted(marked, key=marked.__getitem__, reverse=True)
        notes = self.notes
        if marked and worst_first != ["range"]:  # of which the node's own warning speaks
            notes += (accuracy.losses_warning(worst_first, "" if self._fault else self._advice),)
        return replace(table, losses={hand: marked[hand] for hand in worst_first}, notes=notes)

    @property
    def _opened(self) -> "PostflopSolution":
        """The solution that the user has, which is not the source's on a street that was solved on demand."""
        return (self._source.stands_for or self)._source.solution

    @property
    def _notes_on_demand(self) -> list[str]:
        if not (first := self._source.stands_for):
            return []
        street, solution = STREETS[len(first._cards) - 3], self._source.solution
        error = f"{solution.exploitability_pct:.3g}% of its pot"
        return [f"The {street} was not saved. It was solved on demand, to {error}.", *solution.notes]

    def _steps(self) -> list[tuple["PostflopNode", "PostflopNode"]]:
        """The nodes before and after each action or card on the way here, from the source's root."""
        return [*self._parent._steps(), (self._parent, self)] if self._parent else []

    @property
    def _advice(self) -> str:
        aim = self._source.solution._aim
        return accuracy.REFINE if self.line and aim != accuracy.SIMPLIFIED else accuracy.AT_THE_START[aim]

    @cached_property
    def _best_action_ev(self) -> Floats:
        """`action_ev`, if the hand plays its best from then on.

        After an action that a hand never takes, its average strategy is what the first iterations left there. So
        `action_ev` charges the action with later mistakes too: on a flop, up to half the pot.
        """
        if not self._source.solution._knows_best_responses(self._node):
            return self.action_ev
        return np.array([self._expected(after, self._mover(), BEST_RESPONSE) for after in self._state.after_actions()])

    @cached_property
    def _losses(self) -> Floats:
        """What each of the mover's hands loses against its best action. A locked hand has no other, and loses 0."""
        player, state = self._mover(), self._state
        action_values = np.array([self._source.values.at(after, player) for after in state.after_actions()])
        return self._per_matchup(state.best_of(action_values) - (action_values * state.mixes).sum(axis=0), player)

    @cached_property
    def _is_losing(self) -> Floats:
        """1 or 0 for each of the mover's hands."""
        return np.asarray(self._losses > self.pot * accuracy.LOSING_PCT / 100, np.float64)

    @cached_property
    def _fault(self) -> str:
        if self.player is None:
            return ""
        matchups = self._matchups(self.player)
        losing_share = float(matchups @ self._is_losing / (matchups.sum() or 1))
        return accuracy.fault(self.reach, self.exploitability_pct, losing_share)

    @cached_property
    def _reaches(self) -> Floats:
        """[player][hand]: the weights in the engine's units, in which each range's heaviest hand starts at 1."""
        state = self._state
        each = [self._by_hand(state.reaches[player] / state.hands(player)["copies"], player) for player in (0, 1)]
        return np.asarray(np.nan_to_num(each))

    @cached_property
    def _heaviest(self) -> Floats:
        """[player][0]: the weight that a reach of 1 stands for."""
        first = self._source.stands_for
        return np.asarray((first.weights if first else self._spot.ranges).max(axis=1, keepdims=True))

    def _equity_of(self, player: int) -> Floats:
        """One player's alone, since each takes a pass over the run-outs."""
        if player not in self._equities:
            state = self._state
            values = self._spot.run_outs.values(player, self._node.street, state.board, state.reaches[1 - player])
            self._equities[player] = np.asarray(np.clip(self._per_matchup(values, player), 0, 1))
        return self._equities[player]

    def _mover(self) -> int:
        if self.player is None:
            raise InputError(f"After '{self.line}' it is no player's turn.")
        return self.player

    def _matchups(self, player: int) -> Floats:
        return np.asarray(self.weights[player] * self._opposition[player])

    @cached_property
    def _opposition(self) -> Floats:
        """[player][hand]: the opponent's reach that the hand does not block."""
        reaches = self._reaches
        left = np.array([unblocked(reaches[1]), unblocked(reaches[0])])
        return np.asarray(np.where(left > _LEAST_REACH * reaches.max(axis=1, keepdims=True)[::-1], left, 0))

    @cached_property
    def _columns(self) -> list[Ints]:
        if self._parent and self._parent._path.cards == self._path.cards:
            return self._parent._columns
        return [self._spot.columns(player, [1 << card for card in self._path.cards])[1] for player in (0, 1)]

    def _by_hand(self, by_column: Floats, player: int) -> Floats:
        absent = np.full((*by_column.shape[:-1], 1), np.nan)
        return np.asarray(np.concatenate([by_column, absent], axis=-1)[..., self._columns[player]])

    def _per_matchup(self, values: Floats, player: int) -> Floats:
        opposition = self._opposition[player]
        return np.asarray(self._by_hand(values, player) / np.where(opposition > 0, opposition, np.nan))

    def _expected(self, state: PublicState, player: int, mode: str = EVALUATE) -> Floats:
        paid = self._node.put_in[player] - self._spot.root.put_in[player]
        return np.asarray(self._per_matchup(self._source.values.at(state, player, mode), player) + paid)


def without(weights: Floats, cards: list[int]) -> Floats:
    """Weights over the hands, with 0 for those that hold any of the cards."""
    return np.where(is_live(cards), weights, 0)


def matchup_weight(weights: Floats) -> float:
    """From [player][hand]: the weight of all the pairs of hands that can be dealt together."""
    return float(weights[0] @ unblocked(weights[1]))


def player_named(player: object) -> int:
    names = {"oop": 0, "ip": 1, "0": 0, "1": 1}
    if (name := str(player).strip().lower()) not in names:
        raise unknown("player", player, PLAYERS)
    return names[name]
