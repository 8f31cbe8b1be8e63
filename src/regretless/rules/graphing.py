"""Decides whether a Python game's graph of states fits, and if so builds it."""

import gc
import random
from typing import Any, NamedTuple

from regretless.core.game import END, Game
from regretless.core.names import LabelIndex, Listed
from regretless.rules import graph_cache
from regretless.rules.builder import MAX_NODES
from regretless.rules.graph_builder import GraphBuilder
from regretless.rules.graph_cache import Built, Refusal
from regretless.rules.graph_size import FIRST_ESTIMATE, SizeEstimate
from regretless.rules.playouts import estimate_nodes, first_difference
from regretless.rules.purity import NOT_REPEATABLE, moves_at
from regretless.rules.python_machine import PythonMachine
from regretless.rules.referee import LONGEST_GAME, Referee
from regretless.rules.state_graph import GraphMachine
from regretless.rules.state_table import frozen_or_unique
from regretless.support import memory
from regretless.support.collector import collector_paused
from regretless.support.errors import RulesError
from regretless.support.waiting import counting

UNASKED_MOVES = 16_000_000  # about a minute of Python. Up to here, the graph is built wherever it would be of use
UNASKED_TREE = 2_000_000  # likewise, where no states merge
BYTES_PER_MOVE = 200  # at the peak of building, with a user's states and views of usual size

_STEPS = 4096  # between looks at the size and the bar
_UNDER_WAY = 1_000_000  # moves
_DEEP = 10_000  # moves in one game
_COMPARED_MOVES = 30
_CHECKED_MOVES = 2000

_BY_IDENTITY = (
    "Its states compare by identity, so no two ever merge. Make them tuples, named tuples or frozen dataclasses, with "
    "parts of the same kinds."
)
_CARRIES_HISTORY = (
    "No two lines of play were seen to reach equal states, so they probably carry their history. Keep in a state only "
    "what matters from now on, sort hands, and let rl.remembering (--remember) supply what players recall."
)
_UNSOUND = (
    "States that compare equal do not always play alike, as after [{}], so none were merged. Make == cover all that "
    "the rules read."
)
_UNBOUNDED = "The states seem to hold a count that has no bound. Keep only what matters of it, such as the lead."
_CUT = "Make it smaller, or keep less in a state: sort hands, and drop what can no longer matter."


class _TooManyStates(Exception):
    def __init__(self, advice: str, moves_built: int) -> None:
        self.advice, self.moves_built = advice, moves_built


class Graphed(NamedTuple):
    machine: GraphMachine
    advice: str | None  # why its states do not merge


