"""What new locks do to each player's EV."""

from dataclasses import replace

from regretless.core.game import Game
from regretless.engines.vector.form import VectorForm
from regretless.games.postflop.game import spot_of
from regretless.games.postflop.scopes import PLAYERS
from regretless.poker.postflop.accuracy import SETTLED_PCT
from regretless.poker.postflop.solution import PostflopSolution
from regretless.support.errors import InputError, TooLargeError


class LockEffect:
    """Measured before the locked spot is solved, while the earlier strategy is at hand."""

    def __init__(self, earlier: PostflopSolution, rules: Game, locked: set[int]) -> None:
        self._locked, self._before, self._error = locked, earlier.ev, earlier.exploitability_pct
        self._unadjusted = VectorForm(spot_of(rules)).evaluate(earlier.strategy).value

    @classmethod
    def of(cls, earlier: PostflopSolution, rules: Game) -> "LockEffect | None":
        """None unless the spot has new locks, and the earlier strategy fits it and there is room to try it."""
        spot, old = spot_of(rules), earlier.game._rl_traits.options["locks"]
        locks = zip(rules._rl_traits.options["locks"], spot.locked.laid, strict=True)
        locked = {laid.pattern.line.node.mover for lock, laid in locks if lock not in old}
        try:
            return cls(earlier, rules, locked) if locked else None
        except (InputError, TooLargeError):
            return None

    def added_to(self, solution: PostflopSolution) -> PostflopSolution:
        gains = tuple(now - before for now, before in zip(solution.ev, self._before, strict=True))
        notes = [
            f"With the new locks, the EV of {PLAYERS[player]} goes from {self._before[player]:.2f} to "
            f"{solution.ev[player]:.2f}: {gains[player]:+.2f}, or {gains[player] / solution._spot.pot:+.2%} of the "
            f"pot. Both players adjust wherever they are free. If neither did, it would be "
            f"{self._unadjusted[player]:.2f}."
            for player in (0, 1)
            if self._locked != {player}
        ]
        if self._error > SETTLED_PCT:
            notes += [f"But the solution that they were put on had an error of {self._error:.3g}% of the pot."]
        effect = {"before": self._before, "unadjusted": self._unadjusted, "gain": gains}
        return replace(solution, lock_effect=effect, notes=(*solution.notes, *notes))
