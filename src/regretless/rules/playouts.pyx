"""What random games tell about rules too large to enumerate: their mistakes, their identity and their size."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport ldexp

from regretless.core.machine cimport CHANCE, END, Machine
from regretless.core.views cimport ABSENT, Views
from regretless.rules.referee cimport Referee
from regretless.support.rng cimport Rng, below, next_bits, stream

import hashlib

from regretless.core.labels import literal


def check_playouts(Machine machine not None, Py_ssize_t moves):
    """Referee whole games until `moves` have been made. Returns the number of views met."""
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
    """Play one random game, and check each view's actions against those that it has in `views`."""
    cdef int seat, count
    cdef Py_ssize_t row
    cdef double chips
    referee.start()
    cdef int turn = referee.turn()
    while turn != END:
        if turn == CHANCE:
            referee.list_chances()
        else:
            referee.read_view(turn)
            seat = 0 if referee.machine.shared_views else turn
            count = referee.list_actions()
            referee.check_distinct(count)
            row = views.find(seat, referee.key)
            if row == ABSENT:
                row = views.add(seat, referee.key, referee.moves, count)
            referee.check_offered(views, row, count)
            if referee.machine.has_stacks:
                referee.stack(turn, &chips)
        referee.play_randomly(turn, rng)
        turn = referee.turn()
    return referee.read_payoffs()


def first_difference(Machine one not None, Machine other not None, Py_ssize_t moves):
    """Play the same random moves on two machines of one game. Returns the first after which they differ, in words."""
    cdef Referee first = Referee(one), second = Referee(other)
    cdef Rng rng = stream(0, 1)
    first.start()
    second.start()
    while moves > 0:
        seen, options = observe(first)
        seen_too, same_options = observe(second)
        if seen != seen_too or options.keys() != same_options.keys():
            return first.history()
        moves -= 1 + len(options) // 32
        if options:
            option = list(options)[below(&rng, len(options))]
            first.play(options[option])
            second.play(same_options[option])
        else:
            first.start()
            second.start()
    return None


cdef tuple observe(Referee referee):
    """What the rules say of the present state, and its moves by their labels or, for chance, their places."""
    cdef int index, count, turn = referee.turn()
    cdef Machine machine = referee.machine
    if turn == END:
        referee.read_payoffs()
        return [turn, *[referee.payoffs[index] for index in range(machine.players)]], {}
    if turn == CHANCE:
        count = referee.list_chances()
        odds = [referee.probabilities[index] for index in range(count)]
        return [turn, *odds], {index: referee.moves[index] for index in range(count)}
    referee.read_view(turn)
    count = referee.list_actions()
    view = machine.view_label(tuple([referee.key[index] for index in range(machine.view_words)]))
    return [turn, view], {machine.action_label(referee.moves[index]): referee.moves[index] for index in range(count)}


cdef int FINGERPRINTED_MOVES = 1000


def fingerprint(Machine machine not None):
    """A hash of the views, actions, chances and payoffs in some random games. Saved files hold it: never change it."""
    cdef Referee referee = Referee(machine)
    cdef Rng rng = stream(0, 0)
    cdef int count, turn
    seen = [machine.players, machine.shared_views]
    referee.start()
    for _ in range(FINGERPRINTED_MOVES):
        turn = referee.turn()
        if turn == END:
            referee.read_payoffs()
            seen.append([f"{referee.payoffs[player] + 0.0:.9g}" for player in range(machine.players)])
            referee.start()
            continue
        if turn == CHANCE:
            count = referee.list_chances()
            seen.append([count, *[f"{referee.probabilities[index]:.9g}" for index in range(min(count, 8))]])
        else:
            referee.read_view(turn)
            count = referee.list_actions()
            view = machine.view_label(tuple([referee.key[word] for word in range(machine.view_words)]))
            actions = referee.action_labels([referee.moves[index] for index in range(min(count, 8))])
            seen.append([turn, count, literal(view), literal(tuple(actions))])
        referee.play(referee.moves[below(&rng, count)])
    return hashlib.sha256(ascii(seen).encode()).hexdigest()


cdef int PROBES_OF_EACH_KIND = 100
cdef int MOVES_ALLOWED = 30_000
cdef double ASTRONOMICAL = 1e200


def estimate_nodes(Referee referee not None, branching=None):
    """The size of a tree. `branching` lists the players, and CHANCE, whose every move counts. By default all do.

    A node that a probe reaches with probability p stands for 1/p nodes (Knuth 1975, "Estimating the Efficiency of
    Backtrack Programs"). Uniform probes miss the long lines of bidding games, where nearly all the nodes are, so two
    probes in three lean towards the first or the last actions, and p is the mean over the three kinds.
    """
    cdef double total = 0
    cdef int kind, moves = 0, probes = 0
    cdef Rng rng = stream(0, 0)
    while probes < 3 * PROBES_OF_EACH_KIND and moves < MOVES_ALLOWED:
        for kind in (UNIFORM, EARLY, LATE):
            total += probe(referee, kind, branching, &rng)
            moves += referee.depth
            probes += 1
    return min(total / probes, ASTRONOMICAL)


cdef double probe(Referee referee, int kind, branching, Rng* rng) except -1:
    """One random game's estimate: the sum, over the nodes on its way, of the node's children / its p."""
    # Invariant: each is the probability that a probe of its kind makes the counted moves so far.
    cdef double uniform_reach = 1, early_reach = 1, late_reach = 1
    cdef double nodes = 1
    cdef int count, index
    referee.start()
    cdef int turn = referee.turn()
    while turn != END:
        if branching is not None and turn not in branching:
            nodes += 1 / max((uniform_reach + early_reach + late_reach) / 3, 1 / ASTRONOMICAL)
            referee.play_randomly(turn, rng)
            turn = referee.turn()
            continue
        count = referee.list_chances() if turn == CHANCE else referee.list_actions()
        nodes += count / max((uniform_reach + early_reach + late_reach) / 3, 1 / ASTRONOMICAL)
        index = lean(UNIFORM if turn == CHANCE else kind, count, rng)
        uniform_reach /= count
        early_reach *= 1.0 / count if turn == CHANCE else halving(index, count)
        late_reach *= 1.0 / count if turn == CHANCE else halving(count - 1 - index, count)
        referee.play(referee.moves[index])
        turn = referee.turn()
    return nodes


cdef int lean(int kind, int count, Rng* rng) noexcept:
    """The index of the move that a probe of this kind makes."""
    cdef int index = 0
    if kind == UNIFORM:
        return below(rng, count)
    while index < count - 1 and next_bits(rng) & 1:
        index += 1
    return index if kind == EARLY else count - 1 - index


cdef inline double halving(int index, int count) noexcept:
    """The chance of an index when each is half as likely as the one before, and the last takes the rest."""
    return ldexp(1, -min(index + 1, count - 1))
