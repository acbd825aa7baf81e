"""The cells that the path between two documents is looked for in."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Ints, ranges, starts_of
from paraext.base.threads import map_on_threads
from paraext.matching.similarity import Comparison
from paraext.matching.windows import Window, windows

MARGIN = 6  # Cells that are added on either side of a band.
DOUBTED_ANCHORS = 3  # On either side of a row, so many may all be wrong.
MIN_ANCHOR_SIMILARITY = 0.1
# Between far anchors, a band keeps near their line: within about so many cells, or so many a row.
CELLS, WIDTH = 2_000_000, 200


class Band(NamedTuple):
    """A range of cells in each row of the matrix, as _segments.pyx takes it.

    Row i starts at column first[i], and its cells are numbered from offsets[i] to offsets[i + 1].
    """

    first: Ints
    offsets: Ints

    @classmethod
    def of(cls, first: Ints, last: Ints, width: int) -> "Band":
        """Make a band from each row's first and last column, with a margin."""
        first, last = np.maximum(first - MARGIN, 0), np.minimum(last + MARGIN, width)
        return cls(first, starts_of(last + 1 - first))

    def last(self, row: int) -> int:
        """Return the last column of a row."""
        return int(self.first[row] + self.offsets[row + 1] - self.offsets[row] - 1)

    def cells(self) -> tuple[Ints, Ints]:
        """List the row and the column of each cell."""
        widths = np.diff(self.offsets)
        return np.repeat(np.arange(len(widths)), widths), ranges(self.first, widths)


def find_anchors(compare: Comparison, a: slice, b: slice) -> Ints:
    """Find the longest chain of sentences that are each other's best.

    Returns (anchors, 2), counted from the start of each document, from corner to corner.
    """

    def mutual_best(window: Window) -> Ints:
        rows, columns, inner = window.rows, window.columns, window.inner_rows
        block = compare(rows, columns)
        i, j = np.arange(len(block)), block.argmax(1)
        mutual = (block.argmax(0)[j] == i) & (block[i, j] > MIN_ANCHOR_SIMILARITY)
        mutual &= (inner.start <= i + rows.start) & (i + rows.start < inner.stop)
        return np.stack([i[mutual] + rows.start - a.start, j[mutual] + columns.start - b.start], 1)

    parts = list(windows(compare, a, b))
    pairs = np.concatenate(list(map_on_threads(mutual_best, parts, worth=len(parts) > 1))).tolist()
    return np.array([[0, 0], *longest_rising_chain(pairs), [a.stop - a.start, b.stop - b.start]])


def around_anchors(anchors: Ints) -> Band:
    """Make a band through the anchors, (anchors, 2), that is wide where they are few."""
    height, width = anchors[-1]
    left, right = _columns_of(anchors)
    next_anchor = np.searchsorted(anchors[:, 0], np.arange(height + 1))
    before, after = (
        anchors[np.clip(next_anchor + k, 0, len(anchors) - 1), 1]
        for k in (-DOUBTED_ANCHORS - 1, DOUBTED_ANCHORS)
    )
    reach = max(CELLS // height, WIDTH) // 2
    return Band.of(np.clip(before, left - reach, left), np.clip(after, right, right + reach), width)


def along_paths(*paths: Ints) -> Band:
    """Make a band near the paths and between them. Each is (points, 2), from corner to corner."""
    lefts, rights = zip(*map(_columns_of, paths), strict=True)
    return Band.of(np.min(lefts, axis=0), np.max(rights, axis=0), paths[0][-1, 1])


def _columns_of(points: Ints) -> tuple[Ints, Ints]:
    """Find the column of the line through the points, shortly before each row and shortly after."""
    rows = np.arange(points[-1, 0] + 1)
    left, right = (np.interp(rows + sign * (MARGIN // 2 + 0.5), *points.T) for sign in (-1, 1))
    return left.astype(np.int64), np.ceil(right).astype(np.int64)


def longest_rising_chain(points: list[list[int]]) -> list[list[int]]:
    """Find the longest chain that rises in both coordinates, by patience sorting."""
    points = sorted(points, key=lambda point: (point[0], -point[1]))
    tops: list[int] = []
    piles = []
    for _, column in points:
        pile = bisect_left(tops, column)
        piles.append(pile)
        tops[pile : pile + 1] = [column]  # On top of that pile, or as a new one.
    chain: list[list[int]] = []
    for point, pile in zip(points[::-1], piles[::-1], strict=True):
        if pile == len(tops) - len(chain) - 1:
            chain.append(point)
    return chain[::-1]
