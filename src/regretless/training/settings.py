"""From an algorithm and options as a user gives them, to a run's checked `Settings`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from regretless.engines.stepwise.rule import Rule
from regretless.games.spec import parse_placed
from regretless.games.user import user_object
from regretless.support.checks import checked_seed, checked_threads, flag, known_options
from regretless.support.errors import InputError
from regretless.training.algorithms import OWN_RULE, algorithm_name, algorithm_of, options_of
from regretless.training.implementation import Settings, checked_iterate
from regretless.training.own_rule import OwnRule, own_rule


def resolved(algorithm: object, options: Mapping[str, Any]) -> tuple[str, OwnRule | None, Mapping[str, Any]]:
    """The registry's name for whatever a user gave, any rule of their own, and the options that are not that rule's.

    Text may have options in brackets, and may name a file or a module, which is then imported.
    """
    if isinstance(algorithm, str):
        place, name, values, written = parse_placed(algorithm)
        if repeated := written.keys() & options.keys():
            raise InputError(f"The option {min(repeated)!r} is given twice.")
        written.update(options)
        if place:
            options = {option: written.pop(option) for option in algorithm_of(OWN_RULE).options if option in written}
            algorithm = user_object(Rule, "rule", place, name, values, written)
        elif values:
            raise InputError(f"Name the options in {algorithm}, as in dcfr(gamma=3).")
        else:
            algorithm, options = name, written
    own = own_rule(algorithm)
    return (OWN_RULE, own, options_of(own.rule) | dict(options)) if own else (algorithm_name(algorithm), None, options)


def checked_settings(algorithm: object, options: Mapping[str, Any], seed: object, threads: object) -> Settings:
    """With every option spelled out. Most of their values are for the implementation to check."""
    name, own, options = resolved(algorithm, options)
    defaults = algorithm_of(name).options
    if own and (stray := options.keys() - defaults.keys()):
        raise InputError(
            f"A rule that is already made takes only the options {', '.join(defaults)}. Give {min(stray)} to its "
            f"class: {own.name}({min(stray)}=...)."
        )
    known_options(name, options, defaults)
    plain = {option: value.item() if isinstance(value, np.generic) else value for option, value in options.items()}
    if "simultaneous" in plain:
        plain["simultaneous"] = flag("simultaneous", plain["simultaneous"])
    checked_iterate(plain.get("iterate", "average"))
    return Settings(name, defaults | plain, checked_seed(seed), checked_threads(threads), own_rule=own)
