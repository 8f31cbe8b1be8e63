"""A payoff matrix that is a sum of rectangles."""

cimport cython

from regretless.engines.tree.payoffs cimport Payoffs
from regretless.engines.tree.set_sums cimport Sums

from concurrent.futures import wait


@cython.final
cdef class RectangleMatrix(Payoffs):
    """A y, in three steps: total the rival's reach within their side of each rectangle, scale that by the rectangle's
    weight, and spread it over the player's own side. It works in `cells`, so it serves one caller at a time.

    The matrix also has `constant` at the two empty sequences, which is as if every terminal paid it.
    """

    cdef Sums gather, spread
    cdef const double[::1] weights
    cdef double sign, constant
    cdef Py_ssize_t root
    cdef double[::1] cells

    def __cinit__(self, Sums gather not None, Sums spread not None, weights, sign, constant, root, cells):
        self.gather = gather
        self.spread = spread
        self.weights = weights
        self.sign = sign
        self.constant = constant
        self.root = root
        self.cells = cells

    cdef void terminal_values(self, const double* reach, double* values) noexcept nogil:
        self.gather.add_up(0, self.gather.pieces.shape[0], <double*>reach, &self.cells[0])
        self.weigh()
        self.spread.add_up(0, self.spread.pieces.shape[0], values, &self.cells[0])
        values[self.root] += self.constant

    def multiply(self, reach, values, pool, int threads):
        """terminal_values(), on this thread and on `threads` - 1 of the pool's."""
        self.share(self.gather, reach, pool, threads)
        self.weigh()
        self.share(self.spread, values, pool, threads)
        values[self.root] += self.constant

    cdef void weigh(self) noexcept nogil:
        cdef Py_ssize_t index, count = self.weights.shape[0]
        for index in range(count):
            self.cells[index] *= self.sign * self.weights[index]
        self.cells[count] = 0

    cdef share(self, Sums sums, vector, pool, int threads):
        for stage in sums.stages:
            parts = max(min(threads, len(stage)), 1)
            bounds = [stage.start + len(stage) * part // parts for part in range(parts + 1)]
            shares = [(bounds[part], bounds[part + 1], vector, self.cells) for part in range(parts)]
            running = [pool.submit(sums.run, *share) for share in shares[1:]]
            sums.run(*shares[0])
            wait(running)
