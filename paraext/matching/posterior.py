"""One-to-many links with probabilities, and the table that holds the most of them."""

import numpy as np

from paraext import _progressive
from paraext.base.arrays import Floats, Ints, starts_of
from paraext.base.weights import Features, Weights, fitted, logistic
from paraext.matching.evidence import Cells, Evidence, gather
from paraext.matching.similarity import Comparison
from paraext.model.results import Alignment

THRESHOLD = 0.45
RELATED = 0.6  # Coverage below this says that the documents may tell different stories.


def posterior(compare: Comparison, lengths: list[int], threshold: float, model: str) -> Alignment:
    """`model` names the weights: "hybrid" or "lexical"."""
    kept_pairs, kept_scores = [np.empty((0, 2), np.int64)], [np.empty(0, np.float32)]
    for evidence in gather(compare, lengths):
        scores = score(evidence, fitted(f"{model} in order"), fitted(f"{model} out of order"))
        kept = np.flatnonzero((scores >= threshold) & (scores > 0))
        kept_pairs.append(np.stack([evidence.cells.a[kept], evidence.cells.b[kept]], 1))
        kept_scores.append(scores[kept])
    pairs, scores = np.concatenate(kept_pairs), np.concatenate(kept_scores)
    return Alignment(table(pairs, scores, lengths), pairs, scores)


def score(evidence: Evidence, ordered: Weights, unordered: Weights) -> Floats:
    scores = logistic(ordered, in_order(evidence))
    which, features = out_of_order(evidence)
    scores[which] = np.maximum(scores[which], logistic(unordered, features))
    return scores


def in_order(evidence: Evidence) -> Features:
    cells, shared, a, b, witnesses, drift = evidence
    consistent = (2 * cells.posterior + shared) / (witnesses + 2)
    # Measured against how often the two are told at all, so that a rare event loses nothing.
    told = [(own + cells.posterior) / (witnesses + 1) + 0.3 for own in (a, b)]
    witnessed, nearby = witnesses / (witnesses + 1), np.log(cells.nearby + 0.005)
    return {
        "posterior": cells.posterior,
        "consistent": np.log(consistent + 0.005),
        "consistent where told": consistent / np.sqrt(told[0] * told[1]),
        "agreement": np.log((10 * shared + 0.5) / ((a + b) / 2 + 0.5)),
        "witnessed": witnessed,
        "nearby": nearby,
        "nearby if witnessed": nearby * witnessed,
        "preference": np.log(cells.preference + 0.01),
        "free": cells.free,
        "drift": np.minimum(drift, 0.4),
        "unrelated": np.maximum(RELATED - cells.coverage, 0),
    }


def out_of_order(evidence: Evidence) -> tuple[Ints, Features]:
    """The cells that prefer each other although order speaks against them, and their features."""
    which = np.flatnonzero((evidence.cells.posterior < 0.5) & (evidence.cells.preference > 0.4))
    cells = Cells._make(values[which] for values in evidence.cells)
    return which, {
        "preference": cells.preference,
        "free": np.log(cells.free + 0.02),
        "unrelated": np.maximum(RELATED - cells.coverage, 0),
    }


def table(pairs: Ints, scores: Floats, lengths: list[int]) -> Ints:
    """The progressive alignment over the links' scores: that of maximum expected accuracy."""
    owners = np.repeat(np.arange(len(lengths)), lengths)[pairs]
    keys = owners[:, 0] * len(lengths) + owners[:, 1]
    order = np.argsort(keys, kind="stable")
    blocks, sizes = np.unique(keys, return_counts=True)
    documents = np.stack(np.divmod(blocks, len(lengths)), 1)
    edges = pairs[order], scores[order].astype(np.float64)
    return _progressive.align_sparse(*edges, starts_of(lengths), documents, starts_of(sizes))
