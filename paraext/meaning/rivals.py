"""What a link explains of its sentences that their other links into the same document do not."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from paraext.base.arrays import Floats
from paraext.base.weights import Features
from paraext.words.links import Worded

RIVAL = 0.2  # The score from which a link has a claim on words.


def rival_features(pairs: Sequence[Worded], scores: Floats) -> Features:
    """Each is taken for both sentences, and so has a lower and a higher value."""
    seats: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)
    for index, pair in enumerate(pairs):
        for side, seat in enumerate(pair.seats):
            seats[seat].append((index, side))
    own, words, rival = np.zeros((3, len(pairs), 2))
    for members in seats.values():
        (first, side), links = members[0], [index for index, _ in members]
        content = np.array((pairs[first].a, pairs[first].b)[side].content)
        explained = np.array([_likeness(pairs[k]).max(1 - s, initial=0) for k, s in members])
        explained *= content
        claims = explained * (scores[links] > RIVAL)[:, None]
        places = tuple(np.array(members).T)
        own[places] = np.maximum(explained - _best_of_the_rest(claims), 0).sum(1)
        words[places], rival[places] = content.sum() + 1, _best_of_the_rest(scores[links])
    found = {"share its own": own / words, "words its own": np.log1p(own), "rival": rival}
    return {
        f"{name}: {end}": values
        for name, both in found.items()
        for end, values in zip(("lower", "higher"), np.sort(both).T, strict=True)
    }


def _likeness(pair: Worded) -> Floats:
    return pair.chances if pair.links.cosines is None else pair.links.cosines


def _best_of_the_rest(values: Floats) -> Floats:
    """For each row, the most in any other."""
    if len(values) == 1:
        return np.zeros_like(values)
    second, best = np.sort(values, axis=0)[-2:]
    return np.asarray(np.where(values == best, second, best))
