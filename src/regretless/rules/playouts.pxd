from regretless.support.rng cimport Rng

cdef enum:  # kinds of probe, by the actions that they favour
    UNIFORM, EARLY, LATE

cdef int lean(int kind, int count, Rng* rng) noexcept
