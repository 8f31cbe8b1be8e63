"""Asks a game's rules about each distinct state once, depth first and without recursion."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT32_MAX, int32_t

from regretless.core.machine cimport CHANCE, END
from regretless.rules.nodes cimport Node
from regretless.rules.playouts cimport UNIFORM, lean
from regretless.rules.recorder cimport Recorder
from regretless.rules.referee cimport Referee
from regretless.rules.state_table cimport StateTable
from regretless.support.column cimport Column
from regretless.support.rng cimport Rng, stream

from collections import Counter, defaultdict

import numpy as np

from regretless.rules.nodes import NODE
from regretless.support.arrays import nested

cdef int32_t OPEN = -1  # as a rank: the state is on the path


cdef struct Frame:
    int32_t state
    int32_t next_child


@cython.final
cdef class GraphBuilder(Recorder):
    """A walk that can pause. It numbers states as it meets them, and ranks them as it finishes them.

    Invariant: frames 0 to `referee.depth` are a path from the start to the referee's state. Every state that has a
    number is on that path, or has a rank and a target for each of its moves.
    """

    cdef readonly Py_ssize_t size  # states so far. Terminals that pay the same count as one
    cdef readonly Py_ssize_t merges  # moves that led to a known state that is no terminal
    cdef readonly bint finished
    cdef readonly bint cyclic

    cdef StateTable table
    cdef Column states  # Node [state]
    cdef Column ranks  # int32 [state]
    cdef int32_t ranked
    cdef Column targets  # int32 [node]: its state
    cdef Column frames  # Frame [depth]
    cdef dict terminals  # payoffs and final stacks, as bytes -> the state
    cdef dict outcomes  # the user's chance outcome -> its number

    def __init__(self, Referee referee not None, bint merges):
        super().__init__(referee, True, False)
        referee.longest = INT32_MAX  # on cycles, a path that shuns known states can wind through all of them
        self.table = StateTable(merges)
        self.states = Column(NODE)
        self.ranks = Column(np.int32)
        self.targets = Column(np.int32)
        self.frames = Column(np.int64)
        self.terminals = {}
        self.outcomes = {}
        self.visit()

    @property
    def moves(self):
        """Of the states so far."""
        return self.tree.size - 1

    @property
    def depth(self):
        return self.referee.depth

    def advance(self, int steps):
        cdef Frame* frame
        cdef Node node
        cdef int32_t child, target
        for _ in range(steps):
            if self.referee.depth < 0:
                self.finished = True
                return
            frame = <Frame*>self.frames.data + self.referee.depth
            node = (<Node*>self.states.data)[frame.state]
            child = frame.next_child
            if child < node.count:
                frame.next_child += 1
                self.referee.play(child if node.turn == CHANCE else self.tree.move(&node, child))
                target = self.visit()
                (<int32_t*>self.targets.data)[node.first + child] = target
            else:
                (<int32_t*>self.ranks.data)[frame.state] = self.ranked
                self.ranked += 1
                self.referee.depth -= 1

    cdef int32_t visit(self) except -1:
        """The number of the referee's state. The path goes on to it if it is new, and otherwise steps back."""
        cdef Node node
        cdef int32_t number = self.table.find(self.referee.identity())
        if number < 0:
            self.record(&node, <int32_t>self.size)
            number = self.equal_terminal(&node) if node.turn == END else <int32_t>self.size
            self.table.add(number)
        if number == self.size:
            self.open(node)
            return number
        self.merges += (<Node*>self.states.data)[number].turn != END
        if (<int32_t*>self.ranks.data)[number] == OPEN:
            self.cyclic = True
        self.referee.depth -= 1
        return number

    cdef int32_t equal_terminal(self, const Node* node) except -1:
        """The first state that paid as the terminal just recorded does. That record is dropped if it is a repeat."""
        cdef Py_ssize_t size = self.machine.players * sizeof(double)
        paid = (<const char*>self.tree.payoffs_at(node))[:size]
        if self.tree.stacks is not None:
            paid += (self.tree.final_stacks.data + node.data * size)[:size]
        cdef int32_t number = self.terminals.setdefault(paid, self.size)
        self.tree.terminals -= number != self.size
        return number

    cdef int open(self, Node node) except -1:
        """Add a state, and put it on the path."""
        cdef int child
        for child in range(node.count if node.turn == CHANCE else 0):
            outcome = self.machine.outcome_label(child)
            (<int*>self.tree.outcomes.data)[node.data + child] = self.outcomes.setdefault(outcome, len(self.outcomes))
        self.tree.size += node.count
        self.targets.reserve(self.tree.size)
        self.states.reserve(self.size + 1)
        self.ranks.reserve(self.size + 1)
        self.frames.reserve(self.referee.depth + 1)
        (<Node*>self.states.data)[self.size] = node
        (<int32_t*>self.ranks.data)[self.size] = OPEN
        (<Frame*>self.frames.data)[self.referee.depth] = Frame(<int32_t>self.size, 0)
        self.size += 1
        return 0

    def arrays(self):
        """The finished graph, as GraphMachine takes it, and the text of each chance outcome. This ends the builder."""
        self.table = None
        tree, ranks = self.tree, self.ranks.storage[:self.size]
        states = np.empty(self.size, NODE)
        states[ranks] = self.states.storage[:self.size]
        arrays = nested("views", tree.views.arrays()) | {
            "states": states,
            "targets": ranks[self.targets.storage[:tree.size]],
            "probabilities": tree.probabilities.storage[:tree.branches],
            "outcomes": tree.outcomes.storage[:tree.branches],
            "payoffs": tree.payoffs,
            "cyclic": np.array(self.cyclic),
        }
        if tree.stacks is not None:
            tree.stacks.reserve(self.size)
            arrays["stacks"] = np.empty(self.size)
            arrays["stacks"][ranks] = tree.stacks.storage[:self.size]
            arrays["final_stacks"] = tree.final_stacks.storage[:tree.payoffs.size]
        return arrays, list(map(repr, self.outcomes))

    def estimate_moves(self, Referee referee not None, Py_ssize_t moves):
        """Of the whole graph, from about that many random `moves` by a referee of another machine.

        Of the states that are not built yet, let f1 be met in one game, and f2 in two. Then about f1² / (2 f2 + 2)
        more were not met at all (Chao 1984, "Nonparametric Estimation of the Number of Classes in a Population").
        That holds best among states that are about as likely, so it is taken for each depth and number of moves apart.
        Games that lean to the first or last actions find long lines, but repeat, so the uniform ones count alone too.
        """
        cdef Rng rng = stream(0, 0)
        cdef int turn, count, kind = UNIFORM
        met = {}  # a state's hash -> its depth, its number of moves, and the games that met it: all, and uniform
        while moves > 0:
            referee.start()
            turn = referee.turn()
            in_game, name, is_new = set(), None, False
            while turn != END and moves > 0:
                count = referee.list_chances() if turn == CHANCE else referee.list_actions()
                number = self.table.find(referee.identity())
                if self.table.key is not None:  # one that merges with none goes by its parent, and is as new
                    name, is_new = self.table.hash, number < 0
                if is_new and name not in in_game:
                    in_game.add(name)
                    seen = met.setdefault(name, [referee.depth, count, 0, 0])
                    seen[2] += 1
                    seen[3] += kind == UNIFORM
                move = referee.moves[lean(UNIFORM if turn == CHANCE else kind, count, &rng)]
                referee.play(move)
                name = hash((name, move))
                turn = referee.turn()
                moves -= 1 + count // 32
            kind = (kind + 1) % 3
            PyErr_CheckSignals()
        strata = defaultdict(lambda: (Counter(), Counter()))
        for depth, count, games, uniform_games in met.values():
            strata[depth, count][0][games] += 1
            strata[depth, count][1][uniform_games] += 1
        return self.moves + sum([count * max(map(chao, both)) for (_, count), both in strata.items()])


def chao(frequencies):
    """The number of states, given how many were met in each number of games."""
    once, twice = frequencies[1], frequencies[2]
    return frequencies.total() - frequencies[0] + once * (once - 1) / (2 * twice + 2)
