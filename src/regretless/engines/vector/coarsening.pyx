"""The loops of simplifying.py. Each takes one section of a table as [row][hand], and changes it in place.

`firsts` has each decision's first row, and then the number of rows. Hands are the inner loop, so that it vectorizes.
"""

from libc.stdint cimport int64_t

import numpy as np

cdef float TINY = 1e-30  # as in kernel/matching.pxi


cdef void normalize(float* rows, int count, Py_ssize_t width, float* totals) noexcept nogil:
    """Turn a decision's weights into probabilities. All zeros play uniformly."""
    cdef Py_ssize_t action, hand
    for hand in range(width):
        totals[hand] = 0
    for action in range(count):
        for hand in range(width):
            totals[hand] += rows[action * width + hand]
    for hand in range(width):
        if totals[hand] < TINY:
            totals[hand] = count
            for action in range(count):
                rows[action * width + hand] = 1
    for action in range(count):
        for hand in range(width):
            rows[action * width + hand] /= totals[hand]


def round_mixes(float[:, ::1] rows, const int64_t[::1] firsts, int parts):
    """Share out `parts` whole parts in each mix, by largest remainders, which gives the nearest mix that they can.

    Each action gets the whole parts of its due. Of the m parts that are then left, it gets one more if fewer than m
    actions have a larger remainder. Ties go to the earlier action.
    """
    cdef Py_ssize_t width = rows.shape[1]
    cdef float[:, ::1] scratch = np.empty((np.diff(firsts).max() + 2, width), np.float32)
    cdef float* left = &scratch[0, 0]
    cdef float* ahead = &scratch[1, 0]
    cdef float* remainders = &scratch[2, 0]
    cdef float* mixes
    cdef float* own
    cdef float* rival
    cdef float due, whole
    cdef int count
    cdef Py_ssize_t decision, action, other, hand
    with nogil:
        for decision in range(firsts.shape[0] - 1):
            count = <int>(firsts[decision + 1] - firsts[decision])
            mixes = &rows[firsts[decision], 0]
            normalize(mixes, count, width, left)
            for hand in range(width):
                left[hand] = parts
            for action in range(count):
                for hand in range(width):
                    due = mixes[action * width + hand] * parts
                    whole = <int>due
                    mixes[action * width + hand] = whole
                    remainders[action * width + hand] = due - whole
                    left[hand] -= whole
            for action in range(count):
                own = remainders + action * width
                for hand in range(width):
                    ahead[hand] = 0
                for other in range(action):
                    rival = remainders + other * width
                    for hand in range(width):
                        ahead[hand] += rival[hand] >= own[hand]
                for other in range(action + 1, count):
                    rival = remainders + other * width
                    for hand in range(width):
                        ahead[hand] += rival[hand] > own[hand]
                for hand in range(width):
                    mixes[action * width + hand] += ahead[hand] < left[hand]


def drop_rare_sizes(
    float[:, ::1] rows, const int64_t[::1] firsts, const int64_t[::1] parents, const double[::1] sizes,
    const unsigned char[::1] is_kept, float[:, ::1] reaches, double least,
):
    """Move each bet that less than `least` of the mover's range makes to the nearest size that is left.

    The rarest goes first, so sizes that are rare alone may stay as one. The last to go becomes a check or a call.

    sizes: [row] what it adds beyond a call, so 0 for a check or a call, and below 0 for a fold.
    is_kept: [decision] whether it must stay as it is.
    reaches: [sequence][hand] the mover's own reach. The last of these are for `rows`, and are filled in here.
    parents: [decision] the sequence that leads to it. That comes earlier, so its reach is known by then.
    """
    cdef Py_ssize_t width = rows.shape[1]
    cdef Py_ssize_t earlier = reaches.shape[0] - rows.shape[0]
    cdef float[::1] totals = np.empty(width, np.float32)
    cdef double[::1] uses = np.empty(np.diff(firsts).max())  # [action]: the reach that takes it; -1 once dropped
    cdef const float* arriving
    cdef float* mixes
    cdef double whole
    cdef int count, rarest, heir
    cdef Py_ssize_t decision, first, action, hand
    with nogil:
        for decision in range(firsts.shape[0] - 1):
            first = firsts[decision]
            count = <int>(firsts[decision + 1] - first)
            mixes = &rows[first, 0]
            arriving = &reaches[parents[decision], 0]
            normalize(mixes, count, width, &totals[0])
            whole = 0
            for action in range(count):
                uses[action] = 0
                for hand in range(width):
                    uses[action] += arriving[hand] * mixes[action * width + hand]
                whole += uses[action]
            while not is_kept[decision]:
                rarest = rarest_size(&uses[0], &sizes[first], count, least * whole)
                heir = nearest_left(&uses[0], &sizes[first], count, rarest) if rarest >= 0 else -1
                if heir < 0:
                    break
                for hand in range(width):
                    mixes[heir * width + hand] += mixes[rarest * width + hand]
                    mixes[rarest * width + hand] = 0
                uses[heir] += uses[rarest]
                uses[rarest] = -1
            for action in range(count):
                for hand in range(width):
                    reaches[earlier + first + action, hand] = arriving[hand] * mixes[action * width + hand]


cdef int rarest_size(const double* uses, const double* sizes, int count, double bound) noexcept nogil:
    """The bet that is left and least used, if that is less than the bound. Otherwise -1."""
    cdef int action, found = -1
    for action in range(count):
        if sizes[action] > 0 and 0 <= uses[action] < bound:
            found = action
            bound = uses[action]
    return found


cdef int nearest_left(const double* uses, const double* sizes, int count, int dropped) noexcept nogil:
    """The bet whose size is nearest in ratio, or else the check or call, or else -1."""
    cdef int action, found = -1, passive = -1
    cdef double ratio, best = 0
    for action in range(count):
        if sizes[action] == 0:
            passive = action
        elif sizes[action] > 0 and uses[action] >= 0 and action != dropped:
            ratio = min(sizes[action], sizes[dropped]) / max(sizes[action], sizes[dropped])
            if ratio > best:
                found = action
                best = ratio
    return found if found >= 0 else passive
