"""The built-in games by name."""

import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from regretless.cards.deck import HANDS
from regretless.core.bot import Bot
from regretless.core.game import Game
from regretless.core.machine import Machine
from regretless.core.traits import Traits
from regretless.engines.vector.game import VectorGame
from regretless.engines.vector.machine import VectorMachine
from regretless.games.battleship import Battleship
from regretless.games.coup.machine import Coup, HonestBot
from regretless.games.coup.narration import CoupNarrator
from regretless.games.dice import Bluff, DiceRound
from regretless.games.draw.machine import FiveCardDraw, TightBot
from regretless.games.draw.narration import DrawNarrator
from regretless.games.goofspiel import Goofspiel
from regretless.games.holdem import limit
from regretless.games.holdem.flop import FlopHoldem
from regretless.games.holdem.narration import LimitNarrator
from regretless.games.kuhn import Kuhn
from regretless.games.leduc import Leduc
from regretless.games.leduc_vector import VectorLeduc
from regretless.games.liars_dice import LiarsDice
from regretless.games.matrix import rock_paper_scissors
from regretless.games.narration import (
    BoardNarrator,
    DiceNarrator,
    KuhnNarrator,
    Narrator,
    PokerNarrator,
    PushFoldNarrator,
    RulesNarrator,
    SticksNarrator,
)
from regretless.games.phantom import DarkHex, PhantomTicTacToe
from regretless.games.postflop import game as postflop
from regretless.games.postflop.narration import PostflopNarrator
from regretless.games.postflop.tuning import tuning as postflop_tuning
from regretless.games.push_fold import PushFoldMachine
from regretless.games.sheriff import Sheriff
from regretless.games.sticks import Sticks
from regretless.games.tic_tac_toe import TicTacToe
from regretless.games.tournament import setup as tournament
from regretless.games.tournament.machine import TournamentMachine
from regretless.games.tournament.narration import TournamentNarrator
from regretless.games.toy_poker import ToyPoker
from regretless.rules.compiled import CompiledGame
from regretless.rules.own_view import OwnViewGame
from regretless.rules.remembering import CheckedRemembering
from regretless.support.checks import known_options
from regretless.support.errors import InputError, unknown

Options = Mapping[str, Any]


@dataclass(frozen=True)
class Entry:
    """A family of games. `rules` makes one from its `options`, which are given here with their defaults."""

    rules: Callable[..., Any]  # gives a Machine, or `in_python` a Game
    options: dict[str, Any]
    summary: str
    narrator: type[Narrator]
    vector: Callable[..., VectorGame | None] | None = None  # a second form of the rules, from the same options
    plain: Callable[[dict[str, Any]], dict[str, Any]] = dict  # turns options of any other type into text and numbers
    opponent: type[Bot] | None = None  # plays by fixed rules
    best_algorithm: Callable[[Options], str | None] = lambda _: None  # where the plan's general rule would be wrong
    tuning: Callable[[Options], Mapping[str, Options]] = lambda _: {}  # by algorithm, options that suit this game
    hides_nothing: bool = False  # and then a win pays 1
    one_of_many: bool = False  # scripts go through many, and each can be large, so few are kept
    in_python: bool = False  # its views say what a player sees now, and perfect recall is added


def _adapted(rules: Callable[..., VectorGame]) -> Callable[..., Machine]:
    return lambda **options: VectorMachine(rules(**options))


def _in_python(rules: Callable[..., Game], options: dict[str, Any], summary: str) -> Entry:
    return Entry(rules, options, summary, RulesNarrator, in_python=True)


def _leduc_options(options: dict[str, Any]) -> dict[str, Any]:
    """The deck's are left out unless they are used. Older pickles lack them, and equal games must share a machine."""
    return {name: value for name, value in options.items() if name not in _LEDUC_DECK or value is not _LEDUC_DECK[name]}


_LEDUC_DECK = {"ranks": None, "merge_suits": False}
_DECK = {"ranks": 13, "suits": 4}

