"""A matrix game's payoffs, as dense products."""

cimport cython

from regretless.tree.payoffs cimport Payoffs

import numpy as np


@cython.final
cdef class DenseMatrix(Payoffs):
    """One row for each joint choice of the others. Rows that they never play are not even read."""

    cdef const double[:, ::1] rows
    cdef const Py_ssize_t[::1] starts, counts  # for each other player: their first sequence, and how many
    cdef Py_ssize_t start

    def __cinit__(self, payoffs, firsts, player):
        others = np.arange(payoffs.ndim) != player
        self.rows = np.ascontiguousarray(np.moveaxis(payoffs, player, -1)).reshape(-1, payoffs.shape[player])
        self.starts = np.asarray(firsts, np.intp)[:payoffs.ndim][others]
        self.counts = np.asarray(payoffs.shape, np.intp)[others]
        self.start = firsts[player]

    cdef void gather(self, const double* reach, double* values) noexcept nogil:
        cdef const double* batch[4]
        cdef double[4] weights
        cdef Py_ssize_t row, waiting = 0
        for row in range(self.rows.shape[0]):
            batch[waiting], weights[waiting] = &self.rows[row, 0], self.joint_reach(row, reach)
            waiting += weights[waiting] != 0
            if waiting == 4:
                add_four(batch, weights, self.rows.shape[1], values + self.start)
                waiting = 0
        if waiting:
            for row in range(waiting, 4):
                batch[row], weights[row] = batch[0], 0
            add_four(batch, weights, self.rows.shape[1], values + self.start)

    cdef inline double joint_reach(self, Py_ssize_t row, const double* reach) noexcept nogil:
        cdef double product = 1
        cdef Py_ssize_t other
        for other in range(self.counts.shape[0] - 1, 0, -1):
            product *= reach[self.starts[other] + row % self.counts[other]]
            row //= self.counts[other]
        return product * reach[self.starts[0] + row] if self.counts.shape[0] else 1

    def entries(self):
        columns, rows = np.nonzero(self.rows)
        return rows + self.start, columns + self.starts[0], np.asarray(self.rows)[columns, rows]


cdef inline void add_four(const double** rows, const double* weights, Py_ssize_t size, double* totals) noexcept nogil:
    """Four rows at a time, so that the totals are read and written a quarter as often."""
    cdef const double* a = rows[0]
    cdef const double* b = rows[1]
    cdef const double* c = rows[2]
    cdef const double* d = rows[3]
    cdef double p = weights[0], q = weights[1], r = weights[2], s = weights[3]
    cdef Py_ssize_t index
    for index in range(size):
        totals[index] += (p * a[index] + q * b[index]) + (r * c[index] + s * d[index])
