"""What a hand pays once it is over: its pots, its bounties, and the worth of the stacks that it leaves."""

cimport cython
from libc.math cimport INFINITY, expm1, sqrt
from libc.string cimport memcpy, memset

from regretless.support.platform cimport flush_subnormals, restore_subnormals

import numpy as np

include "icm.pxi"


@cython.final
cdef class Payouts:
    def __init__(self, setup):
        self.seats, self.field = len(setup.stacks), len(setup.field)
        for seat in range(self.seats):
            self.stacks[seat], self.stakes[seat] = setup.stacks[seat], setup.stakes[seat]
            self.posted[seat], self.bounties[seat] = setup.posted[seat], setup.bounties[seat]
        self.dead_ante, self.bounty_pool = setup.dead_ante, setup.bounty_pool
        self.chips_in_play = setup.chips_in_play
        if setup.prizes:
            self.prizes = np.pad(np.array(setup.prizes, float), (0, self.seats + self.field - len(setup.prizes)))
            self.icm = Icm(self.seats, setup.prizes, setup.field, self.chips_in_play, setup.least_amount)

    def settle(self, strengths):
        """The stacks that are left, and the payoffs."""
        cdef int[::1] given = np.array(strengths, np.intc)
        cdef double[:, ::1] results = np.empty((2, self.seats))
        self.share_pots(&given[0], &results[0, 0], &results[1, 0])
        self.payoffs(&given[0], &results[1, 0])
        return tuple(np.asarray(results))

    cdef void share_pots(self, const int* strengths, double* stacks, double* bounties) noexcept nogil:
        """Write each seat's stack after the hand, and the bounties that it has collected.

        Each pot has what everyone put in from `floor` to `cap`, the next stake of a seat that is in. Whoever loses the
        last pot that they are in has lost the earlier ones too, so its winners are those who knock them out.
        """
        cdef double[MOST_SEATS] put_in
        cdef double cap, heads, floor = 0, pot = self.dead_ante
        cdef int seat, best, winners
        for seat in range(self.seats):
            put_in[seat] = self.stakes[seat] if strengths[seat] else self.posted[seat]
            stacks[seat] = self.stakes[seat] - put_in[seat]
            bounties[seat] = 0
        while True:
            cap = INFINITY
            best = 0
            for seat in range(self.seats):
                if strengths[seat] and put_in[seat] > floor:
                    cap = min(cap, put_in[seat])
                    best = max(best, strengths[seat])
            if not best:
                return
            winners = 0
            heads = 0
            for seat in range(self.seats):
                pot += max(min(put_in[seat], cap) - floor, 0)
                if strengths[seat] == best and put_in[seat] >= cap:
                    winners += 1
                elif strengths[seat] and put_in[seat] == cap:
                    heads += self.bounties[seat]
            for seat in range(self.seats):
                if strengths[seat] == best and put_in[seat] >= cap:
                    stacks[seat] += pot / winners
                    bounties[seat] += heads / winners
            floor = cap
            pot = 0

    cdef void payoffs(self, const int* strengths, double* payoffs) noexcept nogil:
        """For chips, those won. For prizes, all that each seat can expect. Bounties that are left go by chips."""
        cdef double[MOST_SEATS] stacks, equities
        cdef double[1 << MOST_SEATS] scratch
        cdef double bounties_left = self.bounty_pool
        cdef int seat
        self.share_pots(strengths, stacks, payoffs)
        if self.icm is None:
            for seat in range(self.seats):
                payoffs[seat] += stacks[seat] - self.stacks[seat]
            return
        self.icm.equities(stacks, equities, scratch)
        for seat in range(self.seats):
            bounties_left -= payoffs[seat]
        for seat in range(self.seats):
            if stacks[seat] > 0:
                payoffs[seat] += equities[seat] + bounties_left * stacks[seat] / self.chips_in_play
            else:
                payoffs[seat] += self.parting_prize(seat, stacks)

    cdef double parting_prize(self, int seat, const double* stacks) noexcept nogil:
        """Of those who go out together, the one who began with more finishes higher. Equal ones share their places."""
        cdef int other, place, ahead = self.field, level = 0
        cdef double prize = 0
        for other in range(self.seats):
            if stacks[other] > 0 or self.stacks[other] > self.stacks[seat]:
                ahead += 1
            elif self.stacks[other] == self.stacks[seat]:
                level += 1
        for place in range(ahead, ahead + level):
            prize += self.prizes[place]
        return prize / level
