"""Tells games apart without enumerating them. Saved files hold the result, so it must never change."""

from regretless.core.machine cimport CHANCE, END, Machine
from regretless.core.referee cimport Referee
from regretless.core.rng cimport Rng, below, stream

import hashlib

from regretless.core.labels import literal

cdef int MOVES = 1000


def fingerprint(Machine machine not None):
    """A hash of the views, actions, chances and payoffs in some random games."""
    cdef Referee referee = Referee(machine)
    cdef Rng rng = stream(0, 0)
    cdef int count, turn
    seen = [machine.players, machine.shared_views]
    referee.start()
    for _ in range(MOVES):
        turn = referee.turn()
        if turn == END:
            referee.settle()
            seen.append([f"{referee.payoffs[player] + 0.0:.9g}" for player in range(machine.players)])
            referee.start()
            continue
        if turn == CHANCE:
            count = referee.list_chances()
            seen.append([count, *[f"{referee.probabilities[index]:.9g}" for index in range(min(count, 8))]])
        else:
            referee.look(turn)
            count = referee.list_actions()
            view = machine.view_label(tuple([referee.key[word] for word in range(machine.view_words)]))
            actions = referee.action_labels([referee.moves[index] for index in range(min(count, 8))])
            seen.append([turn, count, literal(view), literal(tuple(actions))])
        referee.play(referee.moves[below(&rng, count)])
    return hashlib.sha256(ascii(seen).encode()).hexdigest()
