"""The evidence for a link: its documents' order, its rivals, and consistency with third ones."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from paraext import _evidence, _scoring
from paraext.base import simd
from paraext.base.arrays import Floats, Ints, starts_of
from paraext.base.threads import map_on_threads
from paraext.matching.similarity import Comparison
from paraext.matching.sparse import SparseRows
from paraext.matching.windows import MARGIN, WHOLE, Window, windows

R = TypeVar("R")
MIN_POSTERIOR = 0.01  # A lower one is not passed on to neighbours or to third documents.
MIN_NEARBY = 0.002  # The posterior around a cell that makes it a candidate, whatever its weight.
# Shares of a pair's similarity, between which a third document goes from not counting to counting.
OTHER_STORY, SAME_STORY = 0.2, 0.45
MAX_THIRDS = 10  # The most third documents that a link is checked with, which keeps time quadratic.
MIN_LENGTH, MAX_LENGTH = 5, 20  # Documents' lengths count only within this range.
STRIP_CELLS = 250_000  # Cells that go to the kernel at once, where documents are short.
THREADED = 2_000  # Sentences in a group, from which threads are worth starting.


class OrderModel(NamedTuple):
    """The parameters of the model of ordered alignments.

    A match weighs exp(sharpness * (similarity - neutral)). _posterior.pyx defines the other two.
    """

    sharpness: float
    neutral: float
    extend: float
    adjoin: float


class Candidates(NamedTuple):
    """The candidate links of one document, each with the evidence of its two documents alone.

    `positions` is (2, candidates): the two sentences, counted through the group. `values` is
    (5, candidates): posterior, nearby, preference, free and coverage, as in _evidence.pyx.
    """

    positions: Ints
    values: Floats

    @property
    def posterior(self) -> Floats:
        """The probability that the two match, over all ordered alignments of their documents."""
        return self.values[0]  # type: ignore[no-any-return]

    @property
    def preference(self) -> Floats:
        """How far the two prefer each other to their rivals, whatever the order."""
        return self.values[2]  # type: ignore[no-any-return]


def score_candidates(
    compare: Comparison,
    lengths: list[int],
    order: OrderModel,
    score: Callable[[Candidates, Floats], R],
) -> Iterator[R]:
    """Find all candidate links, and yield `score` of each batch of them and their features.

    The features are (features, candidates). The last documents, which are the longest, serve as
    third documents. Only their pairs are kept in memory together.
    """
    documents = [slice(start, end) for start, end in pairwise(starts_of(lengths).tolist())]
    first_third = max(len(documents) - MAX_THIRDS, 0)
    large = sum(lengths) >= THREADED
    candidates = partial(_find_candidates, compare, documents, order)

    def candidates_with_thirds(document: int) -> Candidates:
        return candidates(document, max(document + 1, first_third), len(documents))

    # Long documents spread their windows over the threads instead.
    many_short = large and lengths[-1] * lengths[-2] <= WHOLE
    with_thirds = list(
        map_on_threads(candidates_with_thirds, range(len(documents) - 1), worth=many_short)
    )
    consistency = Consistency(with_thirds, lengths, first_third)

    def score_document(document: int) -> list[R]:
        batches = [with_thirds[document]]
        if document + 1 < first_third:
            batches.append(candidates(document, document + 1, first_third))
        return [score(cells, consistency.features(document, cells)) for cells in batches]

    for results in map_on_threads(score_document, range(len(documents) - 1), worth=large):
        yield from results


class Consistency:
    """The evidence of third documents: a link gains where both its sentences match the same one.

    The third documents are those from `first_third` on. `with_thirds` has each document's
    candidates with those of them that come after it.
    """

    def __init__(self, with_thirds: list[Candidates], lengths: list[int], first_third: int) -> None:
        self._first_third = first_third
        self._lengths = np.array(lengths)
        self._document_of: Ints = np.repeat(np.arange(len(lengths)), lengths)
        # For each document, its number among the third documents from 1, or else 0.
        self._third_number: Ints = np.maximum(np.arange(len(lengths)) - first_third + 1, 0)
        size = len(self._document_of)

        sentences, partners, posteriors = _likely_links(with_thirds)
        thirds = self._third_number[self._document_of[partners]]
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

        self._similarity = np.zeros((len(lengths), len(lengths)))
        for document, cells in enumerate(with_thirds):
            self._similarity[document] = self._similarity_to_others(document, cells)
        self._similarity += self._similarity.T

    def features(self, document: int, cells: Candidates) -> Floats:
        """Compute the features of a document's candidates: (IN_ORDER_FEATURES, candidates)."""
        if cells.positions.size and self._document_of[cells.positions[1, 0]] < self._first_third:
            similarity = self._similarity_to_others(document, cells)
        else:
            similarity = self._similarity[document]
        return _scoring.features(
            cells.positions,
            cells.values,
            self._links.pairs(*cells.positions),
            self._document_of,
            self._third_number,
            self._elsewhere,
            self._progress,
            self._count_thirds(document, similarity),
            self._log_lengths,
            simd.AVX2,
        )

    def _similarity_to_others(self, document: int, cells: Candidates) -> Floats:
        """Measure how surely a document aligns with each other, per sentence of the shorter."""
        others = self._document_of[cells.positions[1]]
        sums = np.bincount(others, cells.posterior * cells.preference, len(self._lengths))
        return np.asarray(sums / np.minimum(self._lengths, self._lengths[document]))

    def _count_thirds(self, document: int, similarity: Floats) -> Floats:
        """Count, for a document with each other, the third documents that tell their story.

        One that aligns far worse with both than they do with each other tells another, and its
        silence says nothing.
        """
        to_thirds = self._similarity[:, self._first_third :]
        shares = np.maximum(to_thirds[document], to_thirds) / (similarity[:, None] + 1e-9)
        counts = np.clip((shares - OTHER_STORY) / (SAME_STORY - OTHER_STORY), 0, 1)
        documents = np.arange(len(self._lengths))
        thirds = documents[self._first_third :]
        outside_pair = (thirds != document) & (thirds != documents[:, None])
        return np.asarray((counts * outside_pair).sum(1), np.float32)


