# The Independent Chip Model (Malmuth-Harville): each place in turn goes to one of the players who have none yet, with a
# probability in proportion to their stack.

cdef enum:
    MOST_EXACT = 20  # players. The recursion has a step for each subset of them

cdef double LAST_DECAY = 40  # exp(-40) is lost in rounding


@cython.final
cdef class Icm:
    """Equities for so many `players`, whose stacks may differ from one call to the next, and a `field` whose do not.

    All stacks together come to `chips`, and none but those of 0 is below `smallest`. `fineness` divides the step of the
    integral.
    """

    def __init__(self, int players, prizes, field, double chips, double smallest, double fineness=1):
        prizes = np.trim_zeros(np.array(prizes, float), "b")
        self.players, self.paid, self.prizes = players, min(players, len(prizes)), prizes
        self.is_exact = players <= MOST_EXACT and not len(field)
        if self.is_exact:
            return
        # The trapezoid rule in u, where t = exp(u - exp(-u)) / chips, converges faster than any power of its step. The
        # integrand's sharpest feature, at the last prize of k, is about 1 / sqrt(k) wide.
        step = min(0.15, 0.5 / np.sqrt(len(prizes))) / fineness
        u = np.arange(-3.7, np.log(LAST_DECAY * chips / smallest) + 1, step)
        times = np.exp(u - np.exp(-u)) / chips
        prizes_at = np.tile(np.append(prizes, 0), (len(u), 1))
        for stack in field:
            prizes_at[:, :len(prizes)] -= np.expm1(-stack * times)[:, None] * np.diff(prizes_at)
        points = np.count_nonzero(prizes_at[:, 0] > 1e-17 * prizes[0])  # later, the field has taken every prize
        self.times, self.widths = times[:points], step * times * (1 + np.exp(-u))
        self.prizes_at = np.ascontiguousarray(prizes_at[:, :self.paid])

    def of(self, const double[::1] stacks):
        """Each player's expected prize."""
        cdef double[::1] equities = np.empty(self.players)
        cdef double[::1] scratch = np.empty(1 << self.players if self.is_exact else race_scratch(self))
        with nogil:
            self.equities(&stacks[0], &equities[0], &scratch[0])
        return np.asarray(equities)

    cdef void equities(self, const double* stacks, double* equities, double* scratch) noexcept nogil:
        """A stack of 0 gets 0. For a table, 2 ** MOST_SEATS numbers of `scratch` serve either method."""
        memset(equities, 0, self.players * sizeof(double))
        if self.is_exact:
            self.by_subsets(stacks, equities, scratch)
        else:
            self.by_race(stacks, equities, scratch)

    cdef void by_subsets(self, const double* stacks, double* equities, double* chances) noexcept nogil:
        """chances[placed] is the probability that this set of players takes the top places, in any order."""
        cdef int placed, player, place
        cdef double chips_left, chance
        memset(chances, 0, sizeof(double) << self.players)
        chances[0] = 1
        for placed in range(1 << self.players):
            if chances[placed] == 0:
                continue
            place = 0
            chips_left = 0
            for player in range(self.players):
                place += placed >> player & 1
                chips_left += stacks[player] * (~placed >> player & 1)
            for player in range(self.players):
                if stacks[player] > 0 and not placed >> player & 1:
                    chance = chances[placed] * stacks[player] / chips_left
                    equities[player] += chance * self.prizes[place]
                    if place + 1 < self.paid:
                        chances[placed | 1 << player] += chance

    cdef void by_race(self, const double* stacks, double* equities, double* scratch) noexcept nogil:
        """The same order is that of a race, in which each player's time is exponential, with their stack as its rate.

            equity[i] = ∫ s[i] exp(-s[i] t) Σ P(k others are home by t) prize[k] dt

        At each t, later[j][k] is the mean prize if k of the players before j are home, over who is among the rest.
        earlier[k] is the probability of that k. Player j's sum is then earlier · later[j + 1].
        """
        cdef int width = self.paid + 1  # the last of each row stays 0
        cdef double* home = scratch  # [player]: the probability of being so
        cdef double* earlier = home + self.players
        cdef double* later = earlier + width
        cdef double* row
        cdef double prize, smallest = INFINITY
        cdef int player, k
        cdef Py_ssize_t point
        memset(scratch, 0, race_scratch(self) * sizeof(double))
        for player in range(self.players):
            if 0 < stacks[player] < smallest:
                smallest = stacks[player]
        for point in range(self.times.shape[0]):
            if self.times[point] * smallest > LAST_DECAY:
                break
            memcpy(later + self.players * width, &self.prizes_at[point, 0], self.paid * sizeof(double))
            for player in range(self.players - 1, -1, -1):
                home[player] = -expm1(-stacks[player] * self.times[point])
                row = later + player * width
                for k in range(min(player, self.paid)):
                    row[k] = row[width + k] + home[player] * (row[width + k + 1] - row[width + k])
            memset(earlier, 0, width * sizeof(double))
            earlier[0] = 1
            for player in range(self.players):
                row = later + (player + 1) * width
                prize = 0
                for k in range(min(player, self.paid - 1), -1, -1):
                    prize += earlier[k] * row[k]
                    earlier[k + 1] += earlier[k] * home[player]
                    earlier[k] *= 1 - home[player]
                equities[player] += self.widths[point] * stacks[player] * (1 - home[player]) * prize


cdef inline Py_ssize_t race_scratch(Icm icm) noexcept nogil:
    return icm.players + <Py_ssize_t>(icm.players + 2) * (icm.paid + 1)
