"""A strategy as a program that needs nothing else."""

from dataclasses import dataclass

from regretless.agents.strategies import AgentLike, agent_for
from regretless.api.games import GameLike, played_game
from regretless.core.alignment import strategy_of
from regretless.core.strategy import Strategy
from regretless.formats.bot.recall import goes_by_memory
from regretless.formats.bot.rounding import Rounded
from regretless.formats.bot.writing import PROGRAMS, program
from regretless.rules.played import PlayedGame
from regretless.support.checks import whole_number
from regretless.support.errors import KindError
from regretless.support.files import PathLike, checked_suffix
from regretless.support.grids import Grid, Gridded
from regretless.support.memory import format_size
from regretless.support.output import check_writable, write_text
from regretless.training.policies import as_table, plain_game_for, policy_on_graph
from regretless.training.rounding_cost import Cost, cost_in_game, cost_on_own_graph


@dataclass(frozen=True)
class SavedBot(Gridded):
    """The result of `rl.save_bot`.

    Attributes
    ----------
    size
        Of the file, in bytes.
    rows, left_out
        The views that it holds, and those that it does not need: where play is uniform, or which it never comes to.
    remembers
        Whether the bot keeps a memory until `new_game()`.
    largest_change
        The most that rounding has moved any probability.
    value_change
        The most that it has moved any seat's value, or None if that is not known.
    exploitability, rounded_exploitability
        Before and after rounding, by players who forget nothing, or None.
    notes
        Why a figure is not known, in sentences.
    """

    size: int
    rows: int
    left_out: int
    remembers: bool
    largest_change: float
    value_change: float | None
    exploitability: float | None
    rounded_exploitability: float | None
    notes: tuple[str, ...]

    def _grids(self) -> list[Grid]:
        rows = [
            ["Size", format_size(self.size)],
            ["Memories" if self.remembers else "Views", f"{self.rows:,}, and {self.left_out:,} left out"],
            ["Rounding moves a probability by", f"at most {self.largest_change:.2g}"],
        ]
        if self.value_change is not None:
            rows.append(["  a seat's value by", f"at most {self.value_change:.2g}"])
        if self.exploitability is not None and self.rounded_exploitability is not None:
            rows.append(["  exploitability", f"from {self.exploitability:.3g} to {self.rounded_exploitability:.3g}"])
        return [Grid(rows, "<<", has_header=False)]


def save_bot(strategy: AgentLike, path: PathLike, *, game: GameLike | None = None, digits: int = 4) -> SavedBot:
    """Write a strategy as one file with no dependencies, which offers `choose(player, view, actions)` and `new_game()`.

    Parameters
    ----------
    strategy
        Such as `solution.strategy`. With a `game`, anything that `rl.value` takes.
    path
        Ending in .py, or for an ES module in .js or .mjs.
    game
        The one that it plays. It is needed to measure the rounding of a remembering strategy, or of one from a file.
    digits
        The decimals that probabilities keep, from 1 to 9.

    Returns
    -------
    SavedBot
        The file's size, and what the rounding costs.
    """
    suffix, digits = checked_suffix(path, PROGRAMS, "a bot"), whole_number("digits", digits, 1, 9)
    check_writable(path)
    played = None if game is None else played_game(game)
    if played:
        played, strategy = _fitted(played, strategy)
    elif not isinstance(strategy, Strategy):
        raise KindError(f"Without a game, a bot is made from an rl.Strategy, not from {type(strategy).__name__}.")
    remembers = played.traits.remembers if played else goes_by_memory(strategy)
    rounded = Rounded(strategy, digits)
    text, rows = program(rounded, remembers, suffix)
    write_text(path, text)
    cost = _cost(played, strategy, rounded)
    return SavedBot(len(text), rows, rounded.rows - rows, remembers, rounded.largest_change, *cost)


def _fitted(played: PlayedGame, source: AgentLike) -> tuple[PlayedGame, Strategy]:
    """On the game's own views where they can be listed, so that labels have their types, and rows all their actions."""
    agent_for(played, source)  # which refuses one for another game
    played, table = plain_game_for(played, as_table(played, source))
    if isinstance(table, Strategy) and not any(isinstance(rows, dict) for rows in table._tables):
        return played, table
    policy = policy_on_graph(played, table)
    return played, Strategy._of_policy(policy) if policy else strategy_of(table, played.players)


def _cost(played: PlayedGame | None, strategy: Strategy, rounded: Rounded) -> Cost:
    layout = strategy._policy and strategy._policy.layout
    if played is None and layout and layout.machine and not layout.machine._remembers:
        played = played_game(layout.machine)
    after = rounded.strategy()
    return cost_in_game(played, strategy, after) if played else cost_on_own_graph(strategy, after)
