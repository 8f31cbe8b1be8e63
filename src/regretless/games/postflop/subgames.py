"""The spot that starts at a decision of another.

It keeps the other's pot, stack and sizes, and has the betting so far as its option `after`. So each size, cap and
rake works out as it did, and the tree is the other's subtree. Its `pot` and payoffs count from its own root, where the
players' parts of the pot may differ: at a node, a player has paid `node.put_in[player] - root.put_in[player]` since.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from regretless.cards.ranges import Range
from regretless.engines.vector.betting import Kind, PublicNode
from regretless.games.holdem.real_cards import cards_text
from regretless.games.postflop.game import OPTIONS, Postflop, plain_options
from regretless.games.postflop.lines import (
    PASSIVE,
    LineLike,
    Path,
    action_named,
    actions_meant,
    read_move,
    read_path,
    steps_of,
)
from regretless.games.postflop.locks import Lock, plain_locks
from regretless.games.postflop.named_lines import BETTING_VERBS, Edits, Walk, plain_lines, walk_after
from regretless.games.postflop.scopes import PLAYERS
from regretless.support.arrays import Floats
from regretless.support.checks import known_options
from regretless.support.errors import InputError
from regretless.support.warning import warn_caller

FIXED_OPTIONS = ("board", "oop", "ip", "pot", "stack", "after")  # by the decision
_Actions = tuple[str, ...]


def options_from(options: Mapping[str, Any], path: Path, weights: Floats, **changes: Any) -> dict[str, Any]:
    """The plain options of the spot that starts at `path`, where the ranges `weights` arrive, as [player][hand].

    `changes` replace options, but `locks`, `add_lines` and `remove_lines`, which start from the new root, join those
    that lie below it. Of those, any that a changed tree has no place for is dropped: a lock, with a warning.
    """
    known_options("postflop", changes, OPTIONS)
    if fixed := [name for name in FIXED_OPTIONS if name in changes]:
        raise InputError(f"{fixed[0]} cannot be changed when a spot is solved from one of its nodes, which fixes it.")
    if path.line.node.kind is not Kind.DECISION:
        raise InputError(f"After '{path}' it is no player's turn, so no spot starts there.")
    options = OPTIONS | plain_options(OPTIONS | dict(options))
    whole, actions = Postflop.of(**options), tuple(filter(None, path.line.moves))
    board = [*whole.board, *path.cards]
    ranges = {name: Range(np.minimum(own, 1)).without(board) for name, own in zip(PLAYERS, weights, strict=True)}
    if empty := [name for name, hands in ranges.items() if not hands.weights.any()]:
        raise InputError(f"No hand of {empty[0]} plays '{path}', so there is no range to solve it with.")
    added, removed = (_below(_named(whole, options, name), actions) for name in ("add_lines", "remove_lines"))
    own_added, own_removed = (plain_lines(name, changes.get(name)) for name in ("add_lines", "remove_lines"))
    after = [*walk_after(whole.rules, whole.after).actions, *actions]
    part = options | changes | ranges | {"board": cards_text(board), "after": after, "locks": ()}
    part = OPTIONS | plain_options(part | {"add_lines": [*added, *own_added], "remove_lines": None})

    if removed:
        spot = Postflop.of(**part)
        restored = _named(spot, part, "add_lines")[len(added) :]
        removed = [line for line in removed if _reached(spot.root, line) and not _below(restored, line, or_at=True)]
    part = OPTIONS | plain_options(part | {"remove_lines": [*removed, *own_removed]})
    locks = tuple(_locks_below(whole, options["locks"], path, Postflop.of(**part))) if options["locks"] else ()
    return plain_options(part | {"locks": locks + plain_locks(changes.get("locks"))})


def split_line(spot: Postflop, line: LineLike) -> tuple[Path, list[str]]:
    """The longest start of a line that is in the tree, and the steps that are left, if any.

    The first of those is a legal bet or raise, under the name that it has once it is in `add_lines`. Anything else
    that is not in the tree is an error.
    """
    path, steps = read_path(spot.root, spot.board, ""), steps_of(line)
    for taken, step in enumerate(steps):
        node, move = path.line.node, read_move(step)
        is_sized = move.verb in BETTING_VERBS and (move.amount or move.verb == "all in")
        if node.kind is Kind.DECISION and is_sized and not actions_meant(node, step, f"After '{path}'", spot.chip):
            walk = Walk(spot.rules, spot.start, Edits(), f"the line {', '.join(steps)!r}")
            for action in (*filter(None, path.line.moves), step):
                walk.take_any(action)
            step = walk.actions[-1]
            if step not in node.children:
                return path, [step, *steps[taken + 1 :]]
        path = path.then(step, spot.board, spot.chip)
    return path, []


def has_new_bet(spot: Postflop, line: LineLike) -> bool:
    """Whether a line leaves the tree by a legal bet or raise."""
    try:
        return bool(split_line(spot, line)[1])
    except InputError:
        return False


def _named(spot: Postflop, options: Mapping[str, Any], name: str) -> list[_Actions]:
    """The spot's `add_lines` or `remove_lines`, with each action as the tree names it."""
    edits = Edits()  # filled in the order in which the spot read them, on which the meaning of a bare `bet` depends
    found: dict[str, list[_Actions]] = {"add_lines": [], "remove_lines": []}
    for option, take in ("add_lines", Walk.take_any), ("remove_lines", Walk.take_listed):
        for line in options[option] or ():
            walk = Walk(spot.rules, spot.start, edits, option)
            for step in steps_of(line):
                take(walk, step)
            found[option].append(tuple(walk.actions))
    return found[name]


