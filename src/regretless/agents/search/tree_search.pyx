"""Information-set Monte Carlo tree search.

Cowling, Powley and Whitehouse 2012, "Information Set Monte Carlo Tree Search". This is the version with a tree for each
player, so that no one's choice in a simulation can depend on what they cannot see. Where nothing is hidden it is UCT.
"""

cimport cython
from libc.math cimport INFINITY, log, sqrt
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from regretless.core.views cimport ABSENT, Views
from regretless.support.rng cimport Rng, below, stream

include "worlds.pxi"

cdef enum:
    MOST_PLAYERS = 64
    LONGEST_KEY = 65
    OUTSIDE = -2  # of the tree

cdef Py_ssize_t MOST_SLOTS = 10_000_000  # past this the tree stops growing, at well under a gigabyte
cdef public double EXPLORATION = 1.0  # in standard deviations of the payoff
cdef public double TRIES_OF_A_STRATEGY = 8  # for each action: the visits in which a node below the root just follows it


def tune(c, t):
    global EXPLORATION, TRIES_OF_A_STRATEGY
    EXPLORATION, TRIES_OF_A_STRATEGY = c, t


cdef struct Edge:
    double visits
    double mean  # of the payoff of the player who chooses


cdef struct Step:
    int slot
    int player


@cython.final
cdef class TreeSearch:
    """A node is a row of `nodes`. Its key is the slot that its player last chose, plus 1, and then their view.

    So a node stands for all that its player has seen and done since the root, even where views forget. A simulation
    adds at most one node for each player. With `responds`, only the searcher has a tree, and the others always follow
    the world's policy.
    """

    cdef World world
    cdef bint responds
    cdef int searcher
    cdef uint64_t seed
    cdef Views nodes
    cdef Column edges  # Edge [slot]
    cdef Column path  # Step: the choices of one simulation within the trees
    cdef Py_ssize_t root  # its row, or ABSENT before the first simulation

    # By player, over all the simulations from this root.
    cdef double[MOST_PLAYERS] means, squares
    cdef double simulations

    def __init__(self, World world not None, bint responds):
        self.world, self.responds = world, responds
        self.nodes = Views(1 + world.view_words)
        self.edges = Column([("visits", "f8"), ("mean", "f8")])
        self.path = Column([("slot", "i4"), ("player", "i4")])
        self.root = ABSENT

    def begin(self, state, int searcher, uint64_t seed):
        """Forget the last search, and begin one from here."""
        self.world.set_root(state, searcher, seed)
        self.searcher, self.seed, self.root, self.simulations = searcher, seed, ABSENT, 0
        self.nodes.clear()
        memset(self.means, 0, sizeof(self.means))
        memset(self.squares, 0, sizeof(self.squares))

    def simulate(self, int64_t start, int64_t stop):
        """Run the simulations numbered from `start` up to `stop`."""
        cdef int64_t _
        if self.world.calls_python:
            for _ in range(start, stop):
                self.simulate_one()
            return
        with nogil:
            for _ in range(start, stop):
                self.simulate_one()

    def at_root(self):
        """Each action's visits and mean payoff, by its label."""
        cdef const Edge* edges = self.edges_of(self.root)
        return {
            self.world.label(self.nodes.menu(self.root)[index]): (edges[index].visits, edges[index].mean)
            for index in range(self.nodes.count(self.root))
        }

    cdef int simulate_one(self) except -1 nogil:
        """The n-th try of every action at the root has the same random numbers, and so the same hidden cards.

        Their luck then cancels when they are compared. The first action is therefore chosen before the deal.
        """
        cdef Py_ssize_t[MOST_PLAYERS] last_slots
        cdef double[MOST_PLAYERS] payoffs
        cdef Py_ssize_t row, steps = 0
        cdef int player, count, edge, first_edge = 0
        cdef int inside = 1 if self.responds else self.world.players  # players who are still in their trees
        cdef int64_t sample = 0
        cdef Rng rng = stream(~self.seed, <uint64_t>self.simulations)
        cdef bint is_new, is_first
        if self.root != ABSENT:
            first_edge = self.most_promising(self.root, self.searcher, &rng)
            sample = <int64_t>self.edges_of(self.root)[first_edge].visits
        rng = stream(self.seed, sample)
        self.world.deal(sample, &rng)
        for player in range(self.world.players):
            last_slots[player] = OUTSIDE if self.responds and player != self.searcher else -1

        while inside:
            player = self.world.next_player(&rng)
            if player == END:
                break
            count = self.world.list_actions()
            is_first = player == self.searcher and last_slots[player] == -1
            if last_slots[player] == OUTSIDE or count == 1 and not is_first:
                self.world.play(self.world.usual_move(player, count, &rng))
                continue
            row = self.node_at(player, last_slots[player], count, &is_new)
            if is_first:
                self.settle_root(row)
                edge = first_edge
            elif is_new or self.world.has_policy and self.visits(row) < TRIES_OF_A_STRATEGY * count:
                edge = self.world.usual_move(player, count, &rng)
                if row == ABSENT:  # the tree is full
                    last_slots[player] = OUTSIDE
                    inside -= 1
                    self.world.play(edge)
                    continue
                edge = <int>(self.nodes.slot(row, self.world.actions[edge], edge) - self.nodes.first(row))
            else:
                edge = self.most_promising(row, player, &rng)
            self.path.reserve(steps + 1)
            (<Step*>self.path.data)[steps] = Step(<int>self.nodes.first(row) + edge, player)
            steps += 1
            last_slots[player] = OUTSIDE if is_new else self.nodes.first(row) + edge
            inside -= is_new
            self.world.play(place_of(self.nodes.menu(row)[edge], self.world.actions, count, edge))
        if last_slots[self.searcher] == -1:
            self.settle_root(ABSENT)
        self.world.play_out(&rng, payoffs)
        self.back_up(steps, payoffs)
        return 0

    cdef Py_ssize_t node_at(self, int player, Py_ssize_t last_slot, int count, bint* is_new) except -1 nogil:
        """The row of the player's present node, which is added if it `is_new`. ABSENT if there is no room for that."""
        cdef uint64_t[LONGEST_KEY] key
        key[0] = last_slot + 1
        self.world.view(player, key + 1)
        cdef Py_ssize_t row = self.nodes.find(player, key)
        is_new[0] = row == ABSENT
        if row == ABSENT and self.nodes.slots < MOST_SLOTS:
            row = self.nodes.add(player, key, self.world.actions, count)
            self.edges.reserve(self.nodes.slots)
            memset(self.edges_of(row), 0, count * sizeof(Edge))
        elif row != ABSENT and not self.nodes.offers(row, self.world.actions, count):
            with gil:
                raise RulesError("A search met one view with two lists of actions. rl.check looks for the cause.")
        return row

    cdef int settle_root(self, Py_ssize_t row) except -1 nogil:
        """The searcher's first node must be the same in every simulation."""
        if row == ABSENT or self.root not in (ABSENT, row):
            with gil:
                raise RulesError("sample_state() changed the turn or the view. rl.check shows where.")
        self.root = row
        return 0

    cdef inline Edge* edges_of(self, Py_ssize_t row) noexcept nogil:
        return <Edge*>self.edges.data + self.nodes.first(row)

    cdef inline double visits(self, Py_ssize_t row) noexcept nogil:
        cdef double total = 0
        cdef int index
        for index in range(self.nodes.count(row)):
            total += self.edges_of(row)[index].visits
        return total

    cdef int most_promising(self, Py_ssize_t row, int player, Rng* rng) noexcept nogil:
        """An action that is yet to be tried, or else the one with the highest upper bound:

            mean + EXPLORATION * deviation * sqrt(ln(the node's visits) / its visits)

        That is UCB1, scaled by the standard deviation of the player's payoffs, so that their unit does not matter.
        """
        cdef const Edge* edges = self.edges_of(row)
        cdef int _, count = self.nodes.count(row)
        cdef int index = below(rng, count), best = index  # a random start breaks ties
        cdef double deviation = sqrt(self.squares[player] / self.simulations)
        cdef double bound, highest = -INFINITY, width = EXPLORATION * deviation * sqrt(log(max(self.visits(row), 1)))
        for _ in range(count):
            if not edges[index].visits:
                return index
            bound = edges[index].mean + width / sqrt(edges[index].visits) if width else -edges[index].visits
            if bound > highest:
                best = index
                highest = bound
            index = index + 1 if index + 1 < count else 0
        return best

    cdef void back_up(self, Py_ssize_t steps, const double* payoffs) noexcept nogil:
        cdef Py_ssize_t index
        cdef Step step
        cdef Edge* edge
        cdef double change
        for index in range(steps):
            step = (<Step*>self.path.data)[index]
            edge = <Edge*>self.edges.data + step.slot
            edge.visits += 1
            edge.mean += (payoffs[step.player] - edge.mean) / edge.visits
        self.simulations += 1
        for index in range(self.world.players):
            change = payoffs[index] - self.means[index]
            self.means[index] += change / self.simulations
            self.squares[index] += change * (payoffs[index] - self.means[index])


cdef inline int place_of(int action, const int* actions, int count, int guess) noexcept nogil:
    """Of an action that is known to be there."""
    while actions[guess] != action:
        guess = guess + 1 if guess + 1 < count else 0
    return guess
