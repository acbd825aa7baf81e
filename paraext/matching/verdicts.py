"""A reviewer's verdicts as evidence, which the links around them follow."""

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.matching.similarity import Comparison
from paraext.model.verdicts import PositionVerdicts

ACCEPTED, REJECTED = 1.0, -1.0  # Similarities.


def with_verdicts(compare: Comparison, size: int, verdicts: PositionVerdicts) -> Comparison:
    """Make accepted pairs as alike as can be, and rejected ones as unlike.

    `size` is the number of sentences in the group.
    """
    if not verdicts.links:
        return compare
    pairs = np.array(list(verdicts.links))
    a, b = np.vstack([pairs, pairs[:, ::-1]]).T
    values = np.tile(np.where(list(verdicts.links.values()), ACCEPTED, REJECTED), 2)

    def compare_with_verdicts(rows: slice, columns: slice) -> Floats:
        block = compare(rows, columns).copy()
        i, j = _index_in(range(size)[rows], a), _index_in(range(size)[columns], b)
        inside = (i >= 0) & (j >= 0)
        block[i[inside], j[inside]] = values[inside]
        return block

    return compare_with_verdicts


def _index_in(part: range, positions: Ints) -> Ints:
    """Find each position's index in `part`, or -1."""
    index, remainder = np.divmod(positions - part.start, part.step)
    return np.where((remainder == 0) & (index >= 0) & (index < len(part)), index, -1)
