"""Outcome-sampling Monte Carlo CFR: regrets estimated from one play of the game.

Lanctot, Waugh, Zinkevich and Bowling 2009, "Monte Carlo Sampling for Regret Minimization in Extensive Games". The
update player samples each action a with probability q(a) = explore / actions + (1 - explore) * policy(a). Chance and
the others play as they would, so their reach probability cancels against the probability of sampling it. What is left
of a decision's importance weight is 1 / the product of q over the update player's earlier actions.

Values are estimated with baselines, which lower the variance and add no bias: Schmid, Burch, Lanctot, Moravcik,
Kadlec and Bowling 2019, "Variance Reduction in Monte Carlo Counterfactual Regret Minimization (VR-MCCFR) for Extensive
Form Games using Baselines".

The average needs each policy weighted by its own player's reach, as traversal.pyx explains. With two players, the one
who is not updated is sampled by just that. With more, no such game goes where two players never do. So each game is
drawn from players + 1 kinds: one that updates each player, and one in which all move uniformly at random, and no
regrets are learned. Chance aside, let p(h) be the sum over the kinds of the probability of reaching h. At each
decision, every game adds

    strategy_sum(I, a) += w * own_reach(h) * policy(I, a) / p(h)

so that in expectation h counts the same, whatever the others play. A game for one player is of one kind.

Caveats:
- That paper has baselines at every node. Here only the update player's own decisions use them.
- In a long game a few plays have importance weights that outweigh all the others. `on_policy` leaves the weights out,
  and has every player explore and update in every game. It has no guarantee.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from regretless.engines.sampled.sampler cimport Decision, EpisodeRule, Trajectory, match_regrets
from regretless.support.rng cimport Rng, below, pick, uniform

from regretless.support.checks import between, flag

# In a very long game the importance weights would overflow. Capping them biases only such games.
cdef double LARGEST_WEIGHT = 1e60
cdef double LARGEST_CORRECTION = 1e160

cdef enum:
    MOST_PLAYERS = 64


cdef struct Cell:
    double regret  # cumulative
    double strategy_sum
    double baseline  # a running mean of the action's sampled value


@cython.final
cdef class Outcome(EpisodeRule):
    """Two players take turns as the update player, and more draw lots. With `linear`, game t has weight t."""

    cdef double explore, baseline_rate
    cdef bint linear, on_policy

    def __init__(self, players, explore, linear, baseline, on_policy):
        self.players = players
        self.width = 3
        self.explore = between("explore", explore, 0.001, 1)
        self.linear = flag("linear", linear)
        self.baseline_rate = between("baseline", baseline, 0, 1)
        self.on_policy = flag("on_policy", on_policy)
        self.round_length = players + 1 if players > 2 and not self.on_policy else 1

    cdef void choose(
        self, int64_t game, Decision* decision, const double* cells, double* policy, Rng* rng
    ) noexcept nogil:
        """Sample from q for the update player, by regret matching for the others, and uniformly in a random game."""
        match_regrets(cells, 3, decision.count, policy)
        cdef int update_player = decision.player if self.on_policy else self.update_player(game)
        if update_player == self.players or (decision.player == update_player and uniform(rng) < self.explore):
            decision.chosen = below(rng, decision.count)
        else:
            decision.chosen = pick(rng, policy, decision.count)

    cdef void learn(self, const Trajectory* trajectory, const double* payoffs, double* all_cells) noexcept nogil:
        if self.on_policy:
            self.update_all(trajectory, payoffs, <Cell*>all_cells)
            return
        cdef int update_player = self.update_player(trajectory.game)
        cdef double weight = trajectory.game + 1 if self.linear else 1
        if self.players > 2:
            # The weight must not depend on the kind that was drawn. It makes up for the games that learn no regrets.
            weight = (weight - update_player if self.linear else 1) * self.round_length / self.players
        if self.players != 2:
            self.add_to_averages(trajectory, weight, <Cell*>all_cells)
        if update_player < self.players:
            self.update_one(trajectory, update_player, weight, payoffs[update_player], <Cell*>all_cells)

    cdef inline void update_all(self, const Trajectory* trajectory, const double* payoffs, Cell* cells) noexcept nogil:
        """Update every player's regrets and strategy sums, with no importance weights."""
        cdef double[MOST_PLAYERS] values
        cdef const double* policy = trajectory.policies
        cdef Decision* decision
        cdef Py_ssize_t step
        cdef int action
        memcpy(values, payoffs, self.players * sizeof(double))
        for step in range(trajectory.length):
            policy += trajectory.decisions[step].count
        # Invariant: values[player] is the player's estimated value of the history just after this decision.
        for step in range(trajectory.length - 1, -1, -1):
            decision = &trajectory.decisions[step]
            decision.weight = trajectory.game + 1 if self.linear else 1
            policy -= decision.count
            for action in range(decision.count):
                cells[decision.slot + action].strategy_sum += decision.weight * policy[action]
            values[decision.player] = self.add_regrets(decision, policy, values[decision.player], cells + decision.slot)

    cdef void add_to_averages(self, const Trajectory* trajectory, double game_weight, Cell* cells) noexcept nogil:
        """Add to every player's strategy sums, where there are not two players."""
        cdef double[MOST_PLAYERS] own_reaches
        cdef double[MOST_PLAYERS] by_turn  # [update player]: the probability that their kind of game comes this way
        cdef double at_random = self.players > 2  # likewise, for the random game
        cdef double visits, weight, explored
        cdef const double* policy = trajectory.policies
        cdef Decision* decision
        cdef Py_ssize_t step
        cdef int player, action
        for player in range(self.players):
            own_reaches[player] = by_turn[player] = 1
        for step in range(trajectory.length):
            decision = &trajectory.decisions[step]
            visits = at_random  # p(h)
            explored = self.sampling_probability(decision, policy)
            for player in range(self.players):
                visits += by_turn[player]
                by_turn[player] *= explored if player == decision.player else policy[decision.chosen]
            weight = game_weight * own_reaches[decision.player] / max(visits, 1 / LARGEST_WEIGHT)
            for action in range(decision.count):
                cells[decision.slot + action].strategy_sum += weight * policy[action]
            own_reaches[decision.player] *= policy[decision.chosen]
            at_random /= decision.count
            policy += decision.count

    cdef inline void update_one(
        self, const Trajectory* trajectory, int update_player, double weight, double value, Cell* cells
    ) noexcept nogil:
        """Add to a lone opponent's strategy sums on the way down, and the update player's regrets on the way back."""
        cdef int action
        cdef const double* policy = trajectory.policies
        cdef Decision* decision
        cdef Py_ssize_t step
        # Invariant: `weight` is the game's weight times this decision's importance weight.
        for step in range(trajectory.length):
            decision = &trajectory.decisions[step]
            if decision.player == update_player:
                decision.weight = weight
                weight = min(weight / self.sampling_probability(decision, policy), LARGEST_WEIGHT)
            elif self.players == 2:
                for action in range(decision.count):
                    cells[decision.slot + action].strategy_sum += weight * policy[action]
            policy += decision.count
        # Invariant: `value` is the update player's estimated value of the history just after this decision.
        for step in range(trajectory.length - 1, -1, -1):
            decision = &trajectory.decisions[step]
            policy -= decision.count
            if decision.player == update_player:
                value = self.add_regrets(decision, policy, value, cells + decision.slot)

    cdef inline double add_regrets(
        self, const Decision* decision, const double* policy, double value, Cell* cells
    ) noexcept nogil:
        """Update one information set, given the estimated `value` after the action taken, and return v.

            v(a)       = baseline(a), plus (value - baseline(a)) / q(a) if a was taken
            v          = the sum over a of policy(a) * v(a)
            regret(a) += decision.weight * (v(a) - v)
        """
        cdef Cell* taken = &cells[decision.chosen]
        cdef double correction = (value - taken.baseline) / self.sampling_probability(decision, policy)
        correction = min(max(correction, -LARGEST_CORRECTION), LARGEST_CORRECTION)
        cdef double expected_value = policy[decision.chosen] * correction
        cdef int action
        for action in range(decision.count):
            expected_value += policy[action] * cells[action].baseline
        for action in range(decision.count):
            cells[action].regret += decision.weight * (cells[action].baseline - expected_value)
        taken.regret += decision.weight * correction
        taken.baseline += self.baseline_rate * (value - taken.baseline)
        return expected_value

    cdef inline double sampling_probability(self, const Decision* decision, const double* policy) noexcept nogil:
        """q of the action taken, for a player who explores."""
        return self.explore / decision.count + (1 - self.explore) * policy[decision.chosen]

    cdef inline int update_player(self, int64_t game) noexcept nogil:
        """`players` stands for no one, in a random game."""
        return game & 1 if self.players == 2 else game % self.round_length  # a 64-bit division is slow
