"""What every algorithm produces."""

import math
import numbers
import random
from collections.abc import ItemsView, Iterator, Mapping, Sequence, ValuesView
from itertools import chain, islice
from typing import Any, TypeVar

from regretless.core.labels import Label, canonical, literal, texts
from regretless.core.mix_text import describe_mix, mix_grid
from regretless.core.policy import MemoryRows, Policy, PolicyRows
from regretless.core.spelling import as_read, key_for, like, positions
from regretless.core.view_groups import Items, Values
from regretless.support.checks import iterated, whole_number
from regretless.support.errors import InputError, KindError, TooLargeError, UnknownViewError
from regretless.support.grids import as_html
from regretless.support.numerals import readings
from regretless.support.printing import printable

Action = TypeVar("Action")
Rows = Mapping[Label, Mapping[Label, float]]

_SUM_TOLERANCE = 0.002  # admits 0.333 three times
_ROWS_PRINTED = 60
MOST_LISTED = 10_000_000  # views of one player


class Mix(dict[Label, float]):
    """The probability of each action. Enums find their labels."""

    def __missing__(self, action: Any) -> float:
        if (label := canonical(action)) not in self:
            raise KeyError(action)
        return self[label]


class Strategy(Mapping[Any, Mix]):
    """A mapping from views to `{action: probability}`, with a table for each player. It can be pickled.

    `strategy[view]` refuses a view that players play differently: use `strategy.player(i)[view]`.

    Parameters
    ----------
    players
        A list with a `{view: {action: probability}}` mapping for each player. A probability may be written as "1/3" or
        "25%", and each view's must add up to 1.
    """

    _tables: tuple[Rows, ...]
    _policy: Policy | None = None  # the same strategy as arrays, where an engine made it
    _open_ended = False  # it came from a CSV file, which cannot list a last player who never moves
    _views_are_apart = False  # it is known that no two players have a view in common

    def __init__(self, players: Sequence[Mapping[Any, Mapping[Any, float]]]) -> None:
        if isinstance(players, str) or not isinstance(players, Sequence) or not players:
            raise KindError("A Strategy is made from a list with one {view: mix} mapping for each player.")
        self._tables = tuple(checked_rows(rows) for rows in players)

    @classmethod
    def _of_tables(cls, tables: Sequence[Rows], policy: Policy | None = None) -> "Strategy":
        strategy = cls.__new__(cls)
        strategy._tables, strategy._policy = tuple(tables), policy
        return strategy

    @classmethod
    def _of_policy(cls, policy: Policy) -> "Strategy":
        players, rows = policy.layout.players, MemoryRows if policy.layout.names._memories else PolicyRows
        if policy.layout.shared:
            return cls._of_tables([rows(policy, 0)] * players, policy)
        return cls._of_tables([rows(policy, player) for player in range(players)], policy)

    @property
    def players(self) -> int:
        """How many tables it has."""
        return len(self._tables)

    def player(self, index: int) -> Mapping[Any, Mix]:
        """One player's table.

        Parameters
        ----------
        index
            The player, from 0.

        Returns
        -------
        Mapping
            From their views to `{action: probability}`.
        """
        return Strategy._of_tables([self._tables[whole_number("player", index, 0, self.players - 1)]])

    def choose(self, player: int, view: Any, actions: Sequence[Action], rng: random.Random | None = None) -> Action:
        """Draw a move. A view that the strategy does not know is played uniformly.

        Parameters
        ----------
        player
            Who is to move, from 0.
        view
            What they know.
        actions
            The legal actions.
        rng
            A `random.Random`. By default, the module's own.

        Returns
        -------
        action
            One of `actions`.
        """
        if not (actions := list(iterated(actions, "a list of actions"))):
            raise InputError(f"There are no actions to choose from at view {view!r}.")
        table = self._tables[0 if self.players == 1 else whole_number("player", player, 0, self.players - 1)]
        return (rng or random).choices(actions, look_up(table, canonical(view), list(map(canonical, actions))))[0]

    def greedy(self) -> "Strategy":
        """Returns the strategy that always plays the most likely move. Ties are shared."""
        if self._policy is not None:
            return Strategy._of_policy(self._policy.greedy())
        return Strategy._of_tables(
            [like(table, ((view, likeliest(mix)) for view, mix in table.items())) for table in self._tables]
        )

    def items(self) -> ItemsView[Any, Mix]:
        """Returns each view with its mix. This is much quicker than looking them up one by one."""
        return Items(self, self._pairs)

    def values(self) -> ValuesView[Mix]:
        """Returns each view's mix."""
        return Values(self)

    def __getitem__(self, view: Any) -> Mix:
        label = canonical(view)
        mixes = [table[label] for table in self._distinct_tables() if label in table]
        if not mixes:
            raise UnknownViewError(f"The strategy has no view {literal(label)}.")
        if any(mix != mixes[0] for mix in mixes):
            raise InputError(
                f"Players differ in how they play the view {literal(label)}. Use strategy.player(i)[view]."
            )
        return Mix(mixes[0])

    def __contains__(self, view: object) -> bool:
        return any(canonical(view) in table for table in self._distinct_tables())

    def __iter__(self) -> Iterator[Label]:
        tables = self._distinct_tables()
        if self._policy and self._policy.layout.names._memories:  # too many to hold at once
            return (view for at, own in enumerate(tables) for view in own if not any(view in t for t in tables[:at]))
        return iter(tables[0] if len(tables) == 1 else dict.fromkeys(chain(*tables)))

    def __len__(self) -> int:
        tables = self._distinct_tables()
        if self._policy and self._policy.layout.names._memories:
            return self._policy.layout.views.distinct_keys()
        return len(tables[0]) if len(tables) == 1 else sum(1 for _ in self)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Strategy):
            return self._tables == other._tables
        return super().__eq__(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return Strategy._of_tables, (self._tables,)

    def __repr__(self) -> str:
        return f"<Strategy with {view_count(self):,} views>"

    def __str__(self) -> str:
        tables = self._distinct_tables()
        lines = []
        for player, table in enumerate(tables):
            if len(tables) > 1:
                lines.append(f"Player {player}")
            shown = dict(islice(table.items(), _ROWS_PRINTED))
            names = list(map(printable, texts(list(shown))))
            width = max(map(len, names), default=0)
            lines += [f"{name:<{width}} | {describe_mix(mix)}" for name, mix in zip(names, shown.values(), strict=True)]
            if len(table) > len(shown):
                lines.append(f"... and {len(table) - len(shown):,} more")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        tables = self._distinct_tables()
        shown = [dict(islice(table.items(), _ROWS_PRINTED // len(tables) + 1)) for table in tables]
        grids = [mix_grid(f"Player {at}" if shown[1:] else "View", mixes) for at, mixes in enumerate(shown)]
        left_out = view_count(self) - sum(map(len, shown))
        return as_html(grids, [f"… and {left_out:,} more views"] if left_out else [])

    def _pairs(self) -> Iterator[tuple[Label, Mix]]:
        tables = self._distinct_tables()
        if len(tables) > 1 and not self._views_are_apart:
            return ((view, self[view]) for view in self)
        return ((view, Mix(mix)) for table in tables for view, mix in table.items())

    def _distinct_tables(self) -> list[Rows]:
        return list({id(table): table for table in self._tables}.values())


def view_count(strategy: Strategy) -> int:
    """Of all the players. Unlike len(), it lists none, and counts a view once for each table that has it."""
    return sum(map(len, strategy._distinct_tables()))


def require_listable(table: Rows) -> None:
    if len(table) > MOST_LISTED:
        raise TooLargeError(
            f"A player has {len(table):,} views, and at most {MOST_LISTED:,} can be listed or searched. Ask for a "
            "view by its whole name, or keep the strategy as a saved run."
        )


def mix_over(actions: Sequence[Label], mix: Mapping[Label, float], view: Label) -> list[float]:
    """The probabilities of `mix` in the order of `actions`."""
    places = positions(mix, actions)
    shares = [0.0] * len(actions)
    for action, share in mix.items():
        if action not in places:
            raise InputError(
                f"At view {literal(view)} the strategy plays {literal(action)}, but the actions there are "
                f"{', '.join(map(literal, actions))}."
            )
        shares[places[action]] += share
    return shares


def look_up(table: Rows, view: Label, actions: Sequence[Label]) -> list[float] | None:
    """The probability of each action, if the table has the view or the text that stands for it."""
    for key in key_for(table, view):
        return mix_over(actions, table[key], view)
    return None


def likeliest(mix: Mapping[Label, float]) -> dict[Label, float]:
    most = max(mix.values())
    ties = sum(share == most for share in mix.values())
    return like(mix, ((action, (share == most) / ties) for action, share in mix.items()))


def from_text(strategy: Strategy) -> Strategy:
    """Marks the labels of a strategy that has just been read as a file's text: see spelling.py."""
    strategy._tables = tuple(as_read({view: as_read(mix) for view, mix in rows.items()}) for rows in strategy._tables)
    return strategy


def checked_rows(rows: object) -> Rows:
    if not isinstance(rows, Mapping):
        raise KindError(f"A strategy maps views to {{action: probability}}, but this is {type(rows).__name__}.")
    return {canonical(view): checked_mix(view, mix) for view, mix in rows.items()}


def checked_mix(view: object, mix: object, at: str = "At view") -> dict[Label, float]:
    """`at` comes before the view in an error."""
    if not (type(mix) is dict or isinstance(mix, Mapping)):
        raise InputError(f"{at} {view!r} the strategy needs {{action: probability}}, not {mix!r}.")
    shares = {canonical(action): checked_probability(at, view, action, share) for action, share in mix.items()}
    total = math.fsum(shares.values())
    if abs(total - 1) > _SUM_TOLERANCE:
        raise InputError(f"{at} {view!r} the probabilities add up to {total:g}, not 1.")
    return shares if abs(total - 1) < 1e-12 else {action: share / total for action, share in shares.items()}


def checked_probability(at: str, view: object, action: object, share: object) -> float:
    if type(share) is float and 0 <= share <= 1:  # much quicker than asking the abstract classes
        return share
    try:
        if isinstance(share, str):
            number = min(readings(share).values(), default=math.nan)  # 1,000 can only mean 1 here
        else:
            number = float(share) if isinstance(share, numbers.Real) else math.nan
    except (ValueError, ArithmeticError):
        number = math.nan
    if not -1e-12 <= number <= 1 + _SUM_TOLERANCE:
        raise InputError(f"{at} {view!r} action {action!r} has probability {share!r}, not one from 0 to 1 (or 100%).")
    return max(number, 0.0)
