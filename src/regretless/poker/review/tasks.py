"""Which of the hands that were read can be reviewed, and the rows that each gives."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from regretless.cards.categories import category_text
from regretless.cards.ranges import Range
from regretless.formats.growing_sheet import digest
from regretless.formats.histories.files import Found
from regretless.formats.histories.hand import Hand, Street
from regretless.formats.histories.record import Skip
from regretless.formats.range_book import RangeBook
from regretless.formats.review_sheet import COLUMNS, DECISION
from regretless.games.holdem.real_cards import cards_text, hand_texts
from regretless.games.postflop.scopes import STREETS
from regretless.poker.review.judging import Judged, Method, decisions_of, judged
from regretless.support.errors import InputError, nearest

Row = dict[str, Any]
_PLACES = 4  # decimals, so that a figure is the same whether it was just solved or read back
_MOST_CHIPS = 10**9  # that a spot may have


@dataclass(frozen=True)
class Task:
    """One hand to review."""

    found: Found
    hand: Hand
    ranges: tuple[Range, Range]
    players: tuple[int, ...]  # those whose decisions are judged

    @cached_property
    def key(self) -> str:
        """It is the same in whatever file the hand is found."""
        return "h" + digest([self.found.name, self.hand], 12)

    @cached_property
    def decisions(self) -> list[str]:
        """Their names in a file: the hand, its ranges and a count."""
        ranges = digest([hands.weights.round(9).tolist() for hands in self.ranges], 6)
        return [f"{self.key}-{ranges}-{at + 1}" for at in range(len(decisions_of(self.hand, self.players)))]

    def outline(self) -> Row:
        flop, last, big_blind = self.hand.streets[0], self.hand.streets[-1], self.hand.big_blind
        return self._place() | {
            "players": [self.hand.players[player].name for player in self.players],
            "preflop": self._preflop(),
            "board": cards_text(last.board),
            "line": self._line(last, len(last.actions)),
            "pot_bb": round(flop.pot / big_blind, _PLACES),
            "stack_bb": round(flop.stack / big_blind, _PLACES),
        }

    def solve(self, method: Method) -> dict[str, Row]:
        """The figures of each decision."""
        results = judged(self.hand, self.ranges, self.players, method)
        return dict(zip(self.decisions, map(self._figures, results), strict=True))

    def rows(self, figures: dict[str, Row]) -> list[Row]:
        rows = []
        for name, (street, taken) in zip(self.decisions, decisions_of(self.hand, self.players), strict=True):
            player = self.hand.players[taken % 2]
            assert player.hand is not None
            row = self._place() | figures[name] | {DECISION: name, "preflop": self._preflop()}
            row |= {"player": player.name, "position": player.positions[0], "big_blind": self.hand.big_blind}
            row |= {"cards": hand_texts()[player.hand], "category": category_text(street.board, player.hand)}
            row |= {"board": cards_text(street.board), "street": STREETS[len(street.board) - 3]}
            row |= {"line": self._line(street, taken), "action": street.actions[taken]}
            rows.append({column: row[column] for column in COLUMNS})
        return rows

    def _figures(self, result: Judged) -> Row:
        def in_big_blinds(chips: float) -> float:
            return round(chips / self.hand.big_blind, _PLACES) + 0.0  # adding 0 turns -0.0 into 0.0

        verdict = result.verdict
        assert verdict.exploitability_pct is not None
        return {
            "loss_bb": in_big_blinds(verdict.loss),
            "loss_pct": round(100 * verdict.loss / verdict.pot, _PLACES),
            "error_pct": round(verdict.exploitability_pct, _PLACES),
            "pot_bb": in_big_blinds(verdict.pot),
            "mix": {action: round(share, _PLACES) for action, share in verdict.mix.items()},
            "ev_bb": {action: in_big_blinds(ev) for action, ev in verdict.evs.items()},
            "notes": result.notes,
        }

    def _place(self) -> Row:
        return {"hand": self.found.name, "file": self.found.file, "file_line": self.found.line}

    def _preflop(self) -> str:
        return ", ".join(f"{player.positions[0]} {player.preflop}" for player in self.hand.players)

    def _line(self, last: Street, taken: int) -> str:
        """From the flop, as `PostflopSolution.node` takes it."""
        steps: list[str] = []
        for street in self.hand.streets[: self.hand.streets.index(last) + 1]:
            steps += [cards_text(street.board[-1:])] * (len(street.board) > 3)
            steps += street.actions[:taken] if street == last else street.actions
        return ", ".join(steps)


def skipped_row(found: Found) -> Row:
    place = {"hand": found.name, "file": found.file, "file_line": found.line}
    return place | {"reason": found.reason, "fault": found.is_fault}


def sorted_out(hands: Iterable[Found], book: RangeBook, hero: str | None) -> tuple[list[Task], list[Row]]:
    """The hands to review, and a row for each of the others."""
    tasks: dict[str, Task] = {}
    skipped, names = [], set[str]()
    for found in hands:
        names.update(found.players)
        try:
            task = _task(found, book, hero)
            if tasks.setdefault(task.key, task) is not task:
                raise Skip("it is a copy of an earlier hand")
        except Skip as skip:
            skipped.append(skipped_row(found._replace(reason=skip.reason)))
    if hero is not None and names and hero not in names:
        raise InputError(f"No hand has a player called {hero!r}.{nearest(hero, names)}")
    return list(tasks.values()), skipped


def _task(found: Found, book: RangeBook, hero: str | None) -> Task:
    if (hand := found.hand) is None:
        raise Skip(found.reason)
    wanted = [at for at, player in enumerate(hand.players) if hero in (None, player.name)]
    if not wanted:
        raise Skip("the hero did not see the flop")
    if not (players := tuple(at for at in wanted if hand.players[at].hand is not None)):
        raise Skip("neither player's cards are known" if hero is None else "the hero's cards are not known")
    if not decisions_of(hand, players):
        raise Skip("the other player folded before any decision")
    if max(hand.streets[0].stack, hand.streets[-1].pot) > _MOST_CHIPS:
        raise Skip(f"its stack or its pot is over {_MOST_CHIPS:,} chips")
    ranges = []
    for at, player in enumerate(hand.players):
        if (hands := book.range_of(hand, at)) is None:
            raise Skip(f"no range is given for {player.positions[0]} {player.preflop}")
        if at not in players and not len(hands.without(hand.streets[-1].board)):
            raise Skip(f"the board leaves no hand in the range for {player.positions[0]} {player.preflop}")
        ranges.append(hands)
    return Task(found, hand, (ranges[0], ranges[1]), players)
