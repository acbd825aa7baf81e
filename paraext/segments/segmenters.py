"""The segments of each two documents of a group."""

from itertools import combinations, pairwise

import numpy as np

from paraext.base.arrays import Floats, starts_of
from paraext.matching.similarity import Comparison
from paraext.model.batches import Batch
from paraext.model.results import SegmentSpans
from paraext.model.verdicts import PositionVerdicts
from paraext.segments.passes import GroupEvidence, find_segments


def segment_translations(
    batch: Batch, compare: Comparison, word_vectors: list[Floats] | None, verdicts: PositionVerdicts
) -> SegmentSpans:
    """Segment translations by their sentence vectors, and their word vectors if there are any."""
    kind = "word vectors" if word_vectors else "sentence vectors"
    return _segment_group(GroupEvidence(batch, compare, word_vectors, verdicts), kind)


def segment_by_lexicon(
    batch: Batch, compare: Comparison, word_vectors: list[Floats] | None, verdicts: PositionVerdicts
) -> SegmentSpans:
    """Segment translations by a lexicon learnt from them, without `compare` or `word_vectors`."""
    return _segment_group(GroupEvidence(batch, None, verdicts=verdicts), "lexicon")


def segment_retellings(
    batch: Batch, compare: Comparison, word_vectors: list[Floats] | None, verdicts: PositionVerdicts
) -> SegmentSpans:
    """Segment retellings by their sentences' similarity, without `word_vectors`."""
    return _segment_group(GroupEvidence(batch, compare, verdicts=verdicts), "retelling")


def _segment_group(texts: GroupEvidence, kind: str) -> SegmentSpans:
    """Segment each two documents. A segment with no word on one side is dropped."""
    starts = starts_of(texts.batch.lengths).tolist()
    documents = [slice(start, end) for start, end in pairwise(starts)]
    worded_before = np.append(0, texts.batch.has_words.cumsum())
    spans, scores = [], []
    for a, b in combinations(documents, 2):
        path = find_segments(texts, a, b, kind)
        in_group = path.spans + np.repeat([a.start, b.start], 2)
        has_words = (worded_before[in_group[:, 1::2]] > worded_before[in_group[:, ::2]]).all(1)
        spans.append(in_group[has_words])
        scores.append(path.scores[has_words])
    return SegmentSpans(np.concatenate(spans), np.concatenate(scores))
