cimport cython

cdef enum:
    MOST_SEATS = 9


@cython.final
cdef class Icm:
    cdef int players, paid  # those whose stacks vary, and the most places that they can be paid for
    cdef readonly bint is_exact
    cdef const double[::1] prizes
    cdef const double[::1] times, widths  # [point] of the integral
    cdef double[:, ::1] prizes_at  # [point][k]: the prize that follows k of the players, and those of the field

    cdef void run_field(self, const double[::1] field, double[::1] later) noexcept
    cdef void equities(self, const double* stacks, double* equities, double* scratch) noexcept nogil
    cdef void by_subsets(self, const double* stacks, double* equities, double* chances) noexcept nogil
    cdef void by_race(self, const double* stacks, double* equities, double* scratch) noexcept nogil


@cython.final
cdef class Payouts:
    cdef readonly int seats
    cdef double[MOST_SEATS] stacks, stakes, posted, bounties
    cdef double dead_ante, chips_in_play, bounty_pool
    cdef int field  # players at other tables
    cdef const double[::1] prizes  # [place], for every player
    cdef Icm icm  # None when chips are all that count

    # `strengths` has 0 for a seat that folded. Among the others, of whom there is at least one, the higher wins.
    cdef void share_pots(self, const int* strengths, double* stacks, double* bounties) noexcept nogil
    cdef void payoffs(self, const int* strengths, double* payoffs) noexcept nogil
    cdef double parting_prize(self, int seat, const double* stacks) noexcept nogil
