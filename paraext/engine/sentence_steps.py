"""The steps from documents to links and segments."""

from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats
from paraext.corrections import applying
from paraext.engine.plan import SentenceStage
from paraext.matching.coverage import Cover
from paraext.matching.similarity import Comparison
from paraext.matching.verdicts import with_verdicts
from paraext.model.batches import Batch
from paraext.model.documents import Document, Group, name_order
from paraext.model.results import Alignment, Notice, SegmentSpans
from paraext.model.verdicts import NO_VERDICTS, PositionVerdicts, Verdicts

ALONE = (
    "the group has fewer than two documents with text; name all tellings of a story in one "
    "command, or give them one folder or `group`"
)


class EncodedGroup(NamedTuple):
    """A group's documents, their sentences end to end, and the means to compare those."""

    documents: list[Document]
    batch: Batch
    compare: Comparison
    segment_vectors: list[Floats] | None = None  # For each sentence: words × features.
    verdicts: PositionVerdicts = NO_VERDICTS


def usable_documents(group: Group) -> tuple[list[Document], list[Notice]]:
    """Return the documents that have text, in the order of their names, and what is left out."""
    documents, skipped = [], []
    for document in sorted(group.documents, key=lambda document: name_order(document.name)):
        if any(sentence.strip() for sentence in document.sentences):
            documents.append(document)
        else:
            skipped.append(Notice(document.name, "the document is empty"))
    if len(documents) < 2:
        skipped.append(Notice(None, ALONE))
    return documents, skipped


def encode(
    stage: SentenceStage,
    documents: list[Document],
    verdicts: Verdicts | None = None,
    *,
    word_vectors: bool = False,
) -> EncodedGroup:
    """Encode the documents' sentences, unless all of them bring vectors.

    With `word_vectors`, the sentences keep those of the same pass, for the word aligner.
    """
    stage.check_size(documents)
    batch = Batch.of_documents(documents)
    given = [document.vectors for document in documents if document.vectors is not None]
    vectors = np.concatenate(given) if len(given) == len(documents) else None
    segment_vectors = None
    if vectors is None and stage.encoder:
        encoded = stage.encoder.loaded.encode(batch, words=word_vectors or stage.segments_by_words)
        vectors = encoded.sentences
        if stage.segments_by_words:
            segment_vectors = encoded.words
        if word_vectors:
            batch = batch.with_sentences(encoded.attached(batch.sentences))
    compare = stage.similarity(batch, vectors)
    by_position = PositionVerdicts.of(verdicts or {}, documents)
    return EncodedGroup(documents, batch, compare, segment_vectors, by_position)


def align_sentences(
    stage: SentenceStage, group: EncodedGroup
) -> tuple[Alignment, SegmentSpans | None]:
    """Link the group's sentences, and cut segments if the stage has a segmenter.

    A line with no words gets no link. A reviewer's verdicts are evidence, and have the last word.
    """
    batch, verdicts = group.batch, group.verdicts
    alignment = segments = None
    if stage.segmenter:
        segments = stage.segmenter(batch, group.compare, group.segment_vectors, verdicts)
        is_sure = segments.scores >= stage.min_segment_score
        segments = SegmentSpans(segments.spans[is_sure], segments.scores[is_sure])
    if stage.matcher:
        compare = with_verdicts(group.compare, len(batch), verdicts)
        alignment = stage.matcher(compare, batch, stage.min_score).among(batch.has_words)
    return applying.correct_links_and_segments(
        verdicts, alignment, segments, batch, stage.min_score
    )


def find_coverage(stage: SentenceStage, group: EncodedGroup) -> list[Cover]:
    """Say what the other documents have of each sentence, if the stage asks for that."""
    if not stage.coverage:
        return []
    words = stage.synonyms.loaded.encode(group.batch, words=True).words if stage.synonyms else None
    return stage.coverage(group.batch, group.compare, words, group.verdicts)
