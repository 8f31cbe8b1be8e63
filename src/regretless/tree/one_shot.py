"""A matrix game in sequence form, made straight from its arrays."""

import numpy as np

from regretless.core.arrays import Arrays, payoff_range
from regretless.core.matrix import MatrixMachine
from regretless.core.policy import Layout
from regretless.core.views import Views
from regretless.tree.dense import DenseMatrix
from regretless.tree.form import SequenceForm


class MatrixForm(SequenceForm):
    def __init__(self, machine: MatrixMachine) -> None:
        self.matrices = machine.matrices
        self.players = self.infosets = len(self.matrices)
        self.size = self.matrices[0].size
        self.largest_payoff, self.constant_sum = payoff_range(self.matrices.reshape(self.players, -1).T)
        self.counts, self.owners = np.array(self.matrices.shape[1:]), np.arange(self.players, dtype=np.uint8)
        self.firsts = np.cumsum([0, *self.counts], dtype=np.int32)
        self.sequences = int(self.firsts[-1])
        self.parents = self.sequences + np.arange(self.players)
        views: Arrays = {
            "keys": self.owners.astype(np.uint64)[:, None],
            "seats": self.owners,
            "firsts": self.firsts,
            "menus": self.firsts[:-1],
            "menu_actions": np.arange(self.sequences, dtype=np.int32),
        }
        self.layout = Layout(Views.from_arrays(views), machine, self.players)
        self.seats = [
            self._seat(player, DenseMatrix(own, self.firsts, player)) for player, own in enumerate(self.matrices)
        ]
