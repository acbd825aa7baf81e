"""The segments of each two documents of a group, with the chance that each is right."""

from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise

import numpy as np

from paraext.base.arrays import Bools, Floats, Ints, starts_of
from paraext.matching.similarity import Comparison
from paraext.model.batches import Batch
from paraext.model.documents import Document
from paraext.model.results import SegmentSpans
from paraext.model.verdicts import NO_VERDICTS, PositionVerdicts
from paraext.segments.copies import untranslated
from paraext.segments.lattice import Path
from paraext.segments.lexicon import Lexicon
from paraext.segments.passes import GroupEvidence, find_segments, sure_spans
from paraext.segments.relatedness import form_evidence, relatedness_features
from paraext.segments.verdicts import set_aside_crossing
from paraext.weights import Features, load_weights, logistic

# For each kind of evidence, the weights that say whether a segment's sides are related.
RELATEDNESS = {
    "lexicon": "related, by lexicon",
    "sentence vectors": "related, by vectors",
    "word vectors": "related, by vectors",
    "retelling": "related, retelling",
}
# The mean chance from which two documents seem related: 0.5 for 50 segments, and 0.25 from 150 on,
# where that of unrelated texts is near 0.
LEAST_MEAN_RELATED = (50, 150), (0.5, 0.25)
CLEARLY_RELATED = 0.75
# What it says for two files that they have one name: a prior, which is not fitted. It halves with
# so many segments, since a longer text can speak for itself.
NAMESAKE_LOG_ODDS, NAMESAKE_HALF_LIFE = 4.0, 8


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
    """Segment each two documents.

    A segment with no word on one side is dropped, and so is one that was left untranslated.
    """
    starts = starts_of(texts.batch.lengths).tolist()
    documents = [slice(start, end) for start, end in pairwise(starts)]
    worded_before = np.append(0, texts.batch.has_words.cumsum())
    spans, scores = [], []
    for a, b in combinations(documents, 2):
        path = _best_path(texts, a, b, kind)
        in_group = path.spans + np.repeat([a.start, b.start], 2)
        kept = (worded_before[in_group[:, 1::2]] > worded_before[in_group[:, ::2]]).all(1)
        if kind != "retelling":
            kept &= ~_hold_copies(texts.document(a), texts.document(b), path.spans)
        spans.append(in_group[kept])
        scores.append((path.scores * _chances_related(texts, a, b, path, kind))[kept])
    return SegmentSpans(np.concatenate(spans), np.concatenate(scores))


def _best_path(texts: GroupEvidence, a: slice, b: slice, kind: str) -> Path:
    """Find the segments, through the accepted ones or past those of them that have moved.

    An accepted segment that crosses the others has either moved or shows that they are wrong. The
    reading with more segments that are likely to be right is taken.
    """
    path = find_segments(texts, a, b, kind)
    if not any(texts.verdicts.between(a, b).segments.values()):
        return path
    unguided = replace(texts, verdicts=NO_VERDICTS)
    verdicts = set_aside_crossing(texts.verdicts, find_segments(unguided, a, b, kind).spans, a, b)
    if not verdicts.moved:
        return path
    past_them = find_segments(replace(texts, verdicts=verdicts), a, b, kind)
    counts = [
        other.scores @ _chances_related(texts, a, b, other, kind) for other in (path, past_them)
    ]
    return past_them if counts[1] + len(verdicts.moved) > counts[0] else path


def _hold_copies(a: Document, b: Document, spans: Ints) -> Bools:
    """Tell which segments have one untranslated sentence on both sides."""
    if not (copies := untranslated(a, b)):
        return np.zeros(len(spans), bool)
    passages = ((a.sentences[slice(*span[:2])], b.sentences[slice(*span[2:])]) for span in spans)
    return np.array([bool(copies.intersection(*sides)) for sides in passages], bool)


def _chances_related(texts: GroupEvidence, a: slice, b: slice, path: Path, kind: str) -> Floats:
    """Estimate the chance that each segment's sides are related.

    In documents that seem unrelated, it is 0 unless the segment is clearly an exception. Otherwise
    a sure lattice would make a pair of lengths alone.
    """
    if not len(path.spans):
        return path.scores
    weights = load_weights(RELATEDNESS[kind])
    if kind != "retelling" and texts.document(a).has_namesake and texts.document(b).has_namesake:
        prior = NAMESAKE_LOG_ODDS * 0.5 ** (len(path.spans) / NAMESAKE_HALF_LIFE)
        weights = weights | {"bias": weights["bias"] + prior}
    chances = logistic(weights, path_features(texts, a, b, path))
    seem_related = chances.mean() >= np.interp(len(chances), *LEAST_MEAN_RELATED)
    return chances if seem_related else np.where(chances >= CLEARLY_RELATED, chances, 0)


def path_features(texts: GroupEvidence, a: slice, b: slice, path: Path) -> Features:
    """Compute the features that say whether the sides of each segment of a path are related."""
    spans, sure = path.spans, sure_spans(path)
    terms = texts.terms[a], texts.terms[b]
    height = a.stop - a.start
    evidence = form_evidence(path, texts.punctuation[:, a], texts.punctuation[:, b])
    if texts.compare:
        comparisons = {
            "same terms": Lexicon(terms, sure[:0]).comparison(),
            "similarity": partial(_compare_pair, texts.compare, a.start, b.start - height),
        }
    else:
        comparisons = {"lexicon": Lexicon(terms, sure).comparison()}
        clock = texts.clock(a, b, sure)
        evidence["times"] = clock.agreement(spans) if clock else np.zeros(len(spans))
    end_to_end = spans + np.repeat([0, height], 2)
    return relatedness_features(end_to_end, comparisons, evidence)


def _compare_pair(
    compare: Comparison, down: int, across: int, rows: slice, columns: slice
) -> Floats:
    """Compare two documents of a group as if they lay end to end by themselves."""
    return compare(
        slice(rows.start + down, rows.stop + down),
        slice(columns.start + across, columns.stop + across),
    )
