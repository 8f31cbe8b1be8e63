"""Gambit's normal-form files. In their lists, the first player's strategy varies fastest."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from regretless.core.game import Game
from regretless.core.labels import texts
from regretless.core.traits import Matrix
from regretless.formats.tokens import Tokens, all_numbers, distinct, exact, writable
from regretless.games.matrix_machine import MatrixMachine
from regretless.rules.compiled import CompiledGame
from regretless.support.arrays import Floats


def read_nfg(source: str, name: str) -> Game:
    tokens = Tokens(source)
    players = tokens.header("NFG", "1")
    strategies = tokens.braced(lambda: tokens.braced(tokens.label) if tokens.next == "{" else tokens.whole("a count"))
    counts = [own if isinstance(own, int) else len(own) for own in strategies]
    if len(counts) != len(players) or not all(counts):
        raise tokens.error(f"expected at least one strategy for each of {len(players)} players, but found {counts}")
    if len(players) > 30:
        raise tokens.error("a matrix game has at most 30 players")
    tokens.optional_label()
    at_once, one_by_one = (_outcomes_at_once, _by_outcome) if tokens.next == "{" else (_payoffs_at_once, _by_payoff)
    if (cells := at_once(tokens.rest(), math.prod(counts), len(players))) is None:  # then find the line at fault
        cells = np.array(one_by_one(tokens, math.prod(counts), len(players)), np.float64)
    matrices = np.ascontiguousarray(cells.reshape(*reversed(counts), len(players)).T)
    labels = [distinct([""] * own if isinstance(own, int) else own) for own in strategies]
    names = distinct(players) if any(players) else [f"Player {number + 1}" for number in range(len(players))]
    return CompiledGame(MatrixMachine(matrices, names, labels), name)


def _payoffs_at_once(tokens: list[str], cells: int, players: int) -> Floats | None:
    return all_numbers(tokens) if len(tokens) == cells * players else None


def _outcomes_at_once(tokens: list[str], cells: int, players: int) -> Floats | None:
    """Where the tokens are `{`, then `{ "label" payoffs }` for each outcome, `}`, and each cell's outcome."""
    listed, numbers, stride = tokens[1 : -cells - 1], tokens[-cells:], players + 3
    if not listed or len(listed) % stride or tokens[-cells - 1] != "}" or not "".join(numbers).isdecimal():
        return None
    openings, labels, *columns, closings = (listed[start::stride] for start in range(stride))
    if {*openings} != {"{"} or {*closings} != {"}"} or not all(own[0] == '"' != own for own in {*labels}):
        return None
    payoffs, chosen = all_numbers([token for column in columns for token in column]), all_numbers(numbers)
    if payoffs is None or chosen is None or chosen.max() > len(labels):
        return None
    outcomes = np.vstack([np.zeros(players), payoffs.reshape(players, -1).T])
    return outcomes[chosen.astype(np.intp)]


def _by_payoff(tokens: Tokens, cells: int, players: int) -> list[Fraction]:
    payoffs = []
    while tokens.next:
        payoffs.append(tokens.number())
    if len(payoffs) != cells * players:
        raise tokens.error(f"expected {cells * players} payoffs, but found {len(payoffs)}")
    return payoffs


def _by_outcome(tokens: Tokens, cells: int, players: int) -> list[Fraction]:
    def outcome() -> tuple[Fraction, ...]:
        tokens.word("{")
        tokens.optional_label()
        payoffs = []
        while tokens.next != "}":
            payoffs.append(tokens.number())
        tokens.word("}")
        return tokens.payoffs(payoffs, players)

    outcomes, numbers = [(Fraction(0),) * players, *tokens.braced(outcome)], []
    while tokens.next:
        numbers.append(tokens.whole("an outcome's number"))
        if numbers[-1] >= len(outcomes):
            raise tokens.error(f"there is no outcome {numbers[-1]}: the list has {len(outcomes) - 1}")
    if len(numbers) != cells:
        raise tokens.error(f"expected {cells} outcome numbers, but found {len(numbers)}")
    return [payoff for number in numbers for payoff in outcomes[number]]


def nfg_lines(matrix: Matrix, name: str) -> Iterator[str]:
    yield f"NFG 1 R {writable([name])[0]} {{ {' '.join(writable(texts(matrix.views)))} }}"
    strategies = " ".join(f"{{ {' '.join(writable(texts(own)))} }}" for own in matrix.actions)
    yield f'{{ {strategies} }}\n""\n'
    for payoffs in matrix.payoffs.T.reshape(-1, len(matrix.payoffs)).tolist():
        yield " ".join(str(exact(payoff)) for payoff in payoffs)
