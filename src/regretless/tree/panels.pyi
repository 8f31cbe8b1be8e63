from regretless.core.arrays import Floats, Ints
from regretless.tree.payoffs import Payoffs

class PanelMatrix(Payoffs):
    def __init__(self, rows: Ints, columns: Ints, amounts: Floats, spare: int) -> None: ...