def move_limit() -> int:
    return min(memory.budget() // BYTES_PER_MOVE, MAX_NODES)


def graph_of(rules: PythonMachine, cached_as: str | None, is_required: bool) -> Graphed | Refusal:
    """Unless it `is_required`, the graph must also be quick to build. A failure leaves the labels as they were."""
    refusal = graph_cache.fetch_refusal(cached_as) if cached_as else None
    if refusal and refusal.covers(is_required, move_limit()):
        return refusal
    labels = rules.label_index.listed()
    try:
        return _fetch_or_build(rules, labels, cached_as, is_required)
    except BaseException as error:
        rules.label_index.reset(*labels)
        if not isinstance(error, _TooManyStates):
            raise
        refusal = Refusal(is_required, move_limit(), error.advice)
        if cached_as:
            graph_cache.keep_refusal(cached_as, refusal, error.moves_built)
        return refusal


def _fetch_or_build(rules: PythonMachine, labels: Listed, cached_as: str | None, is_required: bool) -> Graphed:
    index = rules.label_index
    built = graph_cache.fetch(cached_as, index) if cached_as else None
    if built is None or difference(machine := _machine(rules, built), rules.game):
        index.reset(*labels)
        machine = _machine(rules, built := _build(rules, is_required, merges=True))
        if moves := built.merges and difference(machine, rules.game):
            index.reset(*labels)
            machine = _machine(rules, _build(rules, is_required, merges=False))
            if unrepeated := difference(machine, rules.game):
                raise RulesError(f"{NOT_REPEATABLE}. Moves that lead there: {unrepeated}.")
            return Graphed(machine, _UNSOUND.format(moves))
        if cached_as:
            graph_cache.keep(cached_as, built, index)
    return Graphed(machine, _why_unmerged(rules.game, machine.graph.nodes.size, built.merges))


def _build(rules: PythonMachine, is_required: bool, merges: bool) -> Built:
    builder = GraphBuilder(Referee(rules), merges)
    _finish(builder, rules.game, is_required)
    return Built(*builder.arrays(), builder.merges)


def _machine(rules: PythonMachine, built: Built) -> GraphMachine:
    machine = GraphMachine(rules, built.arrays, built.outcome_texts)
    if (state := machine.graph.dead_end()) is not None:
        raise RulesError(
            "The game can go on for ever: it comes to a state from which no moves lead to an end. Moves that lead "
            f"there: {machine.graph.history(state)}."
        )
    return machine


def difference(machine: GraphMachine, game: Game) -> str | None:
    """Some random moves after which the graph and the rules disagree, in words."""
    moves = min(machine.graph.nodes.size, _CHECKED_MOVES)
    return first_difference(PythonMachine(game, LabelIndex()), machine, moves)


def _why_unmerged(game: Game, moves: int, merges: int) -> str | None:
    """What the user could change, if states did not merge in a walk of that many moves."""
    if merges:
        return None
    return _BY_IDENTITY if _compares_by_identity(game) else _CARRIES_HISTORY if moves >= FIRST_ESTIMATE else None


def _finish(builder: GraphBuilder, game: Game, is_required: bool) -> None:
    prober = Referee(PythonMachine(game, LabelIndex()))
    estimate, room = SizeEstimate(builder, prober), move_limit()
    with counting("Building the graph", "moves") as report, collector_paused():
        while not builder.finished:
            builder.advance(_STEPS)
            gc.collect(0)  # the rules' own garbage, and none of the states kept so far
            report(builder.moves)
            if builder.depth > LONGEST_GAME and not builder.cyclic:
                estimate_nodes(prober)  # it raises if random games do not end either
                raise _TooManyStates(f"A game can pass {LONGEST_GAME:,} states. {_UNBOUNDED}", builder.moves)
            limit = room if is_required else min(room, _unasked_limit(builder))
            if (moves := estimate.moves(limit)) > limit:
                is_deep = builder.depth > _DEEP and not builder.cyclic
                advice = _UNBOUNDED if is_deep else _why_unmerged(game, builder.moves, builder.merges) or _CUT
                raise _TooManyStates(f"{_too_large(moves, limit, room)} {advice}", builder.moves)


def _unasked_limit(builder: GraphBuilder) -> int:
    """Work that is well under way is worth finishing, even if there is more than was thought."""
    return UNASKED_MOVES * (4 if builder.moves > _UNDER_WAY else 1) if builder.merges else UNASKED_TREE


def _too_large(moves: float, limit: int, room: int) -> str:
    size = f"The game's graph of states has about {moves:.2g} moves or more (perhaps far more)"
    if limit < room:
        return f"{size}, and at most {limit:,} are built unless an exact algorithm or measure is asked for."
    needed = memory.format_size(moves * BYTES_PER_MOVE)
    return f"{size} and would need {needed}, but there is room for {room:,} unless {memory.VARIABLE} is raised."


def _compares_by_identity(game: Game) -> bool:
    """Whether the same moves, played twice, lead to states that are not equal."""
    draw = random.Random(0)
    states: list[Any] = [game.start(), game.start()]
    for _ in range(_COMPARED_MOVES):
        if frozen_or_unique(states[0]) != frozen_or_unique(states[1]):
            return True
        if (turn := game.turn(states[0])) == END:
            break
        index = draw.randrange(len(moves_at(game, states[0], turn)))
        states = [game.play(state, moves_at(game, state, turn)[index]) for state in states]
    return False
