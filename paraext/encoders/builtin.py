"""Word vectors from the built-in network."""

import numpy as np

from paraext.base.arrays import unit_rows
from paraext.encoders import Encoded
from paraext.model.batches import Batch
from paraext.network.reading import builtin_network


class BuiltinEncoder:
    """The built-in network as an encoder. A sentence is the sum of its words."""

    def __init__(self) -> None:
        self._network = builtin_network()
        self.revision = self._network.revision

    def encode(self, batch: Batch, *, words: bool) -> Encoded:
        """Compute unit vectors of the sentences and, on request, of their words."""
        readings = self._network.readings(batch.sentences)
        word_vectors = [reading.vectors for reading in readings]
        sums = np.array([vectors.sum(0) for vectors in word_vectors])
        return Encoded(unit_rows(sums), word_vectors if words else None)
