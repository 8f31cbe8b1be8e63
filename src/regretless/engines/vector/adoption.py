"""A strategy from the same game with other locks, in a table of this game."""

from regretless.engines.vector.game import VectorGame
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
    table = _with_locks_written(average.game, average.table.copy())
    if places:
        table = table.rearranged(average.game, game, places)
    return Average(game, _with_locks_written(game, table), average.partial)


def _with_locks_written(game: VectorGame, table: VectorTable) -> VectorTable:
    """The kernel lays a game's locks over a table, but a bot, or another game, reads the table alone."""
    for line, board in game.locked_decisions():
        table.write(game, line, board, Average(game, table).mixes(line, board))
    return table
