"""The kernels of the paper's fragment extraction: common substrings, smoothing and runs."""

import operator
from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from paraext import _signal
from paraext.base.arrays import Floats, Ints
from paraext.core.arguments import as_array, as_integers, as_starts, numbered


def common_substrings(
    a: Iterable[Hashable], b: Iterable[Hashable], *, lengths: ArrayLike | None = None
) -> Ints:
    """Take the longest common substring of two sequences, then the next, until none is left.

    The items may be anything hashable. Returns a row (start in a, start in b, length) for each
    substring, in the order taken. No item is used twice, and substrings may cross. Ties go to the
    earliest start in `a`, then in `b`. For a batch, lay the sequences end to end and give
    `lengths`, pairs × 2.

    >>> common_substrings([1, 2, 3, 4], [4, 9, 1, 2]).tolist()
    [[0, 2, 2], [3, 0, 1]]
    >>> common_substrings("the old man".split(), "an old man".split()).tolist()
    [[1, 1, 2]]
    """
    ids_a, ids_b = _as_ids(a, b)
    sizes = np.asarray([[len(ids_a), len(ids_b)]] if lengths is None else lengths)
    if sizes.ndim != 2 or sizes.shape[1] != 2:
        raise ValueError(f"lengths must be pairs × 2, not of shape {sizes.shape}")
    return _signal.common_substrings(
        ids_a, as_starts(sizes[:, 0], len(ids_a)), ids_b, as_starts(sizes[:, 1], len(ids_b))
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


def _as_signals(signal: ArrayLike, lengths: ArrayLike | None) -> tuple[Floats, Ints]:
    """Return the checked values of a batch of signals, and where each signal starts."""
    values = np.require(as_array(signal, "signal", 1, "fiub"), np.float64, ("C", "A"))
    if not np.isfinite(values).all():
        raise ValueError("signal must not hold NaN or infinity")
    return values, as_starts([len(values)] if lengths is None else lengths, len(values))


def _as_ids(a: Iterable[Hashable], b: Iterable[Hashable]) -> tuple[Ints, Ints]:
    """Number the items of two sequences alike. Two arrays of integers are their own numbers."""
    if (
        isinstance(a, np.ndarray)
        and isinstance(b, np.ndarray)
        and a.dtype.kind == b.dtype.kind == "i"
    ):
        return as_integers(a, "a"), as_integers(b, "b")
    numbers: dict[Hashable, int] = {}
    try:
        return numbered(a, numbers), numbered(b, numbers)
    except TypeError as error:
        raise ValueError(f"a and b must be sequences of hashable items: {error}") from None
