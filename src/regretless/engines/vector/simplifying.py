"""Strategies that a person could play: mixes in whole parts, and no rare bet sizes. coarsening.pyx has the loops."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regretless.engines.vector.adoption import with_locks_written
from regretless.engines.vector.betting import Kind, PublicNode
from regretless.engines.vector.coarsening import drop_rare_sizes, round_mixes
from regretless.engines.vector.game import VectorGame
from regretless.engines.vector.strategy import Average
from regretless.engines.vector.streets import copy_ratios
from regretless.engines.vector.tables import Section, require_memory, sections


def simplified(average: Average, players: Container[int], parts: int | None, least: float | None) -> Average:
    """First without the sizes that less than `least` of a range makes, and then with each mix in `parts` parts.

    Hands with a fixed mix keep it, and a locked decision loses no size.
    """
    game = average.game
    require_memory(game, average.table.bits, 2)
    table = with_locks_written(game, average.table.copy())
    dropper = None if least is None else _Dropper(game, least)
    for section in sections(game):
        if section.owner[2] in players:
            stored = table.section(section)
            rows = np.asarray(stored, np.float32) if table.bits != 64 else _in_float32(section, stored)
            if dropper:
                dropper.drop(section, rows)
            if parts:
                round_mixes(rows, section.firsts, parts)
            if table.bits != 32:  # otherwise the rows are the table's own
                table.set_rows(*section.place, rows)
    return Average(game, with_locks_written(game, table), engines_runner=average.runner)


def _in_float32(section: Section, rows: NDArray[np.float64]) -> NDArray[np.float32]:
    """Only the ratios within a decision count, and the sums themselves may be out of float32's range."""
    largest = section.by_decision(np.maximum, rows)
    return np.asarray(rows / np.where(largest > 0, largest, 1), np.float32)


class _Sequences(NamedTuple):
    """One player's rows on one street. A sequence is a row, counted from 1 across their streets; 0 is the start."""

    parents: list[int]  # [decision]: the player's last sequence on the way there
    sizes: list[float]  # [row]: as drop_rare_sizes() takes them


class _Dropper:
    """Takes a game's sections in order, and carries each player's own reach from a board to those after it."""

    def __init__(self, game: VectorGame, least: float) -> None:
        self._game, self._least = game, least
        self._locked = np.array(list(game.locks), np.int64)
        listed = [_sequences(game.root, player, len(game.streets)) for player in (0, 1)]
        self._parents = [[np.array(street.parents, np.int64) for street in own] for own in listed]
        self._sizes = [[np.array(street.sizes, np.float64) for street in own] for own in listed]
        self._reaches: dict[tuple[int, int, int], NDArray[np.float32]] = {}  # by a section's owner: [sequence][hand]

    def drop(self, section: Section, rows: NDArray[np.float32]) -> None:
        street, _, player = section.owner
        arriving = self._arriving(*section.owner)
        reaches = np.zeros((len(arriving) + len(rows), rows.shape[1]), np.float32)
        reaches[: len(arriving), : section.hands] = arriving
        is_kept = np.isin(section.block + section.firsts[:-1] * section.width, self._locked).view(np.uint8)
        parents, sizes = self._parents[player][street], self._sizes[player][street]
        drop_rare_sizes(rows, section.firsts, parents, sizes, is_kept, reaches, self._least)
        if street + 1 < len(self._game.streets):
            self._reaches[section.owner] = reaches

    def _arriving(self, street: int, board: int, player: int) -> NDArray[np.float32]:
        """The reach of the sequences of earlier streets, for the hands on this board."""
        if not street:
            return np.asarray(self._game.priors[player][None], np.float32)
        before = street - 1, int(self._game.streets[street].parents[board]), player
        reaches = self._reaches[before] if before in self._reaches else self._arriving(*before)
        hands = self._game.hands(street, board, player)
        return np.asarray(reaches[:, hands["parent"]] * copy_ratios(hands).astype(np.float32))


def _sequences(root: PublicNode, player: int, streets: int) -> list[_Sequences]:
    """For each street. Decisions come depth first, as they do in a table."""
    found = [_Sequences([], []) for _ in range(streets)]

    def visit(node: PublicNode, last: int) -> None:
        is_own = node.kind is Kind.DECISION and node.mover == player and node.own_rows
        first = 0
        if is_own:
            parents, sizes = found[node.street]
            first = 1 + sum(root.rows[player : node.section : 2]) + len(sizes)
            parents.append(last)
            called = max(node.put_in)
            sizes += [-1 if to.kind is Kind.FOLD else max(to.put_in) - called for to in node.children.values()]
        for action, child in enumerate(node.children.values()):
            if any(child.rows[player::2]):
                visit(child, first + action if is_own else last)

    visit(root, 0)
    return found
