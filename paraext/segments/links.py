"""The links and the table that segments imply."""

from itertools import product

import numpy as np

from paraext.base.arrays import starts_of
from paraext.matching.posterior import build_table
from paraext.model.results import Alignment, Result, SegmentSpans


def links_of(segments: SegmentSpans, lengths: list[int], min_score: float = 0) -> Alignment:
    """Link each sentence of a segment to each on its other side, with the segment's score."""
    sure = segments.scores >= min_score
    spans = segments.spans[sure]
    links = [
        link
        for a_start, a_end, b_start, b_end in spans.tolist()
        for link in product(range(a_start, a_end), range(b_start, b_end))
    ]
    pairs = np.array(links, np.int64).reshape(-1, 2)
    scores = np.repeat(segments.scores[sure], (spans[:, 1::2] - spans[:, ::2]).prod(1))
    return Alignment(build_table(pairs, scores, lengths), pairs, scores)


def segment_spans_of(result: Result) -> SegmentSpans:
    """Convert a result's segments to positions among its sentences laid end to end."""
    names = [document.name for document in result.documents]
    lengths = [len(document.sentences) for document in result.documents]
    starts = dict(zip(names, starts_of(lengths).tolist(), strict=False))
    spans = [
        starts[side.doc] + k
        for segment in result.segments
        for side in (segment.a, segment.b)
        for k in (side.sentences[0], side.sentences[-1] + 1)
    ]
    scores = np.array([segment.score for segment in result.segments])
    return SegmentSpans(np.array(spans, np.int64).reshape(-1, 4), scores)
