"""From a candidate link's features to its probability, by its similarity's weights."""

from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.matching.evidence import Candidates, OrderModel
from paraext.weights import Linear, Weights, load_weights

IN_ORDER_FEATURES = (
    "posterior",
    "consistent",  # The posterior, averaged with that of going through each third document.
    "consistent where told",  # The same, over how often third documents tell the two at all.
    "agreement",  # How much of what third documents link to the two is the same.
    "witnessed",  # n / (n + 1), for the n third documents that tell their story.
    "nearby",  # The posterior of the cells around it.
    "nearby if witnessed",
    "preference",
    "free",  # The chance that the ordered alignment links neither sentence.
    "drift",  # How far apart the two stand, as shares of their documents.
    "unrelated",  # How few of the sentences around them are linked.
    "length",  # Of the two documents.
    "alone",  # Whether no third document tells their story.
)
OUT_OF_ORDER_FEATURES = "preference", "free", "unrelated"
ORDER_MODELS = {
    "static": OrderModel(12.0, 0.2, 0.7, 4.0),
    "hybrid": OrderModel(9.0, 0.25, 0.7, 3.0),
    "lexical": OrderModel(9.0, 0.25, 0.7, 3.0),
}


class LinkScorer(NamedTuple):
    """Two models of a link's probability, in order and out of order. The higher one counts."""

    ordered: Linear
    unordered: Linear

    @classmethod
    def of(cls, ordered: Weights, unordered: Weights) -> "LinkScorer":
        """Make a scorer from weights by feature name. "length" and "alone" may be missing."""
        return cls(
            Linear.of({"length": 0, "alone": 0} | ordered, IN_ORDER_FEATURES),
            Linear.of(unordered, OUT_OF_ORDER_FEATURES),
        )

    @classmethod
    def named(cls, model: str) -> "LinkScorer":
        """Load the fitted scorer for one of ORDER_MODELS."""
        return cls.of(load_weights(f"{model} in order"), load_weights(f"{model} out of order"))

    def __call__(self, cells: Candidates, features: Floats) -> Floats:
        """Score each candidate. `features` is (IN_ORDER_FEATURES, candidates)."""
        scores = self.ordered(features)
        indices, unordered_features = find_out_of_order(cells, features)
        scores[indices] = np.maximum(scores[indices], self.unordered(unordered_features))
        return scores


def find_out_of_order(cells: Candidates, features: Floats) -> tuple[Ints, Floats]:
    """Find the candidates whose sentences prefer each other although order speaks against them.

    Returns their indices, and their features as (OUT_OF_ORDER_FEATURES, indices).
    """
    indices = np.flatnonzero((cells.posterior < 0.5) & (cells.preference > 0.4))
    free = features[IN_ORDER_FEATURES.index("free"), indices]
    unrelated = features[IN_ORDER_FEATURES.index("unrelated"), indices]
    return indices, np.array([cells.preference[indices], np.log(free + 0.02), unrelated])
