"""Applying a reviewer's verdicts: a rejected pair goes, and an accepted one stands with score 1.

A new run and an export of a finished one both come here.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from paraext.matching.order import DIGITS
from paraext.matching.posterior import build_table
from paraext.model.batches import Batch
from paraext.model.documents import Document
from paraext.model.results import Alignment, Fragment, SegmentSpans, Span, fragment_order
from paraext.model.verdicts import PositionVerdicts, ReviewedPair, Side, Verdicts
from paraext.segments.links import links_of
from paraext.text.tokens import tokenise
from paraext.text.wording import wording

ADDED = "X"  # The label of a fragment that only the reviewer found.
Scores = dict[tuple[int, ...], float]  # By a link's or a segment's positions.


def correct_links_and_segments(
    verdicts: PositionVerdicts,
    alignment: Alignment | None,
    segments: SegmentSpans | None,
    batch: Batch,
    min_score: float,
) -> tuple[Alignment, SegmentSpans | None]:
    """Apply verdicts to a group's links and segments.

    Without an `alignment`, the links are those of the corrected segments that reach `min_score`.
    """
    if segments is not None:
        segments = correct_segments(verdicts, segments, batch.lengths)
    if alignment is None:
        assert segments is not None
        alignment = links_of(segments, batch.lengths, min_score).among(batch.has_words)
    return correct_links(verdicts, alignment, batch.lengths), segments


def correct_links(
    verdicts: PositionVerdicts, alignment: Alignment, lengths: list[int]
) -> Alignment:
    """Drop the rejected links, add the accepted ones, and make the table again."""
    if not verdicts.links:
        return alignment
    scores = _by_position(np.sort(alignment.pairs), alignment.scores)
    scores = {pair: score for pair, score in scores.items() if pair not in verdicts.links}
    scores |= {pair: 1.0 for pair, accepted in verdicts.links.items() if accepted}
    pairs, link_scores = _as_arrays(scores, 2)
    return Alignment(build_table(pairs, link_scores, lengths), pairs, link_scores)


def correct_segments(
    verdicts: PositionVerdicts, segments: SegmentSpans, lengths: list[int]
) -> SegmentSpans:
    """Drop the rejected segments, and add the accepted ones in the place of any that they overlap.

    A segment goes with a rejected link or segment inside it. An accepted link between two sentences
    that are left alone becomes a segment.
    """
    if not (verdicts.links or verdicts.segments):
        return segments
    by_priority = [(span, 1.0) for span, accepted in verdicts.segments.items() if accepted]
    rejected = set(verdicts.rejected_spans())
    for span, score in _by_position(segments.spans, segments.scores).items():
        if span not in verdicts.segments and rejected.isdisjoint(_spans_within(span)):
            is_accepted = verdicts.links.get(span[::2]) and span[1::2] == (span[0] + 1, span[2] + 1)
            by_priority.append((span, 1.0 if is_accepted else score))
    lone = ((a, a + 1, b, b + 1) for (a, b), accepted in verdicts.links.items() if accepted)
    by_priority += [(span, 1.0) for span in lone if span not in verdicts.segments]

    document_of = np.repeat(np.arange(len(lengths)), lengths).tolist()
    chosen: Scores = {}
    taken: set[tuple[int, int]] = set()  # A sentence, and the document of its partners.
    for span, score in by_priority:
        a_start, a_end, b_start, b_end = span
        members = {(sentence, document_of[b_start]) for sentence in range(a_start, a_end)}
        members |= {(sentence, document_of[a_start]) for sentence in range(b_start, b_end)}
        if taken.isdisjoint(members):
            chosen[span] = score
            taken |= members
    return SegmentSpans(*_as_arrays(chosen, 4))


def correct_fragments(
    verdicts: Verdicts, fragments: list[Fragment], group: str, documents: list[Document]
) -> list[Fragment]:
    """Drop the rejected fragments, and add the accepted ones.

    Those of a rejected link go with it, unless they are accepted themselves.
    """
    if not verdicts:
        return fragments
    known = {
        ReviewedPair("fragments", _side(fragment.a), _side(fragment.b)): fragment
        for fragment in fragments
    }
    corrected = [
        fragment
        for pair, fragment in known.items()
        if pair not in verdicts and verdicts.get(_link_of(pair), True)
    ]
    texts = {document.name: document.sentences for document in documents}
    for pair, accepted in verdicts.items():
        if accepted and pair in known:
            corrected.append(replace(known[pair], score=1.0))
        elif accepted and pair.kind == "fragments":
            a, b = (_span(side, texts[side.doc][side.start]) for side in (pair.a, pair.b))
            difference = round(wording(tokenise(a.text), tokenise(b.text)), DIGITS)
            corrected.append(Fragment(group, a, b, 1.0, ADDED, "equivalent", difference))
    return sorted(corrected, key=fragment_order)


def _spans_within(span: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Yield every segment that this one holds, and itself."""
    sides = (combinations(range(start, end + 1), 2) for start, end in (span[:2], span[2:]))
    return (a + b for a, b in product(*sides))


def _by_position(positions: np.ndarray, scores: np.ndarray) -> Scores:
    return dict(zip(map(tuple, positions.tolist()), scores.tolist(), strict=True))


def _as_arrays(scores: Scores, width: int) -> tuple[np.ndarray, np.ndarray]:
    return np.array([*scores], np.int64).reshape(-1, width), np.array([*scores.values()], float)


def _link_of(fragment: ReviewedPair) -> ReviewedPair:
    return ReviewedPair("links", fragment.a._replace(span=()), fragment.b._replace(span=()))


def _side(span: Span) -> Side:
    return Side(span.doc, span.sentence, span.sentence + 1, (span.start, span.end))


def _span(side: Side, sentence: str) -> Span:
    start, end = side.span
    return Span(side.doc, side.start, start, end, sentence[start:end], sentence[start:end])
