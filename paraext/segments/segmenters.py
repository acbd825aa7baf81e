"""The segments of each two documents of a group."""

from itertools import combinations, pairwise

import numpy as np

from paraext.base.arrays import Floats, starts_of
from paraext.matching.similarity import Comparison
from paraext.model.batches import Batch
from paraext.model.results import SegmentSpans
from paraext.model.verdicts import PositionVerdicts
from paraext.segments.passes import Texts, segments


def of_translations(
    batch: Batch, compare: Comparison, word_vectors: list[Floats] | None, verdicts: PositionVerdicts
) -> SegmentSpans:
    kind = "word vectors" if word_vectors else "sentence vectors"
    return _of_group(Texts(batch, compare, word_vectors, verdicts), kind)


def by_lexicon(batch: Batch, _: Comparison, __: object, verdicts: PositionVerdicts) -> SegmentSpans:
    return _of_group(Texts(batch, None, verdicts=verdicts), "lexicon")


def of_retellings(
    batch: Batch, compare: Comparison, _: object, verdicts: PositionVerdicts
) -> SegmentSpans:
    return _of_group(Texts(batch, compare, verdicts=verdicts), "retelling")


def _of_group(texts: Texts, kind: str) -> SegmentSpans:
    places = [slice(*own) for own in pairwise(starts_of(texts.batch.lengths).tolist())]
    worded, spans, scores = np.append(0, texts.batch.worded.cumsum()), [], []
    for a, b in combinations(places, 2):
        path = segments(texts, a, b, kind)
        found = path.spans + np.repeat([a.start, b.start], 2)
        kept = (worded[found[:, 1::2]] > worded[found[:, ::2]]).all(1)
        spans.append(found[kept])
        scores.append(path.scores[kept])
    return SegmentSpans(np.concatenate(spans), np.concatenate(scores))
