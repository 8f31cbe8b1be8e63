"""The postflop solutions that the app holds: solving, browsing, locking, refining and drilling them."""

import textwrap
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from regretless.engines.vector.tables import table_bytes
from regretless.formats.spots import FurtherLines
from regretless.games.postflop.game import Postflop, spot_of
from regretless.games.postflop.locks import Tendency
from regretless.games.registry import BuiltInGame
from regretless.poker.postflop import drill, page_data
from regretless.poker.postflop.effort import Effort
from regretless.poker.postflop.locked_runs import solved
from regretless.poker.postflop.refining import refined
from regretless.poker.postflop.solution import PostflopSolution
from regretless.poker.postflop.solving import spot_and_tendencies
from regretless.support import memory
from regretless.support.errors import InputError, TooLargeError
from regretless.support.output import reserved_if_any
from regretless.support.waiting import counting
from regretless.web.fields import Fields
from regretless.web.sittings import Sittings, Terms
from regretless.web.spot_form import SpotForm, effort_of
from regretless.web.tasks import Curve, Task, Tasks
from regretless.web.workspace import Call, Download, Part

MOST_SOLUTIONS = 20
_LONGEST_LOCK = 50  # characters, in a title


@dataclass(frozen=True)
class Held:
    number: int
    title: str
    solution: PostflopSolution
    curve: Curve
    file: Path | None
    part_of: "tuple[str, list[str]] | None"  # for a refinement that kept the tree: the whole's title, and the line

    def shown(self) -> dict[str, Any]:
        solution = self.solution
        names = ("ev", "exploitability_pct", "iterations", "seconds", "stopped_by", "notes")
        own = {"number": self.number, "title": self.title, "curve": self.curve.shown(), "canMerge": bool(self.part_of)}
        own |= {"canGoOn": page_data.can_go_on(solution), "file": str(self.file or "")}
        return own | {name: getattr(solution, name) for name in names}


