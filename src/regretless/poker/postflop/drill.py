"""Playing a solved spot, with the solver's verdict on each decision."""

import random
from collections.abc import Hashable
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from regretless.agents.agent import Agent
from regretless.agents.person import Coach, Sitting
from regretless.cards.categories import category_text
from regretless.cards.categories_by_name import read_selection
from regretless.cards.deck import HAND_MASKS, HANDS
from regretless.core.game import CHANCE, Game
from regretless.games.holdem.real_cards import hand_texts, unblocked
from regretless.games.postflop.game import Postflop
from regretless.games.postflop.lines import LineLike, counting_from
from regretless.games.postflop.patterns import ANY_CARD, Pattern, read_pattern
from regretless.games.postflop.scopes import PLAYERS
from regretless.poker.postflop import accuracy
from regretless.poker.postflop.named_rows import figure_text
from regretless.poker.postflop.node import PostflopNode, matchup_weight, player_named, without
from regretless.poker.postflop.verdict import Verdict, verdict
from regretless.rules.played import PlayedGame
from regretless.support.arrays import Floats
from regretless.support.checks import flag
from regretless.support.errors import InputError, KindError
from regretless.support.grids import columns

if TYPE_CHECKING:
    from regretless.poker.postflop.solution import PostflopSolution

LOG_COLUMNS = ("line", "board", "category", *(one.name for one in fields(Verdict)))
_WORST_SHOWN = 5


def drilled(
    solution: "PostflopSolution",
    decisions: list[dict[str, Any]],
    line: LineLike = "",
    hands: object = "any",
    seat: object = None,
    games: object = None,
    seed: object = None,
    greedy: object = False,
) -> None:
    """Each decision is added as it is made, so that the caller has them however the drill ends."""
    sitting, opponent = set_up(solution, decisions, line, hands, seat, games, seed, greedy)
    sitting.play(lambda against: against(opponent))


def set_up(
    solution: "PostflopSolution",
    decisions: list[dict[str, Any]],
    line: LineLike,
    hands: object,
    seat: object = None,
    games: object = None,
    seed: object = None,
    greedy: object = False,
) -> tuple[Sitting, Agent]:
    """The sitting, with its coach, and the opponent."""
    pattern = _start(solution._spot, line, hands)
    is_mid_street = pattern.line.moves and pattern.line.moves[-1]
    person = player_named(seat) if seat is not None else pattern.line.node.mover if is_mid_street else None
    sitting = Sitting(PlayedGame(solution.game), person, games, seed)
    seats = (0, 1) if person is None else (person,)
    sitting.coach = drill = Drill(solution, pattern, str(hands), seats, flag("greedy", greedy), decisions)
    return sitting, drill


def check_drill(spot: Postflop, line: str = "", hands: str = "any") -> None:
    """For before the spot is solved."""
    _start(spot, line, hands)


def _start(spot: Postflop, line: LineLike, hands: object) -> Pattern:
    """A line that ends before a card goes on with any."""
    if not isinstance(hands, str):
        raise KindError(f"hands must be text such as 'top pair, flush draw', not {hands!r}.")
    with counting_from(spot.after):
        pattern = read_pattern(spot.root, spot.board, line, spot.chip)
    read_selection(hands)
    if not any(pattern.line.node.decisions):
        raise InputError(f"After '{pattern}' there is no decision left to drill.")
    return pattern.then(ANY_CARD, spot.board, spot.chip) if pattern.line.node.leads_on else pattern


