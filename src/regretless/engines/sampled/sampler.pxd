cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from regretless.core.machine cimport CHANCE
from regretless.core.update cimport positive_part
from regretless.engines.sampled.counters cimport Counters
from regretless.rules.nodes cimport Node, Nodes
from regretless.rules.referee cimport Referee
from regretless.support.column cimport Column
from regretless.support.platform cimport prefetch
from regretless.support.rng cimport Rng, below, uniform

cdef enum:
    PREFETCHED = 48  # of a node's children


cdef struct Decision:
    # A visit to an information set.
    Py_ssize_t slot  # its first in the counters
    int32_t row  # its row in their views; known only when the rules are played
    int count  # of actions
    int player
    int chosen  # the action's place among them, from 0
    double stack  # the player's chips at the time, or 0
    double weight  # for the rule's own use: how much the decision counts in its update


@cython.final
cdef class Walker:
    cdef readonly Counters counters
    cdef readonly Referee referee
    cdef int players
    cdef bint with_stacks

    cdef Nodes tree
    cdef const Node* nodes  # NULL where the game is played
    cdef const Node* node  # the current one
    cdef const int32_t[::1] first_slots  # [row of the tree's views]: its first slot in the counters
    cdef const double[::1] probabilities_before  # [chance branch]: the total over its earlier siblings
    cdef char[128] padding  # so that two threads' walkers share no cache line

    cdef int locate_played(self, Decision* decision) except -1 nogil
    cdef const double* results_played(self) except NULL nogil

    cdef inline int start(self) except -1 nogil:
        self.node = self.nodes
        return self.referee.start() if self.nodes == NULL else 0

    cdef inline int next_player(self, Rng* rng) except -3 nogil:
        """Play chance's moves, and return who is to move after them, or END."""
        if self.nodes == NULL:
            return self.referee.next_player(rng)
        cdef const Node* node = self.node
        while node.turn == CHANCE:
            node = self.nodes + node.first + (below(rng, node.count) if node.uniform else self.sample_child(node, rng))
        self.node = node
        return node.turn

    cdef inline int sample_child(self, const Node* node, Rng* rng) noexcept nogil:
        """Draw a child of a chance node: the last whose earlier siblings' probabilities add up to at most `point`."""
        cdef const double* before = &self.probabilities_before[node.data]
        cdef double point = uniform(rng)
        cdef int half
        cdef int low = 0
        cdef int left = node.count
        # A binary search with no branch to mispredict. Invariant: the child is among the `left` from `low` on.
        while left > 1:
            half = left // 2
            low += half & -<int>(before[low + half] <= point)
            left -= half
        return low

    cdef inline int locate(self, int player, Decision* decision) except -1 nogil:
        """Describe the decision at hand. Meeting a new view may move the counters in memory."""
        cdef int child
        decision.player = player
        decision.stack = 0
        if self.nodes == NULL:
            return self.locate_played(decision)
        decision.slot = self.first_slots[self.node.data]
        decision.count = self.node.count
        for child in range(0, min(decision.count, PREFETCHED) + 3, 4):  # they arrive while it chooses, four to a line
            prefetch(self.nodes + self.node.first + child)
        if self.with_stacks:
            decision.stack = (<double*>self.tree.stacks.data)[self.node - self.nodes]
        return 0

    cdef inline int play(self, const Decision* decision) except -1 nogil:
        """Play the decision's chosen action."""
        if self.nodes == NULL:
            return self.referee.play(self.counters.views.menu(decision.row)[decision.chosen])
        self.node = self.nodes + self.node.first + decision.chosen
        return 0

    cdef inline const double* results(self) except NULL nogil:
        """At a terminal, each player's final stack if stacks are in use, and otherwise their payoff."""
        if self.nodes == NULL:
            return self.results_played()
        if self.with_stacks:
            return <double*>self.tree.final_stacks.data + <Py_ssize_t>self.node.data * self.players
        return <double*>self.tree._payoffs.data + <Py_ssize_t>self.node.data * self.players

    cdef inline Py_ssize_t bookmark(self) noexcept nogil:
        """The current place, for go_back()."""
        return self.referee.depth if self.nodes == NULL else self.node - self.nodes

    cdef inline void go_back(self, Py_ssize_t bookmark) noexcept nogil:
        """Return to an earlier place on the way to this one."""
        if self.nodes == NULL:
            self.referee.depth = <int>bookmark
        else:
            self.node = self.nodes + bookmark


cdef class Sampler:
    cdef char[128] padding  # so that threads' samplers share no cache line; subclasses' fields come last
    cdef readonly Walker walker
    cdef public int64_t upcoming
    cdef int64_t stride
    cdef uint64_t seed
    cdef readonly int64_t choices  # decisions met so far: a measure of work that does not depend on the clock

    # `iteration` counts this thread's own, so that every thread trains every seat.
    cdef int iterate(self, int64_t iteration, Rng* rng) except -1 nogil


cdef struct Trajectory:
    # One game's decisions, in order.
    int64_t game  # its number, from 0
    Decision* decisions
    Py_ssize_t length
    double* policies  # for rules that record them: each decision's probabilities, end to end


cdef class LearningRule:
    cdef readonly int players
    cdef readonly int width  # doubles in a cell
    cdef readonly bint uses_stacks  # it learns from final stacks rather than payoffs, where a game has them
    cdef readonly bint keeps_counts  # rather than regrets

    # Write what the learned strategy plays at one view, on any scale. By default, each cell's second number.
    cdef void learned(self, const double* cells, int count, double* weights) noexcept nogil


cdef class EpisodeRule(LearningRule):
    cdef int round_length  # for a rule whose games are of several kinds: how many. See game_number()

    # Set decision.chosen, from its information set's cells. `policy` has room for a number for each action, and
    # what is left there comes back in the trajectory.
    cdef void choose(
        self, int64_t game, Decision* decision, const double* cells, double* policy, Rng* rng
    ) noexcept nogil
    # Learn from a finished game. `results` is by player, and `all_cells` starts at slot 0.
    cdef void learn(self, const Trajectory* trajectory, const double* results, double* all_cells) noexcept nogil


@cython.final
cdef class EpisodeSampler(Sampler):
    cdef EpisodeRule rule
    cdef Column decisions, policies  # the trajectory's memory


cdef inline int64_t game_number(int64_t iteration, int round_length, Rng* rng) noexcept nogil:
    """The iteration's own number, or where games come in rounds, any in its round, so that its kind is random."""
    return iteration if round_length < 2 else iteration - iteration % round_length + below(rng, round_length)


cdef inline void normalise(double* weights, int count) noexcept nogil:
    """Scale weights to add up to 1. Zeros become uniform."""
    cdef double total = 0
    cdef int action
    for action in range(count):
        total += weights[action]
    divide_by_total(weights, count, total)


cdef inline void divide_by_total(double* weights, int count, double total) noexcept nogil:
    cdef double padding = total < 1e-300  # with no weight anywhere, 1 for each action
    cdef double scale = 1 / (total + padding * count)
    cdef int action
    for action in range(count):
        weights[action] = (weights[action] + padding) * scale


cdef inline void match_regrets(const double* cells, int width, int count, double* policy) noexcept nogil:
    """Regret matching: play in proportion to positive regret, the first number of each cell. rounds.pyx cites it."""
    cdef double total = 0
    cdef int action
    for action in range(count):
        policy[action] = positive_part(cells[action * width])
        total += policy[action]
    divide_by_total(policy, count, total)
