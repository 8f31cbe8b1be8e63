# The arithmetic of a decision: splitting the opponent's reach on the way down, and backing up values on the way up.

cdef Real UNREACHABLE = 1e37  # more than any value


cdef void split_reach(Worker* worker, const Board* board, const Visit* visit, Lanes* action_reaches) noexcept nogil:
    """Fill in the reach after each of the opponent's actions, and in training add it to their average."""
    cdef const Job* job = worker.job
    cdef const Side* side = &board.sides[visit.node.mover]
    cdef int count = visit.node.count
    cdef int row = row_of(visit.node, &visit.rows)
    cdef const Lanes* weights = strategy_weights(worker, side, row, count)
    cdef Lanes* sums = load_rows(&job.sums, side, row, count, worker.row_buffers[1]) if job.averages else NULL
    if job.sampled:
        split_reach_of(<Sample*>NULL, worker, side, count, weights, visit.reach, action_reaches, sums)
    else:
        split_reach_of(<Whole*>NULL, worker, side, count, weights, visit.reach, action_reaches, sums)
    if sums:
        store_rows(&job.sums, side, row, count, sums, job.sums_jitter)


cdef inline void split_reach_of(
    Extent* extent, Worker* worker, const Side* side, int count, const Lanes* weights, const Lanes* reach,
    Lanes* action_reaches, Lanes* sums,
) noexcept nogil:
    if count == 2:
        split_reach_loop(<Two*>NULL, extent, worker, side, count, weights, reach, action_reaches, sums)
    elif count == 3:
        split_reach_loop(<Three*>NULL, extent, worker, side, count, weights, reach, action_reaches, sums)
    elif count == 4:
        split_reach_loop(<Four*>NULL, extent, worker, side, count, weights, reach, action_reaches, sums)
    else:
        split_reach_loop(<Many*>NULL, extent, worker, side, count, weights, reach, action_reaches, sums)


cdef inline void split_reach_loop(
    Actions* _actions, Extent* _extent, Worker* worker, const Side* side, int many, const Lanes* weights,
    const Lanes* reach, Lanes* action_reaches, Lanes* sums,
) noexcept nogil:
    """`weights` and `sums` are a table's rows, `stride` blocks apart. The rest are vectors, `width` blocks apart."""
    cdef Py_ssize_t count = many if Actions is Many else sizeof(Actions)
    cdef Py_ssize_t width = side.width
    cdef Py_ssize_t stride = side.stride if Extent is Sample else width
    cdef Py_ssize_t action, block, in_row
    cdef const int* blocks = side.blocks
    cdef Lanes average_weight = every(worker.job.average_weight)
    cdef Lanes jitter = every(worker.job.jitter * EPSILON)
    cdef Lanes[4] registers
    cdef Lanes* mix = worker.by_action if Actions is Many else registers
    cdef Lanes reach_per_weight, action_reach
    cdef Lanes* cell
    for block in range(width):
        in_row = blocks[block] if Extent is Sample else block
        reach_per_weight = div(reach[block], match_regrets(weights + in_row, stride, count, mix))
        for action in range(count):
            # reach(a) = reach · σ(a), so the actions' reaches add up to the node's.
            action_reach = mul(mix[action], reach_per_weight)
            action_reaches[action * width + block] = action_reach
            if not sums:
                continue
            # sums(a) += average_weight · reach(a)
            cell = sums + action * stride + in_row
            if Extent is Sample:
                cell[0] = add_stochastically(cell[0], action_reach, average_weight, jitter)
            else:
                cell[0] = mul_add(action_reach, average_weight, cell[0])


cdef void back_up(Worker* worker, const Board* board, const Visit* visit) noexcept nogil:
    """Fill in a decision's counterfactual value from those of its actions."""
    cdef const Side* side = &board.sides[worker.job.player]
    cdef int count = visit.node.count, first
    if visit.node.mover != worker.job.player:
        # v = Σ v(a), since the opponent's σ(a) is in the reach that gave v(a).
        first = skips_fold(worker.job, visit)
        add_vectors(visit.action_values + first * side.width, count - first, side.width, visit.value)
        if visit.mass:
            add_vectors(visit.action_values + count * side.width, count, side.width, visit.mass)
    elif worker.job.mode >= BEST_RESPONSE:
        back_up_best(worker, side, row_of(visit.node, &visit.rows), visit.node.count, visit)
    else:
        back_up_strategy(worker, side, row_of(visit.node, &visit.rows), visit.node.count, visit)


cdef void back_up_best(Worker* worker, const Side* side, int row, int count, const Visit* visit) noexcept nogil:
    """The player best responds: v = max v(a), over the actions that any lock allows.

    A hand with a fixed mix has no choice, so for it v = Σ σ(a) · v(a).
    The response that is written has a weight of 1 for each best action. No sample comes here, so width is stride.
    """
    cdef const Job* job = worker.job
    cdef const NodeLock* lock = lock_on(job, side, row)
    cdef ActionValues values = action_values_of(worker, visit)
    cdef Lanes* response = NULL
    cdef Py_ssize_t action, block, cell, width = side.width
    cdef Lanes best, value, is_free, allowed
    if job.mode == WRITE_BEST_RESPONSE:
        response = load_rows(&job.sums, side, row, count, worker.row_buffers[0])
    for block in range(width):
        if lock:
            best = every(-UNREACHABLE)
            is_free = every(0)
            for action in range(count):
                allowed = lock.allowed[action * width + block]
                value = action_value(&values, action, block, width)
                best = larger(best, mul_add(sub(allowed, every(1)), every(UNREACHABLE), value))
                is_free = larger(is_free, allowed)
            visit.value[block] = mul(best, is_free)
        else:
            best = action_value(&values, 0, block, width)
            for action in range(1, count):
                best = larger(best, action_value(&values, action, block, width))
            visit.value[block] = best
        if not (lock or response):
            continue
        for action in range(count):
            cell = action * width + block
            value = action_value(&values, action, block, width)
            if response:
                response[cell] = mul(at_most(best, value), lock.allowed[cell]) if lock else at_most(best, value)
            if lock:
                visit.value[block] = mul_add(lock.fixed[cell], value, visit.value[block])
    if response:
        store_rows(&job.sums, side, row, count, response, 0)
