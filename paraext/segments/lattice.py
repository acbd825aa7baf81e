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
from paraext.base.threads import map_on_threads
from paraext.matching.similarity import Comparison
from paraext.model.verdicts import PositionVerdicts
from paraext.segments.bands import Band
from paraext.segments.punctuation import UNENDED
from paraext.segments.times import Clock
from paraext.segments.verdicts import impose_verdicts
from paraext.weights import Weights

MAX_SENTENCES = 6  # On one side of a segment.
# The smallest first, so that a pass can take only the first few.
STEPS = np.array(
    [(1, 0), (0, 1)]
    + [(m, size - m) for size in range(2, MAX_SENTENCES + 2) for m in range(1, size)]
)
MATCH_FEATURES = (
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
END_SKIP_SHARE = 0.3  # Of the weight "skip again", for skipping a first or last sentence.
BLOCK_ROWS = 48  # Of the band, that are scored at once.


class WordEvidence(Protocol):
    """How well the words of each of two documents are matched in the other's sentences."""

    @property
    def misses(self) -> Sequence[Floats]:
        """For each side's sentences, how much of them is expected to find a partner."""

    def strengths(self, rows: slice, columns: slice) -> list[tuple[Floats, Ints]]:
        """Return, for each side, what `_segments.cover` takes.

        That is a matrix of (its words, the other's sentences), and where each sentence starts.
        """


class Side(NamedTuple):
    """A document: its positions in the comparison, and its sentences' lengths and punctuation.

    Lengths are such that both sides' are 1 on average, and equal where they say the same.
    """

    positions: slice
    lengths: Floats
    endings: Ints
    quoted: Ints


class Path(NamedTuple):
    """The best way through a lattice.

    `spans` is (segments, 4): the start and end of each side. `scores` are their probabilities.
    `corners` is (cells, 2), those that the path passes. `counts` is each step's expected count.
    """

    spans: Ints
    scores: Floats
    corners: Ints
    counts: Floats


@dataclass(frozen=True)
class Lattice:
    """All ways to cut two documents into segments within a band.

    `step_bias` has a value for each step that is to be used: the log of how much more often than
    usual these documents take it. `usual_misfit` is how far a segment's sides differ in length.
    `clock` has the sentences' times, if they are subtitles.
    """

    sides: tuple[Side, Side]
    band: Band
    compare: Comparison
    words: Mapping[str, WordEvidence]
    step_bias: Floats
    usual_misfit: float
    verdicts: PositionVerdicts
    clock: Clock | None = None

    @property
    def steps(self) -> Ints:
        """The steps in use, (steps, 2): how many sentences each takes of either side."""
        return STEPS[: len(self.step_bias)]

    def path(self, weights: Weights) -> Path:
        """Find the best path, and the probability of each of its segments."""
        arguments = *self.band, self.steps, self.scores(weights), weights["skip again"]
        kernels: list[Callable[..., Any]] = [_segments.expect, _segments.best]
        large = self.band.offsets[-1] > THREADED
        expected, best = map_on_threads(lambda kernel: kernel(*arguments), kernels, worth=large)
        chances = expected[1]  # Of each step into each cell.
        i, j, step, cell = best[best[:, 2] > 1].T  # Steps 0 and 1 are skips.
        spans = np.stack([i - STEPS[step, 0], i, j - STEPS[step, 1], j], 1)
        corners = np.vstack([[0, 0], best[:, :2]])
        return Path(spans, np.minimum(chances[cell, step], 1), corners, chances.sum(0, float))

    def scores(self, weights: Weights) -> Floats:
        """Score each step into each cell of the band: (cells, steps)."""
        first, offsets = self.band
        m, n = self.steps.T
        matched = weights["match"] + weights["extra"] * (m + n - 2)
        matched += weights["many to many"] * (np.minimum(m, n) > 1)
        priors = np.where(m * n, matched, weights["skip"]) + weights["habit"] * self.step_bias
        match_weights = np.array([weights[name] for name in MATCH_FEATURES], np.float32)
        model = self.steps, priors.astype(np.float32), match_weights, self.usual_misfit
        sides = self._side_table(0, weights), self._side_table(1, weights)
        scores = np.empty((offsets[-1], len(m)), np.float32)

        def fill(block: tuple[int, int, slice, slice]) -> None:
            start, stop, rows, columns = block
            corner = rows.start, columns.start
            sums = self._running_sums(rows, columns, weights)
            _segments.score(first, offsets, start, stop, *model, *sides, *corner, *sums, scores)

        deque(map_on_threads(fill, self._blocks(), worth=len(scores) > THREADED), maxlen=0)
        if self.clock:
            scores += self.clock.scores(self.band, self.steps, weights)
        impose_verdicts(scores, self.band, self.steps, self.verdicts)
        return scores

    def _side_table(self, index: int, weights: Weights) -> Floats:
        """Lay out a side as `_segments.score` takes it: (4 + MAX_SENTENCES, 1 + sentences)."""
        side = self.sides[index]
        skips = weights["skip by length"] * np.log(side.lengths + 0.05)
        skips += weights["skip unended"] * (side.endings == UNENDED)
        for name, words in self.words.items():
            skips += weights[f"{name} missed"] * words.misses[index]
        # Front and back matter are likelier than a gap within.
        skips[[0, -1]] += END_SKIP_SHARE * weights.get("skip again", 0)
        rows = [side.lengths.cumsum(), skips, side.endings % UNENDED, side.quoted]
        return np.pad(np.vstack([*rows, self._norms[index]]), [(0, 0), (1, 0)])

    def _blocks(self) -> Iterator[tuple[int, int, slice, slice]]:
        """Yield ranges of the band's rows, each with the sentences that steps into them take."""
        height = len(self.band.first)
        size = BLOCK_ROWS // 3 if "vectors" in self.words else BLOCK_ROWS
        for start in range(0, height, size):
            stop = min(start + size, height)
            left = max(int(self.band.first[start]) - MAX_SENTENCES, 0)
            rows = slice(max(start - MAX_SENTENCES, 0), stop - 1)
            yield start, stop, rows, slice(left, self.band.last(stop - 1))

    def _running_sums(
        self, rows: slice, columns: slice, weights: Weights
    ) -> tuple[Floats, Floats, Floats]:
        """Sum up a block's dot products, (1 + rows, 1 + columns), and each side's word cover."""
        a, b = self.sides
        block = self.compare(_within(a.positions, rows), _within(b.positions, columns))
        block = block * np.sqrt(np.outer(a.lengths[rows], b.lengths[columns]))
        products = np.zeros((block.shape[0] + 1, block.shape[1] + 1))
        products[1:, 1:] = block.cumsum(0).cumsum(1)
        covers = [NO_COVER, NO_COVER]
        for name, words in self.words.items():
            if weights[name]:
                for side, (strengths, starts) in enumerate(words.strengths(rows, columns)):
                    cover = _segments.cover(strengths, starts, MAX_SENTENCES)
                    so_far = covers[side] if covers[side].size else 0
                    covers[side] = weights[name] * cover + so_far
        return products, covers[0], covers[1]

    @cached_property
    def _norms(self) -> list[Floats]:
        return [_passage_norms(self.compare, side) for side in self.sides]


def _passage_norms(compare: Comparison, side: Side) -> Floats:
    """Compute the norm of the sum of each passage's vectors: (MAX_SENTENCES, sentences).

    Row n - 1 is for the n sentences that end there, each weighed by the root of its length.
    """
    size = len(side.lengths)
    roots = np.sqrt(side.lengths)
    products = np.zeros((MAX_SENTENCES, size))  # Each sentence times the one so many before it.
    for start in range(0, size, 2 * BLOCK_ROWS):
        part = slice(max(start - MAX_SENTENCES, 0), min(start + 2 * BLOCK_ROWS, size))
        block = compare(_within(side.positions, part), _within(side.positions, part))
        block = block * np.outer(roots[part], roots[part])
        for back in range(min(MAX_SENTENCES, len(block))):
            products[back, part.start + back : part.stop] = block.diagonal(-back)
    added = 2 * products.cumsum(0) - products[0]  # To the square, by a passage's last sentence.
    squares = np.zeros((MAX_SENTENCES, size))
    squares[0] = added[0]
    for n in range(1, MAX_SENTENCES):
        squares[n, 1:] = squares[n - 1, :-1] + added[n, 1:]
    return np.sqrt(np.maximum(squares, 0) + 0.02)


def _within(document: slice, part: slice) -> slice:
    return slice(document.start + part.start, document.start + part.stop)
