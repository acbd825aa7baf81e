"""The links and the table that segments imply."""

from itertools import product

import numpy as np

from paraext.base.arrays import starts_of
from paraext.matching.posterior import table
from paraext.model.results import Alignment, Result, SegmentSpans


def links_of(runs: SegmentSpans, lengths: list[int], lowest: float = 0) -> Alignment:
    """Each sentence of a segment is linked to each on its other side, with the segment's score."""
    spans, scores = runs.spans[runs.scores >= lowest], runs.scores[runs.scores >= lowest]
    linked = [product(range(i, j), range(m, n)) for i, j, m, n in spans.tolist()]
    pairs = np.array([pair for own in linked for pair in own], np.int64).reshape(-1, 2)
    scores = np.repeat(scores, (spans[:, 1::2] - spans[:, ::2]).prod(1))
    return Alignment(table(pairs, scores, lengths), pairs, scores)


def segment_spans_of(result: Result) -> SegmentSpans:
    """Its segments, by positions among its sentences."""
    names, lengths = zip(*((own.name, len(own.sentences)) for own in result.documents), strict=True)
    starts = dict(zip(names, starts_of(lengths).tolist(), strict=False))
    spans = [
        starts[side.doc] + k
        for own in result.segments
        for side in (own.a, own.b)
        for k in (side.sentences[0], side.sentences[-1] + 1)
    ]
    scores = np.array([own.score for own in result.segments])
    return SegmentSpans(np.array(spans, np.int64).reshape(-1, 4), scores)
