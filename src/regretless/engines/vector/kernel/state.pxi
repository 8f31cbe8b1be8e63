# What the threads of a traversal share, and what each has to itself.

from libc.stdint cimport int16_t, int64_t

from regretless.core.update cimport Factors
from regretless.engines.vector.flat_game cimport Board, FlatNode, RowOffsets
from regretless.engines.vector.lanes cimport Lanes, Real

cdef enum:
    MOST_TASKS = 128  # at one time: passing a task between cores costs as much as a small subtree

cdef enum Mode:
    TRAIN  # both play their current strategy; update the player's regrets, and the opponent's average
    EVALUATE  # both play their average
    BEST_RESPONSE  # the player picks the best action against the opponent's average
    WRITE_BEST_RESPONSE  # likewise, and writes it over their own average


cdef struct RawTable:
    # The arrays of a VectorTable.
    void* cells  # Lanes, or blocks of eight int16_t
    float* scales  # [row]: for 16-bit cells, as in rows.pxi; otherwise NULL
    bint keeps_signs  # no positive cell is rounded to 0, which could turn a pure policy into a uniform one


cdef struct NodeLock:
    # As in locks.py, with a row for each action.
    const Lanes* fixed
    const Lanes* allowed


cdef struct Job:
    # What a traversal is to do. All threads read it, and it is fixed until the traversal is over.
    Mode mode
    int player  # whose counterfactual values are computed
    Factors step  # this iteration's discounts
    Real damping, lookahead  # as in updates.pxi. The first is already multiplied by the iteration
    Real regret_weight  # of this iteration's regrets, if it is sampled
    Real average_weight  # of this iteration's strategy in the sums
    Real jitter  # from -1/2 to 1/2. Adding it before rounding makes rounding right on average
    Real sums_jitter  # the same, for 16-bit sums
    bint averages  # the opponent's strategy is added to the sums
    bint sampled
    int baseline_street  # on which the player's decisions set baselines, as in baselines.pxi; -1 for none
    bint visits_unreached  # lines that the opponent never plays, where regrets still have their discount
    bint has_mostly_blocked  # hands of the player's, which payoffs.pxi must take care over
    RawTable regrets  # cumulative
    RawTable sums  # the average strategy, not normalised
    RawTable current  # what regret matching reads: the regrets, unless the rule adds a prediction
    const int64_t* locked_blocks  # the first of each locked decision in a table, in rising order
    const NodeLock* locks
    int lock_count
    const Lanes* group_members[2]  # see Groups in streets.py
    const Lanes* group_payoffs[2]
    int[2] group_counts


cdef struct Visit:
    # One public state, on a board that is passed beside it.
    const FlatNode* node
    RowOffsets rows
    Lanes* reach  # [opponent's hand]: given
    Lanes* value  # [own hand]: to be filled with the counterfactual value, less baseline · mass
    Lanes* action_values  # [action][own hand]: at a decision, the values of its children. Their masses may follow
    Real baseline  # is taken off every payoff from here on
    Lanes* mass  # [own hand]: NULL, or to be filled with the reach that the hand does not block


cdef struct ActionValues:
    # The parts of v(a) at one of the player's decisions. action_value() in baselines.pxi puts them together.
    const Lanes* first  # [own hand]: of the first action
    const Lanes* later  # [action][own hand]: of the others
    const Lanes* mass
    const Real* shifts  # [action]


cdef struct Update:
    # The rows of one of the player's decisions, and how they are used.
    const Lanes* weights  # which it is played by
    Lanes* regrets  # NULL unless they are to be updated
    Lanes* current  # NULL unless the rule predicts
    Real blend  # 0 to fill in the decision's value; otherwise the share of it to replace


cdef struct TerminalBatch:
    # Up to eight terminals wait here, to be evaluated at once, one in each lane.
    int count
    Lanes* reaches[8]
    Lanes* values[8]
    Lanes* masses[8]
    bint has_masses  # some are asked for
    Real[8] stakes
    Real[8] payoffs  # the player's, whatever the hands


cdef struct Stream:
    # A part of a table that will be needed on the next board. See streams.pxi.
    const char* next
    const char* end


cdef struct StackTops:
    # The tops of a worker's three stacks. Going back to an earlier copy frees all that was pushed since.
    Lanes* free  # the stack of vectors
    int vectors  # how many are on it
    Visit* decisions  # entered, and waiting for their children's values
    Visit* deals  # reached, and waiting to go on to the next street


cdef struct Worker:
    # One thread's state. The leader is the worker that starts at the root, and the others are helpers.
    const Job* job
    int number  # the leader's is 0
    StackTops top
    int batch  # vectors that may be pushed before the pending work is finished, so that it stays in cache
    TerminalBatch folds, showdowns
    Lanes* row_buffers[3]  # each holds one decision's rows
    Lanes* by_hand[4]  # each has a block for every hand, and one of zeros at index -1
    Lanes* by_action  # two blocks for each action, where registers are too few
    const Lanes* zeros  # a vector
    Real* shifts  # [action]: of one decision, its baseline less the decision's
    Stream[3] streams
    Lanes* card_totals  # a block for every card
    Lanes* discard  # a vector for the results of unused lanes
    TaskQueue* queue  # where it hands out work; NULL except for the leader, while it is on the first street
    char[64] padding  # so that workers share no cache line


cdef struct DealBatch:
    # Deals that go on to the next street together. They are transposed eight at a time, with a deal in each lane.
    const Board* board  # the one that they leave
    const Visit* deals
    int count
    Lanes* reaches  # [octet][opponent's hand]
    Lanes* values  # [shard][octet][own hand]


cdef struct TaskQueue:
    # The leader traverses the trunk and posts tasks: either shards of the next street's boards, or subtrees.
    # sizing.py chooses which. No sum's order depends on the number of threads, so no result does.
    int shards
    int64_t subtree_size  # a decision with at most this many nodes is handed out
    bint hands_out_deals  # as subtrees
    Visit* subtrees
    int subtree_count
    DealBatch batch  # what the shards work on. Its board is also that of the subtrees.
    int threads
    int64_t tasks  # that were posted last
    char[64] padding  # so that polling the counters slows no one who reads the rest
    int64_t posted, finished  # tasks since the kernel was made
    int64_t[MOST_TASKS] turns  # [task]: odd while it is open. Opening it and claiming it each add 1
    int64_t dismissals
    char[64] more_padding


cdef inline Lanes* push_vectors(Worker* worker, int vectors, int width) noexcept nogil:
    """Take vectors from the stack, or with a negative number give them back. sizing.py bounds how many."""
    cdef Lanes* first = worker.top.free
    worker.top.free += <Py_ssize_t>vectors * width
    worker.top.vectors += vectors
    return first
