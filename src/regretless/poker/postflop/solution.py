"""A solved spot: browsing it, saving it, and asking what follows from it."""

from copy import copy
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from regretless.core.game import Game
from regretless.core.strategy import Strategy
from regretless.engines.engine import Evaluation
from regretless.engines.vector.betting import PublicNode
from regretless.engines.vector.public_states import PublicState, Values
from regretless.engines.vector.strategy import BEST_RESPONSE, Average, VectorStrategy
from regretless.games.postflop.game import Postflop, spot_of
from regretless.games.postflop.lines import LineLike, Path
from regretless.games.postflop.scopes import PLAYERS
from regretless.poker.postflop.accuracy import EQUILIBRIUM, RESPONSE
from regretless.poker.postflop.board_table import BoardTable
from regretless.poker.postflop.drill import drilled
from regretless.poker.postflop.early_streets import early_arrays, frontier, street_count
from regretless.poker.postflop.lock_sources import locked_from
from regretless.poker.postflop.merging import spliced
from regretless.poker.postflop.next_cards import card_table
from regretless.poker.postflop.node import PostflopNode, Source, player_named
from regretless.poker.postflop.report import write_report
from regretless.poker.postflop.simplifying import Simplification
from regretless.rules.played import PlayedGame
from regretless.support.arrays import Arrays
from regretless.support.checks import warn_of_unused
from regretless.support.errors import InputError
from regretless.support.files import PathLike
from regretless.training.caveats import unseen_note
from regretless.training.forms import Forms
from regretless.training.implementation import Settings
from regretless.training.saving import describe_game, write_run

_MOST_ON_DEMAND = 256 * 2**20  # bytes of tables that a solution keeps, of the streets that it solved on demand


class Refinement(NamedTuple):
    """Where a result of `PostflopNode.solve` comes from."""

    whole: "PostflopSolution | None"  # None in a pickle, which would be many times as large with it
    line: str
    notes: tuple[str, ...]  # on the ranges that it assumes


