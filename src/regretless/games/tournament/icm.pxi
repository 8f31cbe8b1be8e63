# The Independent Chip Model (Malmuth-Harville): each place in turn goes to one of the players who have none yet, with a
# probability in proportion to their stack.

cdef enum:
    MOST_EXACT = 20  # players. The recursion has a step for each subset of them

cdef double LAST_DECAY = 40  # exp(-40) is lost in rounding
cdef double NEGLIGIBLE = 1e-18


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
        self.times, self.widths = times, step * times * (1 + np.exp(-u))
        self.prizes_at = np.zeros((len(u), self.paid))
        self.run_field(np.array(field, float), np.zeros(len(prizes) + 1))

    cdef void run_field(self, const double[::1] field, double[::1] later) noexcept:
        """Fill `prizes_at`, by the backward pass of by_race() over the field."""
        cdef Py_ssize_t point, player
        cdef double chips = np.sum(field)
        cdef int places
        for point in range(self.times.shape[0]):
            places = min(most_home(chips * self.times[point]) + self.paid, self.prizes.shape[0])
            later[:places] = self.prizes[:places]
            for player in range(field.shape[0]):
                add_runner(&later[0], &later[0], places, -expm1(-field[player] * self.times[point]))
            self.prizes_at[point, :] = later[:self.paid]
            if later[0] < NEGLIGIBLE * self.prizes[0]:
                return

    def of(self, const double[::1] stacks):
        """Each player's expected prize."""
        cdef double[::1] equities = np.empty(self.players)
        cdef double[::1] scratch = np.empty(1 << self.players if self.is_exact else race_scratch(self))
        cdef unsigned before
        with nogil:
            before = flush_subnormals()  # the tails of a large field's distributions are full of them
            self.equities(&stacks[0], &equities[0], &scratch[0])
            restore_subnormals(before)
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
        cdef double prize, is_home, chips = 0, smallest = INFINITY
        cdef int player, k, places
        cdef Py_ssize_t point
        memset(scratch, 0, race_scratch(self) * sizeof(double))
        for player in range(self.players):
            chips += stacks[player]
            if 0 < stacks[player] < smallest:
                smallest = stacks[player]
        for point in range(self.times.shape[0]):
            if self.times[point] * smallest > LAST_DECAY:
                break
            places = min(most_home(chips * self.times[point]), self.paid)
            memcpy(later + self.players * width, &self.prizes_at[point, 0], places * sizeof(double))
            for player in range(self.players - 1, -1, -1):
                home[player] = -expm1(-stacks[player] * self.times[point])
                row = later + player * width
                add_runner(row, row + width, min(player, places), home[player])
            if later[width] < NEGLIGIBLE * self.prizes[0]:  # every prize has been taken
                break
            memset(earlier, 0, width * sizeof(double))
            earlier[0] = 1
            for player in range(self.players):
                row = later + (player + 1) * width
                is_home = home[player]
                prize = 0
                for k in range(min(player, places - 1), -1, -1):
                    prize += earlier[k] * row[k]
                    earlier[k + 1] += earlier[k] * is_home
                    earlier[k] *= 1 - is_home
                equities[player] += self.widths[point] * stacks[player] * (1 - is_home) * prize


cdef inline void add_runner(double* mean, const double* without, int places, double is_home) noexcept nogil:
    """The mean prize behind k others, once one more may be home too. It can be done in place."""
    cdef int k
    for k in range(places):
        mean[k] = without[k] + is_home * (without[k + 1] - without[k])


cdef inline int most_home(double rate) noexcept nogil:
    """At most `rate` are home on average. By Bernstein's inequality, so many are with a chance below 1e-18."""
    return <int>min(rate + 10 * sqrt(rate) + 30, 1e9)


cdef inline Py_ssize_t race_scratch(Icm icm) noexcept nogil:
    return icm.players + <Py_ssize_t>(icm.players + 2) * (icm.paid + 1)