GAMES = {
    "toy_poker": Entry(ToyPoker, {"ranks": "QKA", "raises": 2}, "One card each, one round of betting", PokerNarrator),
    "kuhn": Entry(Kuhn, {"players": 2}, "Kuhn poker, for 2 to 10 players", KuhnNarrator),
    "leduc": Entry(
        Leduc,
        {"players": 2, **_LEDUC_DECK},
        "Leduc hold'em, for 2 to 10 players",
        PokerNarrator,
        vector=VectorLeduc.if_any,
        plain=_leduc_options,
    ),
    "liars_dice": Entry(
        LiarsDice,
        {"dice": (1, 1), "sides": 6},
        "Bid on hidden dice, or call the last bid",
        DiceNarrator,
        vector=DiceRound,
    ),
    "bluff": Entry(_adapted(Bluff), {"dice": (1, 1), "sides": 6}, "Liar's dice, until a player has none", DiceNarrator),
    "flop_holdem": Entry(
        _adapted(FlopHoldem), {"bets": 4, "flop_bet": 2, **_DECK}, "Limit hold'em up to the flop", LimitNarrator
    ),
    "limit_holdem": Entry(
        _adapted(limit.LimitHoldem),
        {"buckets": 5, "bets": 4, **_DECK},
        "Limit hold'em, with hands in buckets",
        LimitNarrator,
        best_algorithm=limit.best_algorithm,
    ),
    "postflop": Entry(
        _adapted(postflop.Postflop.of),
        postflop.OPTIONS,
        "No-limit hold'em from a flop, turn or river",
        PostflopNarrator,
        plain=postflop.plain_options,
        tuning=postflop_tuning,
        one_of_many=True,
    ),
    "sticks": Entry(
        Sticks, {"sticks": 20, "take": 3}, "Whoever takes the last stick loses", SticksNarrator, hides_nothing=True
    ),
    "tic_tac_toe": Entry(TicTacToe, {}, "Three in a row", BoardNarrator, hides_nothing=True),
    "rock_paper_scissors": Entry(rock_paper_scissors, {}, "A matrix game", Narrator),
    "push_fold": Entry(
        PushFoldMachine,
        {"stack": 10, "ante": 0},
        "Hold'em, all in or fold",
        PushFoldNarrator,
        best_algorithm=lambda _: "dcfr+",
    ),
    "tournament": Entry(
        TournamentMachine,
        tournament.OPTIONS,
        "All in or fold, for 2 to 9, with ICM",
        TournamentNarrator,
        plain=tournament.plain_options,
    ),
    "five_card_draw": Entry(
        FiveCardDraw,
        {"players": 5, "view": "coarse"},
        "Limit draw poker, for 2 to 5",
        DrawNarrator,
        opponent=TightBot,
        tuning=lambda _: {"outcome": {"on_policy": True, "explore": 0.05}},
    ),
    "coup": Entry(
        Coup,
        {"players": 2, "view": "fine", "turns": 200},
        "Claim cards and call bluffs, for 2 to 6",
        CoupNarrator,
        opponent=HonestBot,
        tuning=lambda _: {"outcome": {"on_policy": True, "explore": 0.15}},
    ),
    "goofspiel": _in_python(
        Goofspiel,
        {"cards": 4, "bids": "open", "order": "random", "payoff": "win", "players": 2},
        "Bid cards for prizes, all at once",
    ),
    "battleship": _in_python(
        Battleship,
        {"rows": 2, "columns": 2, "shots": 3, "lengths": 2, "values": 1, "loss_multiplier": 1},
        "Place ships, and sink the other's",
    ),
    "sheriff": _in_python(
        Sheriff,
        {"items": 3, "bribe": 3, "rounds": 4, "item_value": 1, "item_penalty": 2, "sheriff_penalty": 3},
        "Smuggle, and bargain over a bribe",
    ),
    "phantom_tic_tac_toe": _in_python(
        PhantomTicTacToe, {"abrupt": False, "size": 3}, "Three in a row, with hidden marks"
    ),
    "dark_hex": _in_python(DarkHex, {"abrupt": False, "rows": 3, "columns": 3}, "Hex, with hidden marks"),
}
# For messages.
WITH_VECTOR_FORM = "leduc for two with its suits, liars_dice, bluff, flop_holdem, limit_holdem and postflop"


class BuiltInGame(CompiledGame):
    def __init__(self, family: str, options: dict[str, Any]) -> None:
        self.family, self.options = family, options
        make = _recent_machine if GAMES[family].one_of_many else _machine
        super().__init__(make(family, tuple(options.items())), _name(family, options))

    @property
    def vector(self) -> VectorGame | None:
        return self.machine._rl_traits.vector or _vector(self.family, tuple(self.options.items()))

    @cached_property
    def _rl_traits(self) -> Traits:
        traits = replace(self.machine._rl_traits, machine=self.machine, vector=self.vector)
        return _as_built_in(traits, self.family, self.options)

    def __reduce__(self) -> tuple[Any, ...]:
        return BuiltInGame, (self.family, self.options)


