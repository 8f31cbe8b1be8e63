"""Rules written in Python, behind the compiled interface."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from regretless.core.machine cimport END, Machine, declare
from regretless.support.rng cimport scramble

from collections.abc import Mapping

from regretless.support.checks import whole_number
from regretless.support.errors import KindError, RulesError
from regretless.core.game import ALL
from regretless.core.labels import canonical, literal
from regretless.core.machine import MAX_MOVES, MAX_PLAYERS
from regretless.rules.referee import narrate
from regretless.rules.simultaneous import Choosing, NoMenu
from regretless.rules.wrappers import has_stacks

cdef int WIDE = 100  # moves at one position, from which its list is worth keeping
cdef Py_ssize_t MOST_KEPT = 500_000  # moves, over all the lists


@cython.final
@cython.freelist(8)
cdef class Visited:
    cdef object state
    cdef object move  # the number of the move that led here
    cdef dict offered  # move number -> the user's own action or outcome
    cdef uint64_t path  # a hash of the moves that led here


cdef class Listing:
    """The moves at one position, as they were written to the engine's arrays."""

    cdef object state  # whose own objects the moves may be
    cdef dict offered
    cdef int count
    cdef bytes moves, probabilities


cdef class PythonMachine(Machine):
    """The compiled state is a depth in a line of Python states.

    Engines play depth first, so one line is all that they need. It does mean that, unlike other machines,
    this one serves a single referee at a time.

    Random games come back to the same early positions thousands of times, so the moves of wide ones are listed once.
    """

    _has_own_keys = False

    cdef readonly object game
    cdef readonly object label_index
    cdef list line
    cdef Visited latest  # where chance outcomes were last listed
    cdef dict listings  # a wide position's path -> its Listing
    cdef Py_ssize_t room  # for more moves in those

    def __init__(self, game, label_index):
        self.game, self.label_index, self.line = game, label_index, []
        self.listings = {}
        self.room = 0 if game._rl_traits.hides_chance else MOST_KEPT  # then a path does not fix the position
        players = whole_number(f"{type(game).__name__}.players", game.players, 1, MAX_PLAYERS)
        declare(self, players, sizeof(int), 1, MAX_MOVES, has_stacks(game), bool(game.shared_views))

    @property
    def _remembers(self):
        return self.game._rl_traits.remembers

    @property
    def _numbering(self):
        return self.label_index

    def view_label(self, key):
        return self.label_index.view_label(key)

    def action_label(self, action):
        return self.label_index.action_label(action)

    def outcome_label(self, outcome):
        return self.latest.offered[outcome]

    def own_state(self, bytes state):
        """The user's, for a state on the line that is being played."""
        return self.at(<char*>state).state

    def _identify(self, bytes state):
        held = self.at(<char*>state).state
        return held.identity() if type(held) is Choosing else held

    cdef int start(self, void* state) except -1 nogil:
        with gil:
            self.line = [visited(self.game.start(), None, 0)]
        return 0

    cdef int turn(self, const void* state) except -3 nogil:
        with gil:
            turn = self.game.turn(self.at(state).state)
            try:
                if END <= <Py_ssize_t>turn < self.players:
                    return turn
            except (TypeError, OverflowError):
                pass
            if type(turn) is int and turn == ALL:
                self.fail(state, "turn() gave rl.ALL, so the game needs a method choices(self, state, player)")
            self.fail(state, f"turn() gave {turn!r}, not rl.CHANCE, rl.END or a player below {self.players}")

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        with gil:
            return self.list_actions(state, actions)

    cdef int list_actions(self, const void* state, int* numbers) except -1:
        cdef Visited here = self.at(state)
        cdef Py_ssize_t index
        if self.listings and here.path in self.listings:
            return self.recall(here, numbers, NULL)
        given = self.game.actions(here.state)
        actions = self.listed(state, "actions", given)
        if isinstance(given, (set, frozenset)):  # their order changes from process to process
            actions.sort(key=sort_key)
        here.offered, numbering = {}, self.label_index.actions
        for index, action in enumerate(actions):
            number = self.number(state, numbering, action)
            numbers[index] = number
            here.offered[number] = action
        return self.keep(here, len(actions), numbers, NULL)

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        with gil:
            return self.list_chances(state, outcomes, probabilities)

    cdef int list_chances(self, const void* state, int* outcomes, double* probabilities) except -1:
        cdef Visited here = self.at(state)
        cdef int count = 0
        if self.listings and here.path in self.listings:
            self.latest = here
            return self.recall(here, outcomes, probabilities)
        chances = self.game.chances(here.state)
        if type(chances) is not dict and not isinstance(chances, Mapping):
            self.fail(state, f"chances() must give {{outcome: probability}}, not a {type(chances).__name__}")
        here.offered, self.latest = {}, here
        for outcome, probability in self.listed(state, "chances", chances.items()):
            probabilities[count] = self.real(state, "chances", probability)
            if probabilities[count] != 0:
                outcomes[count] = count
                here.offered[count] = outcome
                count += 1
        return self.keep(here, count, outcomes, probabilities)

    cdef int keep(self, Visited here, int count, const int* moves, const double* probabilities) except -1:
        """Remember a position's moves, if they are many and there is room. Returns their count."""
        cdef Listing listing
        if WIDE <= count <= self.room:
            self.room -= count
            listing = self.listings[here.path] = Listing()
            listing.state, listing.offered, listing.count = here.state, here.offered, count
            listing.moves = (<const char*>moves)[:count * sizeof(int)]
            if probabilities:
                listing.probabilities = (<const char*>probabilities)[:count * sizeof(double)]
        return count

    cdef int recall(self, Visited here, int* moves, double* probabilities) except -1:
        cdef Listing listing = self.listings[here.path]
        here.state, here.offered = listing.state, listing.offered
        memcpy(moves, <const char*>listing.moves, len(listing.moves))
        if probabilities:
            memcpy(probabilities, <const char*>listing.probabilities, len(listing.probabilities))
        return listing.count

    cdef int play(self, void* state, int move) except -1 nogil:
        with gil:
            return self.extend_line(<int*>state, move)

    cdef int extend_line(self, int* depth, move) except -1:
        cdef Visited here = self.at(depth)
        after = self.game.play(here.state, here.offered[move])
        if after is None or (after is here.state and type(after).__hash__ in (None, object.__hash__)):
            self.fail(depth, "play() must return a new state, and leave the old one as it was")
        depth[0] += 1
        while len(self.line) > depth[0]:
            self.line.pop()
        self.line.append(visited(after, move, scramble(here.path + <int>move + 1)))
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        with gil:
            key[0] = self.number(state, self.label_index.views, self.game.view(self.at(state).state, player))
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        cdef int player
        with gil:
            given = self.game.payoffs(self.at(state).state)
            if type(given) is not tuple and isinstance(given, Mapping):  # iterating would give its keys
                given = [given.get(player) for player in range(len(given))]
            amounts = self.listed(state, "payoffs", given)
            if len(amounts) != self.players:
                self.fail(state, f"payoffs() gave {len(amounts)} numbers for {self.players} players (see `players`)")
            for player in range(self.players):
                payoffs[player] = self.real(state, "payoffs", amounts[player])
        return 0

    cdef int stack(self, const void* state, int player, double* chips) except -1 nogil:
        with gil:
            chips[0] = self.real(state, "stack", self.game.stack(self.at(state).state, player))
        return 0

    cdef Visited at(self, const void* state):
        cdef Py_ssize_t depth = (<const int*>state)[0]
        if depth >= len(self.line):
            raise RuntimeError("Two engines are playing one Python game at once.")
        return self.line[depth]

    cdef list listed(self, const void* state, str method, items):
        if type(items) in (list, tuple) and len(items) <= self.max_moves:
            return list(items)
        if type(items) is NoMenu:
            self.fail(state, items)
        try:
            iterator = iter(items)
        except TypeError:
            self.fail(state, f"{method}() must give a sequence, not {items!r}")
        result = []
        for item in iterator:
            result.append(item)
            if len(result) > self.max_moves:
                self.fail(state, f"{method}() gave more than the limit of {self.max_moves:,} items")
        return result

    cdef double real(self, const void* state, str method, value) except? -1:
        try:
            return value
        except (TypeError, OverflowError):
            self.fail(state, f"{method}() gave {value!r} where a number belongs")

    cdef number(self, const void* state, numbering, label):
        if is_canonical(label):
            number = (<dict>numbering).get(label)
            if number is None:
                labels = <list>numbering.labels
                number = (<dict>numbering)[label] = len(labels)
                labels.append(label)
            return number
        try:
            return numbering.number(label)
        except KindError as error:
            self.fail(state, str(error).removesuffix("."))

    cdef int fail(self, const void* state, problem) except -1:
        moves = [(<Visited>here).move for here in self.line[1:(<const int*>state)[0] + 1]]
        raise RulesError(f"{problem}. Moves that lead there: {narrate(self, moves)}.") from None


