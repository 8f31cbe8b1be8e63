from collections.abc import Hashable

from regretless.core.memories import Memories
from regretless.core.traits import Traits

MAX_PLAYERS: int
MAX_MOVES: int

class Machine:
    players: int
    state_size: int
    view_words: int
    max_moves: int
    has_stacks: bool
    shared_views: bool
    _rl_traits: Traits
    _has_own_keys: bool
    _remembers: bool
    _resamples: bool
    @property
    def _memories(self) -> Memories | None: ...
    @property
    def _numbering(self) -> object: ...
    def _has_rules_of(self, other: Machine) -> bool: ...
    def view_label(self, key: tuple[int, ...]) -> Hashable: ...
    def action_label(self, action: int) -> Hashable: ...
    def outcome_label(self, outcome: int) -> Hashable: ...
