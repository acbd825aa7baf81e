"""Array types, and the layout of many sequences end to end that the kernels share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Ids = NDArray[np.int32]
Bools = NDArray[np.bool_]


def starts_of(lengths: Sequence[int] | Ints | NDArray[np.bool_]) -> Ints:
    """Return where each of n sequences starts when laid end to end, and then the total (n + 1)."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:], dtype=np.int64)
    return starts


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Concatenate `range(start, start + size)` for each start and size."""
    return np.repeat(starts - starts_of(sizes)[:-1], sizes) + np.arange(sizes.sum())


def unit_rows(vectors: Floats) -> Floats:
    """Scale the rows of a matrix to length 1. Rows of zeros stay as they are."""
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    scaled: Floats = vectors / np.maximum(norms, 1e-12)[:, None]
    return scaled
