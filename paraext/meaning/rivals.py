"""What a link explains of its sentences that their other links into the same document do not."""

import numpy as np

from paraext import _spans
from paraext.base.arrays import Floats, Ints, ranges
from paraext.weights import Features
from paraext.words.aligned import AlignedPairs
from paraext.words.table import Is

RIVAL = 0.2  # The score from which a link has a claim on words.


def rival_features(pairs: AlignedPairs, scores: Floats) -> Features:
    """Describe each link beside its rivals.

    Each feature is taken for both sentences, and so has a lower and a higher value.
    """
    table = pairs.table
    rival_sets, set_starts = pairs.rival_sets
    # A side is one sentence of one link. The words of all sides lie end to end.
    lengths = table.lengths.ravel()
    side_scores = scores.repeat(2)
    side_of = np.repeat(np.arange(len(lengths)), lengths)
    explained = _spans.explained(pairs.arrays)
    claims = explained * (side_scores > RIVAL)[side_of]
    claimed = _best_of_the_rest(claims, ranges(set_starts[rival_sets.ravel()], lengths))
    unclaimed = np.bincount(side_of, np.maximum(explained - claimed, 0), len(lengths))
    content = table.flagged(Is.CONTENT)[ranges(table.bounds[:, ::2].ravel(), lengths)]
    of_sides = {
        "share its own": unclaimed / (np.bincount(side_of, content, len(lengths)) + 1),
        "words its own": np.log1p(unclaimed),
        "rival": _best_of_the_rest(side_scores, rival_sets.ravel()),
    }
    return {
        f"{name}: {end}": values
        for name, both in of_sides.items()
        for end, values in zip(("lower", "higher"), np.sort(both.reshape(-1, 2)).T, strict=True)
    }


def _best_of_the_rest(values: Floats, keys: Ints) -> Floats:
    """For each value, find the largest other one with the same key, or 0."""
    best, second = np.zeros((2, keys.max(initial=0) + 1), values.dtype)
    np.maximum.at(best, keys, values)
    is_best = values == best[keys]
    is_only_best = is_best & (np.bincount(keys, is_best) == 1)[keys]
    np.maximum.at(second, keys, values * ~is_best)
    others: Floats = np.where(is_only_best, second[keys], best[keys])
    return others
