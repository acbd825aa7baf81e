"""The arithmetic of evaluation, on counts and on ranked links."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from paraext.base.arrays import Floats, Ints

ROUNDS = 9999
Scores = dict[str, float]


class Tally(NamedTuple):
    """A run's scores, and the counts that the resampling test draws from.

    `units` is (units, 3), with a row for each pair or group: right, predicted and gold pairs.
    """

    scores: Scores
    units: Ints


def share(part: float, whole: float) -> float:
    """Divide, giving 0 where the whole is 0."""
    return part / whole if whole else 0.0


def scores_from_counts(right: int, predicted: int, gold: int, pairs: int) -> Scores:
    """Compute the scores from the counts of right, predicted, gold and all labelled pairs."""
    return {
        "right": right,
        "found": predicted,
        "precision": share(right, predicted),
        "recall": share(right, gold),
        "f1": share(2 * right, predicted + gold),
        "accuracy": share(pairs - (predicted - right) - (gold - right), pairs),
    }


def counts_by_threshold(scores: ArrayLike, hits: ArrayLike) -> tuple[Floats, Ints, Ints]:
    """Count the links that each threshold keeps, given each link's score and whether it is right.

    Returns three arrays of shape (distinct scores,): the scores, highest first, and how many right
    links and how many links reach each.
    """
    negated, ranks, counts = np.unique(-np.asarray(scores), return_inverse=True, return_counts=True)
    right = np.bincount(ranks[np.asarray(hits, bool)], minlength=len(counts))
    return -negated, np.cumsum(right), np.cumsum(counts)


def average_precision(scores: Sequence[float], hits: Sequence[bool], gold: int) -> float:
    """Compute the average precision of links ranked by score, given the number of gold pairs.

    Tied links count together, and a gold pair that was never found adds nothing.
    """
    _, right, predicted = counts_by_threshold(scores, hits)
    return share(float(np.sum(np.diff(right, prepend=0) * right / predicted)), gold)


def resampling_test(a: Ints, b: Ints, measure: str, seed: int) -> float:
    """Compute the two-sided p-value for a difference in "f1" or "precision" between two runs.

    `a` and `b` are their `Tally.units`, of shape (units, 3). This is approximate randomisation:
    each round swaps the runs' answers on a random half of the units.
    """

    def score(totals: Ints) -> Floats:
        right, predicted, gold = totals.T
        whole = (predicted + gold) / 2 if measure == "f1" else predicted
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
