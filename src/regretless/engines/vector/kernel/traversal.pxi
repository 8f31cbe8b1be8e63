# The traversal of the public tree: the opponent's reach goes down, and the player's counterfactual values come up.
#
# It computes what the usual recursion does, in another order. Terminals and deals are far cheaper eight at a time, so
# descend() does not wait for a value. It leaves terminals in their batches, and deals and decisions on their stacks.
# finish() then evaluates the terminals and the deals, and backs values up through the decisions.
#
# Invariant: once finish(mark) returns, every visit that was started since `mark` has its value.

from libc.string cimport memset

from regretless.engines.vector.flat_game cimport DEAL, DECISION, FOLD, SHOWDOWN, rows_after
from regretless.engines.vector.lanes cimport any_positive


cdef void traverse(Worker* worker, const Board* board, Visit* visit) noexcept nogil:
    """Fill in the visit's value."""
    cdef StackTops mark = worker.top
    descend(worker, board, visit)
    finish(worker, board, mark)


cdef inline void descend(Worker* worker, const Board* board, Visit* visit) noexcept nogil:
    """Start on a node. Its value is there once the worker has finished."""
    while visit.node.kind == DECISION and visit.node.count == 1:  # a forced move changes neither reach nor value
        visit.node = visit.node.edges.node
    cdef const FlatNode* node = visit.node
    cdef TaskQueue* queue = worker.queue
    if queue != NULL and is_handed_out(queue, node):
        queue.subtrees[queue.subtree_count] = visit[0]
        queue.subtree_count += 1
    elif node.kind == DECISION:
        descend_decision(worker, board, visit)
    elif node.kind == DEAL:
        worker.top.deals[0] = visit[0]
        worker.top.deals += 1
    elif node.kind == FOLD:
        add_terminal(worker, board, &worker.folds, visit.reach, visit.value, 0, node.payoffs[worker.job.player])
    elif node.kind == SHOWDOWN:
        add_terminal(
            worker, board, &worker.showdowns, visit.reach, visit.value, node.stake, node.payoffs[worker.job.player]
        )
    else:
        evaluate_grouped(worker.job, board, node.payoff_rule, visit.reach, visit.value)


cdef inline bint is_handed_out(const TaskQueue* queue, const FlatNode* node) noexcept nogil:
    """Whether the leader leaves this node's subtree to a task. It evaluates terminals itself."""
    return node.count != 0 and (queue.hands_out_deals if node.kind == DEAL else node.size <= queue.subtree_size)


cdef void descend_decision(Worker* worker, const Board* board, Visit* visit) noexcept nogil:
    """Start on each action. The opponent's actions split their reach, and the player's own leave it as it is."""
    cdef const FlatNode* node = visit.node
    cdef int action, player = worker.job.player
    cdef int own_width = board.sides[player].width
    cdef int opponent_width = board.sides[1 - player].width
    cdef bint prunes = node.mover != player and not worker.job.visits_unreached
    cdef Lanes* action_reaches = NULL
    cdef Visit child
    visit.action_values = push_vectors(worker, node.count, own_width)
    if node.mover != player:
        action_reaches = push_vectors(worker, node.count, opponent_width)
        split_reach(worker, board, visit, action_reaches)
    elif worker.job.mode <= EVALUATE:
        prefetch_rows(worker.job, &board.sides[player], row_of(node, &visit.rows), node.count)
    worker.top.decisions[0] = visit[0]
    worker.top.decisions += 1

    cdef StackTops mark = worker.top
    for action in range(node.count):
        child.value = visit.action_values + action * own_width
        child.reach = action_reaches + action * opponent_width if action_reaches else visit.reach
        if prunes and not is_reached(child.reach, opponent_width):  # every value below is 0
            memset(child.value, 0, own_width * sizeof(Lanes))
            continue
        child.node = node.edges[action].node
        child.rows = rows_after(&visit.rows, node.edges + action)
        descend(worker, board, &child)
        finish_if_full(worker, board, &mark)


cdef inline bint is_reached(const Lanes* reach, int width) noexcept nogil:
    """Whether any hand's reach is above 0."""
    cdef Lanes most = reach[0]
    cdef int block
    for block in range(1, width):
        most = larger(most, reach[block])
        if block % 8 == 0 and any_positive(most):
            return True
    return any_positive(most)


cdef inline void finish_if_full(Worker* worker, const Board* board, const StackTops* mark) noexcept nogil:
    """Leave at most a batch of vectors above `mark`. The leader instead keeps the trunk, to post its tasks at once."""
    if worker.top.vectors - mark.vectors > worker.batch and not worker.queue:
        finish(worker, board, mark[0])


cdef void finish(Worker* worker, const Board* board, StackTops mark) noexcept nogil:
    """Complete every visit that was started since `mark`, and free its vectors."""
    cdef Visit* decision = worker.top.decisions
    flush_terminals(worker, board)
    if worker.queue and worker.queue.subtree_count:
        worker.queue.batch.board = board
        run_tasks(worker, min(worker.queue.subtree_count, MOST_TASKS))
        worker.queue.subtree_count = 0
    if worker.top.deals > mark.deals:
        evaluate_deals(worker, board, mark.deals, <int>(worker.top.deals - mark.deals))
    # A decision was pushed before any below it, so in reverse order all its children have their values.
    while decision > mark.decisions:
        decision -= 1
        back_up(worker, board, decision)
    worker.top = mark
