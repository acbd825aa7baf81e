"""What speaks for a link: the order of its two documents, its rivals, and third documents."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from paraext import _evidence, _scoring
from paraext.base import simd
from paraext.base.arrays import Floats, Ints, starts_of
from paraext.base.threads import spread
from paraext.matching.similarity import Comparison
from paraext.matching.sparse import SparseRows
from paraext.matching.windows import MARGIN, WHOLE, Window, windows

R = TypeVar("R")
FAINT = 0.01  # A posterior below this is not passed on to neighbours or to third documents.
CANDIDATE = 0.002
STRANGER, KINDRED = 0.2, 0.45  # Shares of a pair's own kinship; see `Witnesses._asked`.
WITNESSES = 10  # The most documents that are asked about a link, which keeps time quadratic.
SHORT, LONG = 5, 20  # Documents' lengths count only within this range.
STRIP = 250_000  # Cells that go to the kernel at once, where documents are short.
THREADED = 2_000  # Sentences in a group, from which threads are worth starting.


class Order(NamedTuple):
    """A match weighs exp(sharpness * (similarity - neutral)). _posterior.pyx has the other two."""

    sharpness: float
    neutral: float
    extend: float
    adjoin: float


class Cells(NamedTuple):
    """Candidate links (a, b) of one document, each with what its own two documents say."""

    places: Ints
    values: Floats

    @property
    def posterior(self) -> Floats:
        return self.values[0]  # type: ignore[no-any-return]

    @property
    def preference(self) -> Floats:
        """How far the two prefer each other to their rivals, whatever the order."""
        return self.values[2]  # type: ignore[no-any-return]


def gather(
    compare: Comparison, lengths: list[int], order: Order, judge: Callable[[Cells, Floats], R]
) -> Iterator[R]:
    """What `judge` makes of each batch of candidates and their features, for all documents.

    The last documents, which are the longest, are the witnesses. Only their pairs are kept in
    memory together.
    """
    documents = [slice(start, end) for start, end in pairwise(starts_of(lengths).tolist())]
    first, large = max(len(documents) - WITNESSES, 0), sum(lengths) >= THREADED
    candidates = partial(_candidates, compare, documents, order)

    def with_witnesses(own: int) -> Cells:
        return candidates(own, max(own + 1, first), len(documents))

    # Long documents spread their windows over the threads instead.
    short = large and lengths[-1] * lengths[-2] <= WHOLE
    heard = list(spread(with_witnesses, range(len(documents) - 1), worth=short))
    witnesses = Witnesses(heard, lengths, first)

    def judged(own: int) -> list[R]:
        batches = [heard[own], candidates(own, own + 1, first)] if own + 1 < first else [heard[own]]
        return [judge(cells, witnesses.features(own, cells)) for cells in batches]

    for found in spread(judged, range(len(documents) - 1), worth=large):
        yield from found


class Witnesses:
    """What the documents from `first` on say of each sentence."""

    def __init__(self, heard: list[Cells], lengths: list[int], first: int) -> None:
        self._first, self._lengths = first, np.array(lengths)
        self._owner: Ints = np.repeat(np.arange(len(lengths)), lengths)
        owner = self._owner
        # A document's place among the witnesses from 1, or else 0.
        self._seat: Ints = np.maximum(np.arange(len(lengths)) - first + 1, 0)
        seat = self._seat
        clear = [np.flatnonzero(cells.posterior > FAINT) for cells in heard]
        a, b = np.hstack([c.places.take(k, 1) for c, k in zip(heard, clear, strict=True)])
        posterior = np.concatenate([c.posterior[k] for c, k in zip(heard, clear, strict=True)])
        own, other, posterior = np.append(a, b), np.append(b, a), np.tile(posterior, 2)
        asked = seat[owner[other]] > 0
        own, other, posterior = own[asked], other[asked], posterior[asked]
        self._links = SparseRows.of(own, other, posterior, len(owner))
        width = WITNESSES + 1
        sums = np.bincount(own * width + seat[owner[other]], posterior, len(owner) * width)
        told = sums.reshape(-1, width).astype(np.float32)
        self._elsewhere = told.sum(1, keepdims=True) - told
        self._places = np.concatenate([(np.arange(n, dtype=np.float32) + 0.5) / n for n in lengths])
        self._sizes = np.log(np.clip(self._lengths, SHORT, LONG) / LONG, dtype=np.float32) / 2
        self._kinship = np.zeros((len(lengths), len(lengths)))
        for index, cells in enumerate(heard):
            self._kinship[index] = self._kin(index, cells)
        self._kinship += self._kinship.T

    def features(self, own: int, cells: Cells) -> Floats:
        """Those of IN_ORDER in scores.py, a row each."""
        among = cells.places.size and self._owner[cells.places[1, 0]] < self._first
        asked = self._asked(own, self._kin(own, cells) if among else self._kinship[own])
        group = self._owner, self._seat, self._elsewhere, self._places
        shared = self._links.pairs(*cells.places)
        return _scoring.features(
            cells.places, cells.values, shared, *group, asked, self._sizes, simd.AVX2
        )

    def _kin(self, own: int, cells: Cells) -> Floats:
        """How surely one document aligns with each other, per sentence of the shorter."""
        others, lengths = self._owner[cells.places[1]], self._lengths
        sums = np.bincount(others, cells.posterior * cells.preference, len(lengths))
        return np.asarray(sums / np.minimum(lengths, lengths[own]))

    def _asked(self, own: int, kin: Floats) -> Floats:
        """For one document with each other: how many witnesses tell their story.

        One that aligns far worse with both than they do with each other tells another, and its
        silence says nothing.
        """
        kinship, first = self._kinship, self._first
        shares = np.maximum(kinship[own, first:], kinship[:, first:]) / (kin[:, None] + 1e-9)
        counts = np.clip((shares - STRANGER) / (KINDRED - STRANGER), 0, 1)
        witness = np.arange(first, len(kinship))
        third = (witness != own) & (witness != np.arange(len(kinship))[:, None])
        return np.asarray((counts * third).sum(1), np.float32)


def _candidates(
    compare: Comparison, documents: list[slice], order: Order, own: int, start: int, stop: int
) -> Cells:
    """Between one document and those from `start` to `stop`."""
    a, parts = documents[own], list[Cells]()
    for others in _strips(a.stop - a.start, documents[start:stop]):
        whole = slice(others[0].start, others[-1].stop)
        if len(others) > 1:
            parts.append(_cells(compare, order, Window(a, whole, a, whole), others))
        else:
            found = list(windows(compare, a, whole))
            parts += spread(partial(_cells, compare, order), found, worth=len(found) > 1)
    return parts[0] if len(parts) == 1 else Cells(*map(np.hstack, zip(*parts, strict=True)))


def _strips(height: int, documents: list[slice]) -> Iterator[list[slice]]:
    strip: list[slice] = []
    for document in documents:
        if strip and height * (document.stop - strip[0].start) > STRIP:
            yield strip
            strip = []
        strip.append(document)
    yield strip


def _cells(
    compare: Comparison, order: Order, window: Window, parts: list[slice] | None = None
) -> Cells:
    """Rivals and coverage look no further than a window's margin, so windows change no score."""
    top, left = window.rows.start, window.columns.start
    rows, columns = window.inner_rows, window.inner_columns
    inner = rows.start - top, rows.stop - top, columns.start - left, columns.stop - left
    edges = np.array([left, *(part.stop for part in parts or [window.columns])]) - left
    similarity = np.ascontiguousarray(compare(window.rows, window.columns))
    options = order, FAINT, CANDIDATE, MARGIN, simd.AVX2
    return Cells(*_evidence.cells(similarity, edges, (top, left), inner, *options))
