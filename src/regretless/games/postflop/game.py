"""A postflop spot: its options, checked, and the vector game that they make."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from regretless.cards.deck import HAND_MASKS, cards_in, is_live, mask_of, parse_board
from regretless.cards.range_reading import read_range
from regretless.cards.ranges import Range
from regretless.core.game import Game
from regretless.engines.vector.betting import PublicNode, deal, showdown
from regretless.engines.vector.game import Places, Unit
from regretless.engines.vector.labels import Line
from regretless.engines.vector.locks import NodeLock
from regretless.engines.vector.strategy import Average
from regretless.engines.vector.tables import VectorTable
from regretless.games.holdem.board_tree import BoardTree
from regretless.games.holdem.isomorphism import permutations_keeping
from regretless.games.holdem.real_cards import FULL_DECK, ExactHoldem, cards_text
from regretless.games.postflop.betting import Betting
from regretless.games.postflop.lines import Path, counting_from
from regretless.games.postflop.locked_play import LockedPlay, laid_lock
from regretless.games.postflop.locks import plain_locks
from regretless.games.postflop.named_lines import plain_line, plain_lines, read_edits, situation_after
from regretless.games.postflop.scopes import PLAYERS
from regretless.games.postflop.situations import BettingRules
from regretless.games.postflop.sizes import sizes_text
from regretless.games.postflop.stakes import SCOPED_RULES, number_in, read_stakes, rule_text
from regretless.support.arrays import Floats, Ints
from regretless.support.checks import flag
from regretless.support.errors import InputError

OPTIONS: dict[str, Any] = {
    **dict.fromkeys(["board", "oop", "ip", "pot", "stack"]),
    "bets": "66%",
    "raises": "100%",
    "leads": None,
    "max_raises": None,
    "add_all_in": 0,
    "force_all_in": 0,
    "rake": 0,
    "rake_cap": None,
    "symmetry": True,
    "locks": (),
    "chip": None,
    "after": None,
    "add_lines": None,
    "remove_lines": None,
    "merge": None,
    "sizing": None,
}
# A spot that does not set these is saved without them, as in the first version of the format.
_LATER_OPTIONS = ("chip", "after", "add_lines", "remove_lines", "merge", "sizing")
_LIGHTEST = 1e-20  # relative to a range's heaviest hand; float32 could not carry less through a line


def plain_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The same options as text and numbers, so that a saved file can hold them."""
    if missing := [name for name in ("board", "oop", "ip", "pot", "stack") if options[name] is None]:
        raise InputError(f"A postflop spot needs board, oop, ip, pot and stack. Missing: {', '.join(missing)}.")
    plain: dict[str, Any] = {"board": cards_text(parse_board(options["board"])), "locks": plain_locks(options["locks"])}
    plain |= {name: Range(options[name]).to_pio() for name in PLAYERS if not isinstance(options[name], str)}
    plain |= {
        name: sizes_text(name, options[name]) for name in ("bets", "raises", "leads") if options[name] is not None
    }
    plain |= {name: number_in(name, options[name]) for name in ("pot", "stack", "rake_cap", "chip")}
    if isinstance(options["max_raises"], str) and not set(":;\n") & set(options["max_raises"]):
        plain["max_raises"] = number_in("max_raises", options["max_raises"])
    plain |= {name: rule_text(name, options[name]) for name in SCOPED_RULES if isinstance(options[name], Mapping)}
    plain["after"] = plain_line("after", options["after"]) or None
    plain |= {name: plain_lines(name, options[name]) or None for name in ("add_lines", "remove_lines")}
    whole = {**options, **plain}
    return {name: value for name, value in whole.items() if name not in _LATER_OPTIONS or value is not None}


