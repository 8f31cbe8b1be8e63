"""A solution as one HTML page. page/report.js says how it reads the data."""

import base64
import zlib
from collections.abc import Callable
from itertools import permutations
from typing import Any

import numpy as np

from regretless.display.pages import page_html
from regretless.engines.vector.betting import Kind
from regretless.engines.vector.labels import Line
from regretless.games.postflop.game import Postflop
from regretless.games.postflop.lines import Path
from regretless.games.postflop.scopes import STREETS
from regretless.poker.postflop.node import PostflopNode
from regretless.poker.postflop.page_data import (
    TEXTURES,
    betting_data,
    decision_facts,
    numbers_of,
    spot_data,
    textures_of,
)
from regretless.support.files import PathLike, checked_suffix
from regretless.support.output import check_writable, write_text
from regretless.support.waiting import tracked
from regretless.support.warning import warn_caller

_MOST_NUMBERS = 17_500_000  # two bytes each before compression. The first street is there however large


def check_report_path(path: PathLike) -> None:
    checked_suffix(path, (".html", ".htm"), "a report")
    check_writable(path)


def write_report(
    path: PathLike, first_node: Callable[[int], PostflopNode], streets: int, title: str | None, facts: str
) -> None:
    """`first_node` is told how many streets will be read."""
    check_report_path(path)
    spot, solved = first_node(0)._spot, streets
    while streets > 1 and _numbers_in(spot, streets) > _MOST_NUMBERS:
        streets -= 1
    omission = _omission(spot, streets, solved) if streets < spot.stakes.streets else ""
    decisions, packed = _packed(first_node(streets), streets)
    data = {
        "spot": spot_data(spot),
        "facts": f"{facts} {omission}".strip(),
        "tree": _tree(spot, Line(spot.root), streets),
        "deals": _deals(spot, streets),
        "decisions": decisions,
        "adviceAtStart": first_node(0)._advice,
        "numbers": base64.b64encode(packed).decode(),
    }
    write_text(path, page_html(str(title or spot.board_name(0, 0)), [__package__], "report", data))
    if omission:
        warn_caller(omission)


def _numbers_in(spot: Postflop, streets: int) -> int:
    hands, root = np.count_nonzero(spot.ranges, axis=1), spot.root
    return sum(
        len(spot.streets[place // 2].parents)
        * int((5 * hands.sum() + hands[place % 2]) * root.decisions[place] + 2 * hands[place % 2] * rows)
        for place, rows in enumerate(root.rows[: 2 * streets])
    )


def _packed(first: PostflopNode, streets: int) -> tuple[dict[str, list[Any]], bytes]:
    """Each decision's start in the numbers, the weight of its matchups, and its facts; and the numbers, as float16."""
    spot, squeezer = first._spot, zlib.compressobj(1)
    facts, parts, count = {}, [], 0
    decisions = [at for at in first._state.within(streets) if at.line.node.kind is Kind.DECISION]
    for state in tracked("Writing the report", decisions, len(decisions)):
        line = state.line
        node = PostflopNode(first._source, Path(line, spot.cards_to(line.node.street, state.board)), state)
        numbers = np.concatenate([numbers_of(node, 0), numbers_of(node, 1)]).clip(-60_000, 60_000).astype("<f2")
        facts[f"{line.number} {state.board}"] = [count, float(f"{node._matchups(0).sum():.5g}"), decision_facts(node)]
        count += len(numbers)
        parts.append(squeezer.compress(numbers.tobytes()))
    return facts, b"".join([*parts, squeezer.flush()])


def _omission(spot: Postflop, streets: int, solved: int) -> str:
    """A sentence on the streets that the page lacks. The solution has the first `solved`."""
    missing = " and ".join(f"{name}s" for name in STREETS[streets - spot.stakes.streets :])
    if streets == solved:
        return (
            f"The {missing} are left out of the report, since the solution was saved without them. --line or node() "
            "solves them on demand."
        )
    return (
        f"The {missing} are left out of the report, which would be too large with them. Browse them in the solution, "
        "with `regretless serve`, --line or node()."
    )


def _tree(spot: Postflop, line: Line, streets: int) -> dict[str, Any]:
    """`after` has the node after each action, or the one after the next card."""
    node, data = line.node, betting_data(spot, line.node)
    if node.kind is Kind.DECISION:
        return data | {"line": line.number, "after": [_tree(spot, after, streets) for after in line.onward()]}
    if node.leads_on and node.street + 1 < streets:
        return data | {"after": [_tree(spot, line.after(""), streets)]}
    return data | {"absence": "The next street is not in this report."} if node.leads_on else data


def _deals(spot: Postflop, streets: int) -> dict[str, Any]:
    """For the real cards that may come: the board that stands for them, each suit's name there, and the textures."""
    left = [card for card in range(52) if card not in spot.board]
    return {
        " ".join(map(str, cards)): [
            *spot.boards.permutation([1 << card for card in cards]),
            list(map(TEXTURES.index, textures_of([*spot.board, *cards]) if cards else [])),
        ]
        for count in range(streets)
        for cards in permutations(left, count)
    }
