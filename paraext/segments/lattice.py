"""The scores of all steps in a band, and the best path through them.

It is a conditional random field, so each segment has a probability among all ways to cut.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from paraext import _segments
from paraext.base.arrays import Floats, Ints
from paraext.base.threads import spread
from paraext.matching.similarity import Comparison
from paraext.model.verdicts import PositionVerdicts
from paraext.segments.bands import Band
from paraext.segments.punctuation import UNENDED
from paraext.segments.verdicts import impose
from paraext.weights import Weights

LONGEST = 6
# The smallest first, so that a pass can take only the first few.
STEPS = np.array(
    [(1, 0), (0, 1), *((m, size - m) for size in range(2, LONGEST + 2) for m in range(1, size))]
)
OF_A_MATCH = (
    "cosine",
    "cosine by extra",
    "cosine by size",
    "size",
    "misfit",
    "same ending",
    "other quoting",
)
NO_COVER = np.empty((0, 0, 0))
THREADED = 100_000  # Cells, from which threads are worth starting.
AT_AN_END = 0.3
ROWS = 48  # Of the band, that are scored at once.


class Words(Protocol):
    @property
    def misses(self) -> Sequence[Floats]:
        """For each side's sentences, how much of them is expected to find a partner."""

    def strengths(self, rows: slice, columns: slice) -> list[tuple[Floats, Ints]]:
        """For each side, what `_segments.cover` takes."""


class Side(NamedTuple):
    """A document: its place in the comparison, and its sentences' lengths and `marks`.

    Lengths are such that both sides' are 1 on average, and equal where they say the same.
    """

    place: slice
    lengths: Floats
    endings: Ints
    quoted: Ints


class Path(NamedTuple):
    """`spans` has the start and end of each side for each segment.

    `corners` are the cells that the path passes, and `counts` how often each step is expected.
    """

    spans: Ints
    scores: Floats
    corners: Ints
    counts: Floats


@dataclass(frozen=True)
class Lattice:
    """`habits` has a value for each step that is to be used. `spread` is the usual misfit."""

    sides: tuple[Side, Side]
    band: Band
    compare: Comparison
    words: Mapping[str, Words]
    habits: Floats
    spread: float
    verdicts: PositionVerdicts

    @property
    def steps(self) -> Ints:
        return STEPS[: len(self.habits)]

    def path(self, weights: Weights) -> Path:
        given = *self.band, self.steps, self.scores(weights), weights["skip again"]
        kernels: list[Callable[..., Any]] = [_segments.expect, _segments.best]
        large = self.band.offsets[-1] > THREADED
        (_, chances, _), found = spread(lambda kernel: kernel(*given), kernels, worth=large)
        i, j, step, cell = found[found[:, 2] > 1].T
        spans = np.stack([i - STEPS[step, 0], i, j - STEPS[step, 1], j], 1)
        corners = np.vstack([[0, 0], found[:, :2]])
        return Path(spans, np.minimum(chances[cell, step], 1), corners, chances.sum(0, float))

    def scores(self, weights: Weights) -> Floats:
        (first, offsets), (m, n) = self.band, self.steps.T
        matched = weights["match"] + weights["extra"] * (m + n - 2)
        matched += weights["many to many"] * (np.minimum(m, n) > 1)
        priors = np.where(m * n, matched, weights["skip"]) + weights["habit"] * self.habits
        own = np.array([weights[name] for name in OF_A_MATCH], np.float32)
        model = self.steps, priors.astype(np.float32), own, self.spread
        sides = self._table(0, weights), self._table(1, weights)
        scores = np.empty((offsets[-1], len(m)), np.float32)

        def fill(part: tuple[int, int, slice, slice]) -> None:
            start, stop, rows, columns = part
            corner, block = (rows.start, columns.start), self._block(rows, columns, weights)
            _segments.score(first, offsets, start, stop, *model, *sides, *corner, *block, scores)

        deque(spread(fill, self._blocks(), worth=len(scores) > THREADED), maxlen=0)
        impose(scores, self.band, self.steps, self.verdicts)
        return scores

    def _table(self, side: int, weights: Weights) -> Floats:
        _, lengths, endings, quoted = self.sides[side]
        skips = weights["skip by length"] * np.log(lengths + 0.05)
        skips += weights["skip unended"] * (endings == UNENDED)
        for name, words in self.words.items():
            skips += weights[f"{name} missed"] * words.misses[side]
        # Front and back matter are likelier than a gap within.
        skips[[0, -1]] += AT_AN_END * weights.get("skip again", 0)
        rows = np.vstack([lengths.cumsum(), skips, endings % UNENDED, quoted, self._norms[side]])
        return np.pad(rows, [(0, 0), (1, 0)])

    def _blocks(self) -> Iterator[tuple[int, int, slice, slice]]:
        """Rows of the band, and the sentences that steps into them take."""
        start, height = 0, len(self.band.first)
        while start < height:
            stop = min(start + (ROWS // 3 if "vectors" in self.words else ROWS), height)
            left = max(int(self.band.first[start]) - LONGEST, 0)
            rows = slice(max(start - LONGEST, 0), stop - 1)
            yield start, stop, rows, slice(left, self.band.last(stop - 1))
            start = stop

    def _block(
        self, rows: slice, columns: slice, weights: Weights
    ) -> tuple[Floats, Floats, Floats]:
        a, b = self.sides
        block = self.compare(_within(a.place, rows), _within(b.place, columns))
        block = block * np.sqrt(np.outer(a.lengths[rows], b.lengths[columns]))
        products, covers = np.zeros((block.shape[0] + 1, block.shape[1] + 1)), [NO_COVER] * 2
        products[1:, 1:] = block.cumsum(0).cumsum(1)
        for name, words in self.words.items():
            if weights[name]:
                own = (_segments.cover(*side, LONGEST) for side in words.strengths(rows, columns))
                covers = [
                    weights[name] * new + (old if old.size else 0)
                    for new, old in zip(own, covers, strict=True)
                ]
        return products, covers[0], covers[1]

    @cached_property
    def _norms(self) -> list[Floats]:
        return [_norms(self.compare, side) for side in self.sides]


def _norms(compare: Comparison, side: Side) -> Floats:
    """Of the sum of each run's vectors, each weighed by the root of its length."""
    size, roots = len(side.lengths), np.sqrt(side.lengths)
    before = np.zeros((LONGEST, size))  # Each sentence times the one so many before it.
    for start in range(0, size, 2 * ROWS):
        own = slice(max(start - LONGEST, 0), min(start + 2 * ROWS, size))
        block = compare(_within(side.place, own), _within(side.place, own))
        block = block * np.outer(roots[own], roots[own])
        for back in range(min(LONGEST, len(block))):
            before[back, own.start + back : own.stop] = block.diagonal(-back)
    added, squares = 2 * before.cumsum(0) - before[0], np.zeros((LONGEST, size))
    squares[0] = added[0]
    for n in range(1, LONGEST):
        squares[n, 1:] = squares[n - 1, :-1] + added[n, 1:]
    return np.sqrt(np.maximum(squares, 0) + 0.02)


def _within(place: slice, part: slice) -> slice:
    return slice(place.start + part.start, place.start + part.stop)
