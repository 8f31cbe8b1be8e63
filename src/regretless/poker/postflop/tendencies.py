"""From how often a range acts in all, to which of its hands do: those that lose least by it move first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from regretless.games.holdem.real_cards import unblocked
from regretless.games.postflop.game import Postflop
from regretless.games.postflop.lines import Path, actions_covered, counting_from
from regretless.games.postflop.locked_play import LaidLock, hands_at
from regretless.games.postflop.locks import Lock, Tendency, plain_locks
from regretless.games.postflop.patterns import Pattern, read_pattern
from regretless.games.postflop.scopes import PLAYERS
from regretless.poker.postflop.node import PostflopNode, without
from regretless.support.arrays import Flags, Floats
from regretless.support.errors import InputError, TooLargeError

_MOST_DECISIONS = 200  # each keeps 1,326 numbers for every action in the spot's options


class Total(NamedTuple):
    """One share of a tendency, at one decision in real cards."""

    path: Path
    hands: Flags
    actions: Flags
    share: float


def totals_of(spot: Postflop, tendency: Tendency) -> list[list[Total]]:
    """For each of its shares, one for each card that its wildcards stand for, where the player has some such hand."""
    with counting_from(spot.after):
        pattern = read_pattern(spot.root, spot.board, tendency.line, spot.chip)
        where, node = f"In the lock on '{str(pattern) or 'root'}'", pattern.line.node
        selection = hands_at(pattern, tendency.hands, spot.board, spot.ranges, where)
        covered = [actions_covered(node, name, where, spot.chip) for name, _ in tendency.shares]
    sets = np.array([np.isin(list(node.children), actions) for actions in covered])
    shares = [share for _, share in tendency.shares]
    if sets.sum(axis=0).max() > 1:
        raise InputError(f"{where}, an action has two totals.")
    if sets.any(axis=0).all() and abs(sum(shares) - 1) > 1e-6:
        raise InputError(f"{where}, every action has a total, so they must add up to 1, not {sum(shares):g}.")
    paths = list(pattern.paths())
    if len(paths) > _MOST_DECISIONS:
        raise TooLargeError(
            f"{where}, the total would hold on {len(paths):,} boards, and the most is {_MOST_DECISIONS}. Name one of "
            "the cards, or start from the turn."
        )
    found = [(path, selection.on([*spot.board, *path.cards]) & (spot.ranges[node.mover] > 0)) for path in paths]
    return [
        [Total(path, hands, actions, share) for path, hands in found if hands.any()]
        for actions, share in zip(sets, shares, strict=True)
    ]


def replaced_by(tendencies: Sequence[Tendency], spot: Postflop) -> list[bool]:
    """For each of the spot's locks, whether it is what an older total left behind where these now hold.

    That is an array on some of their hands, and any that only keeps the same player's range on the way there.
    """
    totals = [total for tendency in tendencies for share in totals_of(spot, tendency) for total in share]
    arrays = {place: lock for place, lock in enumerate(spot.locked.laid) if lock.has_rows}
    gone = {place for place, lock in arrays.items() if any(_covers(lock, total) for total in totals)}
    for place in sorted(arrays, key=lambda place: -len(arrays[place].pattern.line.moves)):
        later = {other for other in arrays if _leads_to(arrays[place].pattern, arrays[other].pattern)}
        if later and later <= gone:
            gone.add(place)
    return [place in gone for place in range(len(spot.locked.laid))]


def _covers(lock: LaidLock, total: Total) -> bool:
    is_there = lock.pattern.line == total.path.line and lock.pattern.passes_through(total.path)
    return is_there and bool(lock.mix[:, total.hands].any())


def _leads_to(one: Pattern, other: Pattern) -> bool:
    """Whether the first is an earlier decision of the same player, on the way to the second."""
    steps, is_own = one.steps(), one.line.node.mover == other.line.node.mover
    return is_own and one.line != other.line and other.steps()[: len(steps)] == steps


class Tendencies:
    """Which hands move is judged by the EVs of the solution that has this root, whose spot has all the other locks."""

    def __init__(self, root: PostflopNode, tendencies: Sequence[Tendency]) -> None:
        self._root, self._stated = root, tendencies
        self._listed = [totals_of(root._spot, one) for one in tendencies]
        totals = [total for tendency in self._listed for share in tendency for total in share]
        # An earlier decision sets the range of a later one, and fewer hands leave less room to meet a total.
        self._totals = sorted(totals, key=lambda total: (len(total.path.line.moves), int(total.hands.sum())))
        self._nodes = {total.path: root.then(total.path.steps()) for total in totals}

    def earlier_play(self) -> tuple[Lock, ...]:
        """Locks that keep the range with which each player arrives. Otherwise they would dodge the tendency."""
        kept = {
            before._path: before.strategy
            for node in self._nodes.values()
            for before, _ in node._steps()
            if before.player == node.player and len(before.actions) > 1
        }
        return _as_locks(kept)

    def fitted(self, root: PostflopNode) -> tuple[Lock, ...]:
        """Locks that meet the totals, with the ranges that arrive in the solution that has this root."""
        mixes: dict[Path, Floats] = {}  # NaN for a hand that no total is about
        is_open = {path: _open_to_totals(node) for path, node in self._nodes.items()}
        for total in self._totals:
            path, source = total.path, self._nodes[total.path]
            weights, _ = _shares(root.then(path.steps()), total.hands, mixes)
            so_far = mixes.get(path, np.full_like(source.strategy, np.nan))
            mix = np.nan_to_num(np.where(np.isnan(so_far), source.strategy, so_far))
            mix = shifted(
                mix, np.nan_to_num(source._best_action_ev), weights, is_open[path], total.actions, total.share
            )
            found = float(mix[total.actions].sum(axis=0) @ weights)
            if root is self._root and abs(found - total.share) > 1e-6:
                raise InputError(
                    f"In the lock on '{path}', the other locks there leave a total of {found:.1%} at best, not "
                    f"{total.share:.1%}."
                )
            mixes[path] = np.where(total.hands, mix, so_far)
            is_open[path][np.ix_(total.actions, total.hands)] = False
        return _as_locks(mixes)

    def drift(self, root: PostflopNode) -> float:
        """How far the worst total is from its share there."""
        return max(abs(_played(root, total)[0] - total.share) for total in self._totals)

    def notes(self, root: PostflopNode, before: PostflopNode) -> Iterator[str]:
        """Each tendency's totals in two solutions."""
        spot = root._spot
        for tendency, listed in zip(self._stated, self._listed, strict=True):
            pattern = read_pattern(spot.root, spot.board, tendency.line, spot.chip)
            shares = [
                f"{name} {_mean(root, totals):.1%} (it was {_mean(before, totals):.1%})"
                for (name, _), totals in zip(tendency.shares, listed, strict=True)
            ]
            where = f"After '{pattern}'" if pattern.line.moves else "At the start"
            hands = "" if tendency.hands == "any" else f" with {tendency.hands[:60]}"
            yield f"{where}, {PLAYERS[pattern.line.node.mover]} is locked{hands} to {', '.join(shares)}."