def _likely_links(batches: list[Candidates]) -> tuple[Ints, Ints, Floats]:
    """List the candidates above MIN_POSTERIOR both ways round: sentences, partners, posteriors."""
    likely = [(cells, np.flatnonzero(cells.posterior > MIN_POSTERIOR)) for cells in batches]
    a, b = np.hstack([cells.positions.take(indices, 1) for cells, indices in likely])
    posteriors = np.concatenate([cells.posterior[indices] for cells, indices in likely])
    return np.append(a, b), np.append(b, a), np.tile(posteriors, 2)


def _find_candidates(
    compare: Comparison,
    documents: list[slice],
    order: OrderModel,
    document: int,
    start: int,
    stop: int,
) -> Candidates:
    """Find the candidate links between one document and those from `start` to `stop`."""
    a = documents[document]
    parts: list[Candidates] = []
    for strip in _strips(a.stop - a.start, documents[start:stop]):
        b = slice(strip[0].start, strip[-1].stop)
        if len(strip) > 1:
            parts.append(_candidates_in(compare, order, Window(a, b, a, b), strip))
        else:
            band = list(windows(compare, a, b))
            parts += map_on_threads(
                partial(_candidates_in, compare, order), band, worth=len(band) > 1
            )
    return parts[0] if len(parts) == 1 else Candidates(*map(np.hstack, zip(*parts, strict=True)))


def _strips(height: int, documents: list[slice]) -> Iterator[list[slice]]:
    """Put documents side by side, as many as fit in STRIP_CELLS with `height` rows."""
    strip: list[slice] = []
    for document in documents:
        if strip and height * (document.stop - strip[0].start) > STRIP_CELLS:
            yield strip
            strip = []
        strip.append(document)
    yield strip


def _candidates_in(
    compare: Comparison, order: OrderModel, window: Window, strip: list[slice] | None = None
) -> Candidates:
    """Find the candidates in a window, whose columns may be a `strip` of several documents.

    Rivals and coverage look no further than a window's margin, so windows change no score.
    """
    top, left = window.rows.start, window.columns.start
    rows, columns = window.inner_rows, window.inner_columns
    inner = rows.start - top, rows.stop - top, columns.start - left, columns.stop - left
    edges = np.array([left, *(document.stop for document in strip or [window.columns])]) - left
    similarity = np.ascontiguousarray(compare(window.rows, window.columns))
    options = order, MIN_POSTERIOR, MIN_NEARBY, MARGIN, simd.AVX2
    return Candidates(*_evidence.cells(similarity, edges, (top, left), inner, *options))
