from regretless.core.arrays import Floats
from regretless.vector.dealer import Dealer
from regretless.vector.plan import Plan

class Sampler:
    def __init__(
        self, plan: Plan, dealer: Dealer | None, priors: tuple[Floats, Floats], width: int, own: bool, other: bool
    ) -> None: ...
