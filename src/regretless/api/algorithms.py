"""Every algorithm by name, and the engine that runs it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from regretless.api.model import Model
from regretless.core.checks import known_options, whole
from regretless.core.engine import Engine
from regretless.core.errors import unknown
from regretless.core.update_rules import UPDATE_RULES, UpdateRule
from regretless.sampled.engine import SampledEngine
from regretless.sampled.learners import LEARNERS, Learner
from regretless.tree.cfr import TreeCfr


@dataclass(frozen=True)
class Settings:
    algorithm: str
    options: dict[str, Any]
    seed: int
    threads: int


@dataclass(frozen=True)
class Algorithm:
    summary: str
    options: dict[str, Any]
    start: Callable[[Model, Settings], Engine]
    sampled: bool = False
    converges: bool = True  # with two players, constant sum and perfect recall


def _start_cfr(rule: UpdateRule, model: Model, settings: Settings) -> Engine:
    tuned = rule.tuned(settings.options)
    return TreeCfr(model.tree(), tuned)


def _start_sampled(learner: Learner, model: Model, settings: Settings) -> Engine:
    learner.rule(model.players, **settings.options)  # checks the options before the game is enumerated
    threads = settings.threads if model.compiled or model.small_tree else 1
    return SampledEngine(model.machine, model.small_tree, learner, settings.options, settings.seed, threads)


ALGORITHMS = {
    **{name: Algorithm(rule.summary, rule.options, partial(_start_cfr, rule)) for name, rule in UPDATE_RULES.items()},
    **{
        name: Algorithm(one.summary, one.options, partial(_start_sampled, one), True, one.converges)
        for name, one in LEARNERS.items()
    },
}


def algorithm_name(name: object) -> str:
    spelled = str(name).strip().lower().replace("_", "-").replace("-plus", "+").replace("plus", "+")
    if spelled not in ALGORITHMS:
        raise unknown("algorithm", name, ALGORITHMS)
    return spelled


def checked_settings(algorithm: object, options: dict[str, Any], seed: object, threads: object) -> Settings:
    name = algorithm_name(algorithm)
    known_options(name, options, ALGORITHMS[name].options)
    plain = {option: value.item() if isinstance(value, np.generic) else value for option, value in options.items()}
    return Settings(
        name,
        ALGORITHMS[name].options | plain,
        whole("seed", seed, 0, 2**64 - 1),
        whole("threads", threads, 1, 256),
    )


def best_algorithm(model: Model) -> str:
    """The measurements behind this choice are in docs/algorithms.md."""
    return "pdcfr+" if model.form().infosets < 10_000 else "dcfr"
