"""One-to-many links with probabilities, and the table that holds the most of them."""

import numpy as np

from paraext import _progressive
from paraext.base.arrays import Floats, Ints, starts_of
from paraext.matching.evidence import Cells, gather
from paraext.matching.overrides import lower_neighbours, raise_quotations
from paraext.matching.scores import ORDERS, LinkScorer
from paraext.matching.similarity import Comparison, in_step
from paraext.model.batches import Batch
from paraext.model.results import Alignment

THRESHOLD = 0.45


def posterior(compare: Comparison, batch: Batch, min_score: float, *, model: str) -> Alignment:
    """`model` names the weights, and is one of ORDERS."""
    lengths = batch.lengths
    judge, owner = LinkScorer.named(model), np.repeat(np.arange(len(lengths)), lengths)

    def links(cells: Cells, features: Floats) -> tuple[Ints, Floats]:
        scores = judge(cells, features)
        lower_neighbours(owner, cells, scores)
        raise_quotations(batch.texts, cells, scores)
        kept = np.flatnonzero((scores >= min_score) & (scores > 0))
        return cells.places.T[kept], scores[kept]

    found = gather(in_step(compare, batch), lengths, ORDERS[model], links)
    pairs, scores = map(np.concatenate, zip(*found, strict=True))
    return Alignment(table(pairs, scores, lengths), pairs, scores)


def table(pairs: Ints, scores: Floats, lengths: list[int]) -> Ints:
    """The progressive alignment over the links' scores: that of maximum expected accuracy."""
    owners = np.repeat(np.arange(len(lengths)), lengths)[pairs]
    keys = owners[:, 0] * len(lengths) + owners[:, 1]
    order = np.argsort(keys, kind="stable")
    blocks, sizes = np.unique(keys, return_counts=True)
    documents = np.stack(np.divmod(blocks, len(lengths)), 1)
    edges = np.ascontiguousarray(pairs[order]), scores[order].astype(np.float64)
    return _progressive.align_sparse(*edges, starts_of(lengths), documents, starts_of(sizes))
