from regretless.core.arrays import Floats, Ints
from regretless.tree.payoffs import Payoffs

class DenseMatrix(Payoffs):
    def __init__(self, payoffs: Floats, sequences: list[Ints], player: int) -> None: ...
