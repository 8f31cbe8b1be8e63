"""Lays any strategy out on a game's own table of views."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from regretless.core.labels import Label, literal, text
from regretless.core.memories import Memories
from regretless.core.policy import Layout, Policy
from regretless.core.recall import Parts, parts_of
from regretless.core.spelling import positions
from regretless.core.strategy import Rows, Strategy, checked_rows, mix_over
from regretless.support.arrays import Ints, normalised, ranges
from regretless.support.errors import InputError, KindError, nearest

StrategyLike: TypeAlias = Strategy | Mapping[Any, Any] | Sequence[Mapping[Any, Any]] | str
NEEDS_RECALL = "The strategy goes by all that a player remembers, so it needs rl.remembering (--remember)."


def strategy_of(strategy: StrategyLike, players: int) -> Strategy:
    """With a table for each player, which goes by labels."""
    return Strategy._of_tables(tables_of(strategy, players))


def tables_of(strategy: StrategyLike, players: int) -> Sequence[Rows]:
    """A checked table for each player. "uniform" gives empty ones."""
    if isinstance(strategy, str) and strategy != "uniform":
        raise InputError(
            f"The only strategy with a name is 'uniform', not {strategy!r}. rl.load_strategy reads a file, and "
            "rl.search makes a search."
        )
    if isinstance(strategy, str):
        return [{}] * players
    if isinstance(strategy, Strategy):
        tables = strategy._tables
    elif isinstance(strategy, Mapping):
        tables = (checked_rows(strategy),)
    elif isinstance(strategy, list | tuple):
        tables = Strategy(strategy)._tables
    else:
        kind, hint = type(strategy).__name__, " Give its .strategy." * hasattr(strategy, "strategy")
        raise KindError(f"Expected a Strategy, a mapping, a function or 'uniform', not {kind}.{hint}")
    if 1 < len(tables) < players and isinstance(strategy, Strategy) and strategy._open_ended:
        tables += ({},) * (players - len(tables))
    if len(tables) not in (1, players):
        raise InputError(f"The strategy is for {len(tables)} players, but the game has {players}.{_seat_hint(tables)}")
    return tables * (players // len(tables))


def _seat_hint(tables: Sequence[Rows]) -> str:
    return " Players count from 0, and it has nothing for player 0." if not tables[0] and any(tables) else ""


def aligned(strategy: StrategyLike, layout: Layout) -> Policy:
    """`strategy` on the slots of `layout`. Views that it lacks are played uniformly, and marked unseen."""
    policy = strategy._policy if isinstance(strategy, Strategy) else None
    if policy is not None and policy.layout.views is layout.views:
        return policy
    if policy is not None and policy.layout.names._numbering == layout.names._numbering:
        sources = layout.views.slots_in(policy.layout.views, policy.layout.shared)
        if layout.names._has_own_keys or _uses_all(sources, policy):  # else labels are alike, but the games are not
            return _by_key(policy, layout, sources)
    if isinstance(strategy, str) and strategy == "uniform":
        return Policy(layout, normalised(np.zeros(layout.views.slots), layout.views.firsts))
    if memories := layout.names._memories:
        return _by_memory(strategy, layout, memories)
    tables = tables_of(strategy, layout.players)
    if policy is not None and policy.layout.names._remembers and not layout.names._remembers:
        own = {view for _, view in layout.seated_views()}  # a user's own views may be such memories
        if not all(view in own for table in tables for view in islice(table, 1)):
            raise InputError(NEEDS_RECALL)
    return _by_label(tables, layout)


def split_by_recall(strategy: StrategyLike, players: int, memories: Memories) -> Parts:
    seated = strategy if isinstance(strategy, Strategy) else strategy_of(strategy, players)
    return parts_of(seated, tables_of(seated, players), memories)


def by_last_view(strategy: StrategyLike, players: int, memories: Memories) -> StrategyLike | None:
    """The strategy as one of the plain game, unless it tells any memories apart."""
    if isinstance(strategy, str):
        return strategy
    if isinstance(strategy, Strategy) and strategy._policy and strategy._policy.layout.names._remembers:
        return None
    parts = split_by_recall(strategy, players, memories)
    return None if any(parts.by_memory) else parts.by_last_view


def _by_memory(strategy: StrategyLike, layout: Layout, memories: Memories) -> Policy:
    """Each memory is played as its last view is, unless the strategy has the whole of it."""
    plain, views = memories.plain_layout, layout.views
    assert plain is not None
    parts, tables = split_by_recall(strategy, layout.players, memories), tables_of(strategy, layout.players)
    forgetful = aligned(parts.by_last_view, plain)
    plain_rows = np.zeros((layout.players, len(memories.plain.views.labels)), np.int32)
    plain_rows[plain.views.seats, plain.views.keys[:, 0]] = np.arange(plain.views.rows)
    rows = plain_rows[views.seats, memories.last_views(views.keys)]
    weights = forgetful.probabilities[ranges(plain.views.firsts[rows], np.diff(views.firsts))]
    seen = np.ones(views.rows, bool) if forgetful.seen is None else forgetful.seen[rows]
    for player, whole in enumerate(parts.by_memory):
        sharing = [other for other, table in enumerate(tables) if table is tables[player]]
        for memory, key in whole.items():
            if (row := layout.row_of_memory(player, memory)) is not None:
                weights[layout.slots(row)] = mix_over(layout.action_labels(row), tables[player][key], memory)
                seen[row] = True
            elif memory not in memories.plain.views and all(layout.row_of_memory(p, memory) is None for p in sharing):
                raise InputError(f"The strategy has a view {literal(key)}, which player {player} does not.")
    return Policy(layout, normalised(weights, views.firsts), seen)


def _uses_all(sources: Ints, policy: Policy) -> bool:
    used = np.zeros(len(policy.probabilities) + 1, bool)  # the last takes the sources that are -1
    used[sources] = True
    return bool(used[:-1].all())


def _by_key(policy: Policy, layout: Layout, sources: Ints) -> Policy:
    firsts = layout.views.firsts
    first_sources = sources[firsts[:-1]]
    seen = first_sources >= 0
    if policy.seen is not None:
        source_rows = np.searchsorted(policy.layout.views.firsts, first_sources[seen], "right") - 1
        seen[seen] = policy.seen[source_rows]
    return Policy(layout, normalised(np.append(policy.probabilities, 0)[sources], firsts), seen)


def _by_label(tables: Sequence[Rows], layout: Layout) -> Policy:
    weights = np.zeros(layout.views.slots)
    seen = np.zeros(layout.views.rows, bool)
    for table in {id(table): table for table in tables}.values():  # one may serve several players
        players = [player for player, own in enumerate(tables) if own is table]
        rows = np.unique(np.concatenate([layout.rows_of(player) for player in players]))
        views = layout.view_labels(rows)
        lasts = [view[-1] for view in views] if layout.names._remembers else views  # type: ignore[index]
        known = list(dict.fromkeys(views + lasts))
        places = positions(table, known)
        keys: dict[Label, Label] = {}  # by view
        for key in table:
            if key not in places:
                whose = "the game" if tables[0] is tables[-1] else f"player {players[0]}"
                hint = nearest(text(key), map(text, known[:5000])) + _seat_hint(tables)
                raise InputError(f"The strategy has a view {literal(key)}, which {whose} does not.{hint}")
            if (view := known[places[key]]) not in keys or key == view:
                keys[view] = key
        for row, whole, last in zip(rows.tolist(), views, lasts, strict=True):
            if (view := whole if whole in keys else last) in keys:
                weights[layout.slots(row)] = mix_over(layout.action_labels(row), table[keys[view]], view)
                seen[row] = True
    return Policy(layout, normalised(weights, layout.views.firsts), seen)
