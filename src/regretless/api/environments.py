"""Training in PettingZoo's environments."""

from typing import Any

from regretless.interop.pettingzoo import Environment, ViewFunction
from regretless.support.checkpoints import Checkpoints
from regretless.support.checks import positive
from regretless.support.errors import InputError
from regretless.support.files import PathLike
from regretless.support.output import reserved_if_any
from regretless.support.progress import ProgressBar
from regretless.support.run_loop import DEFAULT_SECONDS, Limits, run
from regretless.support.stopping import stoppable
from regretless.training.learner import Learner, episodes_in
from regretless.training.saving import check_run_path


def train_pettingzoo(
    env: Any,
    learner: Learner | str = "outcome",
    games: float | None = None,
    *,
    seconds: float | None = None,
    view: ViewFunction | None = None,
    out: PathLike | None = None,
    checkpoint: float = 60.0,
    progress: bool = False,
    **options: Any,
) -> Learner:
    """Train by self-play in a PettingZoo environment, until the first limit or Ctrl-C.

    Parameters
    ----------
    env
        A turn-based (AEC) environment with discrete actions, or its name, such as "tictactoe_v3".
    learner
        A `Learner` to go on with, or the algorithm for a new one.
    games, seconds
        Stop after this many more. With neither, 10 seconds.
    view
        Turns an observation into a view. By default the whole observation is the view.
    out
        A file to save to, every `checkpoint` seconds and at the end, however it ends.
    checkpoint
        The seconds between saves.
    progress
        Show a bar, on a terminal or in Jupyter.
    **options
        For a new learner: the keywords of `rl.Learner`.

    Returns
    -------
    Learner
        The one that was trained.
    """
    limits = Limits.checked(games, DEFAULT_SECONDS if games is None and seconds is None else seconds, None)
    environment, checkpoint = Environment(env, view), positive("checkpoint", checkpoint)
    if isinstance(learner, str):
        learner = Learner(learner, environment.players, **options)
    elif options or learner.players != environment.players:
        raise InputError(f"A learner to go on with takes no options, and must have {environment.players} players.")
    if out is not None:
        check_run_path(out)
    learner._enter(environment.name)
    bar = ProgressBar(learner.algorithm, limits, progress)
    with stoppable() as cancel, reserved_if_any(out) as output, bar:
        checkpoints = Checkpoints(output, learner.save, checkpoint)
        run(episodes_in(environment, learner), limits, [bar, checkpoints], cancel)
    return learner