@dataclass(frozen=True, eq=False)
class PostflopSolution:
    """The result of `rl.postflop` or `rl.load_postflop`. Pairs have the player out of position first.

    Attributes
    ----------
    game
        The spot.
    ev
        Each player's expected share of the starting pot, net of what they put in from there.
    exploitability_pct
        Exploitability, as a percentage of the starting pot.
    iterations, seconds
        The work done. The time includes set-up and measurements.
    stopped_by
        As in a `Solution`, or "saved" or "given".
    notes
        Whatever limits the meaning of these figures, in sentences.
    lock_effect
        If it was solved with new locks from an earlier solution: the EVs `before` them, the EVs with them but with all
        else `unadjusted`, and the `gain` of `ev` over `before`. Otherwise None.
    cost
        If it was `simplified`: for each player, the chips that a best response to them gains by that. Otherwise None.
    """

    game: Game
    ev: tuple[float, ...]
    exploitability_pct: float
    iterations: int
    seconds: float
    stopped_by: str
    notes: tuple[str, ...]
    _average: Average = field(repr=False)
    _settings: Settings = field(repr=False)
    _kept: Values | None = field(default=None, repr=False)  # where only the early streets were saved
    _run: Arrays | None = field(default=None, repr=False)  # the tables with which its training can go on
    _refinement: Refinement | None = field(default=None, repr=False)
    _aim: str = field(default=EQUILIBRIUM, repr=False)
    lock_effect: dict[str, tuple[float, ...]] | None = field(default=None, repr=False)
    cost: tuple[float, ...] | None = field(default=None, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        state = {one.name: getattr(self, one.name) for one in fields(self)}
        return state | {"_run": None, "_refinement": self._refinement and self._refinement._replace(whole=None)}

    @property
    def strategy(self) -> Strategy:
        """The whole `Strategy`. A solution that was saved without its later streets has none."""
        if self._kept:
            raise InputError("The solution was saved without its later streets, so it can only be browsed.")
        return VectorStrategy(self._average)

    @cached_property
    def equity(self) -> tuple[float, float]:
        """Each player's share of the pot, were there no betting."""
        spot = self._spot
        share = float(spot.run_outs.values(0, 0, 0, spot.priors[1]) @ spot.priors[0] / spot.deal_weight)
        return share, 1 - share

    def node(self, line: LineLike = "") -> PostflopNode:
        """Look at one point of the hand.

        Parameters
        ----------
        line
            Actions and cards, as in "check, bet 66, call, Kh". By default, the start.

        Returns
        -------
        PostflopNode
            Where they lead.
        """
        return self._first_node(self._values).then(line)

    def card_table(self, line: LineLike = "", by: str = "card") -> BoardTable:
        """Report on each card that may come next.

        Parameters
        ----------
        line
            With `?` for the card, as in "check, bet 66, call, ?, check", or `K?` or `?h` for some. A line with none
            goes on by checks or a call to the next card.
        by
            A row for each "card", or each group by "texture", "height", "flushes", "straights", "rank" or "suit".
            Several of the last five, as in "height, flushes", are crossed.

        Returns
        -------
        BoardTable
            Both players' EV, equity, realisation and frequencies.
        """
        return card_table(self.node(), line, by)

    def drill(
        self,
        line: LineLike = "",
        *,
        hands: str = "any",
        seat: int | str | None = None,
        games: int | None = None,
        seed: int | None = None,
        greedy: bool = False,
    ) -> list[dict[str, Any]]:
        """Play against the solution, and after each decision see its mix and the EV that you lost.

        Parameters
        ----------
        line
            Where each hand starts, with the ranges that get there. `?` stands for any card.
        hands
            Deal yourself only these: categories or a range, as in a lock.
        seat, games, seed, greedy
            As for `rl.play`. The seat may also be "oop" or "ip". After a line that ends in an action, it is by default
            that of the player to act.

        Returns
        -------
        list of dict
            For each of your decisions: `line`, `board`, `hand`, `category`, `action`, the solver's `mix` and `evs`,
            the `loss` in chips, and the node's `pot` and `exploitability_pct`.
        """
        decisions: list[dict[str, Any]] = []
        drilled(self, decisions, line, hands, seat, games, seed, greedy)
        return decisions

    def locked(self, locks: Any) -> Game:
        """Fix how some hands play, how often a range acts, or what it may not do.

        Parameters
        ----------
        locks
            `{line: mix}`, `{line: {hands: mix}}`, text such as "check, bet 66 | TT-JJ | call=2/3, fold=1/3", or a list
            of these. A line may have wildcards for cards, and hands may be categories. A mix is one action,
            `{action: probability}`, "total fold=60%", "never raise", or an array like `node.strategy`.

        Returns
        -------
        Game
            The same spot with these locks too, for `rl.postflop` to solve again. Where it is quicker, that begins from
            this solution.
        """
        return locked_from(self, locks)

    def simplified(
        self,
        round_to: float | str | None = None,
        drop_under: float | str | None = None,
        player: int | str | None = None,
    ) -> "PostflopSolution":
        """Make the strategy simple enough for a person to play.

        Parameters
        ----------
        round_to
            Each hand's mix becomes the nearest in steps of this, such as 0.25 or "25%". With 1, no hand mixes.
        drop_under
            At each decision, a bet or raise that less of the range makes than this goes to the nearest size left.
        player
            Only "oop" or "ip", rather than both.

        Returns
        -------
        PostflopSolution
            The new strategies, measured, with their `cost`.
        """
        return Simplification.checked(round_to, drop_under, player).of(self)

    def best_response(self, player: int | str) -> "PostflopSolution":
        """Let one player play whatever wins most, and the other as before.

        Parameters
        ----------
        player
            "oop" or "ip", or 0 or 1.

        Returns
        -------
        PostflopSolution
            The two strategies, measured.
        """
        seat = player_named(player)
        strategy, value = Forms(PlayedGame(self.game)).vector().best_response(self.strategy, seat)
        note = f"{PLAYERS[seat]} plays a best response, and the exploitability is that of the pair as it now is."
        note += f" That takes their EV from {self.ev[seat]:.2f} to {value:.2f}."
        return replace(self, notes=(*self.notes, note), _aim=RESPONSE)._with(strategy)

    def merged(self) -> "PostflopSolution":
        """Put a result of `PostflopNode.solve` back into the solution that it came from. It must have kept the tree.

        Returns
        -------
        PostflopSolution
            A copy of that one, which plays like this one from the node on, measured again.
        """
        if not self._refinement:
            raise InputError("Only what node.solve() returns can be merged: this solution is not a part of another.")
        whole, line, _ = self._refinement
        if whole is None:
            raise InputError("A pickled refinement lacks the solution that it came from. Merge it before pickling.")
        if whole._kept:
            raise InputError("The solution was saved without its later streets, so nothing can be merged into it.")
        average = spliced(whole._average, whole.node(line)._path, self._average)
        note = f"Play from '{line}' on was solved again." if line else "The whole was solved again."
        return replace(whole, notes=(*whole.notes, note))._with(VectorStrategy(average))

    def _with(self, strategy: Any) -> "PostflopSolution":
        form = Forms(PlayedGame(self.game)).vector()
        average = form.average(strategy)
        measured = form.evaluate(VectorStrategy(average))
        return self._measured(average, measured, *[unseen_note(form, measured)] if measured.unseen else [])

    def _measured(self, average: Average, measured: Evaluation, *notes: str) -> "PostflopSolution":
        gap = 100 * (measured.exploitability or 0) / self._spot.pot
        figures: dict[str, Any] = {"ev": measured.value, "exploitability_pct": gap, "lock_effect": None, "cost": None}
        return replace(self, **figures, notes=(*self.notes, *notes), _average=average, _run=None)

    def _strategy_alone(self) -> "PostflopSolution":
        """For another object to hold on to: without the regrets, and without the source of its own game's locks."""
        return replace(self, game=copy(self.game), _run=None)

    def save(self, path: PathLike, streets: str | None = None) -> None:
        """Keep the strategy, for `rl.load_postflop`. To go on training later, solve with `out=` instead.

        Parameters
        ----------
        path
            A file such as "spot.rgl".
        streets
            The last to keep: "flop" or "turn". By default, all. Such a file can only be browsed, and solves the later
            streets on demand.
        """
        count, table = self._street_count(streets), self._average.table
        arrays = table.arrays("strategy_sums")
        if count < self._spot.stakes.streets:
            arrays = early_arrays(
                self._average, self._summing(count), count, self._knows_best_responses(self._spot.root)
            )
        if self._aim != EQUILIBRIUM:  # an array of that name marks the file
            arrays[self._aim] = np.array([1])
        gap = self.exploitability_pct * self._spot.pot / 100
        measured = Evaluation(self.ev, (self.ev[0] + gap, self.ev[1] + gap))
        settings = replace(self._settings, options=self._settings.options | {"bits": table.bits})
        write_run(
            path,
            set(),
            describe_game(PlayedGame(self.game), {}),
            settings,
            arrays,
            self.iterations,
            self.seconds,
            (),
            measured,
        )

    def save_report(self, path: PathLike, title: str | None = None) -> None:
        """Write one HTML page to click through, with as many streets as fit.

        Parameters
        ----------
        path
            Ending in .html.
        title
            Its heading, in place of one made from the spot.
        """
        whole = f"Exploitability {self.exploitability_pct:.3g}% of the pot, after {self.iterations:,} iterations."
        facts = " ".join([whole, *self.notes])
        write_report(path, lambda streets: self._first_node(self._summing(streets)), self._streets, title, facts)

    @property
    def _spot(self) -> Postflop:
        return spot_of(self.game)

    @property
    def _streets(self) -> int:
        return self._kept.streets if self._kept else self._spot.stakes.streets

    @cached_property
    def _values(self) -> Values:
        return self._summing(0)

    def _summing(self, streets: int) -> Values:
        return self._kept or Values(streets)

    def _first_node(self, values: Values, stands_for: PostflopNode | None = None) -> PostflopNode:
        state = PublicState.first(self._average)
        return PostflopNode(Source(self, values, stands_for), Path(state.line), state)

    def _knows_best_responses(self, node: PublicNode) -> bool:
        """From that node on. A file from 0.1.0 that lacks its later streets does not have their values."""
        return not (self._kept and any(node.decisions[2 * self._kept.streets :])) or self._has_best_responses

    @cached_property
    def _has_best_responses(self) -> bool:
        assert self._kept
        first = frontier(self._average, self._kept.streets)[0]
        return (first.line.number, first.board, 0, BEST_RESPONSE) in self._kept.known

    @cached_property
    def _later_streets(self) -> dict[str, "PostflopSolution"]:
        """Those last solved on demand, by their lines, oldest first."""
        return {}

    def _on_demand(self, first: PostflopNode) -> PostflopNode:
        """The first node of a street that was not saved, in a solution of its own."""
        from regretless.poker.postflop.refining import solved_on_demand  # which builds on this module

        solved = self._later_streets
        solution = solved.pop(first.line, None) or solved_on_demand(first)
        solved[first.line] = solution
        held = 0
        for age, (line, one) in enumerate(reversed(solved.copy().items())):  # other threads may be browsing too
            held += one._average.table.cells.nbytes
            if age and held > _MOST_ON_DEMAND:
                solved.pop(line, None)
        return solution._first_node(solution._values, first)

    def _street_count(self, last: str | None) -> int:
        asked = self._streets if last is None else street_count(self._spot, last)
        if asked > self._streets:
            warn_of_unused([f"streets={last!r}"], "this solution was itself saved without its later streets")
        return min(asked, self._streets)
