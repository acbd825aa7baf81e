"""Word vectors from the built-in network."""

import numpy as np

from paraext.base.arrays import Floats, starts_of, unit_rows
from paraext.encoders import Encoded
from paraext.model.batches import Batch
from paraext.model.sentences import Reading
from paraext.network.reading import builtin_network

HEAD_SHARE = 0.3


class BuiltinEncoder:
    """The built-in network as an encoder. A sentence is the sum of its words."""

    def __init__(self) -> None:
        self._network = builtin_network()
        self.revision = self._network.revision

    def encode(self, batch: Batch, *, words: bool) -> Encoded:
        """Compute unit vectors of the sentences and, on request, of their words."""
        readings = self._network.readings(batch.sentences)
        sums = np.array([reading.vectors.sum(0) for reading in readings])
        return Encoded(unit_rows(sums), _with_heads(readings) if words else None)


def _with_heads(readings: list[Reading]) -> list[Floats]:
    """Mix each word's vector with its head's, which tells one "the" or "of" from another."""
    starts = starts_of([len(reading.vectors) for reading in readings])
    vectors = np.concatenate([reading.vectors for reading in readings])
    heads = np.array([head for reading in readings for head in reading.parse.heads], np.int64)
    of_heads = vectors[heads + starts[:-1].repeat(np.diff(starts))]
    of_heads[heads < 0] = 0
    return np.split(unit_rows(vectors + HEAD_SHARE * of_heads), starts[1:-1])
