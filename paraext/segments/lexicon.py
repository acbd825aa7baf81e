"""Which terms of two documents translate each other, learnt from their own segments."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array, vstack

from paraext.base.arrays import Floats, Ints, ranges, starts_of
from paraext.matching.similarity import Comparison
from paraext.matching.sparse import SparseRows

MOST_SEGMENTS = 20_000
LEAST_SEEN = 3
LEAST_EVIDENCE = 7  # Half of Dunning's G.
# A term is its own translation so often, where both sides have it equally often.
SAME, PRIOR = 0.7, 1.5
SUREST = 0.9


class Lexicon:
    """`terms` are the rows of each document, and `spans` the segments to learn from, if any."""

    def __init__(self, terms: tuple[csr_array, csr_array], spans: Ints) -> None:
        self._terms, spans = terms, spans[:: len(spans) // MOST_SEGMENTS + 1]
        pooled = [_pooled(own, *spans[:, 2 * k :][:, :2].T) for k, own in enumerate(terms)]
        seen, held = ([own.sum(0) for own in both] for both in (pooled, terms))
        together = (pooled[0].T @ pooled[1]).tocsr()
        same = np.flatnonzero(held[0] * held[1])
        learnt = _partners(together, seen[0], seen[1], len(spans))
        self._pairs = pairs = np.hstack([[same, same], learnt[:, learnt[0] != learnt[1]]])
        balance = np.minimum(*held)[same] / np.maximum(*held)[same]
        prior = np.pad(PRIOR * SAME * balance, (0, pairs.shape[1] - len(same)))
        # One sighting is not counted, or a segment would vouch for itself.
        hits = np.maximum(together[*pairs] - 1, 0) + prior if pairs.size else prior
        self._chances = [hits / (np.maximum(seen[k][pairs[k]] - 1, 0) + PRIOR) for k in (0, 1)]
        self._shares = [held[k][pairs[k]] / (terms[k].shape[0] + 10) for k in (0, 1)]
        self._tables, self.misses = zip(*map(self._table, (0, 1)), strict=True)

    def _table(self, side: int) -> tuple[csr_array, Floats]:
        """How much likelier each term is beside each partner, and what it costs to have none."""
        own, other, size = self._pairs[side], self._pairs[1 - side], self._terms[0].shape[1]
        found = np.bincount(own, self._chances[side], size)
        chances = self._chances[side] / np.maximum(found / SUREST, 1)[own]
        missing = 1 - np.minimum(found, SUREST)
        strengths = np.float32(chances / missing[own] / self._shares[1 - side])
        return csr_array((strengths, (own, other)), (size, size)), self._terms[side] @ -np.log(
            missing
        )

    def strengths(self, rows: slice, columns: slice) -> list[tuple[Floats, Ints]]:
        found = []
        for side, (own, others) in enumerate([(rows, columns), (columns, rows)]):
            said = self._terms[side][own]
            block = self._tables[side][said.indices] @ self._terms[1 - side][others].T
            found.append((block.toarray(), said.indptr.astype(np.int64)))
        return found

    def comparison(self) -> Comparison:
        """Of the two documents laid end to end, by the pairs of terms that sentences share."""
        rarity = -np.log(np.maximum(*self._shares))
        weights = np.sqrt(np.minimum(*self._chances) * rarity)
        rows = (
            vstack([t[:, own] for t, own in zip(self._terms, self._pairs, strict=True)]) * weights
        )
        rows = (rows / np.sqrt((rows * rows).sum(1) + 2)[:, None]).tocsr()
        arrays = rows.indptr.astype("i8"), rows.indices.astype("i4"), rows.data.astype("f4")
        vectors = SparseRows(*arrays, rows.shape[1])
        return partial(vectors.lifted_block, vectors.transposed())


def _pooled(terms: csr_array, starts: Ints, ends: Ints) -> csr_array:
    members = ranges(starts, ends - starts)
    shape = len(starts), terms.shape[0]
    runs = csr_array((np.ones(len(members), np.float32), members, starts_of(ends - starts)), shape)
    return (runs @ terms).sign()


def _partners(together: csr_array, a_seen: Floats, b_seen: Floats, total: int) -> Ints:
    """The pairs of terms in which one is the other's best, by how far they meet beyond chance."""
    cells = together.tocoo()
    pairs, both = (
        np.array(cells.coords, np.int64)[:, cells.data >= LEAST_SEEN],
        cells.data[cells.data >= LEAST_SEEN],
    )
    a, b = np.float64(a_seen[pairs[0]]), np.float64(b_seen[pairs[1]])
    table = [(both, a * b), (a - both, a * (total - b)), (b - both, b * (total - a))]
    table += [(total - a - b + both, (total - a) * (total - b))]
    evidence = np.sum([n * np.log((n * total + 1e-9) / (usual + 1e-9)) for n, usual in table], 0)
    order = np.flatnonzero((evidence > LEAST_EVIDENCE) & (both * total > a * b))
    pairs = pairs[:, order[np.argsort(-evidence[order], kind="stable")]]
    best: Ints = pairs[:, np.union1d(*(np.unique(own, return_index=True)[1] for own in pairs))]
    return best
