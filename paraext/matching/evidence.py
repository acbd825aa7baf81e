"""The evidence for a link: its documents' order, its rivals, its words, and third documents."""

from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np

from paraext import _scoring
from paraext.base import simd
from paraext.base.arrays import Floats, Ints, starts_of
from paraext.base.threads import map_on_threads
from paraext.matching.candidates import (
    CELL_FEATURES,
    MIN_POSTERIOR,
    Candidates,
    CandidateSearch,
    OrderModel,
)
from paraext.matching.similarity import Comparison, term_weights
from paraext.matching.sparse import SparseRows
from paraext.matching.windows import WHOLE
from paraext.model.batches import Batch

R = TypeVar("R")
# Shares of a pair's similarity, between which a third document goes from not counting to counting.
OTHER_STORY, SAME_STORY = 0.2, 0.45
MAX_THIRDS = 10  # The most third documents that a link is checked with, which keeps time quadratic.
MIN_LENGTH, MAX_LENGTH = 3, 30  # Documents' lengths count only within this range.
STEMS = 8, 50  # So do the numbers of sentences' stems.
SURROUNDINGS = 4  # Sentences on each side of one.
THREADED = 2_000  # Sentences in a group, from which threads are worth starting.
# In the order of _scoring.pyx.
GROUP_FEATURES = (
    "consistent",  # The log of the posterior, averaged with that through each third document.
    "consistent where told",  # That mean, over how often third documents tell the two at all.
    "agreement",  # How much of what third documents link to the two is the same.
    "witnessed",  # n / (n + 1), for the n third documents that tell their story.
    "drift",  # How far apart the two stand, as shares of their documents.
    "length",  # Of the two documents.
    "uneven",  # From 0 to 1, as one document gets longer than the other.
    "against order",  # High for a sure pair that the ordered alignment leaves out.
    "log nearby",
    "log preference",
    "log diagonal",
)
# Each is known for both sentences. The lower of the two values comes first.
WORD_FEATURES = tuple(
    f"{name}, {which}"
    for which in ("lower", "higher")
    for name in ("covered", "covered by surroundings", "log stems")
)
FACTORS = CELL_FEATURES + GROUP_FEATURES + WORD_FEATURES
# What a feature is worth depends on the kind of text, and these products let one layer say how.
PRODUCTS = (
    ("similarity", "log stems, lower"),
    ("aligned", "sure share"),
    ("witnessed", "witnessed"),
    ("log nearby", "length"),
    ("sure count", "sure share"),
    ("drift", "witnessed"),
    ("log stems, higher", "witnessed"),
    ("lesser gap", "length"),
    ("log stems, higher", "aligned"),
    ("log nearby", "uneven"),
)
FEATURES = FACTORS + tuple(map(" by ".join, PRODUCTS))
Evidence = tuple[Floats, ...]  # The FEATURES of some candidates, in parts: (features, candidates).


def score_candidates(
    compare: Comparison, batch: Batch, order: OrderModel, score: Callable[[Ints, Evidence], R]
) -> Iterator[R]:
    """Find all candidate links, and yield `score` of each part: its positions and its evidence.

    A part has all the candidates of some pairs of documents. The last documents, which are the
    longest, serve as third documents. Only their pairs are kept in memory together.
    """
    lengths, terms = batch.lengths, term_weights(batch)
    log_stems = np.log1p(np.diff(terms.starts).clip(*STEMS), dtype=np.float32)
    documents = [slice(start, end) for start, end in pairwise(starts_of(lengths).tolist())]
    first_third = max(len(documents) - MAX_THIRDS, 0)
    large = sum(lengths) >= THREADED
    candidates = CandidateSearch(compare, terms, documents, order)

    def candidates_with_thirds(document: int) -> Candidates:
        return candidates(document, max(document + 1, first_third), len(documents))

    # Long documents spread their windows over the threads instead.
    many_short = large and lengths[-1] * lengths[-2] <= WHOLE
    with_thirds = list(
        map_on_threads(candidates_with_thirds, range(len(documents) - 1), worth=many_short)
    )
    consistency = Consistency(with_thirds, lengths, first_third)

    def evidence_for(document: int, cells: Candidates) -> Evidence:
        of_words = _word_features(terms, log_stems, consistency.document_of, *cells.positions)
        factors = cells.values, consistency.features(document, cells), of_words
        return *factors, _products(factors)

    def score_document(document: int) -> list[R]:
        parts = [with_thirds[document]]
        if document + 1 < first_third:
            parts.append(candidates(document, document + 1, first_third))
        return [score(cells.positions, evidence_for(document, cells)) for cells in parts]

    for results in map_on_threads(score_document, range(len(documents) - 1), worth=large):
        yield from results


def _products(factors: Evidence) -> Floats:
    """Multiply the factors that PRODUCTS names: (PRODUCTS, candidates)."""
    rows = dict(zip(FACTORS, chain(*factors), strict=True))
    products = np.empty((len(PRODUCTS), factors[0].shape[1]), np.float32)
    for out, (first, second) in zip(products, PRODUCTS, strict=True):
        np.multiply(rows[first], rows[second], out=out)
    return products


