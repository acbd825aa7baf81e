"""The parts of two documents' matrix that are worth computing: all of it, or a band of windows."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from paraext import core
from paraext.base.arrays import Ints
from paraext.base.threads import map_on_threads
from paraext.matching.similarity import Comparison

WHOLE = 2_000_000  # Cells, up to which the matrix is one window.
MARGIN = 100  # Sentences of context on each side of a window.
HEIGHT, MAX_WIDTH = 600, 4000  # Of a window, without its margins.
SAMPLES, SAMPLES_AT_ONCE = 500, 64  # Sentences that are tried as anchors.
MIN_ANCHOR_SIMILARITY = 0.3


class Window(NamedTuple):
    """A block of the matrix, by positions in the group.

    Only cells of the inner ranges count; the rest is their context.
    """

    rows: slice
    columns: slice
    inner_rows: slice
    inner_columns: slice


def windows(compare: Comparison, a: slice, b: slice) -> Iterator[Window]:
    """Cover two documents' matrix with one window or, if it is large, the band along anchors."""
    if (a.stop - a.start) * (b.stop - b.start) <= WHOLE:
        yield Window(a, b, a, b)
        return
    step = max((a.stop - a.start) // SAMPLES, 1)
    anchors = _find_anchors(compare, a, b, step)
    slack = max(HEIGHT, 2 * step)
    for rows, inner_rows in _tiles(a, HEIGHT):
        # Between the anchors on either side, so a missing chapter just makes a window wider.
        before = np.searchsorted(anchors[:, 0], rows.start, "right") - 1
        after = np.searchsorted(anchors[:, 0], rows.stop)
        # Where those are far off, it keeps near the line between them, or time would be quadratic.
        near = np.interp(
            [rows.start - slack, rows.stop + slack], anchors[:, 0], anchors[:, 1], b.start
        )
        start, stop = np.clip(near, anchors[before, 1], anchors[after, 1]).astype(int).tolist()
        band = with_margins(slice(start, stop), b)
        for columns, inner_columns in _tiles(band, MAX_WIDTH):
            yield Window(rows, columns, inner_rows, inner_columns)


def _find_anchors(compare: Comparison, a: slice, b: slice, step: int) -> Ints:
    """Align every `step`th sentence of `a` with all of `b`: (anchors, 2), with both corners."""
    samples = range(a.start, a.stop, step)
    scores = np.empty((len(samples), b.stop - b.start), np.float32)

    def fill(first: int) -> None:
        part = slice(first, first + SAMPLES_AT_ONCE)
        rows = samples[part]
        block = compare(slice(rows.start, min(rows.stop, a.stop), step), b)
        np.subtract(block, np.float32(MIN_ANCHOR_SIMILARITY), out=scores[part])

    deque(map_on_threads(fill, range(0, len(samples), SAMPLES_AT_ONCE)), maxlen=0)
    path = core.needleman_wunsch(scores).path
    matches = path[(path >= 0).all(1)] * [step, 1] + [a.start, b.start]
    return np.concatenate([[[a.start, b.start]], matches, [[a.stop, b.stop]]])


def _tiles(whole: slice, size: int) -> Iterator[tuple[slice, slice]]:
    """Cut a range into parts of `size`, and yield each with its margins and without."""
    for start in range(whole.start, whole.stop, size):
        inner = slice(start, min(start + size, whole.stop))
        yield with_margins(inner, whole), inner


def with_margins(part: slice, whole: slice, margin: int = MARGIN) -> slice:
    """Widen a range on both sides, as far as the whole allows."""
    return slice(max(part.start - margin, whole.start), min(part.stop + margin, whole.stop))