def shifted(mix: Floats, evs: Floats, weights: Floats, is_open: Flags, actions: Flags, share: float) -> Floats:
    """The mix, moved at the least loss until some actions have their share, or as near to that as it can get.

    Arrays are [action][hand], and only what `is_open` changes. It is a fractional knapsack: a hand's part in an action
    that has too much may move to its best action among those that have too little, at a price of the difference in EV,
    and the cheapest parts go first. Parts of one price move together, so hands that differ only in suits do.
    """
    lacking, hands = share - float(mix[actions].sum(axis=0) @ weights), np.arange(mix.shape[1])
    takes = is_open & (actions == (lacking > 0))[:, None]
    gives = is_open & ~takes & takes.any(axis=0)
    best = np.where(takes, evs, -np.inf).argmax(axis=0)
    levels = np.unique((evs - evs[best, hands]).ravel(), return_inverse=True)[1].reshape(mix.shape)  # of price
    supply = np.bincount(levels.ravel(), (mix * gives * weights).ravel())
    wanted = abs(lacking) - (supply.cumsum() - supply)  # once the cheaper levels are used up
    taken = np.clip(wanted, 0, supply) / np.where(supply > 0, supply, 1) + (supply == 0) * (wanted > 0)
    moved = mix * gives * taken[levels]
    result: Floats = mix - moved
    result[best, hands] += moved.sum(axis=0)
    return result


def _open_to_totals(node: PostflopNode) -> Flags:
    """[action][hand]: what is neither forbidden nor fixed. Arrays do not count, so a total may replace an older one."""
    lock = node._spot.locked.at(node._path, with_rows=False)
    return lock.allowed > 0 if lock else np.ones(node.strategy.shape, bool)


def _matchups(node: PostflopNode, hands: Flags, mixes: dict[Path, Floats]) -> Floats:
    """What each of the mover's hands counts for at the node, as in its table, if `mixes` are played on the way."""
    weights = without(node._spot.ranges, node._cards)
    for before, after in node._steps():
        if before.player is not None:
            action = before.actions.index(after._path.line.moves[-1])
            played = mixes.get(before._path, before.strategy)[action]
            weights[before.player] *= np.nan_to_num(np.where(np.isnan(played), before.strategy[action], played))
    own, rivals = weights[node._mover()] * hands, weights[1 - node._mover()]
    return next((found for found in (own * unblocked(rivals), own) if found.any()), np.zeros(len(own)))


def _shares(node: PostflopNode, hands: Flags, mixes: dict[Path, Floats]) -> tuple[Floats, float]:
    """The same as shares of 1, and their sum before. If no hand gets there, each counts as in the first range."""
    matchups = _matchups(node, hands, mixes)
    weights = matchups if matchups.any() else node._spot.ranges[node._mover()] * hands
    return np.asarray(weights / weights.sum()), float(matchups.sum())


def _played(root: PostflopNode, total: Total) -> tuple[float, float]:
    """How often its actions are taken in that solution, and the weight of its decision."""
    node = root.then(total.path.steps())
    shares, weight = _shares(node, total.hands, {})
    return float(np.nan_to_num(node.strategy[total.actions]).sum(axis=0) @ shares), weight


def _mean(root: PostflopNode, totals: list[Total]) -> float:
    played, weights = np.array([_played(root, total) for total in totals]).T
    return float(np.average(played, weights=weights if weights.any() else None))


def _as_locks(mixes: dict[Path, Floats]) -> tuple[Lock, ...]:
    return plain_locks(
        [{str(path): dict(zip(path.line.node.children, mix, strict=True))} for path, mix in mixes.items()]
    )
