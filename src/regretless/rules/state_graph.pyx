"""A game's distinct states and the moves between them, and the machine that plays on those."""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memset

from regretless.core.machine cimport CHANCE, END, Machine, declare
from regretless.core.views cimport Views

import hashlib

import numpy as np

from regretless.rules.nodes import influence_over
from regretless.rules.referee import LONGEST_GAME
from regretless.support.arrays import under


@cython.final
cdef class StateGraph:
    """States are numbered from the end of the game: unless it is `cyclic`, every move leads to a lower number.

    Samplers walk `nodes`, just as they would a tree. Passes over the whole game go through `states`.
    """

    def __cinit__(self, Nodes nodes not None, states, targets, bint cyclic, bint hides_nothing):
        self.nodes = nodes
        self.states = states
        self.targets = targets
        self.size = len(states)
        self.players = nodes.machine.players
        self.root = targets[0]
        self.cyclic = cyclic
        self.hides_nothing = hides_nothing

    @staticmethod
    def of_merged(Nodes nodes not None):
        """Of nodes that were merged by their views. Each counts as a state."""
        order = nodes.post_order.storage[:nodes.size]
        targets = np.empty(nodes.size, np.int32)
        targets[order] = np.arange(nodes.size)
        return StateGraph(nodes, nodes.array[order], targets, False, True)

    @staticmethod
    def of_tree(Nodes nodes not None):
        """Each history counts as a state."""
        backwards = np.arange(nodes.size - 1, -1, -1, dtype=np.int32)
        return StateGraph(nodes, nodes.array[backwards], backwards, False, False)

    @property
    def array(self):
        """The states, as NumPy records."""
        return self.states.base

    def after(self, states):
        """By [state][move], where the moves lead. All the states must have as many."""
        records = self.array[states]
        return self.targets.base[records["first"][:, None] + np.arange(records["count"][0])]

    def shortest_ways(self):
        """For each state, the one before it on a shortest way from the start, and which of its moves leads on."""
        parents_array, moves_array = np.full((2, self.size), -1, np.int32)
        cdef int32_t[::1] parents = parents_array, moves = moves_array, queue = np.empty(self.size, np.int32)
        cdef int32_t child, target, taken = 0, added = 1
        cdef const Node* node
        queue[0] = self.root
        while taken < added:
            node = &self.states[queue[taken]]
            for child in range(node.count):
                target = self.children(node)[child]
                if parents[target] < 0 and target != self.root:
                    parents[target] = queue[taken]
                    moves[target] = child
                    queue[added] = target
                    added += 1
            taken += 1
        return parents_array, moves_array

    def history(self, int32_t state):
        """Some moves that lead to a state, in words."""
        return self.nodes.history(np.argmax(self.targets.base == state))

    def digest(self):
        """A hash of the game's shape, chances and payoffs. Saved files hold it: never change it."""
        digest = hashlib.sha256(self.nodes.digest().encode())
        digest.update(np.ascontiguousarray(self.targets.base, "<i4"))
        return digest.hexdigest()

    def tree_size(self):
        """The number of histories, finished or not."""
        return np.inf if self.cyclic else self.tree_sizes()[self.root]

    def tree_sizes(self):
        """The same from each state on. The graph must not be cyclic."""
        cdef double[::1] below = np.ones(self.size)
        cdef Py_ssize_t state, child
        cdef const Node* node
        for state in range(self.size):
            node = &self.states[state]
            for child in range(node.count):
                below[state] += below[self.children(node)[child]]
            below[state] = min(below[state], 1e200)
        return below

    def terminal_histories(self):
        """For each terminal, the number of histories that end there. The graph must not be cyclic."""
        result = np.zeros(self.nodes.terminals)
        cdef double[::1] histories = np.zeros(self.size), at_terminals = result
        cdef Py_ssize_t state, child
        cdef const Node* node
        histories[self.root] = 1
        for state in range(self.size - 1, -1, -1):
            node = &self.states[state]
            if node.turn == END:
                at_terminals[node.data] = histories[state]
            for child in range(node.count):
                histories[self.children(node)[child]] += min(histories[state], 1e200)
        return result

    def depths(self):
        """For each state, the most moves that can lead to it. The graph must not be cyclic."""
        result = np.zeros(self.size, np.int32)
        cdef int32_t[::1] depths = result
        cdef Py_ssize_t state, child
        cdef const Node* node
        for state in range(self.size - 1, -1, -1):
            node = &self.states[state]
            for child in range(node.count):
                depths[self.children(node)[child]] = max(depths[self.children(node)[child]], depths[state] + 1)
        return result

    def most_turns(self):
        """That one player has in one game, which must not be cyclic."""
        cdef int32_t[::1] turns = np.empty(self.size, np.int32)
        cdef Py_ssize_t state, child
        cdef const Node* node
        cdef int32_t after, player, most = 0
        for player in range(self.players):
            for state in range(self.size):
                node = &self.states[state]
                after = 0
                for child in range(node.count):
                    after = max(after, turns[self.children(node)[child]])
                turns[state] = after + (node.turn == player)
            most = max(most, turns[self.root])
        return most

    def influence(self, int player):
        """As for Nodes. Where play can go round in circles, no bound is worked out."""
        if self.cyclic:
            return np.inf
        return influence_over(self.nodes, self.states, self.targets, player)

    def dead_end(self):
        """A state from which no moves lead to an end, or None."""
        result = self.states.base["turn"] == END
        cdef unsigned char[::1] can_end = result.view(np.uint8)
        cdef Py_ssize_t state, child
        cdef const Node* node
        cdef bint has_grown = True
        if not self.cyclic:
            return None
        while has_grown:
            has_grown = False
            for state in range(self.size):
                node = &self.states[state]
                for child in range(0 if can_end[state] else node.count):
                    if can_end[self.children(node)[child]]:
                        can_end[state] = has_grown = True
        return None if result.all() else int(np.flatnonzero(~result).max())


