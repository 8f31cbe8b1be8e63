"""What a review found: as rows, a table, CSV and JSON."""

import csv
import io
import json
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from regretless.formats.review_sheet import COLUMNS, flattened
from regretless.formats.sheets import as_cell
from regretless.games.narration import counted
from regretless.support.grids import Grid, Gridded

_SHOWN_SHARE = 0.005  # of the mix; an action with less would show as 0%
_MOST_FAULTS = 20  # that are listed, unless all the skipped hands are
_LONGEST_COUNT = 5  # digits
_HOW_TO_READ = (
    "Lost: the EV given up against the hand's best action, in big blinds and as a share of the pot. Error: how far "
    "play from that decision on is from equilibrium, as a share of the pot, given the ranges that the earlier play "
    "leaves. A loss of about that size may be noise."
)


@dataclass(frozen=True, repr=False)
class Review(Gridded):
    """The result of `rl.review`. It prints as a table. Every hand that was read is counted in it once.

    Attributes
    ----------
    rows
        A dict for each decision, worst first, with the columns of the file. `mix` and `ev_bb` are dicts by action,
        and `notes` is a list.
    skipped
        A dict for each hand that cannot be reviewed: its `hand`, `file`, `file_line` and `reason`, and whether that is
        a `fault` in the history.
    left
        A dict for each hand that is still to solve, after a dry run or Ctrl-C: its `hand`, `file`, `file_line`,
        `players`, `preflop`, `board`, `line`, `pot_bb` and `stack_bb`.
    solved, already_done
        The hands that this call solved, and those that it found in the file.
    """

    rows: list[dict[str, Any]]
    skipped: list[dict[str, Any]]
    left: list[dict[str, Any]]
    solved: int
    already_done: int

    def to_json(self) -> str:
        """Returns all the attributes as JSON text."""
        return json.dumps(asdict(self), allow_nan=False)

    def to_csv(self) -> str:
        """Returns the rows as CSV text, under a line of headings."""
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(COLUMNS)
        for row in map(flattened, self.rows):
            writer.writerow(as_cell(row[name]) if isinstance(row[name], str) else row[name] for name in COLUMNS)
        return out.getvalue()

    def __repr__(self) -> str:
        return f"<Review of {len(self.rows):,} decisions>"

    def __str__(self) -> str:
        return super().__str__().lstrip("\n")

    def _grids(self) -> list[Grid]:
        return decision_grids(self.rows)

    def _sentences(self) -> list[str]:
        return [*explanations(self.rows), *summary(self)]


def decision_grids(rows: list[dict[str, Any]]) -> list[Grid]:
    numbers = {note: number for number, note in enumerate(_notes(rows), 1)}
    table = [["Lost", "Of pot", "Error", "Hand", "Player", "Cards", "Board", "Facing", "Played", "Solver", "Holding"]]
    table[0].append("Notes" if numbers else "")
    for row in rows:
        mix = ", ".join(f"{action} {share:.0%}" for action, share in row["mix"].items() if share >= _SHOWN_SHARE)
        figures = [f"{row['loss_bb']:.2f} bb", f"{row['loss_pct']:.1f}%", f"{row['error_pct']:.2f}%"]
        last = row["line"].rpartition(", ")[2]
        facing = last if last == "check" or " " in last else ""  # and not a card
        spot = [_name(row), f"{row['player']} ({row['position']})", row["cards"], row["board"], facing]
        marks = ",".join(map(str, sorted(numbers[note] for note in row["notes"])))
        table.append([*figures, *spot, row["action"], mix, row["category"], marks])
    return [Grid(table, ">>>" + "<" * 9)] if rows else []


def left_grid(review: Review) -> Grid:
    table = [["To solve", "For", "Preflop", "Pot", "Stack", "Board", "Line"]]
    for row in review.left:
        chips = [f"{row[name]:.1f} bb" for name in ("pot_bb", "stack_bb")]
        table.append([_name(row), ", ".join(row["players"]), row["preflop"], *chips, row["board"], row["line"]])
    return Grid(table, "<<<>><<")


def explanations(rows: list[dict[str, Any]]) -> list[str]:
    return [_HOW_TO_READ] * bool(rows) + [f"{number}. {note}" for number, note in enumerate(_notes(rows), 1)]


def summary(review: Review, lists_all: bool = False) -> list[str]:
    """The counts, and why hands were skipped. Unless it `lists_all`, only faults get a line each."""
    counts = {"already done": review.already_done, "left": len(review.left), "skipped": len(review.skipped)}
    others = [f", {what}: {count:,}" for what, count in counts.items() if count]
    lines = [f"Hands solved: {review.solved:,}{''.join(others)}."]
    faults = [row for row in review.skipped if row["fault"]]
    listed = review.skipped if lists_all else faults[:_MOST_FAULTS]
    reasons = Counter(row["reason"] for row in review.skipped if not (lists_all or row["fault"]))
    lines += [f"Skipped {counted(count, 'hand')}: {reason}." for reason, count in reasons.most_common()]
    for row in listed:
        name = f" (hand {row['hand']})" * bool(row["hand"])
        lines.append(f"Skipped {row['file']}, line {row['file_line']}{name}: {row['reason']}.")
    if (more := len(faults) - len(listed)) > 0:
        lines.append(f"Skipped {more:,} more with faults, which --skipped (or .skipped) lists.")
    return lines


def _notes(rows: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(note for row in rows for note in row["notes"]))


def _name(row: dict[str, Any]) -> str:
    """A short number is only a count within its folder or file, and says little."""
    if len(row["hand"]) > _LONGEST_COUNT:
        return str(row["hand"])
    return f"{row['file']}:{row['file_line']}".removesuffix(":1")
