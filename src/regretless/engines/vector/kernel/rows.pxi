# Hands a decision's rows to the traversal as lanes, however they are stored, and with any lock laid over them.
#
# A 16-bit cell q stands for q·|q| times its row's scale. Squares keep the precision of a row's small numbers.
#
# In a long run an iteration changes a cell by far less than 1, and each rounding is a step of a random walk. Regrets
# correct their own errors, but in the sums they would pile up. even_jitter() and spacing_at() keep them from that.

from regretless.engines.vector.flat_game cimport Side, block_of
from regretless.engines.vector.lanes cimport (
    absolute, add, below, by_sign, every, larger, mul, mul_add, of_shorts, signed_root, sub, to_shorts
)
from regretless.support.platform cimport prefetch
from regretless.support.search cimport last_at_most

cdef Real TINY = 1e-30  # weights that are all less are played uniformly, since dividing by them could overflow
cdef Real LARGEST_SQUARE = 32766 * 32766  # one short of the largest int16_t, for the jitter
cdef Real SMALLEST_ROW = 1e-28  # whose scale float32 can still hold
cdef int64_t FEWEST_SUMMED = 2048  # of the iterations so far, at the present spacing


cdef inline Real even_jitter(int64_t step) noexcept nogil:
    """From -1/2 to 1/2, by the golden ratio. After n steps of one size that leaves an error of log n, not of √n."""
    cdef double turns = step * 0.6180339887498949
    return turns - <int64_t>turns - 0.5


cdef inline int64_t spacing_at(int64_t iteration) noexcept nogil:
    """Only one in so many iterations joins 16-bit sums, so the roundings that count do not grow in number.

    It is a power of 3, since play often swings with a period of 2.
    """
    cdef int64_t spacing = 1
    while 3 * spacing * FEWEST_SUMMED < iteration:
        spacing *= 3
    return spacing


cdef inline Lanes* load_rows(const RawTable* table, const Side* side, int row, int count, Lanes* buffer) noexcept nogil:
    """`count` rows from `row` on: the table's own memory, or for 16 bits a copy in `buffer`."""
    if table.scales:
        return unpack_rows(table, side, row, count, buffer)
    return <Lanes*>table.cells + block_of(side, row)


cdef inline void store_rows(
    const RawTable* table, const Side* side, int row, int count, const Lanes* rows, Real jitter
) noexcept nogil:
    """Keep the changes to what load_rows gave."""
    if table.scales:
        pack_rows(table, side, row, count, rows, jitter)


cdef Lanes* unpack_rows(const RawTable* table, const Side* side, int row, int count, Lanes* rows) noexcept nogil:
    """x = q · |q| · scale"""
    cdef const int16_t* cells = <int16_t*>table.cells + 8 * block_of(side, row)
    cdef Py_ssize_t action, block, stride = side.stride
    cdef Lanes scale, roots
    for action in range(count):
        scale = every(table.scales[side.first_row + row + action])
        for block in range(action * stride, (action + 1) * stride):
            roots = of_shorts(cells + 8 * block)
            rows[block] = mul(mul(roots, absolute(roots)), scale)
    return rows


cdef void pack_rows(
    const RawTable* table, const Side* side, int row, int count, const Lanes* rows, Real jitter
) noexcept nogil:
    """q = round(sign(x) · sqrt(|x| / scale) + jitter), with each row's scale set so that its largest |x| just fits."""
    cdef int16_t* cells = <int16_t*>table.cells + 8 * block_of(side, row)
    cdef Py_ssize_t action, block, lane, stride = side.stride
    cdef Lanes offset = every(0.9999 * jitter)  # strictly within 1/2, so that 0 stays 0
    cdef Lanes largest_by_lane, inverse_scale, roots
    cdef Real largest
    for action in range(count):
        largest_by_lane = every(0)
        for block in range(action * stride, (action + 1) * stride):
            largest_by_lane = larger(largest_by_lane, absolute(rows[block]))
        largest = SMALLEST_ROW
        for lane in range(8):
            largest = max(largest, (<Real*>&largest_by_lane)[lane])
        table.scales[side.first_row + row + action] = largest / LARGEST_SQUARE
        inverse_scale = every(LARGEST_SQUARE / largest)
        for block in range(action * stride, (action + 1) * stride):
            roots = add(signed_root(mul(rows[block], inverse_scale)), offset)
            if table.keeps_signs:
                roots = by_sign(sub(every(0), rows[block]), roots, larger(roots, every(1)))
            to_shorts(roots, cells + 8 * block)


cdef inline void prefetch_rows(const Job* job, const Side* side, int row, int count) noexcept nogil:
    """Ask for rows on the way down. The way up reads a table backwards, which the CPU would not foresee."""
    cdef const RawTable* table = &job.regrets if job.mode == TRAIN else &job.sums
    cdef Py_ssize_t block_bytes = 8 * sizeof(int16_t) if table.scales else sizeof(Lanes)
    cdef const char* first = <char*>table.cells + block_of(side, row) * block_bytes
    cdef Py_ssize_t byte
    if side.width == side.stride:  # otherwise a sample reads only some of the blocks
        for byte in range(0, count * side.stride * block_bytes, 64):
            prefetch(first + byte)


cdef inline const NodeLock* lock_on(const Job* job, const Side* side, int row) noexcept nogil:
    """The lock on the decision that starts at this row, or NULL."""
    if not job.lock_count:
        return NULL
    cdef int64_t block = block_of(side, row)
    cdef Py_ssize_t index = last_at_most(job.locked_blocks, job.lock_count, block)
    return job.locks + index if job.locked_blocks[index] == block else NULL


cdef inline const Lanes* strategy_weights(Worker* worker, const Side* side, int row, int count) noexcept nogil:
    """The rows whose positive parts a decision is played in proportion to. It may use the first row buffer."""
    cdef const Job* job = worker.job
    cdef const RawTable* table = &job.current if job.mode == TRAIN else &job.sums
    cdef const Lanes* rows = load_rows(table, side, row, count, worker.row_buffers[0])
    cdef const NodeLock* lock = lock_on(job, side, row)
    if not lock:
        return rows
    lay_lock_over(lock, rows, count, side.stride, worker.row_buffers[0])
    return worker.row_buffers[0]


cdef void lay_lock_over(
    const NodeLock* lock, const Lanes* rows, int count, Py_ssize_t stride, Lanes* weights
) noexcept nogil:
    """w(a) = allowed(a) · row⁺(a) + fixed(a). A hand that has no weight left is uniform over what it is allowed."""
    cdef Py_ssize_t action, block, cell
    cdef Lanes largest, is_uniform
    for block in range(stride):
        largest = every(0)
        for action in range(count):
            cell = action * stride + block
            largest = larger(largest, mul(rows[cell], lock.allowed[cell]))
        is_uniform = below(largest, every(TINY))
        for action in range(count):
            cell = action * stride + block
            weights[cell] = mul_add(larger(rows[cell], is_uniform), lock.allowed[cell], lock.fixed[cell])
