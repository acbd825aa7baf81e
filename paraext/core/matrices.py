"""Alignment by a matrix of scores. In each kernel, a score of -inf forbids its pair."""

from enum import IntEnum
from typing import NamedTuple

from numpy.typing import ArrayLike

from paraext import _affine, _pairwise, _progressive
from paraext.base import simd
from paraext.base.arrays import Floats, Ints
from paraext.core.arguments import as_matrix, as_starts, check_cost, check_gap, check_score


class Mode(IntEnum):
    """What a pairwise alignment must cover. pyext/_affine.pyx has the same order."""

    GLOBAL = 0
    FREE_ENDS = 1
    LOCAL = 2


class PairwiseAlignment(NamedTuple):
    """An alignment of two sequences, and its score.

    `path` is k × 2: a row's and a column's index at each step, or -1 for a gap.
    """

    score: float
    path: Ints


class MultipleAlignment(NamedTuple):
    """An alignment of many sequences, and its score.

    `rows` is rows × documents: an index within the document, or -1 for a gap.
    """

    score: float
    rows: Ints


def needleman_wunsch(
    scores: ArrayLike, gap: float = 0.0, *, extend: float | None = None, free_ends: bool = False
) -> PairwiseAlignment:
    """Align two sequences globally, given the score of matching each item with each.

    A gap's first item costs `gap`, and each further one `extend`, which is by default the same.
    With `free_ends`, a gap before or after either sequence costs nothing.

    Sums are taken in float32 for a float32 matrix and in float64 otherwise. A match that scores
    no more than its two gaps is not made. Of equal matches, the earlier row and the later
    column win; between two matches, the unmatched columns come before the unmatched rows.

    >>> score, path = needleman_wunsch([[1, -1, -1], [-1, -1, 1]], gap=0.25)
    >>> score, path.tolist()
    (1.75, [[0, 0], [-1, 1], [1, 2]])
    """
    matrix = as_matrix(scores)
    if free_ends or extend not in (None, gap):
        return gotoh(matrix, None, gap, extend, Mode.FREE_ENDS if free_ends else Mode.GLOBAL)
    score, path = _pairwise.align(matrix, check_gap(gap), simd.AVX2)
    return PairwiseAlignment(check_score(score, matrix), path)


def smith_waterman(
    scores: ArrayLike, gap: float = 0.0, *, extend: float | None = None
) -> PairwiseAlignment:
    """Find the two stretches of two sequences that align best, with gaps as `needleman_wunsch` has.

    The path starts and ends with a match, and is empty if no score is above 0. Of equal
    alignments, the one that ends first wins.

    >>> score, path = smith_waterman([[-1, -1, -1], [-1, 2, -1], [-1, -1, 1]], gap=1)
    >>> score, path.tolist()
    (3.0, [[1, 1], [2, 2]])
    """
    return gotoh(as_matrix(scores), None, gap, extend, Mode.LOCAL)


def gotoh(
    table: Floats, ids: tuple[Ints, Ints] | None, gap: float, extend: float | None, mode: Mode
) -> PairwiseAlignment:
    """Align two sequences of `ids` into the table's rows and columns, or else those themselves.

    With an empty table, equal ids score 1 and others 0.
    """
    gap = check_cost(gap, "gap")
    extend = gap if extend is None else check_cost(extend, "extend")
    rows, columns = ids or (None, None)
    score, path = _affine.align(table, rows, columns, gap, extend, mode, simd.AVX2)
    return PairwiseAlignment(check_score(score, table), path)


def progressive(scores: ArrayLike, lengths: ArrayLike, gap: float = 0.0) -> MultipleAlignment:
    """Align many sequences by merging profiles along a guide tree.

    `scores` is square over all documents laid end to end, and the blocks above the diagonal
    are the ones that count. Each pair of cells in a row adds its score, or costs `gap` if just
    one of them is a gap. The guide tree is average linkage on the pairwise optima per item, so
    the order of the documents matters only where scores tie.

    >>> import numpy as np
    >>> letters = np.array(list("abc" "ac" "bc"))
    >>> progressive(np.where(letters[:, None] == letters, 1, -1), [3, 2, 2]).rows.tolist()
    [[0, 0, -1], [1, -1, 0], [2, 1, 1]]
    """
    matrix = as_matrix(scores)
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"scores must be square, not of shape {matrix.shape}")
    starts = as_starts(lengths, len(matrix))
    if len(starts) < 2:
        raise ValueError("lengths must name at least one document")
    score, rows = _progressive.align(matrix, starts, check_gap(gap), simd.AVX2)
    return MultipleAlignment(check_score(score, matrix), rows)
