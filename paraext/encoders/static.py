"""Sentence and word vectors from a table with a row for each word piece. No transformer runs."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from paraext import _terms
from paraext._memo import BytesMemo
from paraext.base import simd
from paraext.base.arrays import Floats, starts_of, unit_rows
from paraext.encoders import Encoded
from paraext.encoders.piece_table import load_table
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from paraext.text.chunks import Ragged, Texts, end_to_end

ID_BYTES = 4


class StaticEncoder:
    """The static table as an encoder.

    A sentence is the sum of its distinct pieces, each weighed by its rarity in English.
    """

    def __init__(self, source: str) -> None:
        self._table = table = load_table(source)
        self.revision = table.revision
        # Word pieces never cross a space, so a chunk between spaces can be cut once for all.
        self._pieces = BytesMemo(table.tokenizer.packed_pieces)

    def encode(self, batch: Batch, *, words: bool) -> Encoded:
        """Compute unit vectors of the sentences and, on request, of their words."""
        sentence_chunks, chunks = batch.chunks
        pieces = sentence_chunks.through(self._pieces_of(chunks), len(self._table.weights))
        return Encoded(self._pool(pieces), self._word_vectors(batch.sentences) if words else None)

    def _word_vectors(self, sentences: Sequence[Sentence]) -> list[Floats]:
        forms = (form.encode() for sentence in sentences for form in sentence.forms)
        vectors = self._pool(self._pieces_of(end_to_end(forms)))
        starts = starts_of([len(sentence.forms) for sentence in sentences])
        return [vectors[start:end] for start, end in pairwise(starts.tolist())]

    def _pieces_of(self, chunks: Texts) -> Ragged:
        ids, starts = chunks.mapped(self._pieces)
        return Ragged(np.frombuffer(ids, np.int32), starts // ID_BYTES)

    def _pool(self, pieces: Ragged) -> Floats:
        """Sum each row's pieces into a unit vector: (rows, dimensions)."""
        return unit_rows(_terms.pool(*pieces, self._table.rows, self._table.weights, simd.AVX2))
