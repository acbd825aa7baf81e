"""The arithmetic of evaluation, on counts and on ranked links."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from paraext.base.arrays import Floats, Ints

ROUNDS = 9999
Scores = dict[str, float]


class Tally(NamedTuple):
    """`units` has a row for each pair or group: right pairs, pairs found and gold pairs."""

    scores: Scores
    units: Ints


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def from_counts(right: int, found: int, gold: int, pairs: int) -> Scores:
    return {
        "right": right,
        "found": found,
        "precision": share(right, found),
        "recall": share(right, gold),
        "f1": share(2 * right, found + gold),
        "accuracy": share(pairs - (found - right) - (gold - right), pairs),
    }


def cuts(scores: ArrayLike, hits: ArrayLike) -> tuple[Floats, Ints, Ints]:
    """Each distinct score, highest first, with the right links and all links that reach it."""
    negated, ranks, counts = np.unique(-np.asarray(scores), return_inverse=True, return_counts=True)
    right = np.bincount(ranks[np.asarray(hits, bool)], minlength=len(counts))
    return -negated, np.cumsum(right), np.cumsum(counts)


def average_precision(scores: Sequence[float], hits: Sequence[bool], gold: int) -> float:
    """Tied links count together, and a gold pair that was never found adds nothing."""
    _, right, found = cuts(scores, hits)
    return share(float(np.sum(np.diff(right, prepend=0) * right / found)), gold)


def resampling_test(a: Ints, b: Ints, measure: str, seed: int) -> float:
    """The two-sided p-value for a difference in "f1" or "precision" between two runs' units.

    Approximate randomisation: each round swaps the runs' answers on a random half of the units.
    """

    def score(totals: Ints) -> Floats:
        right, found, gold = totals.T
        whole = (found + gold) / 2 if measure == "f1" else found
        value: Floats = right / np.maximum(whole, 0.5)
        return value

    generator = np.random.default_rng(seed)
    moved = np.zeros((ROUNDS, 3), np.int64)
    # Units that differ in the same way are interchangeable, so only their number is drawn.
    for difference, count in zip(*np.unique(b - a, axis=0, return_counts=True), strict=True):
        moved += np.outer(generator.binomial(count, 0.5, ROUNDS), difference)
    observed = abs(score(a.sum(0)) - score(b.sum(0)))
    resampled = abs(score(a.sum(0) + moved) - score(b.sum(0) - moved))
    return (int(np.sum(resampled >= observed - 1e-12)) + 1) / (ROUNDS + 1)