class Shown(str):
    """The repr of a chance outcome, in its place."""

    __repr__ = str.__str__


@cython.final
cdef class GraphMachine(NodeMachine):
    """Rules that were written in Python, as arrays. It calls no Python, and holds nothing of the user's game.

    A chance outcome is a branch's number in the whole graph. Play that goes round a cycle until the limit on a game's
    length is endless, and pays 0.
    """

    _has_own_keys = False

    def __init__(self, Machine rules not None, arrays, list outcome_texts):
        """`arrays` and `outcome_texts` are a GraphBuilder's, with the keys and action numbers of `rules`."""
        states, targets = arrays["states"], arrays["targets"]
        most_moves = max(states["count"].max(), 1)
        declare(self, rules.players, sizeof(Place), 1, most_moves, rules.has_stacks, rules.shared_views)
        self.label_index = rules.label_index
        self.outcomes = arrays["outcomes"]
        self.outcome_texts = outcome_texts
        self.tree = nodes_of(self, arrays)
        hides_nothing = np.count_nonzero(states["turn"] >= 0) == self.tree.views.rows
        self.graph = StateGraph(self.tree, states, targets, arrays["cyclic"], hides_nothing)
        self.horizon = LONGEST_GAME if self.graph.cyclic else -1

    @property
    def _numbering(self):
        return self.label_index

    def view_label(self, key):
        return self.label_index.view_label(key)

    def action_label(self, action):
        return self.label_index.action_label(action)

    def outcome_label(self, outcome):
        return Shown(self.outcome_texts[self.outcomes[outcome]])

    def _identify(self, bytes state):
        return self.state_number(state)

    def state_number(self, bytes state):
        """Its place in the graph. A RecallMachine's states begin as these do."""
        return self.graph.targets[(<const Place*><const char*>state).node]

    cdef int turn(self, const void* state) except -3 nogil:
        return END if (<const Place*>state).moves == self.horizon else self.node(state).turn

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        cdef const Node* node = self.node(state)
        cdef int child
        for child in range(node.count):
            outcomes[child] = node.data + child
            probabilities[child] = self.tree.probabilities_at(node)[child]
        return node.count

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef const Node* node = self.node(state)
        (<Place*>state).moves += 1
        return NodeMachine.play(self, state, move - node.data if node.turn == CHANCE else move)

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        if self.node(state).turn == END:
            return NodeMachine.payoffs(self, state, payoffs)
        memset(payoffs, 0, self.players * sizeof(double))
        return 0

    cdef int stack(self, const void* state, int player, double* chips) except -1 nogil:
        """It is known for the player to move, and for all at a terminal."""
        cdef const Node* node = self.node(state)
        if node.turn == END:
            chips[0] = (<double*>self.tree.final_stacks.data)[<Py_ssize_t>node.data * self.players + player]
        else:
            chips[0] = (<double*>self.tree.stacks.data)[(<const Place*>state).node]
        return 0


cdef Nodes nodes_of(Machine machine, arrays):
    cdef Nodes nodes = Nodes(machine, machine.has_stacks, False)
    targets = arrays["targets"]
    nodes.views = Views.from_arrays(under("views", arrays))
    nodes.size = len(targets)
    nodes.terminals = len(arrays["payoffs"])
    nodes.branches = len(arrays["probabilities"])
    nodes.nodes.adopt(arrays["states"][targets])
    nodes.probabilities.adopt(arrays["probabilities"])
    nodes.outcomes.adopt(np.arange(nodes.branches, dtype=np.intc))
    nodes._payoffs.adopt(arrays["payoffs"])
    if machine.has_stacks:
        nodes.stacks.adopt(arrays["stacks"][targets])
        nodes.final_stacks.adopt(arrays["final_stacks"])
    return nodes
