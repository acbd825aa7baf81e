"""The times of two subtitle files as evidence, once they are on one clock."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter

from paraext.base.arrays import Bools, Floats, Ints
from paraext.segments.bands import Band
from paraext.weights import Weights

TIME_FEATURES = (
    "starts differ",
    "ends differ",
    "overlap",  # The share of a segment's time that both sides take.
    "pause",  # Between two sentences of one side.
    "one cue",  # The same two share a cue.
    "one ends a cue",
    "neither ends a cue",
    "skip while spoken",
)
NEIGHBOURS = 21  # Pairs whose median shift counts at a place, since a cut or a break changes it.
SLOWEST, FASTEST = 0.75, 4 / 3  # The ratio of two frame rates.
TOLERANCE = 0.5  # Seconds, by which two makers of subtitles often differ.
FAR_APART = 5, 30  # Seconds between two starts or ends, over which "far apart" goes from 0 to 1.
SAME_TIME = 0.05  # Seconds.
MIN_IN_TIME = 0.3  # The share of pairs that a clock must bring within twice that.


class Timing(NamedTuple):
    """When a document's sentences are spoken.

    `shares_cue` says of each whether it starts in the cue in which the one before it ends.
    """

    starts: Floats
    ends: Floats
    shares_cue: Floats

    @classmethod
    def of(cls, times: list[tuple[float, float]], lengths: Floats) -> "Timing":
        """Take the times of the sentences' cues. Those that share one divide it by length."""
        cue_starts, cue_ends = np.array(times).T
        shares_cue = np.append(False, cue_starts[1:] < cue_ends[:-1])
        firsts = np.flatnonzero(~shares_cue)
        chain = np.cumsum(~shares_cue) - 1
        before = lengths.cumsum() - lengths
        progress = (before - before[firsts][chain]) / np.add.reduceat(lengths, firsts)[chain]
        opening, closing = cue_starts[firsts][chain], np.maximum.reduceat(cue_ends, firsts)[chain]
        cuts = np.clip(opening + progress * (closing - opening), cue_starts, np.roll(cue_ends, 1))
        starts = np.where(shares_cue, cuts, cue_starts)
        ends = np.where(np.roll(shares_cue, -1), np.roll(cuts, -1), cue_ends)
        return cls(starts, ends, shares_cue.astype(float))


