"""A spot's locks, on its tree: which hands must do what at each decision."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from regretless.cards.categories_by_name import Selection, read_selection
from regretless.cards.deck import HANDS, mask_of
from regretless.engines.vector.betting import Kind, PublicNode
from regretless.engines.vector.locks import NodeLock
from regretless.games.postflop.lines import Path, RuledOutError, action_named, actions_covered
from regretless.games.postflop.locks import Lock, Mix
from regretless.games.postflop.patterns import Pattern, read_pattern
from regretless.support.arrays import Flags, Floats
from regretless.support.errors import InputError

_MOST_NAMED = 5


class LaidLock(NamedTuple):
    pattern: Pattern
    hands: Selection
    mix: Floats  # [action][hand], or [action][0] where all its hands play alike; nothing but zeros if it forbids
    forbidden: Flags  # [action]

    @property
    def has_rows(self) -> bool:
        return bool(self.mix.shape[1] > 1)


class LockedPlay:
    """Where locks overlap, the later one holds. But forbidding an action frees no hand whose fixed mix lacks it."""

    def __init__(self, laid: list[LaidLock], board: Sequence[int], ranges: Floats) -> None:
        self.laid, self._board, self._ranges = laid, board, ranges
        self._by_line: dict[int, list[LaidLock]] = {}
        for lock in self.laid:
            self._by_line.setdefault(lock.pattern.line.number, []).append(lock)

    def summary(self) -> str:
        """For the notes of a solution that does not otherwise show them. Empty if there are none."""
        if not self.laid:
            return ""
        # A total leaves arrays at its decision, and at the same player's earlier ones.
        arrays = {(one.pattern.line.node.mover, *one.pattern.steps()) for one in self.laid if one.has_rows}
        on_the_way = {key[:length] for key in arrays for length in range(1, len(key))}
        main: list[Pattern] = []
        earlier: list[Pattern] = []
        for lock in self.laid:
            is_earlier = lock.has_rows and (lock.pattern.line.node.mover, *lock.pattern.steps()) in on_the_way
            (earlier if is_earlier else main).append(lock.pattern)
        held = f" The same player's earlier play is held too, on {_listed(earlier)}." * bool(earlier)
        return f"The spot has locks, so this is no equilibrium of the free game. They are on {_listed(main)}.{held}"

    def paths(self) -> Iterator[Path]:
        """Each locked decision, in real cards."""
        return iter(dict.fromkeys(path for lock in self.laid for path in lock.pattern.paths()))

    def at(self, path: Path, with_rows: bool = True) -> NodeLock | None:
        """Over the 1,326 hands. `with_rows` takes in the locks that give each hand a mix of its own."""
        locks = [lock for lock in self._by_line.get(path.line.number, ()) if lock.pattern.passes_through(path)]
        locks = [lock for lock in locks if with_rows or not lock.has_rows]
        if not locks:
            return None
        node = path.line.node
        fixed, allowed = np.zeros((len(node.children), len(HANDS))), np.ones((len(node.children), len(HANDS)))
        for lock in locks:
            chosen = lock.hands.on([*self._board, *path.cards]) & (self._ranges[node.mover] > 0)
            if lock.forbidden.any():
                freed = chosen & fixed[lock.forbidden].any(axis=0)
                fixed[:, freed], allowed[:, freed] = 0, 1
                allowed[np.ix_(lock.forbidden, chosen)] = 0
            else:
                chosen &= lock.mix.any(axis=0)
                fixed, allowed = np.where(chosen, lock.mix, fixed), np.where(chosen, 0, allowed)
        if not (fixed + allowed).any(axis=0).all():
            raise InputError(f"The locks on '{path}' forbid every action to some hands.")
        return NodeLock(fixed, allowed)

    def told_apart(self) -> tuple[list[int], list[Floats]]:
        """Sets of cards, and rows over the hands. A renaming of suits that changes none of them changes no lock."""
        cards = [mask_of(choice) for lock in self.laid for choice in lock.pattern.choices]
        rows: list[Floats] = []
        for lock in self.laid:
            if lock.pattern.is_open:
                rows += [hands.astype(np.float64) for hands in lock.hands.ranges]
                rows += list(lock.mix) if lock.has_rows else []
        for path in {path for lock in self.laid if not lock.pattern.is_open for path in lock.pattern.paths()}:
            rows += [row for part in self.at(path) or () for row in part]
        return cards, rows


def _listed(patterns: Sequence[Pattern]) -> str:
    lines = list(dict.fromkeys(f"'{str(pattern) or 'root'}'" for pattern in patterns))
    return "; ".join(lines[:_MOST_NAMED]) + f" and {len(lines) - _MOST_NAMED} more" * (len(lines) > _MOST_NAMED)


def laid_lock(lock: Lock, root: PublicNode, board: Sequence[int], chip: float, ranges: Floats) -> LaidLock:
    line, hands, mix = lock
    pattern = read_pattern(root, board, line, chip)
    where = f"In the lock on '{str(pattern) or 'root'}'"
    selection = hands_at(pattern, hands, board, ranges, where)
    return LaidLock(pattern, selection, *_by_action(pattern.line.node, mix, where, chip))


def hands_at(pattern: Pattern, hands: str, board: Sequence[int], ranges: Floats, where: str) -> Selection:
    """Once the pattern is known to end in a decision, at which the player can have some of them."""
    node = pattern.line.node
    if node.kind is not Kind.DECISION:
        hint = " A card comes next: name it, or write ? for any." * node.leads_on
        raise InputError(f"{where}, it is no player's turn.{hint}")
    selection = read_selection(hands)
    if not any(ranges[node.mover][selection.on([*board, *path.cards])].any() for path in pattern.paths()):
        raise RuledOutError(f"{where}, the player to act has none of the hands {hands}.")
    return selection


def _by_action(node: PublicNode, mix: Mix, where: str, chip: float) -> tuple[Floats, Flags]:
    """The `mix` and the `forbidden` of a LaidLock."""
    actions, names = list(node.children), [name for name, _ in mix]
    given = np.array([np.atleast_1d(share) for _, share in mix], np.float64)
    shares = np.zeros((len(actions), given.shape[1]))
    if not given.any():
        forbidden = np.isin(actions, [one for name in names for one in actions_covered(node, name, where, chip)])
        if forbidden.all():
            raise InputError(f"{where}, every action is forbidden.")
        return shares, forbidden
    has_rows = given.shape[1] > 1
    if has_rows and not any(names):
        if len(given) != len(actions):
            raise InputError(f"{where}, the array has {len(given)} rows, but the actions are: {', '.join(actions)}.")
        names = actions
    np.add.at(shares, [actions.index(action_named(node, name, where, chip)) for name in names], given)
    if has_rows:  # they are rounded, so their sums may be a little out
        shares /= np.where(shares.any(axis=0), shares.sum(axis=0), 1)
    return shares, np.zeros(len(actions), bool)
