"""A solution's figures at one line, on each card that its wildcards stand for."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from regretless.engines.vector.betting import Kind, PublicNode
from regretless.games.holdem.real_cards import CARD_NAMES
from regretless.games.postflop.game import Postflop
from regretless.games.postflop.lines import LineLike, counting_from
from regretless.games.postflop.patterns import ANY_CARD, Pattern, read_pattern
from regretless.games.postflop.scopes import PLAYERS
from regretless.poker.postflop import accuracy
from regretless.poker.postflop.board_table import AFTER, CARDS, FIGURES, BoardReport, BoardRow, BoardTable, mean_of
from regretless.poker.postflop.node import PostflopNode
from regretless.poker.postflop.walking import after_any_step
from regretless.support.errors import InputError


def pattern_over_cards(spot: Postflop, line: LineLike) -> Pattern:
    """A line with no wildcard goes on by checks or a call, to whichever card comes next."""
    with counting_from(spot.after):
        typed = pattern = read_pattern(spot.root, spot.board, line, spot.chip)
    while not pattern.is_open:
        node = pattern.line.node
        passive = [action for action in node.children if action in ("check", "call")]
        if node.kind is not Kind.DEAL and not passive:
            where = f"After '{typed}'" if typed.line.moves else "In this spot"
            hint = f" To go over a card of the line, write {ANY_CARD} in its place." * bool(typed.names)
            raise InputError(f"{where} no card is to come.{hint}")
        pattern = pattern.then(passive[0] if passive else ANY_CARD, spot.board, spot.chip)
    return pattern


def card_table(root: PostflopNode, line: LineLike, by: object) -> BoardTable:
    pattern = pattern_over_cards(root._spot, line)
    CARDS.groupings(by)  # so that a wrong one fails before the work
    rows, pot = list(rows_of(root, pattern)), sum(pattern.line.node.put_in)
    error = mean_of(rows, pot)["exploitability_pct"]
    notes = ["No two hands get here together."] * (not any(row.weight for row in rows))
    if pattern.line.node.street >= root._source.solution._streets:
        notes += ["The street was not saved, so it was solved on demand for each card."]
    if (error or 0) > accuracy.SETTLED_PCT:
        notes += [f"Play here is not settled: its error is over {accuracy.SETTLED_PCT:g}% of the pot."]
        notes += ["Solve again from the last decision before the card, with --refine or node.solve()."]
    return BoardReport(CARDS, root.board, rows, str(pattern), pot, notes).table(by)


def rows_of(root: PostflopNode, pattern: Pattern) -> Iterator[BoardRow]:
    """A row is named by the cards that vary, and has the texture of the last of them."""
    varying = [place for place, name in enumerate(pattern.names) if name not in CARD_NAMES]
    shared = pattern.line.moves.index("") if pattern.names else 0
    trunk, names = root.then(pattern.steps()[:shared]), figure_names(pattern.line.node)
    for path in pattern.paths():
        node = trunk
        for step in path.steps()[shared:]:
            node = after_any_step(node, step)
        weight = float(node._matchups(0).sum() * node._heaviest[1, 0])
        figures = dict(zip(names, _figures(node), strict=True)) if weight else dict.fromkeys(names)
        cards = [*root._cards, *path.cards[: max(varying, default=-1) + 1]]
        yield BoardRow(", ".join(CARD_NAMES[path.cards[place]] for place in varying), cards, weight, figures)


def figure_names(node: PublicNode) -> list[str]:
    if node.kind is not Kind.DECISION:
        return FIGURES
    mover, rival = PLAYERS[node.mover], PLAYERS[1 - node.mover]
    replies = [(action, child) for action, child in node.children.items() if child.kind is Kind.DECISION]
    own = [f"{mover} {action}" for action in node.children]
    return [
        *FIGURES,
        *own,
        *(f"{rival} {reply}{AFTER}{action}" for action, child in replies for reply in child.children),
    ]


def _figures(node: PostflopNode) -> list[float | None]:
    """In the order of figure_names(), at a node that is reached. Realisation is left to mean_of()."""
    equity, ev, rivals_ev = equity_and_evs(node)
    figures: list[float | None] = [ev, rivals_ev, equity, 1 - equity, None, None, node.exploitability_pct]
    replies = [node.then([action]) for action in node.actions if node._node.children[action].kind is Kind.DECISION]
    for at in (node, *replies):
        if at.player is not None:
            figures += range_means(at, at.player, at.strategy) or [None] * len(at.actions)
    return figures


def equity_and_evs(node: PostflopNode) -> tuple[float, float, float]:
    """The first player's equity, and both EVs, at a node that is reached. Without rake the EVs add up to the pot."""
    equity, ev = range_means(node, 0, [node._equity_of(0), node._expected(node._state, 0)])
    (other,) = range_means(node, 1, [node._expected(node._state, 1)]) if node._spot.stakes.rake else [node.pot - ev]
    return equity, ev, other


def range_means(node: PostflopNode, player: int, rows: ArrayLike) -> list[float]:
    """Of each row over the player's hands, as in the node's table. Empty if no hand gets there."""
    matchups = node._matchups(player)
    held = matchups > 0
    return list((np.asarray(rows)[:, held] @ (matchups[held] / matchups.sum())).tolist()) if held.any() else []