cdef class OwnViewMachine(PythonMachine):
    """Only the view is in Python. The states are those of the compiled rules, which do everything else."""

    cdef Machine rules
    cdef object first_state

    def __init__(self, game, label_index):
        self.game, self.label_index, self.rules = game, label_index, game.rules.machine
        for label in self.rules.action_labels:  # so that the index numbers them as the rules do
            label_index.actions.number(label)
        rules, self.first_state = self.rules, game.start()
        declare(self, rules.players, rules.state_size, 1, rules.max_moves, rules.has_stacks, rules.shared_views)

    def outcome_label(self, outcome):
        return self.rules.outcome_label(outcome)

    def own_state(self, bytes state):
        return self.first_state._with_memory(state)

    def _identify(self, bytes state):
        return state

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        with gil:
            seen = self.rules.situation((<char*>state)[:self.state_size], player)
            key[0] = self.label_index.views.number(self.game.see(seen))
        return 0

    cdef int start(self, void* state) except -1 nogil:
        return self.rules.start(state)

    cdef int turn(self, const void* state) except -3 nogil:
        return self.rules.turn(state)

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        return self.rules.actions(state, actions)

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        return self.rules.chances(state, outcomes, probabilities)

    cdef int draw(self, const void* state, uint64_t bits) except -1 nogil:
        return self.rules.draw(state, bits)

    cdef int play(self, void* state, int move) except -1 nogil:
        return self.rules.play(state, move)

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        return self.rules.payoffs(state, payoffs)

    cdef int stack(self, const void* state, int player, double* chips) except -1 nogil:
        return self.rules.stack(state, player, chips)


cdef Visited visited(state, move, uint64_t path):
    cdef Visited result = Visited.__new__(Visited)
    result.state, result.move, result.path = state, move, path
    return result


cdef bint is_canonical(label) except -1:
    """A quick test for the usual labels, which canonical() would leave as they are."""
    if type(label) is tuple or type(label) is frozenset:
        for item in label:
            if not is_canonical(item):
                return False
        return True
    return type(label) is int or type(label) is str or type(label) is bool or label is None


def sort_key(action):
    return literal(canonical(action))
