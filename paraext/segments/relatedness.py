"""Whether the two sides of a segment have to do with each other at all.

The lattice finds the best way to cut any two texts, and lengths alone can make it sure. So each
segment's sides are compared once more by their content, against the other passages near them.
"""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.ndimage import convolve1d

from paraext.base.arrays import Floats, Ints, ranges, starts_of
from paraext.matching.similarity import Comparison
from paraext.segments.lattice import Path
from paraext.segments.punctuation import UNENDED
from paraext.weights import Features

REACHES = {"near": 3, "far": 25}  # Segments on either side whose evidence is pooled.
BLOCK, MOST_SENTENCES = 32, 1000  # Segments that are compared with each other, and their extent.
LEAST_SPREAD = 0.05  # Of the similarities of passages that do not match.
MOST_SKIPPED = 3  # Sentences before a segment, beyond which more say nothing more.


def form_evidence(path: Path, a_punctuation: Ints, b_punctuation: Ints) -> dict[str, Floats]:
    """Measure how well each segment's sides agree apart from their words. More is better."""
    spans = path.spans
    a_ending, a_quoted = a_punctuation[:, spans[:, 1] - 1]
    b_ending, b_quoted = b_punctuation[:, spans[:, 3] - 1]
    skipped = (spans[:, ::2] - np.vstack([[0, 0], spans[:-1, 1::2]])).sum(1)
    return {
        "sureness": path.scores - 1,
        "follows on": -np.minimum(skipped, MOST_SKIPPED).astype(float),
        "ends alike": (a_ending % UNENDED == b_ending % UNENDED) - 1.0,
        "both quoted": (a_quoted & b_quoted).astype(float),
    }


def relatedness_features(
    spans: Ints, comparisons: Mapping[str, Comparison], evidence: Mapping[str, Floats]
) -> Features:
    """Describe each segment, and those around it, by how much its sides stand out as alike.

    `spans` is (segments, 4), in the positions of the comparisons. `evidence` has further measures
    of each segment, which are pooled in the same way.
    """
    features: Features = {}
    pooled = dict(evidence)
    for name, compare in comparisons.items():
        blocks = [_stand_out(compare, block) for block in _blocks(spans)]
        features[f"{name}, plain"], pooled[name] = np.hstack(blocks)
    features |= pooled
    for reach_name, reach in REACHES.items():
        window = np.ones(2 * reach + 1)
        counts = convolve1d(np.ones(len(spans)), window, mode="constant")
        features[f"segments {reach_name}"] = np.sqrt(counts)
        for name, values in pooled.items():
            sums = convolve1d(values, window, mode="constant")
            features[f"{name} {reach_name}"] = sums / np.sqrt(counts)
    return features


def _blocks(spans: Ints) -> Iterator[Ints]:
    """Cut the segments into even blocks, and halve those with a long gap in them."""
    for block in np.array_split(spans, -(-len(spans) // BLOCK)):
        if max(block[-1, 1::2] - block[0, ::2]) <= MOST_SENTENCES:
            yield block
        else:
            for half in np.array_split(block, 2):
                yield from _blocks(half)


def _stand_out(compare: Comparison, spans: Ints) -> Floats:
    """Give each segment's similarity, and how far that is above chance: (2, segments).

    Chance is what either side has with the other segments' passages.
    """
    block = compare(slice(spans[0, 0], spans[-1, 1]), slice(spans[0, 2], spans[-1, 3]))
    for starts, ends in spans[:, :2].T, spans[:, 2:].T:
        sizes = ends - starts
        sums = np.add.reduceat(block[ranges(starts - starts[0], sizes)], starts_of(sizes)[:-1])
        block = sums.T / np.sqrt(sizes)
    paired = block.diagonal()
    others = max(len(paired) - 1, 1)
    by_chance = (block.sum(0) + block.sum(1) - 2 * paired) / (2 * others)
    spread = block[~np.eye(len(paired), dtype=bool)].std() if len(paired) > 1 else 0
    return np.stack([paired, np.arcsinh((paired - by_chance) / np.hypot(spread, LEAST_SPREAD))])
