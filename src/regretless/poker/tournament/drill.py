"""Playing a solved hand again and again, with the solver's verdict on each decision."""

import random
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from regretless.agents.agent import Agent
from regretless.agents.person import Coach, Sitting
from regretless.agents.strategies import agent_for
from regretless.cards.deck import CLASS_OF_HAND, CLASSES, HAND_MASKS, HANDS, format_cards
from regretless.cards.ranges import Range
from regretless.games.tournament.machine import setup_of
from regretless.games.tournament.setup import Setup
from regretless.games.tournament.tree import Node, decisions
from regretless.poker.tournament.deals import TREMBLE
from regretless.poker.tournament.decision import Decision, range_text
from regretless.poker.tournament.selection import seat_named, selected
from regretless.poker.tournament.units import unit_of
from regretless.rules.played import PlayedGame
from regretless.support.arrays import Floats, Ints
from regretless.support.errors import InputError
from regretless.support.grids import columns

if TYPE_CHECKING:
    from regretless.poker.tournament.result import Tournament

LOG_COLUMNS = ("decision", "hand", "action", "frequency", "gain", "margin", "loss")
_WORST_SHOWN = 5
_FORGIVEN = 10  # times the default target, so 0.02 big blinds, or else the gain's own margin
_DEALS_TRIED, _ROUNDS_TRIED = 2000, 200


def drilled(
    result: "Tournament",
    answers: list[dict[str, Any]],
    line: Any = "all",
    hands: Any = "any",
    seat: object = None,
    games: object = None,
    seed: object = None,
    greedy: bool = False,
) -> None:
    """Each answer is added as it is given, so that the caller has them however the drill ends."""
    sitting, opponent = set_up(result, answers, line, hands, seat, games, seed, greedy)
    sitting.play(lambda against: against(opponent))


def set_up(
    result: "Tournament",
    answers: list[dict[str, Any]],
    line: Any,
    hands: Any,
    seat: object = None,
    games: object = None,
    seed: object = None,
    greedy: bool = False,
) -> tuple[Sitting, Agent]:
    """The sitting, with its coach, and the opponent."""
    sitting = Sitting(played := PlayedGame(result.game), None, games, seed)
    sitting.coach = Drill(result, _nodes(setup_of(result.game), line, seat), Range(hands).weights, answers)
    return sitting, agent_for(played, result.strategy, greedy)


def check_drill(setup: Setup, line: str = "all", hands: str = "any", seat: object = None) -> None:
    """For before the hand is solved."""
    _nodes(setup, line, seat)
    Range(hands)


def _nodes(setup: Setup, line: Any, seat: object) -> list[Node]:
    nodes = selected(setup, line)
    if seat is not None and not (nodes := [node for node in nodes if node.seat == seat_named(setup.seats, seat)]):
        raise InputError(f"The seat {seat} has no decision among {line!r}.")
    return nodes


class Drill(Coach):
    """It deals each hand up to one of the person's decisions."""

    def __init__(self, result: "Tournament", nodes: list[Node], hands: Floats, answers: list[dict[str, Any]]) -> None:
        self._setup, self._frequencies = setup_of(result.game), result._frequencies
        self._hands, self._answers, self._unit = hands, answers, unit_of(self._setup)
        self._author = "solver" if result.iterations else "strategy that was given"
        self._decisions = {node: result._by_node[node] for node in nodes}
        self.seats = sorted({node.seat for node in self._decisions})

    def opening(self, person: int, rng: random.Random) -> list[Hashable]:
        own = {node: max(one.reach, TREMBLE) for node, one in self._decisions.items() if node.seat == person}
        for _ in range(_ROUNDS_TRIED):
            (node,) = rng.choices(list(own), list(own.values()))
            if (hands := self._deal(node, np.random.default_rng(rng.getrandbits(64)))) is not None:
                break
        else:
            raise InputError("Those hands hardly ever get to those decisions. Choose others.")
        self._decision, self._hand = self._decisions[node], int(hands[person])
        cards = HANDS[hands].ravel().tolist()
        cards += rng.sample(sorted({*range(52)} - {*cards}), 2 * self._setup.seats - len(cards))
        has_choice = decisions(self._setup)
        moves = [one.action if one.seat in node.all_in else "fold" for one in node.path() if has_choice[one.number]]
        return [*(format_cards([card]) for card in cards), *moves]

    def _deal(self, node: Node, rng: np.random.Generator) -> Ints | None:
        """A hand for each seat up to the node's own, drawn from their ranges until none clash."""
        all_in = [self._frequencies[one.number][CLASS_OF_HAND] for one in node.path()]
        ranges = [np.maximum(one if seat in node.all_in else 1 - one, TREMBLE) for seat, one in enumerate(all_in)]
        hands = np.array([rng.choice(len(HANDS), _DEALS_TRIED, p=one / one.sum()) for one in (*ranges, self._hands)])
        fits = HAND_MASKS[hands].sum(axis=0) == np.bitwise_or.reduce(HAND_MASKS[hands])
        return hands[:, fits.argmax()] if fits.any() else None

    def remark(self, turn: int, move: Any, is_chosen: bool) -> str | None:
        decision, name = self._decision, CLASSES[CLASS_OF_HAND[self._hand]]
        if not (is_chosen and turn == decision.seat):
            return None
        if (gain := decision.gains[name]) is None:
            return "This decision is not scored: the hand is too rare here to have been measured."
        loss = max(gain if move == "fold" else -gain, 0.0)
        facts = decision.name, format_cards(HANDS[self._hand]), move, decision.hands[name], gain
        self._answers.append(dict(zip(LOG_COLUMNS, (*facts, decision._margins[name], loss), strict=True)))
        return self._verdict(self._answers[-1], decision, name)

    def _verdict(self, answer: dict[str, Any], decision: Decision, name: str) -> str:
        amount, action = self._unit.fine, decision.action
        loses = f": it loses {amount(answer['loss'], 0)}"
        grade = (
            f"A mistake{loses}" if self._is_mistake(answer) else f"Close enough{loses}" if answer["loss"] else "Right"
        )
        margin = f" ± {amount(answer['margin'], 0)}" * bool(answer["margin"])
        return (
            f"{grade}. With {name}, a {action} is worth {amount(answer['gain'], 0, '+')}{margin} beside a fold, and "
            f"the {'lock' if decision.locked else self._author} {action}s {answer['frequency']:.0%} of the time.\n"
            f"{decision.name} {action}s {decision.frequency:.1%}: {range_text(decision)}"
        )

    def _is_mistake(self, answer: dict[str, Any]) -> bool:
        return bool(answer["loss"] > max(_FORGIVEN * self._unit.little, answer["margin"]))

    def score(self) -> str | None:
        right, lost = sum(not self._is_mistake(one) for one in self._answers), sum(one["loss"] for one in self._answers)
        return f"Score: {right} of {len(self._answers)} right. EV lost, {self._unit.words}: {self._unit.fine(lost, 0)}."

    def summary(self) -> str | None:
        worst = sorted(filter(self._is_mistake, self._answers), key=lambda one: -one["loss"])[:_WORST_SHOWN]
        rows = [[self._unit.fine(one["loss"], 0), one["hand"], one["action"], one["decision"]] for one in worst]
        return (
            f"\nYour worst decisions:\n{columns([['Lost', 'Hand', 'You', 'Decision'], *rows], '><<<')}"
            if rows
            else None
        )
