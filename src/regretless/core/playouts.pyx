"""Checks the rules along random games, for a game too large to enumerate or one whose seats share views."""

from regretless.core.machine cimport CHANCE, END, Machine
from regretless.core.referee cimport Referee
from regretless.core.rng cimport Rng, stream
from regretless.core.views cimport ABSENT, Views

from cpython.exc cimport PyErr_CheckSignals


def check_playouts(Machine machine not None, Py_ssize_t moves):
    """Play whole games until `moves` have been made. Returns the number of views met."""
    cdef Referee referee = Referee(machine)
    cdef Views views = Views(machine.view_words)
    cdef Rng rng = stream(0, 0)
    while moves > 0:
        with nogil:
            check_game(referee, views, &rng)
        moves -= referee.depth + 1
        PyErr_CheckSignals()
    return views.rows


cdef int check_game(Referee referee, Views views, Rng* rng) except -1 nogil:
    cdef int seat, count
    cdef Py_ssize_t row
    cdef double chips
    referee.start()
    cdef int turn = referee.turn()
    while turn != END:
        if turn == CHANCE:
            referee.list_chances()
        else:
            referee.look(turn)
            seat, count = 0 if referee.machine.shared_views else turn, referee.list_actions()
            referee.check_distinct(count)
            row = views.find(seat, referee.key)
            if row == ABSENT:
                row = views.add(seat, referee.key, referee.moves, count)
            referee.check_offered(views, row, count)
            if referee.machine.has_stacks:
                referee.stack(turn, &chips)
        referee.play_randomly(turn, rng)
        turn = referee.turn()
    return referee.settle()
