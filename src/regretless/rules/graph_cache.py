"""Keeps large graphs on disk, and slow refusals, so that another process with the same rules need not try again."""

import hashlib
import marshal
import sys
from typing import NamedTuple

import numpy as np

from regretless.core.names import LabelIndex
from regretless.rules.signature import Signature, lasting_hash
from regretless.support import cache
from regretless.support.arrays import Arrays

FEWEST_MOVES = 200_000  # a smaller graph is built in a second or two
_PREFIX = "graph-"
_MOST_BYTES = 2_000_000_000  # of all graphs, but that the newest always stays
_LAYOUT = 1  # raise it with any change to what is stored


class Built(NamedTuple):
    """A graph as its builder leaves it."""

    arrays: Arrays
    outcome_texts: list[str]
    merges: int


class Refusal(NamedTuple):
    """A graph was found too large, with room for that many moves. `advice` has the estimate, and what to change."""

    was_required: bool
    room: int
    advice: str

    def covers(self, is_required: bool, room: int) -> bool:
        """Whether such a try would fail too."""
        return is_required <= self.was_required and room <= self.room


def name_for(signature: Signature, fingerprint: str) -> str | None:
    """None for a game that cannot be recognised in another process."""
    code = lasting_hash(signature)
    identity = repr((_LAYOUT, sys.version, sys.byteorder, code, fingerprint))
    return code and _PREFIX + hashlib.sha256(identity.encode()).hexdigest()[:32]


def keep(name: str, built: Built, label_index: LabelIndex) -> None:
    if len(built.arrays["targets"]) > FEWEST_MOVES:
        rest = marshal.dumps((*label_index.listed(), built.outcome_texts, built.merges))
        cache.store(name, built.arrays | {"rest": np.frombuffer(rest, np.uint8)})
        cache.trim(_PREFIX, _MOST_BYTES)


def fetch(name: str, label_index: LabelIndex) -> Built | None:
    """The index takes on the graph's labels. If it has numbered any differently, the graph is of no use."""
    if (arrays := cache.fetch(name)) is None:
        return None
    views, actions, outcome_texts, merges = marshal.loads(arrays.pop("rest").data)
    if any(new[: len(old)] != old for new, old in zip((views, actions), label_index.listed(), strict=True)):
        return None
    label_index.reset(views, actions)
    return Built(arrays, outcome_texts, merges)


def keep_refusal(name: str, refusal: Refusal, moves_built: int) -> None:
    if moves_built > FEWEST_MOVES:
        cache.store(f"{name}-refused", {field: np.array(value) for field, value in refusal._asdict().items()})


def fetch_refusal(name: str) -> Refusal | None:
    arrays = cache.fetch(f"{name}-refused")
    return Refusal(*(arrays[field].item() for field in Refusal._fields)) if arrays else None
