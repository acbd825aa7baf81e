"""Which terms of two documents translate each other, learnt from their own segments."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array, vstack

from paraext.base.arrays import Floats, Ints, ranges, starts_of
from paraext.matching.similarity import Comparison
from paraext.matching.sparse import SparseRows

MAX_SEGMENTS = 20_000  # That are learnt from.
MIN_COOCCURRENCES = 3
MIN_EVIDENCE = 7  # Half of Dunning's G.
# A term is its own translation so often, where both sides have it equally often.
SELF_TRANSLATION = 0.7
PRIOR_COUNT = 1.5
MAX_CHANCE = 0.9  # That a term has any of its translations in its segment.


class Lexicon:
    """Pairs of terms that translate each other, as `WordEvidence` for a lattice.

    `terms` is (sentences, terms) for each document. `spans` is (segments, 4): those to learn
    from, if any.
    """

    def __init__(self, terms: tuple[csr_array, csr_array], spans: Ints) -> None:
        self._terms = terms
        spans = spans[:: len(spans) // MAX_SEGMENTS + 1]
        a = _segment_terms(terms[0], spans[:, 0], spans[:, 1])
        b = _segment_terms(terms[1], spans[:, 2], spans[:, 3])
        in_segments = a.sum(0), b.sum(0)
        in_sentences = terms[0].sum(0), terms[1].sum(0)
        together = (a.T @ b).tocsr()

        shared = np.flatnonzero(in_sentences[0] * in_sentences[1])
        learnt = _best_partners(together, in_segments[0], in_segments[1], len(spans))
        pairs = np.hstack([[shared, shared], learnt[:, learnt[0] != learnt[1]]])
        self._pairs = pairs

        balance = np.minimum(*in_sentences)[shared] / np.maximum(*in_sentences)[shared]
        prior = np.pad(PRIOR_COUNT * SELF_TRANSLATION * balance, (0, pairs.shape[1] - len(shared)))
        # One sighting is not counted, or a segment would vouch for itself.
        hits = np.maximum(together[*pairs] - 1, 0) + prior if pairs.size else prior
        # For each side's term of each pair: the chance of its partner, and its share of sentences.
        self._chances = [
            hits / (np.maximum(in_segments[k][pairs[k]] - 1, 0) + PRIOR_COUNT) for k in (0, 1)
        ]
        self._shares = [in_sentences[k][pairs[k]] / (terms[k].shape[0] + 10) for k in (0, 1)]
        self._tables, self.misses = zip(*map(self._strengths_and_misses, (0, 1)), strict=True)

    def _strengths_and_misses(self, side: int) -> tuple[csr_array, Floats]:
        """Compute how much likelier each term is beside each partner: (terms, terms).

        With it comes what it costs each sentence that its terms have none.
        """
        terms, partners = self._pairs[side], self._pairs[1 - side]
        size = self._terms[0].shape[1]
        totals = np.bincount(terms, self._chances[side], size)
        chances = self._chances[side] / np.maximum(totals / MAX_CHANCE, 1)[terms]
        missing = 1 - np.minimum(totals, MAX_CHANCE)
        strengths = np.float32(chances / missing[terms] / self._shares[1 - side])
        misses = self._terms[side] @ -np.log(missing)
        return csr_array((strengths, (terms, partners)), (size, size)), misses

    def strengths(self, rows: slice, columns: slice) -> list[tuple[Floats, Ints]]:
        """Look up each side's terms in the other's sentences; see `WordEvidence`."""
        sides = []
        for side, (sentences, others) in enumerate([(rows, columns), (columns, rows)]):
            terms = self._terms[side][sentences]
            block = self._tables[side][terms.indices] @ self._terms[1 - side][others].T
            sides.append((block.toarray(), terms.indptr.astype(np.int64)))
        return sides

    def comparison(self) -> Comparison:
        """Compare the two documents, laid end to end, by the pairs of terms in their sentences."""
        rarity = -np.log(np.maximum(*self._shares))
        weights = np.sqrt(np.minimum(*self._chances) * rarity)
        rows = vstack([self._terms[k][:, self._pairs[k]] for k in (0, 1)]) * weights
        rows = (rows / np.sqrt((rows * rows).sum(1) + 2)[:, None]).tocsr()
        arrays = rows.indptr.astype("i8"), rows.indices.astype("i4"), rows.data.astype("f4")
        vectors = SparseRows(*arrays, rows.shape[1])
        return partial(vectors.lifted_block, vectors.transposed())


def _segment_terms(terms: csr_array, starts: Ints, ends: Ints) -> csr_array:
    """Pool (sentences, terms) into (segments, terms), with 1 for each term that a segment has."""
    sentences = ranges(starts, ends - starts)
    ones = np.ones(len(sentences), np.float32)
    members = csr_array((ones, sentences, starts_of(ends - starts)), (len(starts), terms.shape[0]))
    return (members @ terms).sign()


def _best_partners(together: csr_array, a_counts: Floats, b_counts: Floats, total: int) -> Ints:
    """Find the pairs of terms, (2, pairs), in which one is the other's best.

    The best is that with the highest log-likelihood ratio over the `total` segments.
    """
    cells = together.tocoo()
    frequent = cells.data >= MIN_COOCCURRENCES
    pairs = np.array(cells.coords, np.int64)[:, frequent]
    both = cells.data[frequent]
    a, b = np.float64(a_counts[pairs[0]]), np.float64(b_counts[pairs[1]])
    # The contingency table: each count, and `total` times the count that chance would give.
    table = [
        (both, a * b),
        (a - both, a * (total - b)),
        (b - both, b * (total - a)),
        (total - a - b + both, (total - a) * (total - b)),
    ]
    evidence = np.sum([n * np.log((n * total + 1e-9) / (chance + 1e-9)) for n, chance in table], 0)
    associated = np.flatnonzero((evidence > MIN_EVIDENCE) & (both * total > a * b))
    pairs = pairs[:, associated[np.argsort(-evidence[associated], kind="stable")]]
    firsts = (np.unique(terms, return_index=True)[1] for terms in pairs)
    best: Ints = pairs[:, np.union1d(*firsts)]
    return best
