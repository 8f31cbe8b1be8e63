"""Tic-tac-toe. Squares are numbered 1 to 9, row by row, and X moves first."""

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from regretless.core.machine cimport END, declare
from regretless.core.searchable cimport Searchable

# Square s is bit s - 1, so each octal digit is a row.
cdef int FULL = 0o777
LINES = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124]
cdef uint8_t[512] HAS_LINE = [any([marks & line == line for line in LINES]) for marks in range(512)]

# By the squares that are taken: those that are free, padded to nine, and how many they are.
FREE = [[square + 1 for square in range(9) if not taken >> square & 1] for taken in range(512)]
cdef int[512][9] FREE_SQUARES = [free + [0] * (9 - len(free)) for free in FREE]
cdef uint8_t[512] FREE_COUNT = [len(free) for free in FREE]


cdef struct Board:
    uint16_t[2] marks  # [player]: a bit for each square
    uint16_t mover
    uint16_t won  # by the player who has just moved


cdef class TicTacToe(Searchable):
    """A key is the board: X's marks in the low nine bits, and O's in the next."""

    def __init__(self):
        declare(self, 2, sizeof(Board), 1, 9, False, False)

    def view_label(self, key):
        squares = "".join([".XO"[(key[0] >> at & 1) + 2 * (key[0] >> 9 + at & 1)] for at in range(9)])
        return f"{squares[:3]}/{squares[3:6]}/{squares[6:]}"

    cdef int turn(self, const void* state) except -3 nogil:
        cdef const Board* board = <Board*>state
        return END if board.won or board.marks[0] | board.marks[1] == FULL else board.mover

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        cdef int taken = (<Board*>state).marks[0] | (<Board*>state).marks[1]
        memcpy(actions, FREE_SQUARES[taken], sizeof(FREE_SQUARES[taken]))
        return FREE_COUNT[taken]

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef Board* board = <Board*>state
        board.marks[board.mover] |= 1 << move - 1
        board.won = HAS_LINE[board.marks[board.mover]]
        board.mover ^= 1
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        key[0] = (<Board*>state).marks[0] | (<Board*>state).marks[1] << 9
        return 0

    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil:
        """Nothing is hidden."""
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        cdef const Board* board = <Board*>state
        payoffs[board.mover] = -<int>board.won
        payoffs[1 - board.mover] = board.won
        return 0
