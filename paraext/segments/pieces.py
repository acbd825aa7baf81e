"""How well the words of two documents match, by the inner states of a multilingual encoder."""

from collections.abc import Sequence

import numpy as np

from paraext.base.arrays import Floats, Ints, starts_of, unit_rows

SHARPNESS, NEUTRAL = 25, 0.25


class WordVectors:
    """Each side has an array for each sentence. Its mean, which is mostly its language, goes."""

    def __init__(self, *sides: Sequence[Floats]) -> None:
        self._sides = sides
        self.misses = [np.array(list(map(len, own)), float) for own in sides]
        self._means = [
            np.float32(sum(words.sum(0, np.float64) for words in own) / max(sizes.sum(), 1))
            for own, sizes in zip(sides, self.misses, strict=True)
        ]

    def strengths(self, rows: slice, columns: slice) -> list[tuple[Floats, Ints]]:
        chosen = self._sides[0][rows], self._sides[1][columns]
        a, b = (
            unit_rows(np.concatenate(own) - m) for own, m in zip(chosen, self._means, strict=True)
        )
        cosines, starts = a @ b.T, [starts_of(list(map(len, own))) for own in chosen]
        return [(_best(cosines, starts[1]), starts[0]), (_best(cosines.T, starts[0]), starts[1])]


def _best(cosines: Floats, starts: Ints) -> Floats:
    """For each word, from its closest word in each of the other side's sentences."""
    found = np.zeros((len(cosines), len(starts) - 1), np.float32)
    if len(worded := np.flatnonzero(np.diff(starts))):
        closest = np.maximum.reduceat(cosines, starts[worded], axis=1)
        found[:, worded] = np.exp(SHARPNESS * (closest - NEUTRAL))
    return found