class Postflop(ExactHoldem):
    separator = ", "
    most_moves = 1326
    advice = "Use fewer sizes, set max_raises, narrow the ranges or start from a later street"

    def __init__(self, *values: Any) -> None:
        super().__init__(*values)
        options = OPTIONS | dict(zip(OPTIONS, values, strict=False))
        self.board = parse_board(options["board"])
        if not self.board:
            raise InputError("A postflop spot needs a board of 3, 4 or 5 cards.")
        self.ranges = np.array([self._range(name, options[name]) for name in PLAYERS])
        first, second = (HAND_MASKS[weights > 0] for weights in self.ranges)
        if not any(((second & hand) == 0).any() for hand in first):
            raise InputError("No deal is possible: every hand of one range shares a card with every hand of the other.")
        self.stakes = read_stakes(6 - len(self.board), options)
        self.rules = BettingRules(self.stakes)
        self.after: str = options["after"] or ""
        self.start = situation_after(self.rules, self.after)
        self.pot = (self.stakes.pot + sum(self.start.paid)) / self.stakes.per_chip  # as it stands at the root
        self.chip = self.stakes.smallest / self.stakes.per_chip
        self.unit = Unit("exploitability_pct", self.pot / 100, "% of the pot")
        self.uses_symmetry = flag("symmetry", options["symmetry"])
        added, removed, locks = (options[name] or () for name in ("add_lines", "remove_lines", "locks"))
        with counting_from(self.after):
            self.edits = read_edits(self.rules, self.start, added, removed)
            laid = [laid_lock(lock, self.root, self.board, self.chip, self.ranges) for lock in locks]
        self.locked = LockedPlay(laid, self.board, self.ranges)

    @classmethod
    def of(cls, **options: Any) -> "Postflop":
        count = 1 + max(map(list(OPTIONS).index, options))
        return cls(*list((OPTIONS | options).values())[:count])

    def _range(self, name: str, text: str) -> Floats:
        listed = read_range(text)
        weights = np.where(is_live(self.board), listed, 0)
        if not weights.any():
            cause = f"The board {cards_text(self.board)} leaves no hand" if listed.any() else "There is no hand"
            raise InputError(f"{cause} in the range {name}.")
        return weights

    @cached_property
    def betting(self) -> Betting:
        return Betting(self.rules, self.start, self.edits)

    @cached_property
    def root(self) -> PublicNode:
        return self.betting.root

    @cached_property
    def boards(self) -> BoardTree:
        board = mask_of(self.board)
        weights = np.maximum(self.ranges / self.ranges.max(axis=1, keepdims=True), _LIGHTEST * (self.ranges > 0))
        cards, rows = self.locked.told_apart()
        permutations = permutations_keeping([board, *cards], np.vstack([weights, *rows]))
        cards_on = [0, *[1] * (self.stakes.streets - 1)]
        return BoardTree(FULL_DECK & ~board, board, cards_on, weights, permutations if self.uses_symmetry else 1)

    @cached_property
    def locks(self) -> dict[int, NodeLock]:
        found = {}
        for path, board in self._locked_boards.items():
            node = path.line.node
            if node.own_rows and (lock := self.locked.at(path)):
                names = self.hands(node.street, board, node.mover)["name"]
                found[self.flat.cells(path.line.number, board)[0]] = NodeLock(*(part[:, names] for part in lock))
        return found

    def locked_decisions(self) -> list[tuple[Line, int]]:
        return [(path.line, board) for path, board in self._locked_boards.items()]

    @cached_property
    def _locked_boards(self) -> dict[Path, int]:
        """Of paths that differ only in suits, the one with the board's own cards."""
        boards = {path: self.board_of(path) for path in self.locked.paths()}
        return {path: board for path, board in boards.items() if self.cards_to(len(path.cards), board) == path.cards}

    def tree_key(self) -> object:
        return set(self.board), np.asarray(self.ranges).tolist(), self.betting.outline

    def places_in(self, other: "Postflop") -> Places | None:
        if self.boards.permutations == other.boards.permutations:
            return None
        if self.boards.permutations & ~other.boards.permutations == 0:  # so this spot tells at least as much apart

            def places(street: int, board: int, player: int) -> tuple[int, Ints]:
                found, columns = other.columns(player, [1 << card for card in self.cards_to(street, board)])
                return found, columns[self.hands(street, board, player)["name"]]

            return places
        raise InputError(
            "The strategy may play differently in suits that this spot treats as one. Give the spot symmetry=False."
        )

    def cards_to(self, street: int, board: int) -> tuple[int, ...]:
        """Those that are dealt from the start, on the way to one of a street's boards."""
        if not street:
            return ()
        earlier = self.cards_to(street - 1, int(self.streets[street].parents[board]))
        return (*earlier, *cards_in(int(self.boards.shown[street][board])))

    def board_of(self, path: Path) -> int:
        return self.boards.locate([1 << card for card in path.cards])[0]

    def board_name(self, street: int, board: int) -> str:
        return super().board_name(street, board) if street else cards_text(self.board)

    @cached_property
    def run_outs(self) -> Average:
        game = RunOuts(self.boards)
        return Average(game, VectorTable.zeros(game, 32))


def spot_of(game: Game) -> Postflop:
    if game._rl_traits.family != "postflop":
        raise InputError(f"{getattr(game, 'name', type(game).__name__)} is not a postflop spot.")
    spot: Postflop = game._rl_traits.vector
    return spot


class RunOuts(ExactHoldem):
    """The same cards with no betting, for a pot of 1. Line n starts on street n."""

    def __init__(self, boards: BoardTree) -> None:
        super().__init__()
        self.boards, self.root = boards, showdown(len(boards.streets) - 1, 0.5, (0.5, 0.5))
        while self.root.street:
            self.root = deal(self.root)
