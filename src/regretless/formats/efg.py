"""Gambit's extensive-form files."""

import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from regretless.core.game import CHANCE, END, Game
from regretless.core.labels import Label, canonical, texts
from regretless.formats.tokens import Tokens, distinct, exact, writable
from regretless.games.explicit import ExplicitGame, Infoset, WrittenNode
from regretless.rules.referee import LONGEST_GAME

_ENDING = Infoset(END, "", [], [])
_ROUNDING = Fraction(1, 200)  # for each branch, as when 1/3 is written 0.33
_MOST_ROUNDING = Fraction(1, 40)


def read_efg(source: str, name: str) -> Game:
    return _Reader(Tokens(source)).game(name)


class _Reader:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.players = len(tokens.header("EFG", "2"))
        self.infosets: dict[tuple[int, int], Infoset] = {}
        self.outcomes = {0: (Fraction(0),) * self.players}
        tokens.optional_label()

    def game(self, name: str) -> Game:
        nodes = [self.node(self.outcomes[0])]
        unfinished = nodes[:]
        while unfinished:
            parent = unfinished[-1]
            if len(parent.children) == len(parent.infoset.actions):
                unfinished.pop()
                continue
            if len(unfinished) > LONGEST_GAME:
                raise self.tokens.error(f"the tree is deeper than the limit of {LONGEST_GAME:,} moves")
            parent.children.append(len(nodes))
            nodes.append(self.node(parent.payoffs))
            unfinished.append(nodes[-1])
        self.tokens.end()
        for player in range(CHANCE, self.players):
            own = {number: infoset for (turn, number), infoset in self.infosets.items() if turn == player}
            for infoset, label in zip(own.values(), distinct([i.label for i in own.values()], list(own)), strict=True):
                infoset.label, infoset.actions = label, distinct(infoset.actions)
        return ExplicitGame(name, self.players, nodes)

    def node(self, so_far: tuple[Fraction, ...]) -> WrittenNode:
        kind = self.tokens.word("c", "p", "t")
        self.tokens.label()
        infoset = _ENDING if kind == "t" else self.infoset(CHANCE if kind == "c" else self.player())
        won = self.outcome()
        if won is self.outcomes[0] or so_far is self.outcomes[0]:  # adding fractions is slow, and seldom needed
            return WrittenNode(infoset, won if so_far is self.outcomes[0] else so_far)
        return WrittenNode(infoset, tuple(map(operator.add, so_far, won)))

    def player(self) -> int:
        number = self.tokens.whole("a player's number")
        if not 1 <= number <= self.players:
            raise self.tokens.error(f"there is no player {number}: the players are 1 to {self.players}")
        return number - 1

    def infoset(self, turn: int) -> Infoset:
        tokens = self.tokens
        number, label = tokens.whole("an information set's number"), tokens.optional_label()
        known = self.infosets.get((turn, number))
        if known and tokens.next != "{":
            return known
        if turn == CHANCE:
            branches = tokens.braced(lambda: (tokens.label(), tokens.number()))
            actions, odds = [action for action, _ in branches], self.probabilities([odds for _, odds in branches])
        else:
            actions, odds = tokens.braced(tokens.label), []
        if not actions:
            raise tokens.error(f"information set {number} has no actions")
        if known and (known.actions, known.odds) != (actions, odds):
            raise tokens.error(f"information set {number} was first given other actions or probabilities")
        return self.infosets.setdefault((turn, number), Infoset(turn, label or "", actions, odds))

    def probabilities(self, odds: list[Fraction]) -> list[Fraction]:
        total = sum(odds, Fraction(0))
        if any(share < 0 for share in odds):
            raise self.tokens.error(f"a probability is negative: {min(odds)}")
        if abs(total - 1) > min(_ROUNDING * len(odds), _MOST_ROUNDING):
            raise self.tokens.error(f"the probabilities add up to {float(total):g}, not 1")
        return [share / total for share in odds]

    def outcome(self) -> tuple[Fraction, ...]:
        tokens = self.tokens
        number = tokens.whole("an outcome's number")
        tokens.optional_label()
        if tokens.next == "{" or number not in self.outcomes:
            payoffs = tokens.payoffs(tokens.braced(tokens.number), self.players)
            if self.outcomes.setdefault(number, payoffs) != payoffs:
                problem = "was first given other payoffs" if number else "stands for none, and cannot have payoffs"
                raise tokens.error(f"outcome {number} {problem}")
        return self.outcomes[number]


def efg_lines(game: Game, name: str, views: Sequence[Sequence[Label]]) -> Iterator[str]:
    """`views` has all of each player's, so that 17 and "17" can be named as a strategy's file names them."""
    players = " ".join(f'"Player {player + 1}"' for player in range(game.players))
    yield f'EFG 2 R {writable([name])[0]} {{ {players} }}\n""\n'
    writer, states = _Writer(game, views), [game.start()]
    while states:
        state = states.pop()
        line, moves = writer.node(state)
        yield line
        states += [game.play(state, move) for move in reversed(moves)]


class _Writer:
    def __init__(self, game: Game, views: Sequence[Sequence[Label]]) -> None:
        self.game = game
        self.view_texts = [dict(zip(own, texts(own), strict=True)) for own in views]
        self.chance_nodes = 0
        self.outcomes: dict[str, int] = {}
        self.infosets: list[dict[Label, tuple[str, list[Label]]]] = [{} for _ in range(game.players)]
        self.names: list[set[str]] = [set() for _ in range(game.players)]

    def node(self, state: Any) -> tuple[str, list[Any]]:
        """A node's line, and the moves to its children."""
        turn = self.game.turn(state)
        if turn == END:
            payoffs = ", ".join(str(exact(self.game.payoffs(state)[player])) for player in range(self.game.players))
            number = self.outcomes.setdefault(payoffs, len(self.outcomes) + 1)
            return f't "" {number} "Outcome {number}" {{ {payoffs} }}', []
        return self.chance(state) if turn == CHANCE else self.decision(state, turn)

    def chance(self, state: Any) -> tuple[str, list[Any]]:
        chances = {outcome: exact(odds) for outcome, odds in self.game.chances(state).items() if odds}
        total = sum(chances.values())  # Gambit wants exactly 1
        labels = writable([str(outcome) for outcome in chances])
        branches = " ".join(f"{label} {odds / total}" for label, odds in zip(labels, chances.values(), strict=True))
        self.chance_nodes += 1
        return f'c "" {self.chance_nodes} "" {{ {branches} }} 0', list(chances)

    def decision(self, state: Any, player: int) -> tuple[str, list[Any]]:
        view, known = canonical(self.game.view(state, player)), self.infosets[player]
        actions = {canonical(action): action for action in self.game.actions(state)}
        if view not in known:
            name, number = writable([self.view_texts[player][view]])[0], len(known) + 1
            while name in self.names[player]:
                name = f'{name[:-1]} #{number}"'
            self.names[player].add(name)
            labels = " ".join(writable(texts(list(actions))))
            known[view] = f'p "" {player + 1} {number} {name} {{ {labels} }} 0', list(actions)
        line, order = known[view]
        return line, [actions[action] for action in order]
