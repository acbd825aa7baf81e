"""The compiled kernels, on NumPy arrays, for any kind of sequence.

Scores are maximised and `gap` is a cost that is subtracted. Spans are half-open. Every kernel
releases the GIL. `PARAEXT_SIMD=portable` in the environment turns AVX2 off; results are the same.
"""

import math
import operator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from paraext import _pairwise, _progressive, _signal
from paraext.base import simd
from paraext.base.arrays import Floats, Ints, starts_of

__all__ = [
    "MultipleAlignment",
    "PairwiseAlignment",
    "common_substrings",
    "needleman_wunsch",
    "positive_runs",
    "progressive",
    "smooth",
]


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


def needleman_wunsch(scores: ArrayLike, gap: float = 0.0) -> PairwiseAlignment:
    """Align two sequences globally, given the score of matching each item with each.

    Sums are taken in float32 for a float32 matrix and in float64 otherwise. A match that scores
    no more than its two gaps is not made. Of equal matches, the earlier row and the later
    column win; between two matches, the unmatched columns come before the unmatched rows.

    >>> score, path = needleman_wunsch([[1, -1, -1], [-1, -1, 1]], gap=0.25)
    >>> score, path.tolist()
    (1.75, [[0, 0], [-1, 1], [1, 2]])
    """
    matrix = _as_matrix(scores)
    score, path = _pairwise.align(matrix, _check_gap(gap), simd.AVX2)
    return PairwiseAlignment(_check_score(score, matrix), path)


def progressive(scores: ArrayLike, lengths: ArrayLike, gap: float = 0.0) -> MultipleAlignment:
    """Align many sequences by merging profiles along a guide tree.

    `scores` is square over all documents laid end to end, and the blocks above the diagonal
    are the ones that count. Each pair of cells in a row adds its score, or costs `gap` if just
    one of them is a gap. The guide tree is average linkage on the pairwise optima per item, so
    the order of the documents matters only where scores tie.

    >>> letters = np.array(list("abc" "ac" "bc"))
    >>> progressive(np.where(letters[:, None] == letters, 1, -1), [3, 2, 2]).rows.tolist()
    [[0, 0, -1], [1, -1, 0], [2, 1, 1]]
    """
    matrix = _as_matrix(scores)
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"scores must be square, not of shape {matrix.shape}")
    starts = _as_starts(lengths, len(matrix))
    if len(starts) < 2:
        raise ValueError("lengths must name at least one document")
    score, rows = _progressive.align(matrix, starts, _check_gap(gap), simd.AVX2)
    return MultipleAlignment(_check_score(score, matrix), rows)


def common_substrings(a: ArrayLike, b: ArrayLike, *, lengths: ArrayLike | None = None) -> Ints:
    """Take the longest common substring of two sequences of ids, then the next, until none is left.

    Returns a row (start in a, start in b, length) for each, in the order taken. No item is used
    twice, and substrings may cross. Ties go to the earliest start in `a`, then in `b`. For a
    batch, lay the sequences end to end and give `lengths`, pairs × 2.

    >>> common_substrings([1, 2, 3, 4], [4, 9, 1, 2]).tolist()
    [[0, 2, 2], [3, 0, 1]]
    """
    ids_a, ids_b = _as_integers(a, "a"), _as_integers(b, "b")
    sizes = np.asarray([[len(ids_a), len(ids_b)]] if lengths is None else lengths)
    if sizes.ndim != 2 or sizes.shape[1] != 2:
        raise ValueError(f"lengths must be pairs × 2, not of shape {sizes.shape}")
    return _signal.common_substrings(
        ids_a, _as_starts(sizes[:, 0], len(ids_a)), ids_b, _as_starts(sizes[:, 1], len(ids_b))
    )


def smooth(signal: ArrayLike, window: int = 5, *, lengths: ArrayLike | None = None) -> Floats:
    """Average each value with its neighbours; at either end the window shrinks.

    For a batch, lay the signals end to end and give their `lengths`.

    >>> smooth([3, 0, 0, 6], window=3).tolist()
    [1.5, 1.0, 2.0, 3.0]
    """
    if operator.index(window) < 1 or window % 2 == 0:
        raise ValueError(f"window must be odd and positive, not {window}")
    values, starts = _as_signals(signal, lengths)
    return _signal.smooth(values, starts, min(window // 2, len(values)))


def positive_runs(signal: ArrayLike, *, lengths: ArrayLike | None = None) -> Ints:
    """Return a row (start, end) for each longest stretch of values above 0.

    Batches are as in `smooth`.

    >>> positive_runs([1, 2, 0, 3]).tolist()
    [[0, 2], [3, 4]]
    """
    return _signal.positive_runs(*_as_signals(signal, lengths))


def _as_array(values: ArrayLike, name: str, dimensions: int, kinds: str) -> np.ndarray:
    """Convert to an array, and check its dimensions and that its `dtype.kind` is among `kinds`."""
    array = np.asarray(values)
    if array.ndim != dimensions:
        raise ValueError(f"{name} must be {dimensions}-dimensional, not of shape {array.shape}")
    if array.dtype.kind not in kinds and array.size:
        wanted = "real numbers" if "f" in kinds else "integers"
        raise ValueError(f"{name} must hold {wanted}, not {array.dtype}")
    return array


def _as_matrix(scores: ArrayLike) -> Floats:
    array = _as_array(scores, "scores", 2, "fiub")
    return np.require(array, np.float32 if array.dtype.char == "f" else np.float64, ("C", "A"))


def _as_integers(values: ArrayLike, name: str) -> Ints:
    return np.require(_as_array(values, name, 1, "iu"), np.int64, ("C", "A"))


def _as_signals(signal: ArrayLike, lengths: ArrayLike | None) -> tuple[Floats, Ints]:
    """Return the checked values of a batch of signals, and where each signal starts."""
    values = np.require(_as_array(signal, "signal", 1, "fiub"), np.float64, ("C", "A"))
    if not np.isfinite(values).all():
        raise ValueError("signal must not hold NaN or infinity")
    return values, _as_starts([len(values)] if lengths is None else lengths, len(values))


def _as_starts(lengths: ArrayLike, total: int) -> Ints:
    """Check that the lengths add up to `total`, and return their `starts_of`."""
    sizes = _as_integers(lengths, "lengths")
    starts = starts_of(sizes)
    if starts[-1] != total or ((sizes < 0) | (sizes > total)).any():
        raise ValueError(f"lengths must add up to {total} and not be negative: {sizes}")
    return starts


def _check_gap(gap: float) -> float:
    if not math.isfinite(gap):
        raise ValueError(f"gap must be finite, not {gap}")
    return float(gap)


def _check_score(score: float, matrix: Floats) -> float:
    """Return the score if it is finite, and otherwise raise an error that names the cause."""
    if math.isfinite(score):
        return score
    if np.isfinite(matrix).all():
        raise ValueError(f"scores and gap are too large to add up in {matrix.dtype}")
    raise ValueError("scores must not hold NaN or infinity")
