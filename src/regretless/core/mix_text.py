"""The probabilities of actions, as text."""

from collections.abc import Mapping

from regretless.core.labels import Label, texts
from regretless.support.grids import Grid
from regretless.support.printing import printable

_MOST_ACTION_COLUMNS = 6


def describe_mix(mix: Mapping[Label, float]) -> str:
    """The actions that are played, as in `c 33.3%  r 66.7%`."""
    named = zip(texts(list(mix)), mix.values(), strict=True)
    return "  ".join(f"{printable(name)} {share:.1%}" for name, share in named if share >= 0.0005)


def mix_grid(title: str, mixes: Mapping[Label, Mapping[Label, float]]) -> Grid:
    """A row for each view, and where they are few, a column for each action."""
    widest_first = sorted(mixes.values(), key=len, reverse=True)
    actions = list(dict.fromkeys(action for mix in widest_first for action in mix))
    named = zip(texts(list(mixes)), mixes.values(), strict=True)
    if len(actions) > _MOST_ACTION_COLUMNS:
        return Grid([[title, ""], *([view, describe_mix(mix)] for view, mix in named)], "<<")
    rows = [[view, *(f"{mix[action]:6.1%}" if action in mix else "" for action in actions)] for view, mix in named]
    return Grid([[title, *texts(actions)], *rows], "<" + ">" * len(actions))
