"""From how often a range acts in all, to which of its hands do: those that lose least by it move first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from regretless.games.holdem.real_cards import unblocked
from regretless.games.postflop.game import Postflop
from regretless.games.postflop.lines import Path, actions_covered, counting_from
from regretless.games.postflop.locked_play import hands_at
from regretless.games.postflop.locks import Lock, Tendency, plain_locks
from regretless.games.postflop.patterns import Pattern, read_pattern
from regretless.games.postflop.scopes import PLAYERS
from regretless.poker.postflop.node import PostflopNode, without
from regretless.support.arrays import Flags, Floats
from regretless.support.errors import InputError, TooLargeError

_MOST_DECISIONS = 200  # each keeps 1,326 numbers for every action in the spot's options


class Target(NamedTuple):
    """A tendency at one decision, in real cards."""

    path: Path
    hands: Flags
    totals: tuple[tuple[Flags, float], ...]  # some actions, and their share


def targets_of(spot: Postflop, tendency: Tendency) -> list[Target]:
    """One for each card that its wildcards stand for, where the player can have some of its hands."""
    with counting_from(spot.after):
        pattern = read_pattern(spot.root, spot.board, tendency.line, spot.chip)
        where, node = f"In the lock on '{pattern}'", pattern.line.node
        selection = hands_at(pattern, tendency.hands, spot.board, spot.ranges, where)
        covered = [actions_covered(node, name, where, spot.chip) for name, _ in tendency.totals]
    sets = np.array([np.isin(list(node.children), actions) for actions in covered])
    shares = [share for _, share in tendency.totals]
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
    return [Target(path, hands, tuple(zip(sets, shares, strict=True))) for path, hands in found if hands.any()]


class Tendencies:
    """Which hands move is judged by the EVs of the solution that the locks are put on."""

    def __init__(self, root: PostflopNode, tendencies: Sequence[Tendency]) -> None:
        self._root, self._stated = root, tendencies
        self._listed = [targets_of(root._spot, one) for one in tendencies]
        self._targets = sorted((one for own in self._listed for one in own), key=lambda one: len(one.path.line.moves))
        self._nodes = {target.path: root.then(target.path.steps()) for target in self._targets}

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
        """Locks that hit the totals, with the ranges that arrive in the solution that has this root."""
        mixes: dict[Path, Floats] = {}
        for path, hands, totals in self._targets:
            source, weights = self._nodes[path], _shares(root.then(path.steps()), hands, mixes)
            so_far = mixes.get(path, np.full_like(source.strategy, np.nan))
            mix = shifted(np.nan_to_num(source.strategy), np.nan_to_num(source._best_action_ev), weights, totals)
            mixes[path] = np.where(hands, mix, so_far)
        return _as_locks(mixes)

    def drift(self, root: PostflopNode) -> float:
        """How far the worst total is from its target there."""
        return max(abs(found - share) for target in self._targets for found, share, _ in _totals(root, target))

    def notes(self, root: PostflopNode) -> Iterator[str]:
        """Each tendency's totals in that solution, and what they were before."""
        spot = root._spot
        for tendency, targets in zip(self._stated, self._listed, strict=True):
            pattern: Pattern = read_pattern(spot.root, spot.board, tendency.line, spot.chip)
            now, before = (np.array([_totals(at, target) for target in targets]) for at in (root, self._root))
            totals = [
                f"{name} {_mean(now[:, place]):.1%} (it was {_mean(before[:, place]):.1%})"
                for place, (name, _) in enumerate(tendency.totals)
            ]
            where = f"After '{pattern}'" if pattern.line.moves else "At the start"
            hands = "" if tendency.hands == "any" else f" with {tendency.hands[:60]}"
            yield f"{where}, {PLAYERS[pattern.line.node.mover]} is locked{hands} to {', '.join(totals)}."


def shifted(mix: Floats, evs: Floats, weights: Floats, totals: Sequence[tuple[Flags, float]]) -> Floats:
    """The mix, moved at the least loss until some actions have their share. Arrays are [action][hand].

    A total that is met is not touched by later ones. With one total it is a fractional knapsack: a hand's part in an
    action that has too much may move to its best action among those that have too little, at a price of the difference
    in EV, and the cheapest parts go first. Parts of one price move together, so hands that differ only in suits do.
    """
    mix, is_open = mix.copy(), np.ones(len(mix), bool)
    for actions, share in totals:
        others = is_open & ~actions
        is_open = others
        lacking = share - float(mix[actions].sum(axis=0) @ weights)
        givers, takers = (others, actions) if lacking > 0 else (actions, others)
        if not (givers.any() and takers.any()):
            continue
        best = np.where(takers[:, None], evs, -np.inf).argmax(axis=0)
        prices = evs[givers] - evs[best, np.arange(len(best))]
        levels = np.unique(prices.ravel(), return_inverse=True)[1].reshape(prices.shape)
        supply = np.bincount(levels.ravel(), (mix[givers] * weights).ravel())
        wanted = abs(lacking) - (supply.cumsum() - supply)  # once the cheaper levels are used up
        taken = np.clip(np.divide(wanted, supply, out=(wanted > 0) * 1.0, where=supply > 0), 0, 1)
        moved = mix[givers] * taken[levels]
        mix[givers] -= moved
        mix[best, np.arange(len(best))] += moved.sum(axis=0)
    return mix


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


def _shares(node: PostflopNode, hands: Flags, mixes: dict[Path, Floats]) -> Floats:
    """The same, adding up to 1. If none of the hands gets there, each counts as it does in the first range."""
    matchups = _matchups(node, hands, mixes)
    weights = matchups if matchups.any() else node._spot.ranges[node._mover()] * hands
    return np.asarray(weights / weights.sum())


def _totals(root: PostflopNode, target: Target) -> list[tuple[float, float, float]]:
    """For each of its totals: what is played, what is asked for, and the weight of the decision."""
    node = root.then(target.path.steps())
    played, weight = np.nan_to_num(node.strategy) @ _shares(node, target.hands, {}), _matchups(node, target.hands, {})
    return [(float(played[actions].sum()), share, float(weight.sum())) for actions, share in target.totals]


def _mean(totals: Floats) -> float:
    played, _, weights = totals.T
    return float(np.average(played, weights=weights if weights.any() else None))


def _as_locks(mixes: dict[Path, Floats]) -> tuple[Lock, ...]:
    return plain_locks(
        [{str(path): dict(zip(path.line.node.children, mix, strict=True))} for path, mix in mixes.items()]
    )
