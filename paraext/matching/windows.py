"""The parts of two documents' matrix that are worth computing: all of it, or a band of windows."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from paraext import core
from paraext.base.arrays import Ints
from paraext.base.threads import spread
from paraext.matching.similarity import Comparison

WHOLE = 2_000_000  # Cells, up to which the matrix is one window.
MARGIN = 100
HEIGHT, WIDEST = 600, 4000
SAMPLES, AT_ONCE = 500, 64
ANCHOR = 0.3  # The similarity above which a sentence may be an anchor.


class Window(NamedTuple):
    """Positions in the group. Only cells of the inner ranges count; the rest is their context."""

    rows: slice
    columns: slice
    inner_rows: slice
    inner_columns: slice


def windows(compare: Comparison, a: slice, b: slice) -> Iterator[Window]:
    if (a.stop - a.start) * (b.stop - b.start) <= WHOLE:
        yield Window(a, b, a, b)
        return
    step = max((a.stop - a.start) // SAMPLES, 1)
    anchors, slack = _anchors(compare, a, b, step), max(HEIGHT, 2 * step)
    for rows, inner_rows in _tiles(a, HEIGHT):
        # Between the anchors on either side, so a missing chapter just makes a window wider.
        before = np.searchsorted(anchors[:, 0], rows.start, "right") - 1
        after = np.searchsorted(anchors[:, 0], rows.stop)
        # Where those are far off, it keeps near the line between them, or time would be quadratic.
        near = np.interp(
            [rows.start - slack, rows.stop + slack], anchors[:, 0], anchors[:, 1], b.start
        )
        start, stop = np.clip(near, anchors[before, 1], anchors[after, 1]).astype(int).tolist()
        band = _widened(slice(start, stop), b)
        for columns, inner_columns in _tiles(band, WIDEST):
            yield Window(rows, columns, inner_rows, inner_columns)


def _anchors(compare: Comparison, a: slice, b: slice, step: int) -> Ints:
    """The best ordered alignment of evenly spaced sentences of `a` with all of `b`."""
    starts = range(a.start, a.stop, step)
    scores = np.empty((len(starts), b.stop - b.start), np.float32)

    def fill(first: int) -> None:
        own = starts[first : first + AT_ONCE]
        block = compare(slice(own.start, min(own.stop, a.stop), step), b)
        np.subtract(block, np.float32(ANCHOR), out=scores[first : first + AT_ONCE])

    deque(spread(fill, range(0, len(starts), AT_ONCE)), maxlen=0)
    path = core.needleman_wunsch(scores).path
    matches = path[(path >= 0).all(1)] * [step, 1] + [a.start, b.start]
    return np.concatenate([[[a.start, b.start]], matches, [[a.stop, b.stop]]])


def _tiles(whole: slice, size: int) -> Iterator[tuple[slice, slice]]:
    for start in range(whole.start, whole.stop, size):
        inner = slice(start, min(start + size, whole.stop))
        yield _widened(inner, whole), inner


def _widened(part: slice, whole: slice) -> slice:
    return slice(max(part.start - MARGIN, whole.start), min(part.stop + MARGIN, whole.stop))
