"""A reviewer's verdicts as evidence, which the links around them follow."""

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.matching.similarity import Comparison
from paraext.model.verdicts import PositionVerdicts

SURE, BARRED = 1.0, -1.0


def with_verdicts(compare: Comparison, size: int, verdicts: PositionVerdicts) -> Comparison:
    """Accepted sentences are as alike as can be, and rejected ones as unlike."""
    if not verdicts.links:
        return compare
    pairs = np.array(list(verdicts.links))
    a, b = np.vstack([pairs, pairs[:, ::-1]]).T
    values = np.tile(np.where(list(verdicts.links.values()), SURE, BARRED), 2)

    def with_anchors(rows: slice, columns: slice) -> Floats:
        block = compare(rows, columns).copy()
        i, j = _within(range(size)[rows], a), _within(range(size)[columns], b)
        inside = (i >= 0) & (j >= 0)
        block[i[inside], j[inside]] = values[inside]
        return block

    return with_anchors


def _within(part: range, positions: Ints) -> Ints:
    index, rest = np.divmod(positions - part.start, part.step)
    return np.where((rest == 0) & (index >= 0) & (index < len(part)), index, -1)
