"""The rules of a game, as users write them in Python."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Final

from regretless.core.traits import Traits
from regretless.support.errors import RulesError

CHANCE: Final = -1
END: Final = -2
ALL: Final = -3


class Game:
    """A game's rules, as functions of an immutable state. Subclass it, and write the methods that your game needs.

    A `state` is any value that the methods understand, such as a tuple. They must depend on their arguments alone, and
    change nothing: each random event is a turn of `rl.CHANCE`. Views and actions are labels: None, bool, int, float,
    str or bytes, or tuples, lists, sets, dicts and dataclasses of these. Players count from 0.

    Where everyone moves at once, `turn` gives `rl.ALL`. Then add a method `choices(state, player)`, which lists each
    one's actions, and `play` gets a tuple with an action for each player.

    Three more methods are optional. For `rl.search`, `sample_state(state, player, rng)` gives a random state that the
    player cannot tell from this one. For `rl.play`, `render_for(state, player)` and `action_text(action)` give text.

    Attributes
    ----------
    players
        How many there are.
    shared_views
        Set it where equal views mean the same thing in every seat, so that learners may keep one table for all.
    """

    players: int = 2
    shared_views: bool = False

    @property
    def _rl_traits(self) -> Traits:
        return Traits()

    def start(self) -> Any:
        """Returns the first state."""
        raise self._missing("start(self)")

    def turn(self, state: Any) -> int:
        """Returns who moves in `state`: a player's index, `rl.CHANCE`, `rl.ALL`, or `rl.END` if the game is over."""
        raise self._missing("turn(self, state)")

    def actions(self, state: Any) -> Sequence[Hashable]:
        """Returns what the player to move may do in `state`. One view must always offer the same actions."""
        raise self._missing("actions(self, state)")

    def chances(self, state: Any) -> Mapping[Any, float]:
        """Returns `{outcome: probability}` for a `state` in which chance moves. They must add up to 1."""
        raise self._missing("chances(self, state)")

    def play(self, state: Any, action: Any) -> Any:
        """Returns a new state: `state` after `action`, which is a player's or a chance outcome."""
        raise self._missing("play(self, state, action)")

    def view(self, state: Any, player: int) -> Hashable:
        """Returns what `player` knows in `state`: the label of their information set. It may leave things out."""
        raise self._missing("view(self, state, player)")

    def payoffs(self, state: Any) -> Sequence[float]:
        """Returns what each player has won, for a `state` in which the game has ended."""
        raise self._missing("payoffs(self, state)")

    def stack(self, state: Any, player: int) -> float | None:
        """Returns the chips that `player` holds in `state`, winnings included once it has ended. Optional."""
        return None

    def _missing(self, method: str) -> RulesError:
        return RulesError(f"{type(self).__name__} needs a method {method}.")
