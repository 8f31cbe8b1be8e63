# The kernel as Python sees it.

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport pow
from libc.stdint cimport uint64_t

from regretless.support.rng cimport Rng, stream, uniform
from regretless.core.update cimport Factors, UpdateParameters, factors_at
from regretless.engines.vector.chance_sampler cimport ChanceSampler
from regretless.engines.vector.flat_game cimport FlatGame, allocate
from regretless.support.platform cimport flush_subnormals, restore_subnormals

import numpy as np

from regretless.support.arrays import aligned_zeros
from regretless.engines.vector.streets import blocks

include "state.pxi"
include "vectors.pxi"
include "rows.pxi"
include "streams.pxi"
include "baselines.pxi"
include "matching.pxi"
include "decisions.pxi"
include "updates.pxi"
include "payoffs.pxi"
include "terminals.pxi"
include "deals.pxi"
include "traversal.pxi"
include "tasks.pxi"

REAL = np.dtype(f"f{sizeof(Real)}")
MODES = {"evaluate": EVALUATE, "best response": BEST_RESPONSE, "write best response": WRITE_BEST_RESPONSE}


@cython.final
cdef class Kernel:
    """Traverses one game. While one thread is in any other method, `threads - 1` others may be in assist()."""

    cdef FlatGame flat
    cdef Job job
    cdef TaskQueue queue
    cdef bint posts_tasks
    cdef Worker* workers  # the first is the leader
    cdef int threads
    cdef Lanes* priors[2]
    cdef Lanes* root_value
    cdef list kept  # the arrays behind the pointers

    def __cinit__(self, FlatGame flat not None, sizes, priors, groups, locks, int threads):
        """`sizes` is a `TraversalSizes`, and the next three are as in `VectorGame`."""
        cdef int player, number
        cdef NodeLock* node_locks
        cdef int64_t* locked_blocks
        if sizes.shards > MOST_TASKS:
            raise ValueError(f"the queue holds {MOST_TASKS} shards, not {sizes.shards}")
        self.flat = flat
        self.threads = threads
        self.kept = []
        self.workers = <Worker*>allocate(self.kept, threads * sizeof(Worker))
        for number in range(threads):
            self.set_up_worker(self.workers + number, sizes, sizes.helper_blocks if number else sizes.leader_blocks)
            self.workers[number].number = number
        self.queue.threads = threads
        self.queue.shards = sizes.shards
        self.queue.subtree_size = sizes.subtree_size
        self.queue.hands_out_deals = sizes.hands_out_deals
        self.queue.subtrees = <Visit*>allocate(self.kept, sizes.visits * sizeof(Visit))
        self.posts_tasks = sizes.shards > 1 or threads > 1  # one thread too adds up by shards, to round as many do
        self.root_value = <Lanes*>allocate(self.kept, sizes.width * sizeof(Lanes))
        for player in range(2):
            self.priors[player] = self.as_lanes(priors[player])
            if groups is not None:
                self.job.group_members[player] = self.as_lanes(groups.members[player])
                self.job.group_payoffs[player] = self.as_lanes(groups.payoffs[player])
                self.job.group_counts[player] = groups.payoffs[player].shape[1]
        node_locks = <NodeLock*>allocate(self.kept, len(locks) * sizeof(NodeLock))
        locked_blocks = <int64_t*>allocate(self.kept, len(locks) * sizeof(int64_t))
        for number, block in enumerate(sorted(locks)):
            locked_blocks[number] = block
            node_locks[number] = NodeLock(self.as_lanes(locks[block].fixed), self.as_lanes(locks[block].allowed))
        self.job.locked_blocks = locked_blocks
        self.job.locks = node_locks
        self.job.lock_count = len(locks)

    cdef Lanes* as_lanes(self, vectors) except NULL:
        """A padded copy, which lasts as long as the kernel."""
        vectors = padded(vectors)
        self.kept.append(vectors)
        return <Lanes*>address(vectors)

    cdef int set_up_worker(self, Worker* worker, sizes, Py_ssize_t stack_blocks) except -1:
        """Allocate a worker's stacks. Its buffers stay at the bottom of the stack of vectors."""
        cdef Py_ssize_t width = sizes.width
        cdef Py_ssize_t rows = sizes.most_actions
        cdef Py_ssize_t hands = 8 * width + 2  # with two before the first, of which one is index -1
        cdef Py_ssize_t buffer_blocks = CARDS + 2 * rows + (2 + 3 * rows) * width + 4 * hands
        cdef Py_ssize_t number
        worker.job = &self.job
        worker.batch = sizes.batch
        worker.top.free = <Lanes*>allocate(self.kept, (buffer_blocks + stack_blocks) * sizeof(Lanes))
        worker.top.decisions = <Visit*>allocate(self.kept, sizes.visits * sizeof(Visit))
        worker.top.deals = <Visit*>allocate(self.kept, sizes.visits * sizeof(Visit))
        worker.card_totals = push_vectors(worker, 1, CARDS)
        worker.by_action = push_vectors(worker, 2, rows)
        worker.discard = push_vectors(worker, 1, width)
        worker.zeros = push_vectors(worker, 1, width)
        worker.shifts = <Real*>allocate(self.kept, rows * sizeof(Real))
        for number in range(3):
            worker.row_buffers[number] = push_vectors(worker, rows, width)
        for number in range(4):
            worker.by_hand[number] = push_vectors(worker, 1, hands) + 2
        return 0

    cdef RawTable raw_table(self, table) except *:
        """The arrays of a `VectorTable`, once they are known to be safe to index."""
        cells = table.cells
        scales = table.scales
        fits = cells.shape == (self.flat.table_blocks, 8) and cells.dtype == (REAL if scales is None else np.int16)
        if not fits or scales is not None and (scales.shape, scales.dtype) != ((self.flat.table_rows,), np.float32):
            raise ValueError("the table does not fit the game")
        if <size_t>address(cells) % 32:
            raise ValueError("the table is not aligned")
        cdef float* raw_scales = NULL if scales is None else <float*>address(scales)
        return RawTable(address(cells), raw_scales, False)

    def train(
        self, UpdateParameters rule, UpdateParameters earlier_rule, regrets, sums, current, int64_t start, int64_t stop,
        double epoch_start, double weight, ChanceSampler sampler, uint64_t seed,
    ):
        """Run the iterations after `start`, up to `stop`, each of which updates the two players in turn.

        Iteration t has weight * (t / epoch_start)^gamma in the average. Without a sampler it covers the full game.

        A player's policy joins the average while the other is updated. So if player 0 goes first, it is their policy
        for t + 1 that joins in iteration t. A strict rule puts player 1's update off until the start of the next
        iteration, where it goes by `earlier_rule`. The updates come in the same order, and each player's policy for t
        joins in iteration t.
        """
        cdef Job* job = &self.job
        cdef const Board* board = self.flat.boards[0]
        cdef int64_t iteration, spacing
        cdef int player, turn
        cdef bint[2] mostly_blocked
        cdef Rng rng
        cdef Visit visit
        for player in range(2):
            mostly_blocked[player] = has_mostly_blocked(self.workers, board, player, self.priors[1 - player])
        visit.node = self.flat.follow(0, &visit.rows)
        visit.value = self.root_value
        job.regrets = self.raw_table(regrets)
        job.sums = self.raw_table(sums)
        job.current = self.raw_table(current)
        job.regrets.keeps_signs = job.current.keeps_signs = True
        job.mode = TRAIN
        job.sampled = sampler is not None
        job.visits_unreached = rule.strict
        job.lookahead = rule.lookahead
        with nogil:
            for iteration in range(start + 1, stop + 1):
                rng = stream(seed, iteration)
                spacing = spacing_at(iteration) if job.sums.scales else 1
                job.averages = iteration % spacing == 0
                job.jitter = uniform(&rng) - 0.5 if job.sampled else even_jitter(iteration)
                job.sums_jitter = even_jitter(iteration // spacing)
                job.average_weight = spacing * weight * pow(iteration / epoch_start, rule.gamma)
                job.damping = rule.damping * iteration
                job.regret_weight = iteration if rule.linear else 1
                if job.sampled and not sampler.draw(&rng):
                    continue
                for turn in range(2):
                    player = 1 - turn if rule.strict else turn
                    if turn == 0 or rule.strict:
                        job.step = factors_or_none(&earlier_rule if player else &rule, iteration - player)
                    job.player = player
                    job.has_mostly_blocked = mostly_blocked[player]
                    if job.sampled:
                        board = sampler.boards_for(player)
                        visit.reach = push_sample_reach(self.workers, &board.sides[1 - player])
                        self.lead(board, visit)
                        push_vectors(self.workers, -1, board.sides[1 - player].width)
                    else:
                        visit.reach = self.priors[1 - player]
                        self.lead(board, visit)

    def expected(self, sums, str mode, bint player):
        """Σ prior(h) · value(h) at the root: the player's expected payoff, times the weight of all deals."""
        cdef const Real* priors = <Real*>self.priors[player]
        cdef double weighted_sum = 0
        cdef Visit visit
        cdef int hand
        visit.node = self.flat.follow(0, &visit.rows)
        visit.reach = self.priors[1 - player]
        visit.value = self.root_value
        self.measure(sums, MODES[mode], player, self.flat.boards[0], visit)
        for hand in range(self.flat.boards[0].sides[player].count):
            weighted_sum += <double>priors[hand] * (<Real*>self.root_value)[hand]
        return weighted_sum

    def values(self, sums, str mode, bint player, int64_t line, Py_ssize_t board_number, reach):
        """Each of the player's hands' counterfactual value in a public state, given the opponent's `reach` there."""
        cdef Visit visit
        visit.node = self.flat.follow(line, &visit.rows)
        cdef const Board* board = self.flat.board(visit.node.street, board_number)
        if len(reach) != board.sides[1 - player].count:
            raise ValueError("the reach does not fit the board")
        reach = padded(reach)
        value = aligned_zeros(8 * board.sides[player].width, REAL)
        visit.reach = <Lanes*>address(reach)
        visit.value = <Lanes*>address(value)
        self.measure(sums, MODES[mode], player, board, visit)
        return value[:board.sides[player].count].astype(np.float64)

    cdef int measure(self, sums, Mode mode, int player, const Board* board, Visit visit) except -1:
        """Fill in the visit's value under the average strategy `sums`, in any mode but TRAIN."""
        self.job.sums = self.raw_table(sums)
        self.job.mode = mode
        self.job.player = player
        self.job.sampled = False
        self.job.averages = False
        self.job.visits_unreached = False
        self.job.has_mostly_blocked = has_mostly_blocked(self.workers, board, player, visit.reach)
        with nogil:
            self.lead(board, visit)
        return 0

    cdef void lead(self, const Board* board, Visit visit) noexcept nogil:
        """Do the job from one public state on, as the leader."""
        cdef unsigned before = flush_subnormals()
        cdef bint posts_tasks = visit.node.street == 0 and self.posts_tasks and not self.job.sampled
        cdef int last = self.flat.streets - 1
        cdef bint is_swept = not (self.job.group_counts[0] or self.flat.boards[last].sides[0].net_wins)
        self.job.baseline_street = last if is_swept and not self.job.sampled else -1  # only then are there masses
        visit.baseline = 0
        visit.mass = NULL
        self.workers.queue = &self.queue if posts_tasks else NULL
        traverse(self.workers, board, &visit)
        restore_subnormals(before)

    def assist(self, int thread, int64_t dismissals):
        """Work on tasks as a helper, until dismiss() has been called that many times in all."""
        cdef unsigned before
        cdef int64_t posted, seen = 0
        if not 0 < thread < self.threads:
            raise ValueError("no such thread")
        with nogil:
            before = flush_subnormals()
            while counter_read(&self.queue.dismissals) < dismissals:
                posted = counter_read(&self.queue.posted)
                if posted == seen:
                    yield_thread()
                else:
                    seen = posted
                    take_tasks(self.workers + thread, &self.queue)
            restore_subnormals(before)

    def dismiss(self):
        """Let the helpers return, even those that have yet to start."""
        counter_add(&self.queue.dismissals, 1)


cdef inline Factors factors_or_none(const UpdateParameters* rule, int64_t iteration) noexcept nogil:
    """There is no iteration 0, so its step leaves the regrets at 0."""
    return factors_at(rule, iteration) if iteration else Factors(0, 0, 0, 0, 0)


cdef inline Lanes* push_sample_reach(Worker* worker, const Side* opponent) noexcept nogil:
    """The reach at the root of a sample: 1 for a column with a dealt hand, and otherwise 0."""
    cdef Lanes* reach = push_vectors(worker, 1, opponent.width)
    cdef int block
    for block in range(opponent.width):
        reach[block] = sub(every(1), at_most(of_floats(opponent.column_weights + 8 * block), every(0)))
    return reach


cdef void* address(array) except NULL:
    """The caller keeps the array alive."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_WRITABLE)  # which refuses an array with gaps
    PyBuffer_Release(&view)
    return view.buf


cdef padded(vectors):
    """An aligned copy, padded to a number of blocks along its last axis."""
    count = vectors.shape[vectors.ndim - 1]
    result = aligned_zeros((*vectors.shape[:vectors.ndim - 1], 8 * blocks(count)), REAL)
    result[..., :count] = vectors
    return result
