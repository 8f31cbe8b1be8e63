"""One point of a hand over many boards: the next cards, or the flops of a batch."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from regretless.cards.textures import CARD_FEATURES, CARD_TEXTURE, FLOP_FEATURES, FLOP_TEXTURE, Feature
from regretless.display.boards import plot_boards
from regretless.games.postflop.scopes import PLAYERS
from regretless.poker.postflop.named_rows import NamedRows, figure_text
from regretless.support.arrays import Floats
from regretless.support.errors import unknown
from regretless.support.files import PathLike
from regretless.support.grids import Grid, Gridded

FIGURES = ["ev_oop", "ev_ip", "equity_oop", "equity_ip", "realisation_oop", "realisation_ip", "exploitability_pct"]
AFTER = " after "  # in a reply's column, as in "ip call after bet 66"
_HEADINGS = dict(zip(FIGURES, ["EV oop", "EV ip", "Eq oop", "Eq ip", "EQR oop", "EQR ip", "Error"], strict=True))


class BoardKind(NamedTuple):
    name: str
    features: Mapping[str, Feature]
    texture: Sequence[str]  # the features that `texture` lists

    def __reduce__(self) -> str:
        """A pickle names the constant below, since it could not hold the features' functions."""
        return f"{self.name.upper()}S"

    def groupings(self, by: object) -> list[list[Feature]]:
        """Each is some features, whose groups are crossed. There is none for a row for each board."""
        words = [" ".join(word.split()) for word in re.split(r"[,+]", re.sub(r"[_-]", " ", str(by).lower()))]
        if words in ([self.name], [f"{self.name}s"]):
            return []
        if words in (["texture"], ["textures"]):
            return [[self.features[name]] for name in self.texture]
        spellings = {spelling: name for name in self.features for spelling in (name, f"{name}s", name.rstrip("s"))}
        if stray := [word for word in words if word not in spellings]:
            raise unknown(f"grouping of {self.name}s", stray[0], [self.name, "texture", *self.features])
        return [[self.features[name] for name in dict.fromkeys(spellings[word] for word in words)]]


CARDS = BoardKind("card", CARD_FEATURES, CARD_TEXTURE)
FLOPS = BoardKind("flop", FLOP_FEATURES, FLOP_TEXTURE)


class BoardRow(NamedTuple):
    name: str
    cards: Sequence[int]  # whose texture counts, with the newest last
    weight: float
    figures: Mapping[str, float | None]  # FIGURES, and each action's frequency


@dataclass(frozen=True, eq=False, repr=False)
class BoardTable(NamedRows, Gridded):
    """Both players' results at one line, with a row for each card, flop or group of them.

    Attributes
    ----------
    line, pot
        Where the figures are taken.
    boards
        The rows' names.
    columns
        Arrays by name: `weight`, the share of the hands that get there; `ev_oop`, `equity_oop` and `realisation_oop`,
        which is EV over equity times the pot, and the same for `ip`; `exploitability_pct`; how often the player to act
        takes each action, as `oop check`; and each reply, as `ip bet 66 after check`. NaN marks what has no meaning.
    mean
        The same figures over all the boards.
    notes
        Whatever limits their meaning, in sentences.
    """

    line: str
    pot: float
    boards: tuple[str, ...]
    columns: dict[str, Floats]
    mean: dict[str, float | None]
    notes: tuple[str, ...] = ()
    _kind: str = field(default="board", repr=False)
    _subject: str = field(default="", repr=False)  # the board, or how many flops
    _breaks: tuple[int, ...] = field(default=(), repr=False)  # the rows at which another grouping starts

    def plot(self, path: PathLike) -> None:
        """Draw each row's frequencies, EV and equity. It needs the extra `plot`.

        Parameters
        ----------
        path
            Ending in .png, .svg, .pdf or .jpg.
        """
        mixes: dict[str, dict[str, Floats]] = {}
        for name in self._shown_actions():
            player, _, rest = name.partition(" ")
            action, after, first = rest.partition(AFTER)
            mixes.setdefault(f"{player}{after}{first}", {})[action] = self.columns[name]
        shares = {
            player: {"EV": self.columns[f"ev_{player}"] / self.pot, "equity": self.columns[f"equity_{player}"]}
            for player in PLAYERS
        }
        weighed = [f"{name} ({weight:.0%})" for name, weight in zip(self.boards, self.columns["weight"], strict=True)]
        is_grouped = self._kind.rstrip("s") not in (CARDS.name, FLOPS.name)
        plot_boards(path, self.title, weighed if is_grouped else self.boards, self._breaks, mixes, shares)

    @property
    def title(self) -> str:
        """What the rows are, and where they are taken."""
        where = f"after {self.line}" if self.line else "at the start"
        return f"{self._subject}, by {self._kind}, {where}, in a pot of {self.pot:g}"

    def __repr__(self) -> str:
        return f"<BoardTable with {len(self.boards):,} rows>"

    def _names(self) -> tuple[str, tuple[str, ...]]:
        return "board", self.boards

    def _shown_actions(self) -> list[str]:
        """The first player's, and the replies to a check. Those to each bet would not fit on a screen."""
        actions = [name for name in self.columns if name not in ("weight", *FIGURES)]
        return [name for name in actions if name.partition(AFTER)[2] in ("", "check")]

    def _grids(self) -> list[Grid]:
        names = ["weight", *FIGURES, *self._shown_actions()]
        headings = [_HEADINGS.get(name, name.partition(AFTER)[0].replace("weight", "Weight")) for name in names]
        lines = [[self._kind.capitalize(), *headings]]
        for place, row in enumerate([*self.rows(), {"board": "All", **self.mean}]):
            lines += [[""] * len(lines[0])] * (place in (*self._breaks, len(self.boards)))
            lines.append([row["board"], *(figure_text(name, row[name]) for name in names)])
        return [Grid(lines, "<" + ">" * len(names))]

    def _sentences(self) -> Sequence[str]:
        replies = [name.split()[0] for name in self._shown_actions() if AFTER in name]
        return [*(f"The actions of {player} are those after a check." for player in replies[:1]), *self.notes]