def _below(lines: Sequence[_Actions], start: _Actions, or_at: bool = False) -> list[_Actions]:
    """What follows `start`, in those lines that go on from it."""
    return [line[len(start) :] for line in lines if line[: len(start)] == start and (or_at or line != start)]


def _reached(node: PublicNode, actions: Sequence[str]) -> PublicNode | None:
    """Where they lead, past any deal. None if they are not in the tree."""
    for action in actions:
        if action not in node.children:
            return None
        node = node.children[action]
        node = node.children[""] if node.leads_on else node
    return node


def _locks_below(whole: Postflop, locks: Sequence[Lock], start: Path, part: Postflop) -> Iterator[Lock]:
    """Those that lie at or below `start` and still have a hand to hold, with their lines from there."""
    depth = len(start.line.moves)
    for (_, hands, mix), (pattern, selection, shares, forbidden) in zip(locks, whole.locked.laid, strict=True):
        node = pattern.line.node
        below = (path for path in pattern.paths() if path.cards[: len(start.cards)] == start.cards)
        held = (part.ranges[node.mover][selection.on([*whole.board, *path.cards])].any() for path in below)
        if not (pattern.passes_through(start) and any(held)):
            continue
        if forbidden.any():  # a bare `bet` or `raise` stays so, to cover new sizes too
            mix = tuple((_unless_bare(node, name, whole.chip), share) for name, share in mix)
        else:
            played = [(action, row) for action, row in zip(node.children, shares.tolist(), strict=True) if any(row)]
            mix = tuple((action, tuple(row) if row[1:] else row[0]) for action, row in played)
        there = _reached(part.root, list(filter(None, pattern.line.moves[depth:])))
        if there and all(name in there.children or _is_bare_there(there, name) for name, _ in mix):
            yield ", ".join(pattern.steps()[depth:]), hands, mix
        else:
            warn_caller(f"The lock on '{pattern}' is left out, since the changed tree lacks its line or its actions.")


def _unless_bare(node: PublicNode, typed: str, chip: float) -> str:
    move = read_move(typed)
    return move.verb if move.verb in ("bet", "raise") and not move.amount else action_named(node, typed, "", chip)


def _is_bare_there(node: PublicNode, name: str) -> bool:
    return name in ("bet", "raise") and any(action not in PASSIVE for action in node.children)
