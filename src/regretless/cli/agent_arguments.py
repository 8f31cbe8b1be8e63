"""Whatever plays, as it is named on the command line."""

import os
import re
from typing import Any

from regretless.agents.functions import is_chooser
from regretless.agents.strategies import NAMED, AgentLike
from regretless.api.games import GameLike
from regretless.api.searching import search
from regretless.api.solving import load_strategy
from regretless.games.spec import parse_spec
from regretless.games.user import check_arguments, import_place
from regretless.support.checks import known_options
from regretless.support.errors import InputError, nearest

AGENTS = "A file, file.py:name, `search`, 'search(seconds=1)', `uniform` or `rules`."
_OF_A_SEARCH = dict.fromkeys(["seconds", "simulations", "strategy", "seed"])


def agent_argument(text: str, game: GameLike) -> AgentLike:
    """A file wins over a search of the same name."""
    if text.lower() in NAMED:
        return text.lower()
    if re.fullmatch(r"\s*search\s*(\(.*)?", text, re.IGNORECASE | re.DOTALL) and not os.path.isfile(text):
        return _search(text, game)
    if text.lower().endswith((".js", ".mjs")):
        raise InputError(f"{text} is JavaScript. To play an exported bot here, export it as .py.")
    own = re.fullmatch(r"(.+?\.py)(?::(.*))?", text, re.DOTALL)
    return _own_bot(own[1], own[2] or "") if own else load_strategy(text)


def _search(text: str, game: GameLike) -> AgentLike:
    _, values, options = parse_spec(text)
    if values:
        raise InputError(f"Name the options in {text}, as in search(seconds=1).")
    known_options("search", options, _OF_A_SEARCH)
    if options.get("strategy") is not None:
        options["strategy"] = agent_argument(str(options["strategy"]), game)
    return search(game, **options)


def _own_bot(place: str, spec: str) -> AgentLike:
    """A function or an object; a class, or a function with options, that makes one; or the module itself."""
    module = import_place(place)
    name, values, options = parse_spec(spec)
    if name and not hasattr(module, name):
        raise InputError(f"{place} has no function {name!r}.{nearest(name, vars(module))}")
    bot: Any = getattr(module, name) if name else module
    if callable(bot) and (isinstance(bot, type) or "(" in spec):
        check_arguments(bot, name, values, options)
        bot = bot(*values, **options)
    if not is_chooser(bot) and not hasattr(bot, "items"):
        what = (
            f"{name} in {place} is not a bot" if name else f"{place} has no choose(), so name its bot as {place}:NAME"
        )
        raise InputError(
            f"{what}. That is a function of the player, their view and the actions, or has such a choose()."
        )
    return bot  # type: ignore[no-any-return]
