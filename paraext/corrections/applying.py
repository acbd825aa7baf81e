"""Verdicts applied as they are: a rejected pair goes, and an accepted one stands with score 1."""

from dataclasses import replace

import numpy as np

from paraext.matching.posterior import table
from paraext.model.documents import Document, name_order
from paraext.model.results import Alignment, Fragment, SegmentSpans, Span
from paraext.model.verdicts import PositionVerdicts, ReviewedPair, Side, Verdicts
from paraext.text.tokens import tokenise
from paraext.text.wording import wording

ADDED = "X"  # The label of a fragment that only the reviewer found.


def links(found: Alignment, lengths: list[int], placed: PositionVerdicts) -> Alignment:
    if not placed.links:
        return found
    scores = dict(
        zip(map(tuple, np.sort(found.pairs).tolist()), found.scores.tolist(), strict=True)
    )
    scores = {pair: score for pair, score in scores.items() if pair not in placed.links}
    scores |= {pair: 1.0 for pair, accepted in placed.links.items() if accepted}
    pairs, kept = np.array([*scores], np.int64).reshape(-1, 2), np.array([*scores.values()], float)
    return Alignment(table(pairs, kept, lengths), pairs, kept)


def segments(found: SegmentSpans, lengths: list[int], placed: PositionVerdicts) -> SegmentSpans:
    """A segment goes with a rejected link inside it, and gives way to an accepted one.

    An accepted link between two sentences that are left alone becomes a segment.
    """
    if not (placed.links or placed.segments):
        return found
    owner = np.repeat(np.arange(len(lengths)), lengths).tolist()
    wanted = [(span, 1.0) for span, accepted in placed.segments.items() if accepted]
    for span, score in zip(map(tuple, found.spans.tolist()), found.scores.tolist(), strict=True):
        inside = ((a, b) for a in range(*span[:2]) for b in range(*span[2:]))
        verdicts = [placed.links.get(pair) for pair in inside]
        if span not in placed.segments and False not in verdicts:
            wanted.append((span, 1.0 if verdicts == [True] else score))
    lone = ((a, a + 1, b, b + 1) for (a, b), accepted in placed.links.items() if accepted)
    wanted += [(span, 1.0) for span in lone if span not in placed.segments]
    kept, taken = {}, set[tuple[int, int]]()  # A sentence, and the document of its partners.
    for span, score in wanted:
        i, j, m, n = span
        members = {(k, owner[m]) for k in range(i, j)} | {(k, owner[i]) for k in range(m, n)}
        if taken.isdisjoint(members):
            kept[span] = score
            taken |= members
    return SegmentSpans(
        np.array([*kept], np.int64).reshape(-1, 4), np.array([*kept.values()], float)
    )


def fragments(
    group: str, found: list[Fragment], documents: list[Document], marks: Verdicts
) -> list[Fragment]:
    """Those of a rejected link go with it, unless they are accepted themselves."""
    if not marks:
        return found
    known = {ReviewedPair("fragments", _side(own.a), _side(own.b)): own for own in found}
    kept = [
        own
        for key, own in known.items()
        if key not in marks
        and marks.get(ReviewedPair("links", key.a._replace(span=()), key.b._replace(span=())), True)
    ]
    texts = {own.name: own.sentences for own in documents}
    for key, accepted in marks.items():
        if accepted and key in known:
            kept.append(replace(known[key], score=1.0))
        elif accepted and key.kind == "fragments":
            a, b = (_span(side, texts[side.doc][side.start]) for side in (key.a, key.b))
            differ = round(wording(tokenise(a.text), tokenise(b.text)), 4)
            kept.append(Fragment(group, a, b, 1.0, ADDED, "equivalent", differ))
    return sorted(kept, key=place_of)


def place_of(own: Fragment) -> tuple[str, str, int, int, int]:
    """The order of a result's fragments."""
    a, b = own.a, own.b
    return name_order(a.doc), name_order(b.doc), a.sentence, b.sentence, a.start


def _side(span: Span) -> Side:
    return Side(span.doc, span.sentence, span.sentence + 1, (span.start, span.end))


def _span(side: Side, sentence: str) -> Span:
    start, end = side.span
    return Span(side.doc, side.start, start, end, sentence[start:end], sentence[start:end])
