"""External and chance sampling: Monte Carlo CFR that tries all of the update player's actions.

Lanctot, Waugh, Zinkevich and Bowling 2009, "Monte Carlo Sampling for Regret Minimization in Extensive Games". Chance
sampling draws chance's moves, and external sampling the other players' too. A move is drawn with its own probability,
which cancels its part in the counterfactual reach probability, so there are no importance weights. With v for the
update player's sampled value, and w for the iteration's weight, a traversal adds at each history h of information
set I:

    regret(I, a) += w * others_reach(h) * (v(ha) - v(h))   where the update player moves

The average weights each policy by its own player's reach. So the expected term of strategy_sum(I, a) must be
w * own_reach(I) * policy(I, a), times a factor for I that never changes. With two players, the one who is not updated
has their reach sampled or multiplied in, and every move of the other is tried:

    strategy_sum(I, a) += w * others_reach(h) * policy(I, a)   where the other player moves

With three or more, that would take in the third player's reach, which does change, and may be 0. So each traversal
follows a random one, which learns no regrets, and in which the other players move uniformly at random. Chance aside,
let p(h) be the probability that the traversal visits h, and u(h) > 0 that the random one does. Both add

    strategy_sum(I, a) += w * own_reach(h) * policy(I, a) / (p(h) + u(h))   where the update player moves

and between them h counts once in expectation. This is the balance heuristic of multiple importance sampling. A game
for one player has p = 1, and needs no random traversal.
"""

cimport cython
from libc.stdint cimport int64_t

from regretless.core.machine cimport END
from regretless.engines.sampled.sampler cimport Decision, LearningRule, Sampler, match_regrets
from regretless.support.column cimport Column
from regretless.support.rng cimport Rng, below, pick

import numpy as np

from regretless.support.checks import flag
from regretless.support.errors import TooLargeError

cdef double RAREST = 1e-60  # in a very long game 1 / (p + u) would overflow. A floor biases only such games


cdef struct Cell:
    double regret  # cumulative
    double strategy_sum


cdef class Traversal(LearningRule):
    """External sampling if `samples_others`, and otherwise chance sampling. With `linear`, iteration t has weight t."""

    cdef bint linear
    cdef readonly bint samples_others
    cdef public int64_t most_decisions  # in one traversal; estimates of its size can fall far short

    def __init__(self, players, linear, samples_others):
        self.players = players
        self.width = 2
        self.linear = flag("linear", linear)
        self.samples_others = samples_others
        self.most_decisions = 10**7

    def sampler(self, walker, seed, first, stride):
        return TraversalSampler(self, walker, seed, first, stride)


cdef struct Reach:
    # Of one history, for an average with other than two players.
    double own  # the update player's reach probability
    double by_policy  # p
    double at_random  # u


cdef struct Frame:
    # A decision whose actions are being tried one by one.
    Decision decision
    Py_ssize_t bookmark  # where the walker was
    Py_ssize_t scratch  # where its policy starts, followed by each action's value
    double others_reach  # the other players' reach probability, or 1 if they are sampled
    Reach reach