def _word_features(
    terms: SparseRows, log_stems: Floats, document_of: Ints, a: Ints, b: Ints
) -> Floats:
    """Measure how much of each sentence the other covers: (WORD_FEATURES, candidates)."""
    features = np.empty((2, 3, len(a)), np.float32)
    of_a, of_b = (terms.covers(document_of, *both, SURROUNDINGS) for both in ((b, a), (a, b)))
    a_stems, b_stems = log_stems.take(a), log_stems.take(b)
    for out, choose in zip(features, (np.minimum, np.maximum), strict=True):
        choose(of_a, of_b, out=out[:2])
        choose(a_stems, b_stems, out=out[2])
    return features.reshape(len(WORD_FEATURES), len(a))


class Consistency:
    """The evidence of third documents: a link gains where both its sentences match the same one.

    The third documents are those from `first_third` on. `with_thirds` has each document's
    candidates with those of them that come after it.
    """

    def __init__(self, with_thirds: list[Candidates], lengths: list[int], first_third: int) -> None:
        self._first_third = first_third
        self._lengths = np.array(lengths)
        self.document_of: Ints = np.repeat(np.arange(len(lengths)), lengths)
        # For each document, its number among the third documents from 1, or else 0.
        self._third_number: Ints = np.maximum(np.arange(len(lengths)) - first_third + 1, 0)
        size = len(self.document_of)

        if len(lengths) == 2:  # Then no candidate has a third document.
            with_thirds = [with_thirds[0].only(np.arange(0))]
        sentences, partners, posteriors = _likely_links(with_thirds)
        thirds = self._third_number[self.document_of[partners]]
        to_third = thirds > 0
        sentences, posteriors = sentences[to_third], posteriors[to_third]
        self._links = SparseRows.of(sentences, partners[to_third], posteriors, size)

        width = MAX_THIRDS + 1
        sums = np.bincount(sentences * width + thirds[to_third], posteriors, size * width)
        by_third = sums.reshape(-1, width).astype(np.float32)
        # At [sentence, k], the sum of its posteriors with all third documents but number k.
        self._elsewhere = by_third.sum(1, keepdims=True) - by_third

        self._progress = np.concatenate(
            [(np.arange(n, dtype=np.float32) + 0.5) / n for n in lengths]
        )
        clipped = np.clip(self._lengths, MIN_LENGTH, MAX_LENGTH)
        self._log_lengths = np.log(clipped / MAX_LENGTH, dtype=np.float32) / 2
        self._log_sizes = np.log(self._lengths + 2, dtype=np.float32)

        self._similarity = np.zeros((len(lengths), len(lengths)))
        for document, cells in enumerate(with_thirds):
            self._similarity[document] = self._similarity_to_others(document, cells)
        self._similarity += self._similarity.T

    def features(self, document: int, cells: Candidates) -> Floats:
        """Compute the features of a document's candidates: (GROUP_FEATURES, candidates)."""
        if cells.positions.size and self.document_of[cells.positions[1, 0]] < self._first_third:
            similarity = self._similarity_to_others(document, cells)
        else:
            similarity = self._similarity[document]
        return _scoring.features(
            cells.positions,
            cells.values,
            self._links.pairs(*cells.positions),
            self.document_of,
            self._third_number,
            self._elsewhere,
            self._progress,
            self._count_thirds(document, similarity),
            self._log_lengths,
            abs(np.tanh(self._log_sizes - self._log_sizes[document])),
            simd.AVX2,
        )

    def _similarity_to_others(self, document: int, cells: Candidates) -> Floats:
        """Measure how surely a document aligns with each other, per sentence of the shorter."""
        others = self.document_of[cells.positions[1]]
        sums = np.bincount(others, cells.posterior * cells.preference, len(self._lengths))
        return np.asarray(sums / np.minimum(self._lengths, self._lengths[document]))

    def _count_thirds(self, document: int, similarity: Floats) -> Floats:
        """Count, for a document with each other, the third documents that tell their story.

        One that aligns far worse with both than they do with each other tells another, and its
        silence says nothing.
        """
        if len(self._lengths) == 2:
            return np.zeros(2, np.float32)
        to_thirds = self._similarity[:, self._first_third :]
        shares = np.maximum(to_thirds[document], to_thirds) / (similarity[:, None] + 1e-9)
        counts = np.clip((shares - OTHER_STORY) / (SAME_STORY - OTHER_STORY), 0, 1)
        documents = np.arange(len(self._lengths))
        thirds = documents[self._first_third :]
        outside_pair = (thirds != document) & (thirds != documents[:, None])
        return np.asarray((counts * outside_pair).sum(1), np.float32)


def _likely_links(parts: list[Candidates]) -> tuple[Ints, Ints, Floats]:
    """List the likely candidates both ways round: sentences, partners, and how likely each is.

    That is its posterior or, for a sure pair that is out of order, its sureness.
    """
    positions = np.hstack([cells.positions for cells in parts])
    chances = np.concatenate([np.maximum(cells.posterior, cells.preference**2) for cells in parts])
    likely = np.flatnonzero(chances > MIN_POSTERIOR)
    a, b = positions.take(likely, 1)
    return np.append(a, b), np.append(b, a), np.tile(chances[likely], 2)