class Drill(Coach, Agent):
    """It follows each hand through the solution's nodes, from which it both plays the bot and judges the person."""

    def __init__(
        self,
        solution: "PostflopSolution",
        pattern: Pattern,
        hands: str,
        seats: tuple[int, ...],
        greedy: bool,
        decisions: list[dict[str, Any]],
    ) -> None:
        self._selection = read_selection(hands)
        self._root = self._node = solution.node()
        self._greedy, self._paths = greedy, list(pattern.paths())
        self._trunk = self._root.then(pattern.steps()[: pattern.line.moves.index("") if pattern.names else None])
        self._odds = {seat: self._odds_of_paths(seat) for seat in seats}
        for seat in (seat for seat in seats if not any(self._odds[seat])):
            which = "no hand" if hands == "any" else f"none of the hands {hands}"
            where = f"that gets to '{pattern}'" if pattern.line.moves else "at the start"
            raise InputError(f"{PLAYERS[seat]} has {which} {where}. Choose another line or seat, or other hands.")
        self._person = 0
        self._hands: list[int] = []  # as they are dealt
        self.decisions = decisions

    def _arriving(self, steps: list[str], person: int) -> tuple[PostflopNode, Floats]:
        node = self._trunk.then(steps[len(self._trunk._path.line.moves) :])
        weights = node.weights.copy()
        weights[person] *= self._selection.on(node._cards)
        return node, weights

    def _odds_of_paths(self, person: int) -> list[float]:
        """Where the line ends on a card, that street need not be solved to know them."""
        odds = []
        for path in self._paths:
            if path.line.moves[len(self._trunk._path.line.moves) :] == ("",):
                cards = [*self._root._cards, *path.cards]
                weights = without(self._trunk.weights, cards)
                weights[person] *= self._selection.on(cards)
            else:
                _, weights = self._arriving(path.steps(), person)
            odds.append(matchup_weight(weights))
        return odds

    def opening(self, person: int, rng: random.Random) -> list[Hashable]:
        """The two hands, dealt as often as they get there together, and then the line."""
        self._node, self._person, self._hands = self._root, person, []
        (path,) = rng.choices(self._paths, self._odds[person])
        _, (first, second) = self._arriving(path.steps(), person)
        (one,) = rng.choices(range(len(HANDS)), (first * unblocked(second)).tolist())
        (other,) = rng.choices(range(len(HANDS)), np.where(HAND_MASKS & HAND_MASKS[one], 0, second).tolist())
        return [hand_texts()[one], hand_texts()[other], *path.steps()]

    def act(self, game: Game, state: Any, rng: random.Random) -> Hashable:
        mix = np.nan_to_num(self._node.strategy[:, self._hands[1 - self._person]], nan=1)
        return rng.choices(self._node.actions, (mix == mix.max() if self._greedy else mix).tolist())[0]

    def remark(self, turn: int, move: Any, is_chosen: bool) -> str | None:
        node = self._node
        if len(self._hands) < 2:
            self._hands.append(hand_texts().index(move))
        elif turn != CHANCE or node._node.leads_on:
            self._node = node.then([move])
        if not (is_chosen and turn == self._person and node.actions[1:]):
            return None
        try:
            judged = verdict(node, self._hands[turn], move)
        except InputError as error:
            return f"This decision is not scored. {error}"
        category = category_text(node._cards, self._hands[turn])
        self.decisions.append({"line": node.line, "board": node.board, "category": category, **asdict(judged)})
        lock = node._spot.locked.at(node._path)
        is_locked = lock is not None and not lock.allowed[:, self._hands[turn]].all()
        return _in_words(judged) + " A lock holds this hand here, so its mix need not be the best." * is_locked

    def score(self) -> str | None:
        if not self.decisions:
            return None
        lost = sum(one["loss"] for one in self.decisions)
        right = sum(not _is_mistake(one["loss"], one["pot"]) for one in self.decisions)
        share = float(np.mean([one["loss"] / one["pot"] for one in self.decisions]))
        made = len(self.decisions)
        return f"Score: {right} of {made} right. EV lost: {lost:.2f}, or {share:.1%} of the pot a decision."

    def summary(self) -> str | None:
        mistakes = [one for one in self.decisions if _is_mistake(one["loss"], one["pot"])]
        rows = []
        for one in sorted(mistakes, key=lambda one: -one["loss"])[:_WORST_SHOWN]:
            facts = [one[name] for name in ("hand", "board", "category", "action")]
            rows.append([f"{one['loss']:.2f}", *facts, max(one["evs"], key=one["evs"].get), one["line"]])
        headings = ["Lost", "Hand", "Board", "Category", "You", "Best", "After"]
        return f"\nYour worst decisions:\n{columns([headings, *rows], '><<<<<<')}" if rows else None


def _is_mistake(loss: float, pot: float) -> bool:
    return loss > pot * accuracy.LOSING_PCT / 100


def _in_words(judged: Verdict) -> str:
    rows = [
        ["  >" if action == judged.action else "", action, f"{share:.1%}", figure_text("ev", judged.evs[action])]
        for action, share in judged.mix.items()
    ]
    grade = "A mistake" if _is_mistake(judged.loss, judged.pot) else "Right"
    words = f"{grade}: it loses {judged.loss:.2f}, or {judged.loss / judged.pot:.1%} of the pot."
    if (judged.exploitability_pct or 0) > accuracy.SETTLED_PCT:
        words += f" But the solution's own error here is {judged.exploitability_pct:.2g}% of the pot."
    return f"{columns([['', 'Solver', 'Mix', 'EV'], *rows], '<<>>')}\n{words}"
