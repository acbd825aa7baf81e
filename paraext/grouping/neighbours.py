"""Each document's nearest others by tf-idf, at a cost that does not grow with the pile."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from paraext.base.arrays import Floats, Ints, starts_of
from paraext.grouping.terms import COLUMNS, Terms
from paraext.matching.sparse import SparseRows

ASKED = 48  # A document is looked up by so many of its heaviest stems,
LISTED = 48  # and a stem lists so many documents, in which it weighs most.
SHORTLIST, NEAREST = 24, 10
UNSEEN = 20  # Documents that a pile is taken to have besides, so that a pile of two has rare stems.
BLOCK = 1_000


class Neighbours(NamedTuple):
    """Pairs of documents, the lower number first, from the most alike down."""

    pairs: Ints
    cosines: Floats


def weighted(terms: list[Terms]) -> csr_array:
    """A unit row for each document."""
    columns = np.concatenate([own.columns for own in terms])
    holders = np.bincount(columns, minlength=COLUMNS)
    rarity = np.log((len(terms) + UNSEEN) / np.maximum(holders, 1), dtype=np.float32)
    rows = ((1 + np.log(own.counts)) * rarity[own.columns] for own in terms)
    values = np.concatenate([row / np.sqrt(np.square(row).sum()) for row in rows])
    starts = starts_of([len(own.columns) for own in terms]).astype(np.int32)
    return csr_array((values, columns, starts), (len(terms), COLUMNS))


def neighbours(vectors: csr_array) -> Neighbours:
    count = vectors.shape[0]
    shared = np.bincount(vectors.indices, minlength=COLUMNS) > 1
    asked = []
    for block in _blocks(vectors):
        block.data *= shared[block.indices]
        block.eliminate_zeros()
        asked.append(_heaviest(block, ASKED))
    index = _heaviest(vstack(asked).T.tocsr(), LISTED)
    keys, values = [], []
    for number, block in enumerate(asked):
        found = _heaviest(block @ index, SHORTLIST + 1)
        found.data = cosines(vectors, _owners(found) + number * BLOCK, found.indices.astype(int))
        found = _heaviest(found, NEAREST + 1)
        a, b = np.sort([_owners(found) + number * BLOCK, found.indices], 0)
        keys.append((a * count + b)[a != b])
        values.append(found.data[a != b])
    distinct, first = np.unique(np.concatenate(keys), return_index=True)
    alike = np.concatenate(values)[first]
    order = np.argsort(-alike, kind="stable")
    return Neighbours(np.stack(np.divmod(distinct[order], count), 1), alike[order])


def cosines(vectors: csr_array, a: Ints, b: Ints) -> Floats:
    starts, columns = vectors.indptr.astype(np.int64), vectors.indices.astype(np.int32, copy=False)
    return SparseRows(starts, columns, vectors.data, COLUMNS).pairs(a, b)


def _blocks(matrix: csr_array) -> Iterator[csr_array]:
    return (matrix[start : start + BLOCK].copy() for start in range(0, matrix.shape[0], BLOCK))


def _owners(matrix: csr_array) -> Ints:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _heaviest(matrix: csr_array, most: int) -> csr_array:
    """So many of each row's values, which are positive. Of equal ones, the first stay."""
    kept, sizes = np.ones(matrix.nnz, bool), np.diff(matrix.indptr)
    for row in np.flatnonzero(sizes > most).tolist():
        own = slice(matrix.indptr[row], matrix.indptr[row + 1])
        values = matrix.data[own]
        least = np.partition(values, -most)[-most]
        kept[own] = above = values > least
        kept[own][np.flatnonzero(values == least)[: most - above.sum()]] = True
    starts = starts_of(np.minimum(sizes, most)).astype(np.int32)
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), matrix.shape)
