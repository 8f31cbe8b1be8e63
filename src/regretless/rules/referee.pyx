"""Checked play of a compiled game. Engines use a Referee, and Python the States of state.pxi."""

cimport cython
from libc.math cimport fabs
from libc.string cimport memset

from regretless.core.machine cimport CHANCE, END, UNDRAWN, Machine
from regretless.support.rng cimport below, next_bits, pick

import numpy as np

from regretless.core.labels import literal
from regretless.support.errors import RulesError

LONGEST_GAME = 100_000
cdef int PADDING = 64  # items after a buffer, so that threads share no cache line
cdef double CHANCE_TOLERANCE = 1e-6
cdef double LARGEST_PAYOFF = 1e100  # leaves sums over any run far from overflow


@cython.final
cdef class Referee:
    """Plays one history of a game, and checks each answer that the rules give.

    So engines can trust the answers, and an error can show the moves that led to it. Every state on the way is kept:
    lower `depth` to take moves back. One referee serves one thread.
    """

    def __cinit__(self, Machine machine not None):
        if not machine.players:
            raise RulesError(f"{type(machine).__name__}.__init__ must call declare().")
        self.machine = machine
        self.longest = LONGEST_GAME
        self.stride = self.state_words = (machine.state_size + 7) // 8
        self.states = Column(np.uint64, 64 * self.state_words)
        self.moves_played = Column(np.intc)
        self.buffers = []
        self.moves = <int*>self.buffer(np.empty(machine.max_moves + PADDING, np.intc))  # megabytes, seldom touched
        self.probabilities = <double*>self.buffer(np.empty(machine.max_moves + PADDING))
        self.payoffs = <double*>self.buffer(np.zeros(machine.players + PADDING))
        self.key = <uint64_t*>self.buffer(np.zeros(machine.view_words + PADDING, np.uint64))

    cdef void* buffer(self, array) except NULL:
        self.buffers.append(array)
        return <void*><size_t>array.ctypes.data

    cdef int start(self) except -1 nogil:
        """Begin a new game."""
        self.depth = 0
        memset(self.state(), 0, self.state_words * sizeof(uint64_t))
        return self.machine.start(self.state())

    cdef int turn(self) except -3 nogil:
        """The player to move, CHANCE or END."""
        cdef int turn = self.machine.turn(self.state())
        if not END <= turn < self.machine.players:
            with gil:
                self.fail(f"turn() gave {turn}, but the players are 0 to {self.machine.players - 1}")
        return turn

    cdef int list_actions(self) except -1 nogil:
        """Fill `moves` with the legal actions, and return how many there are."""
        cdef int count = self.machine.actions(self.state(), self.moves)
        if not 0 < count <= self.machine.max_moves:
            with gil:
                self.fail(
                    "There are more actions than max_moves" if count > 0
                    else "It is a player's turn, but there are no actions"
                )
        return count

    cdef int list_chances(self) except -1 nogil:
        """Fill `moves` and `probabilities` with chance's outcomes, and return how many there are."""
        cdef int index, count = self.machine.chances(self.state(), self.moves, self.probabilities)
        cdef double total = 0
        if count > self.machine.max_moves:
            with gil:
                self.fail("There are more chance outcomes than max_moves")
        for index in range(count):
            total += self.probabilities[index]
            if not self.probabilities[index] > 0:
                with gil:
                    self.fail(f"A chance outcome has probability {self.probabilities[index]:g}")
        if not fabs(total - 1) <= CHANCE_TOLERANCE:
            with gil:
                self.fail(f"The chances add up to {total:.7g}, not 1")
        if fabs(total - 1) > 1e-14:  # near enough to accept, so scale them to add up to 1
            for index in range(count):
                self.probabilities[index] /= total
        return count

    cdef int draw(self, Rng* rng) except -1 nogil:
        """Play a random chance outcome."""
        cdef int outcome = self.machine.draw(self.state(), next_bits(rng))
        if outcome == UNDRAWN:
            outcome = self.moves[pick(rng, self.probabilities, self.list_chances())]
        return self.play(outcome)

    cdef int next_player(self, Rng* rng) except -3 nogil:
        """Play chance's moves, and return who is to move after them, or END."""
        cdef int turn = self.turn()
        while turn == CHANCE:
            self.draw(rng)
            turn = self.turn()
        return turn

    cdef int play_randomly(self, int turn, Rng* rng) except -1 nogil:
        """Play a chance outcome by its probability, or an action uniformly."""
        return self.draw(rng) if turn == CHANCE else self.play(self.moves[below(rng, self.list_actions())])

    cdef int read_view(self, int player) except -1 nogil:
        """Fill `key` with the player's view."""
        cdef int word
        self.key[0] = 0
        for word in range(1, self.machine.view_words):
            self.key[word] = 0
        return self.machine.view(self.state(), player, self.key)

    cdef int read_payoffs(self) except -1 nogil:
        """Fill `payoffs`, at a terminal."""
        cdef int player
        self.machine.payoffs(self.state(), self.payoffs)
        for player in range(self.machine.players):
            if not fabs(self.payoffs[player]) <= LARGEST_PAYOFF:
                with gil:
                    self.fail(f"Player {player}'s payoff is {self.payoffs[player]}, not within ±1e100")
        return 0

    cdef int stack(self, int player, double* chips) except -1 nogil:
        """Write the chips that the player holds."""
        self.machine.stack(self.state(), player, chips)
        if not fabs(chips[0]) <= LARGEST_PAYOFF:
            with gil:
                self.fail(f"Player {player}'s stack is {chips[0]}, not within ±1e100")
        return 0

    cdef int play(self, int move) except -1 nogil:
        """Copy the state one `stride` on, and make the move there."""
        cdef Py_ssize_t word, words = self.stride
        if self.depth == self.longest:
            with gil:
                self.fail(f"The game seems never to end: it is still going at move {LONGEST_GAME:,}")
        self.moves_played.reserve(self.depth + 1)
        self.states.reserve((self.depth + 2) * words)
        cdef uint64_t* state = <uint64_t*>self.state()
        for word in range(words):
            state[words + word] = state[word]
        self.machine.play(state + words, move)
        (<int*>self.moves_played.data)[self.depth] = move
        self.depth += 1
        return 0

    cdef int check_distinct(self, int count) except -1 nogil:
        """Check that the listed actions are distinct and not negative. Rising order, the usual case, proves it."""
        cdef int index
        cdef bint rising = self.moves[0] >= 0
        for index in range(1, count):
            rising &= self.moves[index] > self.moves[index - 1]
        return 0 if rising else self.check_unordered(count)

    # Python locals would make a nogil method take the GIL on every call, so these two stand apart.
    cdef int check_unordered(self, int count) except -1 with gil:
        actions = [self.moves[index] for index in range(count)]
        if min(actions) < 0:
            self.fail(f"Actions are numbered from 0, but one is {min(actions)}")
        if len(set(actions)) < count:
            labels = self.action_labels(actions)
            hint = " (named tuples count as plain ones, but dataclasses keep their names)"
            self.fail(f"An action is listed twice in {labels}{hint * any(type(label) is tuple for label in labels)}")
        return 0

    cdef int fail_other_actions(self, Views views, Py_ssize_t row, int count) except -1 with gil:
        view = self.machine.view_label(tuple(views.keys[row].tolist()))
        now = self.action_labels([self.moves[index] for index in range(count)])
        return self.fail(
            f"A view must always offer the same actions, but {literal(view)} has offered "
            f"{self.action_labels(views.actions(row))} and now offers {now}"
        )

    cdef object identity(self):
        """A value that is equal for equal states."""
        return self.machine._identify((<char*>self.state())[:self.machine.state_size])

    cdef int fail(self, problem) except -1:
        """Raise a RulesError that shows the moves so far."""
        raise RulesError(f"{problem}. Moves that lead there: {self.history()}.")

    def action_labels(self, actions):
        return [self.machine.action_label(action) for action in actions]

    def history(self):
        """The moves so far, in words."""
        return narrate(self.machine, self.moves_played.storage[:self.depth].tolist())


def narrate(Machine machine not None, list moves):
    """A legal history in words, with the middle of a long one left out."""
    cdef Referee replay = Referee(machine)
    words = []
    replay.start()
    for move in moves:
        turn = replay.turn()
        if turn == CHANCE:
            replay.list_chances()
            words.append(f"chance {machine.outcome_label(move)!r}")
        else:
            replay.list_actions()
            words.append(f"player {turn} {literal(machine.action_label(move))}")
        replay.play(move)
    if len(words) > 24:
        words[12:len(words) - 6] = [f"… {len(words) - 18:,} more …"]
    return ", ".join(words) or "none, this is the start"


include "state.pxi"
