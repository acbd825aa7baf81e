"""Sentence BLEU between all sentences at once, as sparse products."""

from collections import Counter

import numpy as np

from paraext.base.arrays import Floats, starts_of
from paraext.model.batches import Batch

ORDER = 4


class Bleu:
    """The mean of both directions of BLEU, with 1 added to the 2- to 4-gram counts."""

    def __init__(self, batch: Batch, vectors: Floats | None = None) -> None:
        from scipy.sparse import csr_array

        sentences = batch.sentences
        self._lengths = np.array([len(s.forms) for s in sentences], np.float32) * batch.worded
        self._grams = []
        for n in range(1, ORDER + 1):
            # The second "the" of a sentence is a column of its own, so a product clips the counts.
            numbers: dict[tuple[tuple[str, ...], int], int] = {}
            columns = [
                numbers.setdefault((gram, repeat), len(numbers))
                for s in sentences
                for gram, count in Counter(
                    zip(*(s.forms[k:] for k in range(n)), strict=False)
                ).items()
                for repeat in range(count)
            ]
            starts = starts_of([max(len(s.forms) - n + 1, 0) for s in sentences])
            ones, shape = np.ones(len(columns), np.float32), (len(sentences), len(numbers))
            self._grams.append(csr_array((ones, columns, starts), shape))

    def __call__(self, rows: slice, columns: slice) -> Floats:
        a, b = self._lengths[rows, None], self._lengths[None, columns]
        matches = np.minimum(a, 1) * np.minimum(b, 1)
        for n, grams in enumerate(self._grams):
            matches *= (grams[rows] @ grams[columns].T).toarray() + (n > 0)
        scores: Floats = matches ** (1 / ORDER) * (_scale(a, b) + _scale(b, a)) / 2
        return scores


def _scale(own: Floats, other: Floats) -> Floats:
    """The brevity penalty over the geometric mean of a candidate's n-gram counts."""
    own = np.maximum(own, 1)
    totals = own * np.prod([np.maximum(own - n, 0) + 1 for n in range(1, ORDER)], axis=0)
    scale: Floats = np.exp(np.minimum(1 - other / own, 0)) / totals ** (1 / ORDER)
    return scale
