"""A strategy from the same game with other locks, or from one of its subgames, in a table of this game."""

from collections.abc import Sequence

import numpy as np

from regretless.engines.vector.game import Places, VectorGame
from regretless.engines.vector.labels import Line
from regretless.engines.vector.strategy import Average, average_of
from regretless.engines.vector.tables import VectorTable, require_memory
from regretless.support.errors import InputError


def own_average(game: VectorGame, strategy: object) -> Average | None:
    """The table of a strategy that the vector engine made. InputError if it is not for this game's tree.

    Hands that were locked where it was made go on playing so, unless this game locks them too.
    """
    average = average_of(strategy)
    if average is None or game.is_same(average.game):
        return average
    if game.tree_key() != average.game.tree_key():
        raise InputError("The strategy was made for another game, or for other options of this one.")
    places = game.places_in(average.game)
    require_memory(game, average.table.bits, 3 if places else 2)
    table = with_locks_written(average.game, average.table.copy())
    if places:
        table = table.rearranged(average.game, game, places)
    return Average(game, with_locks_written(game, table), average.partial)


def with_locks_written(game: VectorGame, table: VectorTable) -> VectorTable:
    """The kernel lays a game's locks over a table, but a bot, or another game, reads the table alone."""
    for line, board in game.locked_decisions():
        table.write(game, line, board, Average(game, table).mixes(line, board))
    return table


def graft(
    onto: Average, line: Line, board: int, part: Average, start: Line, places: Places, players: Sequence[int] = (0, 1)
) -> None:
    """Overwrite the players' strategy from a public state on, with that of `part` from the line `start` on.

    The two must have the same betting from there. `places` says where `part` keeps each hand, or -1 for one that it
    lacks, which plays as before. A subtree's rows are next to each other in a section, so they move together.
    """
    game, boards = onto.game, [board]
    for street in range(line.node.street, len(game.streets)):
        if street > line.node.street:
            boards = np.flatnonzero(np.isin(game.streets[street].parents, boards)).tolist()
        for player in players:
            if not (count := line.node.rows[2 * street + player]):
                continue
            target = _first_with_rows(line, 2 * street + player)
            source = _first_with_rows(start, 2 * (street - line.node.street) + player)
            for number in boards:
                found, columns = places(street, number, player)
                new = part.table.rows(*part.game.flat.cells(source, found), count)[:, columns]
                place = game.flat.cells(target, number)
                rows = np.where(columns >= 0, new, onto.table.rows(*place, count)[:, : len(columns)])
                most = rows.max(axis=0)  # a hand's rows may have any scale, but in 16 bits hands share one
                onto.table.set_rows(*place, rows / np.where(most > 0, most, 1))


def _first_with_rows(line: Line, section: int) -> int:
    """The number of the first line from here on that has rows in a section."""
    while not (line.node.section == section and line.node.own_rows):
        line = next(after for after in line.onward() if after.node.rows[section])
    return line.number
