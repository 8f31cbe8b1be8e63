"""Putting the strategy of a subgame back into that of the whole spot."""

from functools import cache
from typing import cast

import numpy as np

from regretless.cards.deck import HANDS, hand_index
from regretless.engines.vector.adoption import graft
from regretless.engines.vector.betting import PublicNode
from regretless.engines.vector.labels import Line
from regretless.engines.vector.strategy import Average
from regretless.engines.vector.tables import require_memory
from regretless.games.holdem.isomorphism import permutations_keeping
from regretless.games.postflop.game import Postflop
from regretless.games.postflop.lines import Path
from regretless.support.arrays import Ints
from regretless.support.errors import InputError


def spliced(whole: Average, path: Path, part: Average) -> Average:
    """A copy of `whole` that plays like `part` from `path` on, and so on every board that it treats as the same."""
    spot, subgame = cast(Postflop, whole.game), cast(Postflop, part.game)
    shown = [1 << card for card in path.cards]
    if not is_subtree(path, subgame):
        raise InputError("It was solved with other sizes or another rake, so it does not fit into the whole solution.")
    if spot.boards.permutations & permutations_keeping(shown, spot.ranges) & ~subgame.boards.permutations:
        raise InputError(
            "It may play differently in suits that the whole solution treats as one. Solve that with symmetry=False."
        )
    board, renamed = spot.boards.permutation(shown)
    real = np.arange(52) // 4 * 4 + np.argsort(renamed)[np.arange(52) % 4]  # the card that each of `board`'s stands for
    real_hands = hand_index(real[HANDS[:, 0]], real[HANDS[:, 1]])

    def places(street: int, board: int, player: int) -> tuple[int, Ints]:
        later = [1 << int(real[card]) for card in spot.cards_to(street, board)[len(shown) :]]
        found, columns = subgame.columns(player, later)
        return found, columns[real_hands[spot.hands(street, board, player)["name"]]]

    require_memory(spot, whole.table.bits, 2)
    result = Average(spot, whole.table.copy(), whole.partial)
    graft(result, path.line, board, part, Line(subgame.root), places)
    return result


def is_subtree(path: Path, subgame: Postflop) -> bool:
    """Whether a subgame that starts at `path` has the spot's own betting and rake."""

    @cache
    def match(one: PublicNode, other: PublicNode) -> bool:
        same_here = (one.kind, one.put_in, one.stake, *one.children) == (
            other.kind,
            other.put_in,
            other.stake,
            *other.children,
        )
        return same_here and all(map(match, one.children.values(), other.children.values()))

    return match(path.line.node, subgame.root)