class BoardReport(NamedTuple):
    """A row for each board, before any grouping."""

    kind: BoardKind
    subject: str
    rows: Sequence[BoardRow]
    line: str
    pot: float
    notes: Sequence[str]

    def table(self, by: object) -> BoardTable:
        groups, breaks = self._groups(by)
        whole, means = sum(row.weight for row in self.rows) or 1, [mean_of(rows, self.pot) for _, rows in groups]
        columns: dict[str, Any] = {"weight": [sum(row.weight for row in rows) / whole for _, rows in groups]}
        columns |= {name: [mean[name] for mean in means] for name in self.rows[0].figures}
        arrays = {name: np.array(column, np.float64) for name, column in columns.items()}
        boards, mean = tuple(name for name, _ in groups), {"weight": 1.0, **mean_of(self.rows, self.pot)}
        heading = " ".join(re.sub(r"[_-]", " ", str(by).lower()).replace(",", ", ").split())
        return BoardTable(
            self.line, self.pot, boards, arrays, mean, tuple(self.notes), heading, self.subject, tuple(breaks)
        )

    def _groups(self, by: object) -> tuple[list[tuple[str, list[BoardRow]]], list[int]]:
        """Each one's name and boards, and where another grouping starts."""
        groups: list[tuple[str, list[BoardRow]]] = []
        breaks = []
        for features in self.kind.groupings(by):
            breaks += [len(groups)] * bool(groups)
            members: dict[tuple[int, ...], list[BoardRow]] = {}
            for row in self.rows:
                members.setdefault(tuple(feature.place(row.cards) for feature in features), []).append(row)
            for places in sorted(members):
                names = [feature.groups[place] for feature, place in zip(features, places, strict=True)]
                groups.append((", ".join(names), members[places]))
        return groups or [(row.name, [row]) for row in self.rows], breaks


def mean_of(rows: Sequence[BoardRow], pot: float) -> dict[str, float | None]:
    """A reply counts by how often the action before it is taken too, and realisation is the ratio of the means."""
    means: dict[str, float | None] = {}
    for name in rows[0].figures:
        replier, after, first = name.partition(AFTER)
        before = f"{PLAYERS[replier.startswith(PLAYERS[0])]} {first}"
        weights = [row.weight * ((row.figures[before] or 0) if after else 1) for row in rows]
        known = [(row.figures[name], weight) for row, weight in zip(rows, weights, strict=True) if weight]
        figures, shares = np.array([pair for pair in known if pair[0] is not None]).reshape(-1, 2).T
        means[name] = float(figures @ (shares / shares.sum())) if len(figures) else None
    for player in PLAYERS:
        ev, equity = means[f"ev_{player}"], means[f"equity_{player}"]
        means[f"realisation_{player}"] = ev / (equity * pot) if ev is not None and equity and equity > 1e-6 else None
    return means
