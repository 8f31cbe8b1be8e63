"""Looks for mistakes in a game's rules."""

from dataclasses import dataclass

from regretless.api.games import GameLike, played_game
from regretless.rules.playouts import check_playouts
from regretless.rules.purity import check_purity
from regretless.rules.resampling_check import check_resampling, misfit
from regretless.rules.wrappers import offers, unwrapped
from regretless.support.printing import printable
from regretless.training.caveats import caveats
from regretless.training.forms import Forms
from regretless.training.measuring import cheap_form

_RANDOM_MOVES = 50_000  # compiled games play 20 times as many


@dataclass(frozen=True)
class Report:
    """What `rl.check` looked at, having found no mistake.

    Attributes
    ----------
    game
        Its name.
    complete
        Whether every position was checked, rather than random games alone.
    infosets
        All of the game's where they are known, or else those that the random games met.
    notes
        What would limit an answer for this game, in sentences.
    """

    game: str
    complete: bool
    infosets: int
    notes: tuple[str, ...]

    def __str__(self) -> str:
        scope = "every position" if self.complete else "random games"
        verdict = f"{self.game}: found no mistake, after checking {scope}, with {self.infosets:,} information sets."
        return "\n".join(map(printable, [verdict, *self.notes]))


def check(game: GameLike) -> Report:
    """Look for mistakes in a game's rules. One that is found raises an `rl.Error`, with the moves that lead to it.

    Any `sample_state` must keep what the player knows, and give away nothing else.

    Parameters
    ----------
    game
        An `rl.Game`, or any name that `rl.game` takes.

    Returns
    -------
    Report
        What was looked at.
    """
    played = played_game(game)
    traits, own = played.traits, unwrapped(played.game)
    is_ours = own._rl_traits.family or own._rl_traits.matrix or own._rl_traits.as_openspiel_policy
    resamples = offers(own, "sample_state", 3) and not is_ours
    doubts = check_resampling(own) if resamples else list(filter(None, [misfit(own)]))  # first, as it is quick
    form = cheap_form(Forms(played))
    views = check_playouts(played.machine, _RANDOM_MOVES * (20 if traits.compiled else 1))
    if not (traits.compiled or traits.hides_chance):
        check_purity(played.game, _RANDOM_MOVES // 10)
    if resamples and not (form or doubts):
        doubts = ["Its sample_state has passed, so rl.search can play it as it is."]
    complete = form is not None and not traits.vector_only  # the referee sees a vector form's random games alone
    return Report(played.name, complete, form.infosets if form else views, (*caveats(played, form, None), *doubts))
