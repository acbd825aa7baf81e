"""What the word links alone say of two spans."""

import numpy as np

from paraext import _spans
from paraext.base.arrays import Floats, Ints
from paraext.base.threads import blocks_of, map_on_threads
from paraext.weights import Features
from paraext.words.aligned import AlignedPairs

MOST_LEAKAGE = 2.5
BLOCK = 4096  # Pairs of spans that one thread measures at a time.
OF_THE_PAIR = "leakage", "likeness of the spans", "first words linked", "last words linked"
OF_A_SIDE = (
    "length",
    "surplus",
    "words without a partner",
    "share without a partner",
    "likeness",
    "least likeness",
    "same words",
    "other name",
    "stop words without a partner",
)
IF_PARALLEL = (
    *OF_THE_PAIR,
    *(f"{kind} without a partner, {side}" for kind in ("words", "stop words") for side in "ab"),
)
# In the order of the kernel's columns. One that ends in ", a" or ", b" is of that side.
NAMES = (
    "parallel",
    *OF_THE_PAIR,
    *(f"{name}, {side}" for side in "ab" for name in OF_A_SIDE),
    *(f"if parallel: {name}" for name in IF_PARALLEL),
)


def features(pairs: AlignedPairs, links: Ints, spans: Ints) -> Features:
    """Measure the features in NAMES for pairs of spans.

    Each row of `spans` has two starts and ends, in the pair that `links` names for it.
    """
    arrays, vectors = pairs.arrays, pairs.vectors
    blocks = blocks_of(len(links), BLOCK)

    def measure(block: slice) -> Floats:
        return _spans.measure(arrays, vectors, links[block], spans[block], MOST_LEAKAGE)

    parts = map_on_threads(measure, blocks, worth=len(blocks) > 1)
    measured = np.concatenate([np.empty((0, len(NAMES)), np.float32), *parts])
    return dict(zip(NAMES, measured.T, strict=True))
