"""Sparse vectors, for the two products that SciPy has no quick way to take: a dense block of
the Gram matrix, and chosen cells of it."""

from functools import cached_property

import numpy as np

from paraext import _sparse
from paraext.base.arrays import Floats, Ints, starts_of


class SparseRows:
    """From entries in any order, with no cell given twice."""

    def __init__(self, rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]) -> None:
        self._height, self._width = shape
        self._by_row = _compressed(rows, columns, values, self._height)

    @cached_property
    def _by_column(self) -> tuple[Ints, Ints, Floats]:
        starts, columns, values = self._by_row
        rows = np.repeat(np.arange(self._height), np.diff(starts))
        return _compressed(columns, rows, values, self._width)

    def block(self, rows: slice, others: slice) -> Floats:
        """Each of `rows` times each of `others`, which have no step."""
        begin, end, _ = others.indices(self._height)
        chosen = np.arange(*rows.indices(self._height))
        return _sparse.block(*self._by_row, *self._by_column, chosen, begin, end)

    def pairs(self, left: Ints, right: Ints) -> Floats:
        return _sparse.pairs(*self._by_row, self._width, left, right)


def _compressed(major: Ints, minor: Ints, values: Floats, size: int) -> tuple[Ints, Ints, Floats]:
    # NumPy sorts 16-bit keys by radix.
    order = np.argsort(major.astype(np.uint16) if size < 1 << 16 else major, kind="stable")
    starts = starts_of(np.bincount(major, minlength=size))
    return starts, minor[order], values[order].astype(np.float32)
