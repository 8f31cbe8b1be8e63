from collections.abc import Callable, Mapping, Sequence

from regretless.core.labels import Label
from regretless.core.policy import Policy
from regretless.support.arrays import Floats

class Bot: ...

class PolicyBot(Bot):
    def __init__(self, policy: Policy, fallback: int = -1, visits: Floats | None = None) -> None: ...

class SeatedBot(Bot):
    def __init__(self, bots: Sequence[Bot]) -> None: ...

class PythonBot(Bot): ...

class StateBot(PythonBot):
    def __init__(
        self, ask: Callable[[bytes], Mapping[Label, float]], on_begin: Callable[[int], object] | None = None
    ) -> None: ...

class LabelBot(PythonBot):
    def __init__(
        self,
        ask: Callable[[int, Label, Sequence[Label]], Sequence[float] | None],
        on_begin: Callable[[int], object] | None = None,
    ) -> None: ...
