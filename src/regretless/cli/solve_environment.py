"""`solve` for a PettingZoo environment, which has no rules to enumerate or measure."""

import time
from typing import Any

from regretless.api.environments import train_pettingzoo
from regretless.api.solving import load
from regretless.cli.arguments import print_json
from regretless.core.strategy import view_count
from regretless.support.errors import InputError
from regretless.support.grids import columns
from regretless.training.learner import Learner

_NOTE = "An environment can only be played, so nothing is measured here. Try the bot with `regretless match`."


def solve_environment(name: str, resume: str | None, choices: dict[str, Any], run: dict[str, Any], json: bool) -> None:
    """`choices` are the algorithm and its options, and `run` the limits and where to save."""
    learner = choices.pop("algorithm", None)
    if resume is not None and (learner or choices or not isinstance(learner := load(resume), Learner)):
        raise InputError("--resume takes a file trained in an environment, and no algorithm, options or seed.")
    began = time.perf_counter()
    trained = train_pettingzoo(name, learner or "outcome", progress=True, **run, **choices)
    seconds, views = time.perf_counter() - began, view_count(trained.strategy())
    if json:
        facts = {"game": name, "algorithm": trained.algorithm, "iterations": trained.iterations, "seconds": seconds}
        print_json(facts | {"infosets": views, "value": None, "exploitability": None, "notes": [_NOTE]})
        return
    work = f"{trained.algorithm}, {trained.iterations:,} games, {seconds:.3g} s in this run"
    print(columns([["Game", f"{name}, {views:,} views seen"], ["Algorithm", work]], "<<"), _NOTE, sep="\n")
