"""The base of every compiled game. machine.pxd describes the interface."""

from regretless.core.traits import Traits
from regretless.support.checks import whole_number
from regretless.support.errors import RulesError

MAX_PLAYERS = 64
MAX_MOVES = 1_000_000


cdef class Machine:
    _rl_traits = Traits()
    _has_own_keys = True
    _remembers = False
    _resamples = False  # it is a Searchable
    _memories = None

    @property
    def _numbering(self):
        return self

    def _declare(self, version, players, state_size, view_words, max_moves, has_stacks, shared_views):
        if version != INTERFACE_VERSION:
            raise RulesError(
                f"{type(self).__name__} was compiled against version {version} of machine.pxd, and this "
                f"regretless has version {INTERFACE_VERSION}. Compile it again."
            )
        if self.players:
            raise RulesError(f"{type(self).__name__} is set up already, and engines may rely on its sizes.")
        self.state_size = whole_number("state_size", state_size, 1, 1 << 16)
        self.view_words = whole_number("view_words", view_words, 1, 64)
        self.max_moves = whole_number("max_moves", max_moves, 1, MAX_MOVES)
        self.has_stacks = has_stacks
        self.shared_views = shared_views
        self.players = whole_number("players", players, 1, MAX_PLAYERS)

    def view_label(self, key):
        """The label of the view with this key, a tuple of words. No two keys may share one."""
        return key[0] if len(key) == 1 else key

    def action_label(self, action):
        return action

    def outcome_label(self, outcome):
        return outcome

    def _has_rules_of(self, other):
        """Whether the two differ in their options at most."""
        return type(self) is type(other)

    def _identify(self, bytes state):
        """A value that is equal for equal states."""
        return state

    cdef int start(self, void* state) except -1 nogil:
        return 0

    cdef int turn(self, const void* state) except -3 nogil:
        return missing(self, "turn")

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        return missing(self, "actions")

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        return missing(self, "chances")

    cdef int draw(self, const void* state, uint64_t bits) except -1 nogil:
        return UNDRAWN

    cdef int play(self, void* state, int move) except -1 nogil:
        return missing(self, "play")

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        return missing(self, "view")

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        return missing(self, "payoffs")

    cdef int stack(self, const void* state, int player, double* chips) except -1 nogil:
        return missing(self, "stack")


cdef int missing(Machine machine, const char* method) except -1 with gil:
    raise RulesError(f"{type(machine).__name__} needs a method {method.decode()}().")
