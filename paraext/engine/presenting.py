"""The last step: from what was found, in the working order, to a result in the order of names."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Ints, ranges, starts_of
from paraext.corrections import applying
from paraext.engine.word_steps import IndexPairs, Origins
from paraext.matching.coverage import Cover
from paraext.matching.order import DIGITS, rounded
from paraext.model.documents import Document, is_foreign_group, name_order, origins_of
from paraext.model.pharaoh import format_pharaoh
from paraext.model.results import (
    NO_ALIGNMENT,
    Alignment,
    Coverage,
    Fragment,
    Judgement,
    Notice,
    Partner,
    Passage,
    Result,
    Segment,
    SegmentSpans,
    fragment_order,
    turned,
)
from paraext.model.sentences import Origin, Pair, Rewordings
from paraext.model.verdicts import PositionVerdicts, Verdicts


class LinkedGroup(NamedTuple):
    """A group between the pipeline's two halves.

    `alignment`, `segments` and `covers` count in the sentences of `documents` laid end to end.
    `pairs` has the two sentences of each link, if their words are to be aligned, and `rewordings`
    are evidence for that.
    """

    name: str
    documents: list[Document]
    skipped: list[Notice]
    warnings: Sequence[Notice] = ()
    alignment: Alignment = NO_ALIGNMENT
    segments: SegmentSpans | None = None
    verdicts: Verdicts | None = None
    covers: Sequence[Cover] = ()
    pairs: Sequence[Pair] = ()
    rewordings: Rewordings = frozenset()

    @property
    def texts(self) -> list[str]:
        return [text for document in self.documents for text in document.sentences]

    @property
    def origins(self) -> list[Origin]:
        return origins_of(self.documents)

    @property
    def link_origins(self) -> list[Origins]:
        origins = self.origins
        return [(origins[a], origins[b]) for a, b in self.alignment.pairs.tolist()]

    @property
    def foreign_documents(self) -> set[str]:
        """The names of the documents whose links are not judged, since they are not in English."""
        all_are = is_foreign_group(self.documents)
        return {document.name for document in self.documents if all_are or document.is_foreign}


def present(
    linked: LinkedGroup,
    judgements: Sequence[Judgement] = (),
    word_links: Sequence[IndexPairs | None] = (),
    fragments: Iterable[Fragment] | None = None,
    of_segments: Sequence[Judgement] = (),
) -> Result:
    """Make the group's result. `judgements` and `word_links` have an item for each link, or none.

    `of_segments` has a judgement for each segment, or none.

    This is where links are reordered, once: by their two documents' names, and then by sentence.
    """
    documents = sorted(linked.documents, key=lambda document: name_order(document.name))
    if len(documents) < 2:
        return Result(linked.name, documents, [], linked.skipped, NO_ALIGNMENT)
    alignment, order, is_turned = _by_name(linked.alignment, linked.documents, documents)
    verdicts = linked.verdicts or {}
    result = Result(
        linked.name,
        documents,
        [],
        linked.skipped,
        alignment,
        warnings=list(linked.warnings),
        segments=_segments(linked, of_segments),
        reviewed=PositionVerdicts.of(verdicts, documents).sentence_pairs(accepted=True),
        coverage=_coverage(linked),
    )
    if judgements:
        links = list(zip(order.tolist(), is_turned.tolist(), strict=True))
        result = replace(
            result,
            judgements=[judgements[k].turned() if turn else judgements[k] for k, turn in links],
            word_links=[_pharaoh_line(word_links[k], turn) for k, turn in links],
        )
    if fragments is not None:
        corrected = applying.correct_fragments(
            verdicts, in_order(fragments), linked.name, documents
        )
        result = replace(result, fragments=corrected)
    return result


def in_order(fragments: Iterable[Fragment]) -> list[Fragment]:
    """Sort fragments, each with the document whose name comes first as its side `a`."""

    def oriented(fragment: Fragment) -> Fragment:
        if name_order(fragment.a.doc) <= name_order(fragment.b.doc):
            return fragment
        return replace(fragment, a=fragment.b, b=fragment.a, relation=turned(fragment.relation))

    return sorted(map(oriented, fragments), key=fragment_order)


def _by_name(
    alignment: Alignment, working: list[Document], shown: list[Document]
) -> tuple[Alignment, Ints, np.ndarray]:
    """Move an alignment from one order of the documents to another.

    Also returns each new link's index among the old ones, and whether its sides changed places.
    """
    places = {document.name: place for place, document in enumerate(shown)}
    new_places = np.array([places[document.name] for document in working])
    lengths = np.array([len(document.sentences) for document in shown])
    moved = ranges(starts_of(lengths)[new_places], lengths[new_places])[alignment.pairs]
    pairs = np.sort(moved, axis=1)
    documents = np.repeat(np.arange(len(lengths)), lengths)[pairs]
    order = np.lexsort((pairs[:, 1], pairs[:, 0], documents[:, 1], documents[:, 0]))
    rows = alignment.rows.reshape(-1, len(shown))[:, np.argsort(new_places)]
    is_turned = moved[order, 0] > moved[order, 1]
    return Alignment(rows, pairs[order], rounded(alignment.scores[order])), order, is_turned


def _pharaoh_line(links: IndexPairs | None, turn: bool) -> str | None:
    if links is None:
        return None
    return format_pharaoh(sorted([j, i] for i, j in links) if turn else links)


def _coverage(linked: LinkedGroup) -> list[Coverage]:
    if not linked.covers:
        return []
    origins, coverage = linked.origins, []
    for origin, text, cover in zip(origins, linked.texts, linked.covers, strict=True):
        partners = [Partner(*origins[k], round(score, DIGITS)) for k, score in cover.partners]
        covered = round(cover.covered, DIGITS) + 0.0
        coverage.append(Coverage(linked.name, *origin, text, partners, covered, cover.missing))
    return sorted(coverage, key=lambda record: name_order(record.doc))


def _segments(linked: LinkedGroup, judgements: Sequence[Judgement]) -> list[Segment]:
    if linked.segments is None:
        return []
    origins, texts = linked.origins, linked.texts

    def passage(start: int, end: int) -> Passage:
        doc, index = origins[start]
        return Passage(doc, list(range(index, index + end - start)), " ".join(texts[start:end]))

    segments = []
    spans, scores = linked.segments.spans.tolist(), rounded(linked.segments.scores).tolist()
    for (a_start, a_end, b_start, b_end), score, judgement in zip_longest(
        spans, scores, judgements
    ):
        sides = passage(a_start, a_end), passage(b_start, b_end)
        a, b = sorted(sides, key=lambda side: name_order(side.doc))
        if judgement and a is not sides[0]:
            judgement = judgement.turned()
        segments.append(Segment(linked.name, a, b, score, *judgement or ()))
    return sorted(segments, key=_segment_order)


def _segment_order(segment: Segment) -> tuple[str, str, int, int]:
    a, b = segment.a, segment.b
    return name_order(a.doc), name_order(b.doc), a.sentences[0], b.sentences[0]