class Clock(NamedTuple):
    """The timings of two documents, with the second moved to the first one's clock."""

    a: Timing
    b: Timing

    @classmethod
    def fitted(cls, a: Timing, b: Timing, spans: Ints) -> "Clock | None":
        """Estimate the frame rate and the shift from sure segments, (segments, 4).

        Returns None if no clock suits them.
        """
        if len(spans) < 2:
            return None
        a_starts, b_starts = a.starts[spans[:, 0]], b.starts[spans[:, 2]]
        lag = min(NEIGHBOURS, len(spans) // 2)
        a_steps, b_steps = (starts[lag:] - starts[:-lag] for starts in (a_starts, b_starts))
        if not (b_steps > 0).any():
            return None
        rates = a_steps[b_steps > 0] / b_steps[b_steps > 0]
        rate = np.clip(np.median(rates), SLOWEST, FASTEST)
        shifts = a_starts - rate * b_starts
        usual_shifts = np.full(len(shifts), np.median(shifts))
        if len(shifts) > NEIGHBOURS:
            usual_shifts = median_filter(shifts, NEIGHBOURS, mode="mirror")
        if np.mean(abs(shifts - usual_shifts) < 2 * TOLERANCE) < MIN_IN_TIME:
            return None
        shift = np.interp(np.arange(len(b.starts)), spans[:, 2], usual_shifts)
        return cls(a, Timing(rate * b.starts + shift, rate * b.ends + shift, b.shares_cue))

    @classmethod
    def shared(cls, a: Timing, b: Timing) -> "Clock | None":
        """Take the times as they are, if most are the same, as in files made from one template."""
        twins = np.count_nonzero(_has_twin(a, b))
        return cls(a, b) if 2 * twins > min(len(a.starts), len(b.starts)) else None

    def path(self) -> Ints:
        """Follow the clock from corner to corner of the two documents' matrix: (points, 2)."""
        a_starts, b_starts = (np.maximum.accumulate(side.starts) for side in self)
        points = np.stack([np.arange(len(a_starts)), np.searchsorted(b_starts, a_starts)], 1)
        return np.vstack([[0, 0], points, [len(a_starts), len(b_starts)]])

    def agreement(self, spans: Ints) -> Floats:
        """Measure from 0 to 1 how nearly each segment's two sides start and end together."""
        a, b = self
        starts = a.starts[spans[:, 0]] - b.starts[spans[:, 2]]
        ends = a.ends[spans[:, 1] - 1] - b.ends[spans[:, 3] - 1]
        return np.asarray(np.exp(-(_misfit(starts) + _misfit(ends)) / 2))

    def scores(self, band: Band, steps: Ints, weights: Weights) -> Floats:
        """Score each step into each cell of the band by its times: (cells, steps)."""
        a, b = self
        i, j = band.cells()
        scores = np.empty((len(i), len(steps)), np.float32)
        scores[:, 0] = _skip_scores(a, b, weights)[i - 1]
        scores[:, 1] = _skip_scores(b, a, weights)[j - 1]
        a_joins, b_joins = _join_scores(a, b, weights), _join_scores(b, a, weights)
        a_end, b_end = a.ends[i - 1], b.ends[j - 1]
        of_ends = weights["ends differ"] * _misfit(a_end - b_end) + a_joins[i - 1] + b_joins[j - 1]
        inside_cues = np.append(a.shares_cue, 0)[i] + np.append(b.shares_cue, 0)[j]
        of_ends += weights["one ends a cue"] * (inside_cues == 1)
        of_ends += weights["neither ends a cue"] * (inside_cues == 2)
        for step, (m, n) in enumerate(steps[2:].tolist(), 2):
            a_first, b_first = np.maximum(i - m, 0), np.maximum(j - n, 0)
            a_start, b_start = a.starts[a_first], b.starts[b_first]
            both = np.minimum(a_end, b_end) - np.maximum(a_start, b_start)
            either = np.maximum(a_end, b_end) - np.minimum(a_start, b_start)
            apart = np.maximum(abs(a_start - b_start), abs(a_end - b_end))
            scores[:, step] = (
                of_ends
                - (a_joins[a_first] + b_joins[b_first])
                + weights["starts differ"] * _misfit(a_start - b_start)
                + weights["overlap"] * np.clip(both / np.maximum(either, TOLERANCE), 0, 1)
                + weights.get("far apart", 0) * np.interp(apart, FAR_APART, (0, 1))
            )
        return scores


def _misfit(seconds: Floats) -> Floats:
    return np.asarray(np.log1p((seconds / TOLERANCE) ** 2))


def _join_scores(timing: Timing, other: Timing, weights: Weights) -> Floats:
    """Sum up the scores of joining each sentence to the one before it."""
    pauses = np.append(0, np.maximum(timing.starts[1:] - timing.ends[:-1], 0))
    twins = _has_twin(timing, other)
    scores = weights["pause"] * np.log1p(pauses) + weights["one cue"] * timing.shares_cue
    # Twins say most where the files were made from one template.
    scores += weights.get("join twins", 0) * (twins & np.roll(twins, 1)) * twins.mean()
    return np.cumsum(scores)


def _skip_scores(timing: Timing, other: Timing, weights: Weights) -> Floats:
    """Score leaving each sentence alone, by what the other document has at its time."""
    spoken = weights["skip while spoken"] * _share_spoken(timing, other)
    return np.asarray(spoken + weights.get("skip a twin", 0) * _has_twin(timing, other))


def _has_twin(timing: Timing, other: Timing) -> Bools:
    """Tell which sentences start and end just when one of the other document does."""
    nearest = np.minimum(
        other.starts.searchsorted(timing.starts - SAME_TIME), len(other.starts) - 1
    )
    edges = timing.starts - other.starts[nearest], timing.ends - other.ends[nearest]
    return np.asarray((np.abs(edges) < SAME_TIME).all(0))


def _share_spoken(timing: Timing, other: Timing) -> Floats:
    """Find the share of each sentence's time in which the other document has one."""
    edges = np.maximum.accumulate(np.stack([other.starts, other.ends], 1).ravel())
    is_speech = np.arange(len(edges) - 1) % 2 == 0
    spoken = np.append(0, np.cumsum(np.diff(edges) * is_speech))
    overlap = np.interp(timing.ends, edges, spoken) - np.interp(timing.starts, edges, spoken)
    return np.asarray(overlap / np.maximum(timing.ends - timing.starts, 0.1))
