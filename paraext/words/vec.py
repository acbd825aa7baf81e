"""Word links from contextual word vectors, stems and positions."""

from collections.abc import Sequence

import numpy as np

from paraext.sentences import Pair, Sentence
from paraext.words.links import WordLinks

THRESHOLD = 0.45


def align_words(pairs: Sequence[Pair]) -> list[WordLinks]:
    return [_align(a, b) for a, b in pairs]


def _align(a: Sentence, b: Sentence) -> WordLinks:
    from scipy.optimize import linear_sum_assignment

    assert a.word_vectors is not None and b.word_vectors is not None
    cosines = a.word_vectors @ b.word_vectors.T
    own = cosines + 0.2 * (np.array(a.stems, object)[:, None] == np.array(b.stems, object))
    padded = np.pad(own, 1)
    places = [(np.arange(n) + 0.5) / max(n, 1) for n in own.shape]
    scores = own + 0.1 * (padded[:-2, :-2] + padded[2:, 2:])
    scores -= 0.1 * np.abs(places[0][:, None] - places[1])
    i, j = linear_sum_assignment(np.maximum(scores - THRESHOLD, 0), maximize=True)
    i, j = i[scores[i, j] > THRESHOLD], j[scores[i, j] > THRESHOLD]
    strengths = np.minimum(scores[i, j], 1)
    left, right = (np.minimum(cosines.max(axis, initial=0) - 1, 0) for axis in (1, 0))
    left[i] = right[j] = strengths
    return WordLinks(np.stack([i, j], 1), strengths, left, right)
