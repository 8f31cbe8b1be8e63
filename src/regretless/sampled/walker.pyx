"""The half of a walker that plays the rules. The half that walks nodes is inline, in walker.pxd."""

cimport cython

from regretless.core.machine cimport Machine
from regretless.core.views cimport ABSENT


@cython.final
cdef class Walker:
    def __cinit__(self, Machine machine not None, Counters counters not None, with_stacks, Nodes tree, slots):
        """`slots` gives, for each view of `tree`, its first slot in `counters`. Both may be None."""
        self.referee, self.counters = Referee(machine), counters
        self.players = machine.players
        self.with_stacks = with_stacks and machine.has_stacks
        if tree is not None:
            self.tree, self.nodes, self.first_slots = tree, tree.at(0), slots
            self.odds_before = tree.odds_before()

    cdef int locate_played(self, Decision* decision) except -1 nogil:
        cdef int seat = 0 if self.referee.machine.shared_views else decision.player
        self.referee.look(decision.player)
        cdef Py_ssize_t row = self.counters.views.find(seat, self.referee.key)
        decision.count = self.referee.list_actions()
        if row == ABSENT:
            self.referee.check_distinct(decision.count)
            row = self.counters.add(seat, self.referee.key, self.referee.moves, decision.count)
        self.referee.check_offered(self.counters.views, row, decision.count)
        decision.row = <int32_t>row
        decision.slot = self.counters.views.first(row)
        if self.with_stacks:
            self.referee.stack(decision.player, &decision.stack)
        return 0

    cdef const double* results_played(self) except NULL nogil:
        cdef int player
        if self.with_stacks:
            for player in range(self.players):
                self.referee.stack(player, &self.referee.payoffs[player])
        else:
            self.referee.settle()
        return self.referee.payoffs