@cython.final
cdef class TraversalSampler(Sampler):
    """An iteration is one depth-first traversal for each player. The stack is an array, so a game may be of any length.

    Invariant: the first `depth` frames are the unsampled decisions on the way to the walker's place. In each, `chosen`
    is the action being tried, and the actions before it have their values in `scratch`.
    """

    cdef Traversal rule
    cdef Column frames  # Frame [depth]
    cdef Column scratch  # double
    cdef Py_ssize_t depth, scratch_used
    cdef int64_t decisions  # met in this traversal
    cdef double others_reach  # at the walker's place
    cdef Reach reach  # likewise
    cdef double weight  # of this iteration
    cdef int update_player

    def __init__(self, Traversal rule not None, walker, seed, first, stride):
        super().__init__(walker, seed, first, stride)
        self.rule = rule
        self.frames = Column(f"V{sizeof(Frame)}")
        self.scratch = Column(np.float64, 256)

    cdef int iterate(self, int64_t iteration, Rng* rng) except -1 nogil:
        cdef int update_player
        self.weight = iteration + 1 if self.rule.linear else 1
        for update_player in range(self.rule.players):
            self.update_player = update_player
            if self.rule.players > 2:
                self.traverse_at_random(rng)
            self.start()
            self.descend(rng)
            while self.ascend(self.walker.results()[update_player]):
                self.descend(rng)
                self.check_length()
            self.choices += self.decisions
        return 0

    cdef inline int start(self) except -1 nogil:
        self.depth = 0
        self.scratch_used = 0
        self.others_reach = 1
        self.reach = Reach(own=1, by_policy=1, at_random=self.rule.players > 2)
        self.decisions = 0
        return self.walker.start()

    cdef inline int check_length(self) except -1 nogil:
        if self.decisions > self.rule.most_decisions:
            with gil:
                raise TooLargeError(
                    f"One traversal was still going after {self.decisions:,} decisions. "
                    "Use 'outcome', which plays one game at a time."
                )
        return 0

    cdef int descend(self, Rng* rng) except -1 nogil:
        """Go down to a terminal, adding to the strategy sums, and push a frame at each decision that is not sampled."""
        cdef Frame* frame
        cdef double* policy
        cdef bint two_players = self.rule.players == 2
        cdef int player = self.walker.next_player(rng)
        while player != END:
            frame = self.enter(player)
            policy = <double*>self.scratch.data + self.scratch_used
            if two_players and player != self.update_player:
                self.add_to_average(&frame.decision, policy, self.others_reach)
            elif not two_players and player == self.update_player:
                self.add_to_average(&frame.decision, policy, self.weighted_own_reach())
            if player != self.update_player and self.rule.samples_others:
                frame.decision.chosen = pick(rng, policy, frame.decision.count)
                if not two_players:
                    self.extend_reach(&frame.decision, policy)
                self.walker.play(&frame.decision)
            else:
                self.push(frame)
                self.try_next(frame, player == self.update_player)
            player = self.walker.next_player(rng)
        return 0

    cdef int traverse_at_random(self, Rng* rng) except -1 nogil:
        """Add to the update player's average along all the actions that they ever take, against random moves."""
        cdef Frame* frame
        cdef double* policy
        cdef int player
        self.start()
        while True:
            player = self.walker.next_player(rng)
            if player == END:
                self.check_length()
                if self.back_to_untried():
                    continue
                self.choices += self.decisions
                return 0
            frame = self.enter(player)
            policy = <double*>self.scratch.data + self.scratch_used
            if player == self.update_player:
                self.add_to_average(&frame.decision, policy, self.weighted_own_reach())
                self.push(frame)
                self.try_next(frame, False)
            else:
                frame.decision.chosen = below(rng, frame.decision.count)
                self.extend_reach(&frame.decision, policy)
                self.walker.play(&frame.decision)

    cdef int back_to_untried(self) except -1 nogil:
        """ascend(), for a random traversal, which has no use for values."""
        cdef Frame* frame
        while self.depth:
            frame = <Frame*>self.frames.data + self.depth - 1
            if self.try_next(frame, False):
                return True
            self.depth -= 1
            self.scratch_used = frame.scratch
        return False

    cdef inline Frame* enter(self, int player) except NULL nogil:
        """Describe the decision at hand in the next frame, and put its policy in the next of the scratch space."""
        self.decisions += 1
        self.frames.reserve(self.depth + 1)
        cdef Frame* frame = <Frame*>self.frames.data + self.depth
        self.walker.locate(player, &frame.decision)
        self.scratch.reserve(self.scratch_used + 2 * frame.decision.count)
        cdef double* policy = <double*>self.scratch.data + self.scratch_used
        match_regrets(self.walker.counters.at(frame.decision.slot), 2, frame.decision.count, policy)
        return frame

    cdef inline void push(self, Frame* frame) noexcept nogil:
        """Keep the frame and the policy that enter() has just written."""
        frame.bookmark = self.walker.bookmark()
        frame.scratch = self.scratch_used
        frame.others_reach = self.others_reach
        frame.reach = self.reach
        frame.decision.chosen = -1
        self.scratch_used += 2 * frame.decision.count
        self.depth += 1

    cdef inline void add_to_average(self, const Decision* decision, const double* policy, double reach) noexcept nogil:
        cdef Cell* cells = <Cell*>self.walker.counters.at(decision.slot)
        cdef double weight = self.weight * reach
        cdef int action
        for action in range(decision.count):
            cells[action].strategy_sum += weight * policy[action]

    cdef inline double weighted_own_reach(self) noexcept nogil:
        return self.reach.own / max(self.reach.by_policy + self.reach.at_random, RAREST)

    cdef inline void extend_reach(self, const Decision* decision, const double* policy) noexcept nogil:
        """Follow the decision's chosen action. Chance sampling tries each that another player ever takes."""
        cdef double probability = policy[decision.chosen]
        if decision.player == self.update_player:
            self.reach.own *= probability
        else:
            self.reach.by_policy *= probability if self.rule.samples_others else <double>(probability > 0)
            self.reach.at_random /= decision.count

    cdef int ascend(self, double value) except -1 nogil:
        """Pass a terminal's value up, adding to the regrets, until a frame has an action left, and play that action.

        False if no frame has one, and so the traversal is over.
        """
        cdef Frame* frame
        cdef double* policy
        cdef double* values
        cdef Cell* cells
        cdef int action
        # Invariant: `value` is v after the top frame's chosen action.
        while self.depth:
            frame = <Frame*>self.frames.data + self.depth - 1
            policy = <double*>self.scratch.data + frame.scratch
            values = policy + frame.decision.count
            values[frame.decision.chosen] = value
            if self.try_next(frame, frame.decision.player == self.update_player):
                return True
            value = 0  # v(h) = the sum over a of policy(I, a) * v(ha)
            for action in range(frame.decision.count):
                value += policy[action] * values[action]
            if frame.decision.player == self.update_player:
                cells = <Cell*>self.walker.counters.at(frame.decision.slot)
                for action in range(frame.decision.count):
                    cells[action].regret += self.weight * frame.others_reach * (values[action] - value)
            self.depth -= 1
            self.scratch_used = frame.scratch
        return False

    cdef inline int try_next(self, Frame* frame, bint tries_all) except -1 nogil:
        """Play the frame's next action, skipping any of probability 0 unless it `tries_all`. False if none is left."""
        cdef Decision* decision = &frame.decision
        cdef double* policy = <double*>self.scratch.data + frame.scratch
        cdef bint own = decision.player == self.update_player
        decision.chosen += 1
        while decision.chosen < decision.count and not tries_all and policy[decision.chosen] == 0:
            policy[decision.count + decision.chosen] = 0  # its value, which follows the policy
            decision.chosen += 1
        if decision.chosen == decision.count:
            return False
        self.others_reach = frame.others_reach if own else frame.others_reach * policy[decision.chosen]
        if self.rule.players != 2:
            self.reach = frame.reach
            self.extend_reach(decision, policy)
        self.walker.go_back(frame.bookmark)
        self.walker.play(decision)
        return True
