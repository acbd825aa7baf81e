"""How well the words of two documents match, by the inner states of a multilingual encoder."""

from collections.abc import Sequence

import numpy as np

from paraext.base.arrays import Floats, Ints, starts_of, unit_rows

SHARPNESS, NEUTRAL = 25, 0.25  # A strength is exp(SHARPNESS * (cosine - NEUTRAL)).


class WordVectors:
    """Word vectors as `WordEvidence` for a lattice.

    Each side has an array of (words, dimensions) for each sentence. A side's mean, which is
    mostly its language, is subtracted.
    """

    def __init__(self, *sides: Sequence[Floats]) -> None:
        self._sides = sides
        self.misses = [np.array(list(map(len, side)), float) for side in sides]
        self._means = [
            np.float32(sum(words.sum(0, np.float64) for words in side) / max(sizes.sum(), 1))
            for side, sizes in zip(sides, self.misses, strict=True)
        ]

    def strengths(self, rows: slice, columns: slice) -> list[tuple[Floats, Ints]]:
        """Match each side's words in the other's sentences; see `WordEvidence`."""
        a, b = self._sides[0][rows], self._sides[1][columns]
        a_words = unit_rows(np.concatenate(a) - self._means[0])
        b_words = unit_rows(np.concatenate(b) - self._means[1])
        cosines = a_words @ b_words.T
        a_starts, b_starts = starts_of(list(map(len, a))), starts_of(list(map(len, b)))
        return [
            (_strengths(cosines, b_starts), a_starts),
            (_strengths(cosines.T, a_starts), b_starts),
        ]


def _strengths(cosines: Floats, starts: Ints) -> Floats:
    """Weigh each word by its closest in each sentence of the other side: (words, sentences)."""
    strengths = np.zeros((len(cosines), len(starts) - 1), np.float32)
    with_words = np.flatnonzero(np.diff(starts))
    if len(with_words):
        closest = np.maximum.reduceat(cosines, starts[with_words], axis=1)
        strengths[:, with_words] = np.exp(SHARPNESS * (closest - NEUTRAL))
    return strengths
