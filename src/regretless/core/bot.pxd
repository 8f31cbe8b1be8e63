from libc.stdint cimport uint64_t

from regretless.core.machine cimport Machine


cdef class Bot:
    # A fixed way of playing a compiled game. The base class plays uniformly. Threads may share a bot.

    # A game begins. A bot that draws random numbers itself seeds them from `seed`.
    cdef int begin(self, uint64_t seed) except -1 nogil

    # Write a probability for each of the `count` actions. Return 1 if the bot does not know the view.
    cdef int mix(
        self, Machine game, const void* state, int player, const int* actions, int count, double* policy
    ) except -1 nogil


cdef inline int play_only(int action, const int* actions, int count, double* policy) except -1 nogil:
    """The mix of a bot that has made up its mind."""
    cdef int index, found = 0
    for index in range(count):
        policy[index] = actions[index] == action
        found |= actions[index] == action
    if not found:
        with gil:
            raise AssertionError(f"A bot chose the illegal action {action}.")
    return 0
