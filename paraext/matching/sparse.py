"""Sparse vectors, for the products that SciPy has no quick way to take: a dense block of
the Gram matrix, chosen cells of it, and how much of one row another covers."""

from typing import NamedTuple

import numpy as np

from paraext import _sparse
from paraext.base.arrays import Floats, Ids, Ints


class SparseRows(NamedTuple):
    """A CSR matrix: row i has the `columns` and `values` from starts[i] to starts[i + 1]."""

    starts: Ints
    columns: Ids
    values: Floats
    width: int

    @classmethod
    def of(cls, rows: Ints, columns: Ints, values: Floats, size: int) -> "SparseRows":
        """Make a square matrix from its entries in any order, with no cell given twice."""
        # Each entry as a row of its own, whose column is its true row.
        starts, order, sorted_values = _sparse.transpose(
            np.arange(len(rows) + 1), rows.astype(np.int32), values, size
        )
        return cls(starts, columns.astype(np.int32)[order], sorted_values, size)

    def transposed(self) -> "SparseRows":
        return SparseRows(*_sparse.transpose(*self), len(self.starts) - 1)

    def lifted_block(self, transposed: "SparseRows", rows: slice, others: slice) -> Floats:
        """Take the dot products, (rows, others), to the power 3/4. `others` has no step."""
        begin, end, _ = others.indices(transposed.width)
        row_numbers = np.arange(*rows.indices(transposed.width))
        return _sparse.block(*self[:3], *transposed[:3], row_numbers, begin, end)

    def pairs(self, left: Ints, right: Ints) -> Floats:
        """Take the dot product of rows left[k] and right[k], for each k."""
        return _sparse.pairs(*self, left, right)

    def covers(self, part_of: Ints, covering: Ints, covered: Ints, reach: int) -> Floats:
        """Measure how much of each covered row the covering one has, and those around it: (2, n).

        Rows are around it if they are within `reach`, and have the same `part_of`.
        """
        return _sparse.covers(*self, part_of, covering, covered, reach)
