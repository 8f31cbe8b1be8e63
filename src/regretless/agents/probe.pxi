# Plays games until one view comes up, and there tries every action. Part of arena.pyx.

cimport cython
from libc.stdint cimport int64_t

from regretless.core.bot cimport Bot
from regretless.core.machine cimport END, Machine
from regretless.core.views cimport ABSENT, Views
from regretless.rules.referee cimport Referee
from regretless.support.rng cimport Rng, next_bits, pick, stream


@cython.final
cdef class Probe:
    """The bot plays every seat. Whenever the player has one of the `views`, each action is played out once.

    `report` then gets the state as bytes, and by label each action's probability and its payoff.
    """

    cdef readonly int64_t meetings
    cdef readonly object view  # the one that has been met
    cdef Referee referee
    cdef Bot bot
    cdef readonly int player  # or -1 until someone has had the view, if any will do
    cdef object views, report
    cdef Views met  # the player's keys so far, since a label is slow to make
    cdef Py_ssize_t wanted  # the row there whose label is one of the views

    def __init__(self, Machine machine not None, Bot bot not None, player, views, report):
        self.referee, self.met, self.wanted = Referee(machine), Views(machine.view_words), ABSENT
        self.bot, self.player, self.views, self.report = bot, -1 if player is None else player, views, report

    def play(self, int64_t start, int64_t stop):
        """Play the games numbered from `start` up to `stop`."""
        cdef int64_t game
        cdef Rng rng
        with nogil:
            for game in range(start, stop):
                rng = stream(0, game)
                self.bot.begin(next_bits(&rng))
                self.referee.start()
                self.play_on(&rng, True)

    cdef int play_on(self, Rng* rng, bint watches) except -1 nogil:
        """To the end of the game."""
        cdef int count, turn = self.referee.next_player(rng)
        while turn != END:
            if watches and self.player in (turn, -1) and self.has_the_view(turn):
                self.player = turn
                self.try_all(rng)
            count = self.ask(turn)
            self.referee.play(self.referee.moves[pick(rng, self.referee.probabilities, count)])
            turn = self.referee.next_player(rng)
        return 0

    cdef int ask(self, int turn) except -1 nogil:
        """Leave the actions and their probabilities with the referee, and return how many there are."""
        cdef int count = self.referee.list_actions()
        self.bot.mix(
            self.referee.machine, self.referee.state(), turn, self.referee.moves, count, self.referee.probabilities
        )
        return count

    cdef bint has_the_view(self, int player) except -1 nogil:
        cdef int no_action = 0
        self.referee.read_view(player)
        cdef Py_ssize_t row = self.met.find(0, self.referee.key)
        if row == ABSENT and self.wanted == ABSENT:
            row = self.met.add(0, self.referee.key, &no_action, 1)
            if self.is_wanted():
                self.wanted = row
        return row == self.wanted and row != ABSENT

    cdef bint is_wanted(self) except -1 with gil:
        machine = self.referee.machine
        self.view = machine.view_label(tuple([self.referee.key[word] for word in range(machine.view_words)]))
        return self.view in self.views

    cdef int try_all(self, Rng* rng) except -1 with gil:
        """Each has the same random numbers after it."""
        cdef int index, count = self.ask(self.player), depth = self.referee.depth
        cdef Rng seed = next_bits(rng), own
        machine = self.referee.machine
        moves = {machine.action_label(self.referee.moves[index]): self.referee.moves[index] for index in range(count)}
        shares = dict(zip(moves, [self.referee.probabilities[index] for index in range(count)]))
        payoffs = {}
        for label, move in moves.items():
            own = seed
            self.referee.play(move)
            self.play_on(&own, False)
            self.referee.read_payoffs()
            payoffs[label] = self.referee.payoffs[self.player]
            self.referee.depth = depth
        self.meetings += 1
        self.report((<char*>self.referee.state())[:machine.state_size], shares, payoffs)
        return 0
