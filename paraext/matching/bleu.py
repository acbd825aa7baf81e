"""Sentence BLEU between all sentences at once, as sparse products."""

from collections import Counter

import numpy as np

from paraext.base.arrays import Floats, starts_of
from paraext.model.batches import Batch

MAX_N = 4  # The longest n-grams that count.


class Bleu:
    """The similarity of the paper's BLEU baselines (Regneri & Wang, section 6.1).

    It is the mean of both directions of BLEU, with 1 added to the 2- to 4-gram counts.
    """

    def __init__(self, batch: Batch, vectors: Floats | None = None) -> None:
        from scipy.sparse import csr_array

        sentences = [sentence.forms for sentence in batch.sentences]
        self._lengths = np.array([len(words) for words in sentences], np.float32) * batch.has_words
        self._ngrams = []  # For each n, a matrix of (sentences, n-grams).
        for n in range(1, MAX_N + 1):
            # The second "the" of a sentence is a column of its own, so a product clips the counts.
            column_of: dict[tuple[tuple[str, ...], int], int] = {}
            columns = [
                column_of.setdefault((ngram, repeat), len(column_of))
                for words in sentences
                for ngram, count in Counter(
                    zip(*(words[k:] for k in range(n)), strict=False)
                ).items()
                for repeat in range(count)
            ]
            starts = starts_of([max(len(words) - n + 1, 0) for words in sentences])
            ones = np.ones(len(columns), np.float32)
            self._ngrams.append(
                csr_array((ones, columns, starts), (len(sentences), len(column_of)))
            )

    def __call__(self, rows: slice, columns: slice) -> Floats:
        a, b = self._lengths[rows, None], self._lengths[None, columns]
        matches = np.minimum(a, 1) * np.minimum(b, 1)
        for n, ngrams in enumerate(self._ngrams, 1):
            matches *= (ngrams[rows] @ ngrams[columns].T).toarray() + (n > 1)
        scores: Floats = matches ** (1 / MAX_N) * (_scale(a, b) + _scale(b, a)) / 2
        return scores


def _scale(length: Floats, reference_length: Floats) -> Floats:
    """Divide the brevity penalty by the geometric mean of a candidate's n-gram counts."""
    length = np.maximum(length, 1)
    totals = length * np.prod([np.maximum(length - n, 0) + 1 for n in range(1, MAX_N)], axis=0)
    scale: Floats = np.exp(np.minimum(1 - reference_length / length, 0)) / totals ** (1 / MAX_N)
    return scale
