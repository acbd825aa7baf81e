"""The cells that the path between two documents is looked for in."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Ints, starts_of
from paraext.base.threads import spread
from paraext.matching.similarity import Comparison
from paraext.matching.windows import Window, windows

MARGIN = 6
DOUBTED = 3  # Anchors on either side of a row, which may all be wrong.
FAINT = 0.1  # The least similarity of an anchor.
# Between far anchors, a band keeps near their line: within about so many cells, or so many a row.
CELLS, WIDTH = 2_000_000, 200


class Band(NamedTuple):
    """As _segments.pyx takes it."""

    first: Ints
    offsets: Ints

    @classmethod
    def of(cls, first: Ints, last: Ints, width: int) -> "Band":
        first, last = np.maximum(first - MARGIN, 0), np.minimum(last + MARGIN, width)
        return cls(first, starts_of(last + 1 - first))

    def last(self, row: int) -> int:
        return int(self.first[row] + self.offsets[row + 1] - self.offsets[row] - 1)


def anchors(compare: Comparison, a: slice, b: slice) -> Ints:
    """The longest chain of sentences that are each other's best, from corner to corner."""

    def mutual(window: Window) -> Ints:
        rows, columns, inner, _ = window
        block = compare(rows, columns)
        own, best = np.arange(len(block)), block.argmax(1)
        kept = (block.argmax(0)[best] == own) & (block[own, best] > FAINT)
        kept &= (inner.start <= own + rows.start) & (own + rows.start < inner.stop)
        return np.stack([own[kept] + rows.start - a.start, best[kept] + columns.start - b.start], 1)

    parts = list(windows(compare, a, b))
    found = np.concatenate(list(spread(mutual, parts, worth=len(parts) > 1))).tolist()
    return np.array([[0, 0], *rising(found), [a.stop - a.start, b.stop - b.start]])


def between(points: Ints) -> Band:
    """Wide where the anchors are few."""
    (height, width), (near, far) = points[-1], _line(points)
    places = np.searchsorted(points[:, 0], np.arange(height + 1))
    before, after = (
        points[np.clip(places + k, 0, len(points) - 1), 1] for k in (-DOUBTED - 1, DOUBTED)
    )
    reach = max(CELLS // height, WIDTH) // 2
    return Band.of(np.clip(before, near - reach, near), np.clip(after, far, far + reach), width)


def along(*paths: Ints) -> Band:
    """Near each of the paths, which go from corner to corner, and between them."""
    nears, fars = zip(*map(_line, paths), strict=True)
    return Band.of(np.min(nears, axis=0), np.max(fars, axis=0), paths[0][-1, 1])


def _line(points: Ints) -> tuple[Ints, Ints]:
    """For each row, the line's columns shortly before it and shortly after."""
    rows = np.arange(points[-1, 0] + 1)
    near, far = (np.interp(rows + side * (MARGIN // 2 + 0.5), *points.T) for side in (-1, 1))
    return near.astype(np.int64), np.ceil(far).astype(np.int64)


def rising(points: list[list[int]]) -> list[list[int]]:
    """The longest chain that rises in both coordinates, by patience sorting."""
    points = sorted(points, key=lambda point: (point[0], -point[1]))
    tops: list[int] = []
    piles = []
    for _, column in points:
        piles.append(bisect_left(tops, column))
        tops[piles[-1] : piles[-1] + 1] = [column]
    chain: list[list[int]] = []
    for point, pile in zip(points[::-1], piles[::-1], strict=True):
        if pile == len(tops) - len(chain) - 1:
            chain.append(point)
    return chain[::-1]
