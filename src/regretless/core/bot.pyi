from collections.abc import Sequence

from regretless.core.policy import Policy
from regretless.core.strategy import Rows

class Bot: ...

class PolicyBot(Bot):
    def __init__(self, policy: Policy) -> None: ...

class LabelBot(Bot):
    def __init__(self, tables: Sequence[Rows]) -> None: ...
