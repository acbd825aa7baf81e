"""Checking the kernels' arguments, and converting them to the arrays that they take."""

import math
from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from paraext.base.arrays import Floats, Ints, starts_of


def as_array(values: ArrayLike, name: str, dimensions: int, kinds: str) -> np.ndarray:
    """Convert to an array, and check its dimensions and that its `dtype.kind` is among `kinds`."""
    array = np.asarray(values)
    if array.ndim != dimensions:
        raise ValueError(f"{name} must be {dimensions}-dimensional, not of shape {array.shape}")
    if array.dtype.kind not in kinds and array.size:
        wanted = "real numbers" if "f" in kinds else "integers"
        raise ValueError(f"{name} must hold {wanted}, not {array.dtype}")
    return array


def as_matrix(scores: ArrayLike) -> Floats:
    array = as_array(scores, "scores", 2, "fiub")
    return np.require(array, np.float32 if array.dtype.char == "f" else np.float64, ("C", "A"))


def as_integers(values: ArrayLike, name: str) -> Ints:
    return np.require(as_array(values, name, 1, "iu"), np.int64, ("C", "A"))


def as_starts(lengths: ArrayLike, total: int) -> Ints:
    """Check that the lengths add up to `total`, and return their `starts_of`."""
    sizes = as_integers(lengths, "lengths")
    starts = starts_of(sizes)
    if starts[-1] != total or ((sizes < 0) | (sizes > total)).any():
        raise ValueError(f"lengths must add up to {total} and not be negative: {sizes}")
    return starts


def numbered(items: Iterable[Hashable], numbers: dict[Hashable, int]) -> Ints:
    """Give each item its number. One that is new gets the next, and is added to `numbers`."""
    return np.array([numbers.setdefault(item, len(numbers)) for item in items], np.int64)


def check_gap(gap: float, name: str = "gap") -> float:
    if not math.isfinite(gap):
        raise ValueError(f"{name} must be finite, not {gap}")
    return float(gap)


def check_cost(cost: float, name: str) -> float:
    """Refuse a cost below 0, which is likely a score in another library's convention."""
    if check_gap(cost, name) < 0:
        raise ValueError(f"{name} is a cost that is subtracted, and must not be negative: {cost}")
    return float(cost)


def check_score(score: float, matrix: Floats) -> float:
    """Return the score if it is finite, and otherwise raise an error that names the cause."""
    if math.isfinite(score):
        return score
    if (matrix < np.inf).all():
        raise ValueError(f"scores and gap are too large to add up in {matrix.dtype}")
    raise ValueError("scores must not hold NaN or infinity, but for -inf, which forbids a pair")
