"""Sparse vectors, for the two products that SciPy has no quick way to take: a dense block of
the Gram matrix, and chosen cells of it."""

from typing import NamedTuple

import numpy as np

from paraext import _sparse
from paraext.base.arrays import Floats, Ids, Ints


class SparseRows(NamedTuple):
    starts: Ints
    columns: Ids
    values: Floats
    width: int

    @classmethod
    def of(cls, rows: Ints, columns: Ints, values: Floats, size: int) -> "SparseRows":
        """A square matrix from its entries in any order, with no cell given twice."""
        # Each entry as a row of its own, whose column is its true row.
        starts, order, own = _sparse.transpose(
            np.arange(len(rows) + 1), rows.astype(np.int32), values, size
        )
        return cls(starts, columns.astype(np.int32)[order], own, size)

    def transposed(self) -> "SparseRows":
        return SparseRows(*_sparse.transpose(*self), len(self.starts) - 1)

    def lifted_block(self, transposed: "SparseRows", rows: slice, others: slice) -> Floats:
        """Each of `rows` times each of `others`, which have no step, to the power 3/4."""
        begin, end, _ = others.indices(transposed.width)
        chosen = np.arange(*rows.indices(transposed.width))
        return _sparse.block(*self[:3], *transposed[:3], chosen, begin, end)

    def pairs(self, left: Ints, right: Ints) -> Floats:
        return _sparse.pairs(*self, left, right)
