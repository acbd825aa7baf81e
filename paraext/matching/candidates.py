"""The pairs of sentences that may be links: those near an ordered alignment, and the most alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paraext import _evidence
from paraext.base import simd
from paraext.base.arrays import Bools, Floats, Ints
from paraext.base.threads import map_on_threads
from paraext.matching.moved import windows_of_moved
from paraext.matching.similarity import Comparison
from paraext.matching.sparse import SparseRows
from paraext.matching.windows import MARGIN, Window, windows, with_margins

MIN_POSTERIOR = 0.01  # A lower one is not passed on to neighbours or to third documents.
MIN_NEARBY = 0.002  # The posterior around a cell that makes it a candidate, whatever its weight.
STRIP_CELLS = 250_000  # Cells that go to the kernel at once, where documents are short.
BESIDE = 2  # Cells on each side of a candidate that its features look at.
SETTLED = 0.25  # The posterior times the similarity.
# What the two documents' matrix says of a candidate, in the order of _evidence.pyx.
CELL_FEATURES = (
    "posterior",  # The chance that the two match, over all ordered alignments.
    "nearby",  # The posterior of the cells around it.
    "preference",  # How far the two prefer each other to their rivals, whatever the order.
    "free",  # The chance that the ordered alignment links neither sentence.
    "aligned",  # The share of the sentences around them that it links.
    "choice",  # The preference of the one that has fewer rivals.
    "similarity",
    "lesser gap",  # By how much each is more like another sentence, anywhere.
    "greater gap",
    "diagonal",  # The preference of the two sentences before them, and of the two after.
    "around",  # That of all the pairs next to them.
    "sure share",  # The log of the documents' sure pairs, for each sentence of the shorter.
    "sure count",  # The log of their number.
    "order",  # The share of them that the ordered alignment keeps.
)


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
    (CELL_FEATURES, candidates).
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

    @property
    def are_settled(self) -> Bools:
        """Whether each is alike and in order, so that its sentences need no other partner."""
        similarity = self.values[CELL_FEATURES.index("similarity")]
        return np.asarray(self.posterior * similarity > SETTLED)

    def only(self, indices: Ints) -> "Candidates":
        return Candidates(self.positions.take(indices, 1), self.values.take(indices, 1))


@dataclass(frozen=True)
class CandidateSearch:
    """Finds the candidates between a group's `documents`. `terms` are its sentences' stems."""

    compare: Comparison
    terms: SparseRows
    documents: list[slice]
    order: OrderModel

    def __call__(self, document: int, start: int, stop: int) -> Candidates:
        """Find the candidate links between one document and those from `start` to `stop`."""
        a = self.documents[document]
        parts: list[Candidates] = []
        for strip in _strips(a.stop - a.start, self.documents[start:stop]):
            b = slice(strip[0].start, strip[-1].stop)
            if len(strip) > 1:
                parts.append(self._in_window(Window(a, b, a, b), strip))
            else:
                parts.append(self._between(a, b))
        return _joined(parts)

    def _between(self, a: slice, b: slice) -> Candidates:
        """Search two documents' band and, if that is not all of their matrix, what has moved."""
        band = list(windows(self.compare, a, b))
        in_band = self._in_windows(band)
        if all(window.rows == a for window in band):
            return in_band
        is_free = np.ones(b.stop, bool)
        is_free[in_band.positions[:, in_band.are_settled]] = False
        if not (moved := list(windows_of_moved(self.compare, self.terms, a, b, is_free))):
            return in_band
        # Such a window sees few of a sentence's rivals, so only its clear pairs count.
        found = self._in_windows(moved)
        is_clear = found.are_settled & is_free[found.positions].all(0)
        return _distinct(_joined([in_band, found.only(np.flatnonzero(is_clear))]))

    def _in_windows(self, parts: list[Window]) -> Candidates:
        return _joined(list(map_on_threads(self._in_window, parts, worth=len(parts) > 1)))

    def _in_window(self, window: Window, strip: list[slice] | None = None) -> Candidates:
        """Find the candidates in a window, whose columns may be a `strip` of several documents."""
        top, left = window.rows.start, window.columns.start
        # A candidate's features depend on those beside it, so the kernel is asked for a few more.
        rows = with_margins(window.inner_rows, window.rows, BESIDE)
        columns = with_margins(window.inner_columns, window.columns, BESIDE)
        inner = rows.start - top, rows.stop - top, columns.start - left, columns.stop - left
        edges = np.array([left, *(document.stop for document in strip or [window.columns])]) - left
        similarity = np.ascontiguousarray(self.compare(window.rows, window.columns))
        options = self.order, MIN_POSTERIOR, MIN_NEARBY, MARGIN, simd.AVX2
        cells = Candidates(*_evidence.cells(similarity, edges, (top, left), inner, *options))
        if (rows, columns) == window[2:]:
            return cells
        inside = (
            (part.start <= at) & (at < part.stop)
            for at, part in zip(cells.positions, window[2:], strict=True)
        )
        return cells.only(np.flatnonzero(np.logical_and.reduce(list(inside))))


def _joined(parts: list[Candidates]) -> Candidates:
    return parts[0] if len(parts) == 1 else Candidates(*map(np.hstack, zip(*parts, strict=True)))


def _distinct(cells: Candidates) -> Candidates:
    """Of the candidates that overlapping windows share, keep the one with the higher posterior."""
    keys = cells.positions[0] << 32 | cells.positions[1]
    order = np.lexsort([-cells.posterior, keys])
    return cells.only(order[np.diff(keys[order], prepend=-1) > 0])


def _strips(height: int, documents: list[slice]) -> Iterator[list[slice]]:
    """Put documents side by side, as many as fit in STRIP_CELLS with `height` rows."""
    strip: list[slice] = []
    for document in documents:
        if strip and height * (document.stop - strip[0].start) > STRIP_CELLS:
            yield strip
            strip = []
        strip.append(document)
    yield strip
