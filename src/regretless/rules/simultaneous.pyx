"""Simultaneous moves, as turns in which no one sees what the others chose. Compiled, as it stands in every call."""

cimport cython

from regretless.core.game import ALL
from regretless.core.traits import Traits
from regretless.rules.wrappers import Wrapper, name_of, offers


def in_turns(game):
    """The game itself, unless its players can move at once."""
    return InTurns(game) if offers(game, "choices", 2) else game


@cython.final
cdef class Round:
    """What the rules say of one of their states, kept so that they are asked once."""

    cdef object turn
    cdef list menus  # [player], where all move at once, and otherwise None
    cdef dict views


@cython.final
@cython.freelist(8)
cdef class Choosing:
    """A state of the inner game. Where all move at once, the first few players have chosen."""

    cdef readonly object inner
    cdef tuple chosen
    cdef Round round  # None until it is needed

    def __cinit__(self, inner, tuple chosen=()):
        self.inner = inner
        self.chosen = chosen

    def __eq__(self, other):
        if type(other) is not Choosing or type(self.inner) is not type((<Choosing>other).inner):
            return False
        return self.inner == (<Choosing>other).inner and self.chosen == (<Choosing>other).chosen

    def __hash__(self):
        return hash((self.inner, self.chosen)) if self.chosen else hash(self.inner)

    def __reduce__(self):
        return Choosing, (self.inner, self.chosen)

    def identity(self):
        """What a graph knows it by. One where some have chosen has one parent, so it need equal no other."""
        return object() if self.chosen else self.inner

    cdef Round asked(self, game):
        if self.round is None:
            turn, menus = game.turn(self.inner), None
            if isinstance(turn, int) and turn == ALL:
                menus = [menu_of(game.choices(self.inner, player)) for player in range(game.players)]
                if not any(menus):
                    menus[0] = NoMenu("It is a turn of rl.ALL, but choices() gave no actions for anyone")
            self.round = Round.__new__(Round)
            self.round.turn, self.round.menus, self.round.views = turn, menus, {}
        return self.round


class InTurns(Wrapper):
    """Players who move at once choose one after another, each with the view that they had before any chose.

    One who has nothing to choose from sits the turn out, and `play` gets None for them.
    """

    def __init__(self, game):
        super().__init__(game, name_of(game))

    @property
    def _rl_traits(self):
        inner = self._game._rl_traits
        keeps_history = inner.keeps_history or inner.vector_only
        return Traits(wraps=self._game, keeps_history=keeps_history, hides_chance=inner.hides_chance)

    def start(self):
        return Choosing(self._game.start())

    def turn(self, Choosing state not None):
        cdef Round round = state.asked(self._game)
        return round.turn if round.menus is None else next_to_choose(round.menus, len(state.chosen))

    def actions(self, Choosing state not None):
        cdef list menus = state.asked(self._game).menus
        return self._game.actions(state.inner) if menus is None else menus[next_to_choose(menus, len(state.chosen))]

    def view(self, Choosing state not None, player):
        cdef dict views = state.asked(self._game).views
        if player not in views:
            views[player] = self._game.view(state.inner, player)
        return views[player]

    def play(self, Choosing state not None, action):
        cdef list menus = state.asked(self._game).menus
        cdef Choosing waiting
        if menus is not None:
            chosen = padded(state.chosen, next_to_choose(menus, len(state.chosen))) + (action,)
            if next_to_choose(menus, len(chosen)) < len(menus):
                waiting = Choosing.__new__(Choosing, state.inner, chosen)
                waiting.round = state.round
                return waiting
            action = padded(chosen, len(menus))
        after = self._game.play(state.inner, action)
        return None if after is None else Choosing.__new__(Choosing, after)  # the machine explains None


class NoMenu(str):
    """What is wrong with choices(), in place of a menu. The machine says it, with the moves that lead there."""


cdef menu_of(given):
    if isinstance(given, (set, frozenset)):  # the machine puts these in order
        return given
    try:
        iterator = iter(given)
    except TypeError:
        return NoMenu(f"choices() must give a sequence, not {given!r}")
    return list(iterator)


cdef Py_ssize_t next_to_choose(list menus, Py_ssize_t first) except -1:
    """The number of players if all have chosen."""
    cdef Py_ssize_t player
    for player in range(first, len(menus)):
        if menus[player]:
            return player
    return len(menus)


cdef tuple padded(tuple chosen, Py_ssize_t length):
    return chosen if len(chosen) == length else chosen + (None,) * (length - len(chosen))
