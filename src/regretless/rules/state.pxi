# A compiled game's states as Python objects. Part of referee.pyx.

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from regretless.core.bot cimport Bot
from regretless.core.machine cimport CHANCE, END, Machine
from regretless.core.searchable cimport Searchable

from regretless.support.errors import InputError


@cython.final
cdef class State:
    """An immutable state. Only legal moves lead to one, so the rules never see a corrupt state."""

    cdef readonly Machine machine
    cdef readonly int turn
    cdef readonly bytes memory  # the machine's own state
    cdef Referee referee  # shared by a game's states; the GIL is held throughout, so that is safe

    def __init__(self, Machine machine not None, State before=None, int move=0):
        """The start of the game, or the state after making `move` in `before`."""
        if before is None:
            self.referee = Referee(machine)
            self.referee.start()
        elif before.machine is not machine or move not in before.moves():
            raise InputError("That move is not legal here.")
        else:
            self.referee = before.restored()
            self.referee.play(move)
        self.take(self.referee)

    cdef State take(self, Referee referee):
        """Become the referee's present state."""
        self.referee = referee
        self.machine = referee.machine
        self.memory = (<char*>referee.state())[:self.machine.state_size]
        self.turn = referee.turn()
        return self

    def _with_memory(self, bytes memory not None):
        """Another state of this game, which an engine has come to."""
        if len(memory) != len(self.memory):
            raise InputError("That is a state of another game.")
        memcpy(self.restored().state(), <char*>memory, len(memory))
        return (<State>State.__new__(State)).take(self.referee)

    def _resampled(self, int player, uint64_t bits):
        """A state that the player cannot tell from this one."""
        self.check_player(player)
        if self.turn < 0:
            raise InputError("A state can be sampled only when it is a player's turn.")
        (<Searchable?>self.machine).resample(self.restored().state(), player, bits)
        return (<State>State.__new__(State)).take(self.referee)

    cdef Referee restored(self):
        """The shared referee, set to this state."""
        self.referee.depth = 0
        memcpy(self.referee.state(), <char*>self.memory, len(self.memory))
        return self.referee

    cdef int check_player(self, int player) except -1:
        if not 0 <= player < self.machine.players:
            raise InputError(f"The players are 0 to {self.machine.players - 1}, not {player}.")
        return 0

    def moves(self):
        """The legal actions or chance outcomes."""
        cdef Referee referee = self.restored()
        if self.turn == END:
            return []
        count = referee.list_chances() if self.turn == CHANCE else referee.list_actions()
        return [referee.moves[index] for index in range(count)]

    def probabilities(self):
        """The probability of each of moves(), where chance is to move."""
        cdef Referee referee = self.restored()
        count = referee.list_chances() if self.turn == CHANCE else 0
        return [referee.probabilities[index] for index in range(count)]

    def key(self, int player):
        """The player's view, as a tuple of 64-bit words."""
        self.check_player(player)
        self.restored().read_view(player)
        return tuple([self.referee.key[word] for word in range(self.machine.view_words)])

    def situation(self, int player):
        """All that the player knows, in a game whose machine can say."""
        self.check_player(player)
        return self.machine.situation(self.memory, player)

    def mix(self, Bot bot not None):
        """The probability with which the bot would make each move."""
        cdef Referee referee = self.restored()
        if self.turn < 0:
            raise InputError("It is no player's turn.")
        count = referee.list_actions()
        bot.mix(self.machine, referee.state(), self.turn, referee.moves, count, referee.probabilities)
        return [referee.probabilities[index] for index in range(count)]

    def payoffs(self):
        if self.turn != END:
            raise InputError("There are no payoffs until the game has ended.")
        self.restored().read_payoffs()
        return tuple([self.referee.payoffs[player] for player in range(self.machine.players)])

    def stack(self, int player):
        cdef double chips
        self.check_player(player)
        self.restored().stack(player, &chips)
        return chips

    def __repr__(self):
        return f"<state {self.memory.rstrip(bytes(1)).hex() or '00'}>"

    def __eq__(self, other):
        return (
            isinstance(other, State)
            and self.machine is (<State>other).machine
            and self.memory == (<State>other).memory
        )

    def __hash__(self):
        return hash(self.memory)
