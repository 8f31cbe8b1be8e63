# Threads take tasks from the leader. A task can last only microseconds, so idle threads spin rather than sleep.
#
# The leader describes the tasks in the queue before it raises `posted`, and changes nothing there until `finished` has
# caught up. So a thread that has claimed a task can read the queue without a lock. Tasks write to different rows.

from regretless.support.platform cimport counter_add, counter_claim, counter_read, yield_thread


cdef void run_tasks(Worker* leader, int tasks) noexcept nogil:
    """Post tasks, work on them, and return once all are finished. It is no fault if nobody helps."""
    cdef TaskQueue* queue = leader.queue
    queue.first_task = queue.posted
    counter_add(&queue.posted, tasks)
    leader.queue = NULL  # a task hands out no work of its own
    while counter_read(&queue.finished) < queue.posted:
        try_task(leader, queue)
    leader.queue = queue


cdef void try_task(Worker* worker, TaskQueue* queue) noexcept nogil:
    """Do the next task, unless there is none or another thread claims it first."""
    cdef int64_t task = counter_read(&queue.claimed)
    cdef int64_t subtree, tasks
    if task >= counter_read(&queue.posted):
        yield_thread()
    elif counter_claim(&queue.claimed, task):
        task -= queue.first_task
        tasks = queue.posted - queue.first_task
        for subtree in range(queue.subtree_count * task // tasks, queue.subtree_count * (task + 1) // tasks):
            traverse(worker, queue.batch.board, queue.subtrees + subtree)
        if not queue.subtree_count:
            traverse_shard(worker, &queue.batch, <int>task, <int>tasks)
        counter_add(&queue.finished, 1)
