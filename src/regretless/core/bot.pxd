from regretless.core.machine cimport Machine


cdef class Bot:
    # A fixed way of playing a compiled game. The base class plays uniformly. Threads may share a bot.

    # Write a probability for each of the `count` actions. Return 1 if the bot does not know the view.
    cdef int mix(
        self, Machine game, const void* state, int player, const int* actions, int count, double* policy
    ) except -1 nogil