class BuiltInPythonGame(CheckedRemembering):
    """Each has rules of its own, so that its graph and its forms, which can take gigabytes, are freed with it."""

    def __init__(self, family: str, options: dict[str, Any]) -> None:
        self.family, self.options = family, options
        rules = GAMES[family].rules(**options)
        rules.name = _name(family, options)
        super().__init__(rules)
        self.name = rules.name

    @property
    def _rl_traits(self) -> Traits:
        return _as_built_in(super()._rl_traits, self.family, self.options)

    def __reduce__(self) -> tuple[Any, ...]:
        return BuiltInPythonGame, (self.family, self.options)


AnyBuiltIn = BuiltInGame | BuiltInPythonGame


def _name(family: str, options: dict[str, Any]) -> str:
    defaults = GAMES[family].options
    return spell(family, {name: _abridged(value) for name, value in options.items() if value != defaults[name]})


def _abridged(value: Any) -> Any:
    """A number for each hand would fill the screen, so a digest stands for such a row."""
    if not isinstance(value, tuple):
        return value
    if len(value) == len(HANDS) and not isinstance(value[0], str | tuple):
        return f"<row {hashlib.sha256(repr(value).encode()).hexdigest()[:12]}>"
    return tuple(map(_abridged, value))


def _as_built_in(traits: Traits, family: str, options: dict[str, Any]) -> Traits:
    entry = GAMES[family]
    return replace(
        traits,
        family=family,
        options=options,
        best_algorithm=entry.best_algorithm(options),
        tuning=entry.tuning(options),
        best_payoff=1 if entry.hides_nothing else math.inf,
    )


def family_of(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(" ", "_").replace("'", "")


def any_built_in(name: str, /, *values: Any, **options: Any) -> AnyBuiltIn:
    family, options = _spelled_out(name, values, options)
    return (BuiltInPythonGame if GAMES[family].in_python else BuiltInGame)(family, options)


def built_in(name: str, /, *values: Any, **options: Any) -> BuiltInGame:
    """One that is known to be compiled."""
    return BuiltInGame(*_spelled_out(name, values, options))


def _spelled_out(name: str, values: Sequence[Any], options: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The family, and all its options."""
    family = family_of(name)
    if family not in GAMES:
        raise unknown("game", name, GAMES)
    defaults = GAMES[family].options
    known_options(family, options, defaults)
    merged = GAMES[family].plain(defaults | by_name(family, values, options))
    return family, {option: _plain(option, value) for option, value in merged.items()}


def by_name(family: str, values: Sequence[Any], options: dict[str, Any]) -> dict[str, Any]:
    """The options, and with them the `values` that were given by position."""
    defaults = GAMES[family].options
    positional = dict(zip(defaults, values, strict=False))
    if len(values) > len(defaults) or positional.keys() & options.keys():
        raise InputError(f"Too many options: the game is {spell(family, defaults)}.")
    return positional | options


def with_own_view(name: str, values: list[Any], options: dict[str, Any]) -> OwnViewGame:
    """The option `view` is a function."""
    see, rules = options["view"], built_in(name, *values, **options | {"view": "fine"})
    shown = f"{rules.family}(players={rules.players}, view={getattr(see, '__name__', type(see).__name__)})"
    return OwnViewGame(rules, see, shown)


def entry_of(game: Game) -> Entry | None:
    family = game._rl_traits.family
    return None if family is None else GAMES[family]


def finest_view(game: Game) -> Machine | None:
    """The same rules with the fine view, where there is a choice."""
    traits = game._rl_traits
    if traits.family and "view" in traits.options:
        return built_in(traits.family, **{**traits.options, "view": "fine"}).machine
    return None


def narrator_of(game: Game) -> Narrator:
    return entry.narrator(game) if (entry := entry_of(game)) else Narrator(game)


def spell(family: str, options: dict[str, Any]) -> str:
    listed = ", ".join(f"{name}={value!r}" for name, value in options.items())
    return f"{family}({listed})" if options else family


@lru_cache(maxsize=64)
def _machine(family: str, options: tuple[tuple[str, Any], ...]) -> Machine:
    """Equal games share a machine, which is how strategies know that their keys apply."""
    machine: Machine = GAMES[family].rules(**dict(options))
    return machine


_recent_machine = lru_cache(maxsize=2)(_machine.__wrapped__)


@lru_cache(maxsize=64)
def _vector(family: str, options: tuple[tuple[str, Any], ...]) -> VectorGame | None:
    rules = GAMES[family].vector
    return rules(**dict(options)) if rules else None


def _plain(name: str, value: Any) -> Any:
    """One spelling for each value, and one that JSON can hold."""
    if value is None or type(value) in (str, int):
        return value
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if isinstance(value, list | tuple):
        return tuple(_plain(name, item) for item in value)
    if value is not None and not isinstance(value, str | int):
        raise InputError(f"{name} cannot be {value!r}.")
    return value
