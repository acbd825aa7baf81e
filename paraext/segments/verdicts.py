"""A reviewer's verdicts on two documents, as the band's course and as scores of steps."""

from collections.abc import Iterator

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.model.verdicts import PositionVerdicts
from paraext.segments.bands import Band, rising

DECISIVE = 60.0  # Finite, so that there is a path even where verdicts contradict each other.


def through(points: Ints, verdicts: PositionVerdicts) -> Ints:
    """A path from corner to corner, bent to pass the accepted pairs that keep their order."""
    starts = [
        key[:: len(key) // 2] for own in verdicts for key, accepted in own.items() if accepted
    ]
    if not starts:
        return points
    chain = np.array([points[0], *rising(list(map(list, starts))), points[-1]])
    after = np.searchsorted(chain[:-1, 0], points[:, 0], "right")
    fits = (chain[after - 1, 1] <= points[:, 1]) & (points[:, 1] <= chain[after, 1])
    return np.unique(np.vstack([points[fits], chain]), axis=0)


def impose(scores: Floats, band: Band, steps: Ints, verdicts: PositionVerdicts) -> None:
    for i, j, step, accepted in _steps(steps, verdicts):
        if i < len(band.first) and band.first[i] <= j <= band.last(i):
            scores[band.offsets[i] + j - band.first[i], step] += DECISIVE if accepted else -DECISIVE


def _steps(steps: Ints, verdicts: PositionVerdicts) -> Iterator[tuple[int, int, int, bool]]:
    """Each step that a verdict is about, after the cell that it ends in."""
    for step, (m, n) in enumerate(steps.tolist()):
        for (top, i, left, j), accepted in verdicts.segments.items():
            if (i - top, j - left) == (m, n):
                yield i, j, step, accepted
        for (a, b), accepted in verdicts.links.items():
            yield from ((a + i + 1, b + j + 1, step, accepted) for i in range(m) for j in range(n))