class Solutions(Part):
    """A lock or a refinement is a new solution beside the old, so nothing is lost by trying one."""

    def __init__(self, tasks: Tasks, form: SpotForm, sittings: Sittings) -> None:
        self._tasks, self._form, self._sittings = tasks, form, sittings
        self._held: dict[int, Held] = {}
        self._numbers = count(1)
        self._going_on: tuple[int, Task] | None = None  # a solution, and the task whose result takes its place

    def calls(self) -> dict[str, Call]:
        return {
            "solve": self._solve,
            "solve-further": self._solve_further,
            "lock": self._lock,
            "refine": self._refine,
            "merge": self._merge,
            "remove": self._remove,
            "spot": lambda fields: page_data.spot_data(spot_of(self._named(fields).solution.game)),
            "node": lambda fields: page_data.node_data(self._named(fields).solution, fields.steps()),
            "next-cards": lambda fields: page_data.next_cards_data(self._named(fields).solution, fields.steps()),
            "drill-spot": self._drill,
        }

    def downloads(self) -> dict[str, Download]:
        def board(fields: Fields) -> str:
            return spot_of(self._named(fields).solution.game).board_name(0, 0)

        return {
            "solution": lambda fields: (f"{board(fields)}.rgl", self._named(fields).solution.save),
            "report": lambda fields: (f"{board(fields)}.html", self._named(fields).solution.save_report),
        }

    def shown(self) -> list[dict[str, Any]]:
        return [held.shown() for held in list(self._held.values())]

    def open(self, title: str, solution: PostflopSolution) -> None:
        self._tasks.start(f"Opening {title}", lambda: self._kept(title, solution, Curve()))

    def _named(self, fields: Fields) -> Held:
        if not (held := self._held.get(fields.index("solution"))):
            raise InputError("That solution has been removed.")
        return held

    def _remove(self, fields: Fields) -> None:
        number = self._named(fields).number
        if self._going_on == (number, self._tasks.latest) and self._tasks.is_busy:
            raise InputError("It is being solved further. Stop that first.")
        del self._held[number]

    def _drill(self, fields: Fields) -> None:
        held, line, hands = self._named(fields), fields.text("line"), fields.text("hands") or "any"
        sitting, opponent = drill.set_up(held.solution, [], line, hands, fields.text("seat") or None)
        self._sittings.open(Terms(f"{held.title}, from {line or 'the start'}", sitting, opponent))

    def _solve(self, fields: Fields) -> None:
        game, tendencies = self._form.spot(fields)
        self._train(fields, spot_of(game).board_name(0, 0), game, tendencies)

    def _solve_further(self, fields: Fields) -> None:
        held = self._named(fields)
        self._train(fields, held.title, *spot_and_tendencies(held.solution, {}), held, replaces=True)

    def _lock(self, fields: Fields) -> None:
        held, line = self._named(fields), ", ".join(fields.steps())
        hands, mix = fields.text("hands") or "any", fields.text("mix")
        lock: Any = {line: {hands: mix}}
        game, tendencies = spot_and_tendencies(held.solution, {"locks": FurtherLines([lock])})
        words = textwrap.shorten(mix if hands == "any" else f"{hands}: {mix}", _LONGEST_LOCK, placeholder="…")
        self._train(fields, f"{held.title}, locked at {line or 'the start'} ({words})", game, tendencies, held)

    def _train(
        self,
        fields: Fields,
        title: str,
        game: BuiltInGame,
        tendencies: tuple[Tendency, ...],
        earlier: Held | None = None,
        replaces: bool = False,
    ) -> None:
        """The fields have the limits, and the line at which to show the result."""
        spot, effort, steps = spot_of(game), effort_of(fields), fields.steps()
        self._check_room(2 * table_bytes(spot, effort.precision(game).bits), replaces)
        curve, file = _curve(spot.pot, effort), self._new_file(spot, bool(tendencies))
        replaced = earlier if replaces else None

        def work() -> dict[str, Any]:
            run = {"out": file, "progress": True, "on_progress": curve.add}
            solution = solved(game, tendencies, earlier and earlier.solution, effort, self._tasks.threads, run)
            part_of, number = (replaced.part_of, replaced.number) if replaced else (None, None)
            return self._kept(title, solution, curve, file, part_of, number) | {"steps": steps}

        task = self._tasks.start(f"Solving {title}", work, curve)
        self._going_on = (replaced.number, task) if replaced else None

    def _refine(self, fields: Fields) -> None:
        held, steps, effort = self._named(fields), fields.steps(), effort_of(fields)
        bet, is_safe, whole = fields.text("bet"), fields.flag("safe"), spot_of(held.solution.game)
        node = held.solution.node(steps)
        self._check_room(2 * table_bytes(whole, 32) * (node.board == whole.board_name(0, 0)))
        line = [*steps, *filter(None, [bet])]
        title = f"{held.title}, refined from {', '.join(line) or 'the start'}"
        curve, file = _curve(node.pot, effort), self._tasks.folder.new_file(f"{node.board}-refined", ".rgl")

        def work() -> dict[str, Any]:
            limits = {name: fields.number(name) for name in ("target_pct", "seconds")}
            run: dict[str, Any] = {"out": file, "progress": True, "threads": self._tasks.threads}
            run |= {} if is_safe or bet else {"on_progress": curve.add}  # with a new bet, the pot is not yet known
            solution, _ = refined(held.solution, line, is_safe, **limits, **run)
            return self._kept(title, solution, curve, file, None if bet else (held.title, steps))

        self._tasks.start(f"Solving {title}", work, curve)

    def _merge(self, fields: Fields) -> None:
        part = self._named(fields)
        if not part.part_of:
            raise InputError("Only a refinement that has kept the tree can be merged.")
        whole, steps = part.part_of
        self._check_room(page_data.bytes_to_merge(part.solution))

        def work() -> dict[str, Any]:
            solution = part.solution.merged()
            with reserved_if_any(file := self._new_file(spot_of(solution.game))) as output:
                if output:
                    output.last_save = solution.save
            return self._kept(f"{whole}, with a refinement", solution, Curve(), file) | {"steps": steps}

        self._tasks.start(f"Merging {part.title}", work)

    def _new_file(self, spot: Postflop, has_totals: bool = False) -> Path | None:
        is_locked = has_totals or spot.locked.laid
        return self._tasks.folder.new_file(spot.board_name(0, 0) + ("-locked" if is_locked else ""), ".rgl")

    def _check_room(self, needed: int, replaces: bool = False) -> None:
        """A solve knows only its own memory, and running out would lose all the others."""
        if len(self._held) >= MOST_SOLUTIONS and not replaces:
            raise TooLargeError(f"The app holds at most {MOST_SOLUTIONS} solutions. Remove one first.")
        taken = page_data.bytes_held([held.solution for held in list(self._held.values())])
        if taken and not memory.allows(taken + needed):
            sizes = map(memory.format_size, (needed, taken, memory.budget()))
            words = "This needs {}, and the solutions here already take {} of the {} that is allowed. Remove one first."
            raise TooLargeError(words.format(*sizes))

    def _kept(
        self,
        title: str,
        solution: PostflopSolution,
        curve: Curve,
        file: Path | None = None,
        part_of: tuple[str, list[str]] | None = None,
        number: int | None = None,
    ) -> dict[str, Any]:
        """It gives the task's result."""
        with suppress(KeyboardInterrupt), counting("Working out the EVs") as report:  # stopping only defers them
            page_data.work_out_first_street(solution, report)
        number = number or next(self._numbers)
        self._held[number] = Held(number, title, solution, curve, file, part_of)
        return {"solution": number}


def _curve(pot: float, effort: Effort) -> Curve:
    return Curve("% of the pot", 100 / pot, effort.target_pct)
