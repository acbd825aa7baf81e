"""Each document's nearest others by tf-idf, at a cost that does not grow with the pile."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from paraext.base.arrays import Floats, Ints, starts_of
from paraext.grouping.terms import COLUMNS, Terms
from paraext.matching.sparse import SparseRows

QUERY_STEMS = 48  # A document is looked up by so many of its heaviest stems,
POSTINGS = 48  # and a stem lists so many documents, in which it weighs most.
SHORTLIST, NEAREST = 24, 10  # Others whose whole cosine is taken, and those that then stay.
UNSEEN = 20  # Documents that a pile is taken to have besides, so that a pile of two has rare stems.
# The share of the pile that a stem counts as being in, at most. One story may fill the pile.
COMMONEST = 0.1
BLOCK = 1_000  # Documents that are looked up at once.


class Neighbours(NamedTuple):
    """Pairs of documents, (pairs, 2), the lower number first, from the most alike down."""

    pairs: Ints
    cosines: Floats


def tf_idf(documents: list[Terms]) -> csr_array:
    """Weigh the documents' terms by tf-idf: (documents, COLUMNS), in unit rows."""
    columns = np.concatenate([terms.columns for terms in documents])
    frequencies = np.bincount(columns, minlength=COLUMNS)
    pile = len(documents) + UNSEEN
    rarity = np.log(pile / np.clip(frequencies, 1, COMMONEST * pile), dtype=np.float32)
    rows = ((1 + np.log(terms.counts)) * rarity[terms.columns] for terms in documents)
    values = np.concatenate([row / np.sqrt(np.square(row).sum()) for row in rows])
    starts = starts_of([len(terms.columns) for terms in documents]).astype(np.int32)
    return csr_array((values, columns, starts), (len(documents), COLUMNS))


def find_neighbours(vectors: csr_array) -> Neighbours:
    """Find the nearest others of each row of (documents, COLUMNS), by a pruned inverted index."""
    count = vectors.shape[0]
    shared = np.bincount(vectors.indices, minlength=COLUMNS) > 1
    queries = []
    for block in _blocks(vectors):
        block.data *= shared[block.indices]
        block.eliminate_zeros()
        queries.append(_heaviest(block, QUERY_STEMS))
    index = _heaviest(vstack(queries).T.tocsr(), POSTINGS)
    keys, values = [], []
    for number, block in enumerate(queries):
        offset = number * BLOCK
        shortlist = _heaviest(block @ index, SHORTLIST + 1)
        shortlist.data = cosines(
            vectors, _rows_of(shortlist) + offset, shortlist.indices.astype(int)
        )
        nearest = _heaviest(shortlist, NEAREST + 1)
        a, b = np.sort([_rows_of(nearest) + offset, nearest.indices], 0)
        keys.append((a * count + b)[a != b])
        values.append(nearest.data[a != b])
    distinct, first = np.unique(np.concatenate(keys), return_index=True)
    pair_cosines = np.concatenate(values)[first]
    order = np.argsort(-pair_cosines, kind="stable")
    return Neighbours(np.stack(np.divmod(distinct[order], count), 1), pair_cosines[order])


def cosines(vectors: csr_array, a: Ints, b: Ints) -> Floats:
    """Take the cosine of the unit rows a[k] and b[k], for each k."""
    starts, columns = vectors.indptr.astype(np.int64), vectors.indices.astype(np.int32, copy=False)
    return SparseRows(starts, columns, vectors.data, COLUMNS).pairs(a, b)


def _blocks(matrix: csr_array) -> Iterator[csr_array]:
    return (matrix[start : start + BLOCK].copy() for start in range(0, matrix.shape[0], BLOCK))


def _rows_of(matrix: csr_array) -> Ints:
    """Return the row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _heaviest(matrix: csr_array, count: int) -> csr_array:
    """Keep each row's `count` highest values, which are positive. Of equal ones, the first stay."""
    keep = np.ones(matrix.nnz, bool)
    sizes = np.diff(matrix.indptr)
    for row in np.flatnonzero(sizes > count).tolist():
        entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
        values = matrix.data[entries]
        cutoff = np.partition(values, -count)[-count]
        above = values > cutoff
        ties = np.flatnonzero(values == cutoff)[: count - above.sum()]
        keep[entries] = above
        keep[entries][ties] = True
    starts = starts_of(np.minimum(sizes, count)).astype(np.int32)
    return csr_array((matrix.data[keep], matrix.indices[keep], starts), matrix.shape)
