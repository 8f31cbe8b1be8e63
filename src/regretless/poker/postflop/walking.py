"""From one node of a solution to the next, also onto streets that are solved on demand."""

from typing import TYPE_CHECKING

from regretless.cards.deck import parse_cards
from regretless.engines.vector.betting import Kind
from regretless.games.postflop.lines import Path, counting_from
from regretless.games.postflop.subgames import has_new_bet
from regretless.support.errors import InputError

if TYPE_CHECKING:
    from regretless.poker.postflop.node import PostflopNode


def after_step(node: "PostflopNode", step: str) -> "PostflopNode":
    try:
        path = node._path.then(step, node._spot.board, node._spot.chip)
    except InputError:
        _refuse(node, step)
        raise
    child, solution = _child(node, path), node._source.solution
    return child if path.line.node.street < solution._streets else solution._on_demand(child)


def after_any_step(node: "PostflopNode", step: str) -> "PostflopNode":
    """Also a card that comes once the players are all in, which a user's line never has."""
    if node._node.kind is not Kind.DEAL or node._node.leads_on:
        return after_step(node, step)
    return _child(node, Path(node._path.line.after(""), (*node._path.cards, *parse_cards(step))))


def _child(node: "PostflopNode", path: Path) -> "PostflopNode":
    if path.line.moves[-1]:
        state = next(after for after in node._state.after_actions() if after.line == path.line)
    else:
        state = node._state.after_deal(node._spot.board_of(path))
    return type(node)(node._source, path, state, node)


def _refuse(node: "PostflopNode", step: str) -> None:
    """With an error that names the line as the user knows it, also on a street that was solved on demand."""
    spot, path = node._opened._spot, _whole_path(node)
    try:
        with counting_from(spot.after):
            path.then(step, spot.board, spot.chip)
    except InputError as error:
        remedy = f" To add it there, use .solve(add_lines=[{step!r}])." * has_new_bet(spot, [*path.steps(), step])
        raise InputError(f"{error}{remedy}") from None


def _whole_path(node: "PostflopNode") -> Path:
    """From the root of the solution that the user opened."""
    if not (first := node._source.stands_for):
        return node._path
    line = first._path.line
    for move in node._path.line.moves:
        line = line.after(move)
    return Path(line, (*first._path.cards, *node._path.cards))
