"""From a candidate link's features to its probability, by its similarity's weights."""

from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.matching.evidence import Cells, Order
from paraext.weights import Linear, Weights, fitted

IN_ORDER = (
    "posterior",
    "consistent",
    "consistent where told",
    "agreement",
    "witnessed",
    "nearby",  # The posterior of the cells around it.
    "nearby if witnessed",
    "preference",
    "free",  # The chance that the ordered alignment links neither sentence.
    "drift",  # How far apart the two stand, as shares of their documents.
    "unrelated",  # How few of the sentences around them are linked.
    "length",  # Of the two documents.
    "alone",  # Whether no third document tells their story.
)
OUT_OF_ORDER = "preference", "free", "unrelated"
ORDERS = {
    "static": Order(12.0, 0.2, 0.7, 4.0),
    "hybrid": Order(9.0, 0.25, 0.7, 3.0),
    "lexical": Order(9.0, 0.25, 0.7, 3.0),
}


class LinkScorer(NamedTuple):
    ordered: Linear
    unordered: Linear

    @classmethod
    def of(cls, ordered: Weights, unordered: Weights) -> "LinkScorer":
        return cls(
            Linear.of({"length": 0, "alone": 0} | ordered, IN_ORDER),
            Linear.of(unordered, OUT_OF_ORDER),
        )

    @classmethod
    def named(cls, model: str) -> "LinkScorer":
        return cls.of(fitted(f"{model} in order"), fitted(f"{model} out of order"))

    def __call__(self, cells: Cells, features: Floats) -> Floats:
        scores = self.ordered(features)
        which, own = out_of_order(cells, features)
        scores[which] = np.maximum(scores[which], self.unordered(own))
        return scores


def out_of_order(cells: Cells, features: Floats) -> tuple[Ints, Floats]:
    """The cells that prefer each other although order speaks against them, and their features."""
    which = np.flatnonzero((cells.posterior < 0.5) & (cells.preference > 0.4))
    free, unrelated = (features[IN_ORDER.index(name), which] for name in ("free", "unrelated"))
    return which, np.array([cells.preference[which], np.log(free + 0.02), unrelated])
