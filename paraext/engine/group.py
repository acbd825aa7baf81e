"""One group's way from its documents to its result.

It has two halves, `link` and `cut`, because a word model may be trained on the whole corpus
between them.
"""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, starts_of
from paraext.corrections import applying
from paraext.engine import emptiness, findings
from paraext.engine.analysis import analysed, barren, worded
from paraext.engine.cautions import cautions
from paraext.engine.plan import Matching, Plan
from paraext.inputs.pairs import NamedPair
from paraext.matching.order import present, working_order
from paraext.matching.similarity import Comparison
from paraext.matching.verdicts import with_verdicts
from paraext.meaning.relating import of_sentences
from paraext.model.batches import Batch
from paraext.model.documents import Document, Group, name_order
from paraext.model.results import NO_ALIGNMENT, Alignment, Notice, Result, SegmentSpans
from paraext.model.sentences import Origin, Pair
from paraext.model.verdicts import NO_VERDICTS, PositionVerdicts, Verdicts
from paraext.segments.links import links_of


class Compared(NamedTuple):
    """A group's documents in their working order, and their sentences end to end."""

    documents: list[Document]
    batch: Batch
    compare: Comparison
    inner: list[Floats] | None = None  # The word vectors that segments are cut by.
    placed: PositionVerdicts = NO_VERDICTS

    def with_marks(self, marks: Verdicts) -> "Compared":
        names = (own.name for own in self.documents)
        return self._replace(placed=PositionVerdicts.of(marks, names, self.batch.lengths))

    @property
    def origins(self) -> list[Origin]:
        return [(d.name, index) for d in self.documents for index in range(len(d.sentences))]


class Linked(NamedTuple):
    """A result without fragments, and the analysed sentences of its links with their origins.

    A pair that is `given` by the user has no `scores`.
    """

    result: Result
    pairs: list[Pair]
    origins: list[tuple[Origin, Origin]]
    scores: Floats | None = None
    given: NamedPair | None = None
    marks: Verdicts | None = None


def link(plan: Plan, group: Group) -> Linked:
    assert plan.matching
    documents, skipped = usable(group)
    if len(documents) < 2:
        return Linked(Result(group.name, documents, [], skipped, NO_ALIGNMENT), [], [])
    order = working_order(documents)
    # Where one encoder serves both, its pass over the sentences gives the word vectors too.
    words = bool(plan.words and plan.words.encoder is plan.matching.encoder)
    compared = compare(plan.matching, [documents[index] for index in order], words=words)
    compared = compared.with_marks(group.marks)
    runs = segment(plan.matching, compared)
    alignment = match(plan.matching, compared, runs)
    shown = present(alignment, order, [len(document.sentences) for document in documents])
    texts = compared.batch.printed
    segments = findings.segments(group.name, compared.origins, texts, runs) if runs else []
    warnings = list(cautions(plan, documents))
    if not (len(alignment.pairs) or segments):
        warnings.append(_why_empty(plan.matching, compared, runs))
    result = Result(group.name, documents, [], skipped, shown, warnings, segments=segments)
    if not plan.words:
        return Linked(result, [], [])

    sentences, origins, links = compared.batch.sentences, compared.origins, alignment.pairs.tolist()
    pairs = [(sentences[a], sentences[b]) for a, b in links]
    if plan.cutting:
        edges = pairwise(starts_of(compared.batch.lengths))
        pairs = analysed(plan.cutting, [sentences[start:end] for start, end in edges], pairs)
    places = [(origins[a], origins[b]) for a, b in links]
    return Linked(result, pairs, places, alignment.scores, marks=group.marks)


def cut(plan: Plan, linked: Linked) -> Result:
    """The links get their verdicts, and give their fragments."""
    result, pairs, origins, scores, _, marks = linked
    if not (pairs and plan.judging):
        return result
    fertile, judges = [k for k, pair in enumerate(pairs) if not barren(pair)], plan.judging.loaded
    found = worded(plan, [pairs[k] for k in fertile], [origins[k] for k in fertile])
    if scores is not None:
        judged = dict(zip(fertile, of_sentences(judges, found, scores[fertile]), strict=True))
        result = replace(result, verdicts=findings.verdicts(pairs, origins, judged))
    if plan.cutting:
        matches = plan.cutting.rule.cut(found, judges, plan.cutting.min_score)
        own = findings.fragments(result.group, found, matches)
        own = applying.fragments(result.group, own, result.documents, marks or {})
        result = replace(result, fragments=own)
    return result


def _why_empty(matching: Matching, compared: Compared, runs: SegmentSpans | None) -> Notice:
    scores = match(replace(matching, min_score=0.0), compared, runs).scores
    best, documents = float(scores.max()) if len(scores) else None, compared.documents
    crosses = matching.crosses_languages or documents[0].vectors is not None
    return Notice(None, emptiness.explained(documents, best, matching.min_score, crosses))


def usable(group: Group) -> tuple[list[Document], list[Notice]]:
    """The documents that have text, in the order of their names, and what is left out."""
    documents, skipped = [], []
    for document in sorted(group.documents, key=lambda document: name_order(document.name)):
        if any(sentence.strip() for sentence in document.sentences):
            documents.append(document)
        else:
            skipped.append(Notice(document.name, "the document is empty"))
    if len(documents) < 2:
        skipped.append(Notice(None, emptiness.ALONE))
    return documents, skipped


def compare(matching: Matching, documents: list[Document], *, words: bool = False) -> Compared:
    matching.check_size(documents)
    batch = Batch.of_documents(documents)
    given = [document.vectors for document in documents if document.vectors is not None]
    vectors = np.concatenate(given) if len(given) == len(documents) else None
    inner = None
    if vectors is None and matching.encoder:
        encoded = matching.encoder.loaded.encode(batch, words=words or matching.inner)
        vectors, inner = encoded.sentences, encoded.words if matching.inner else None
        if words:
            batch = batch.with_sentences(encoded.attached(batch.sentences))
    return Compared(documents, batch, matching.similarity(batch, vectors), inner)


def segment(matching: Matching, compared: Compared) -> SegmentSpans | None:
    _, batch, compare, inner, placed = compared
    if not matching.segmenter:
        return None
    return applying.segments(
        matching.segmenter(batch, compare, inner, placed), batch.lengths, placed
    )


def match(matching: Matching, compared: Compared, runs: SegmentSpans | None = None) -> Alignment:
    """Without the links that order alone gave to a blank line or a row of stars."""
    (_, batch, compare, _, placed), lowest = compared, matching.min_score
    if matching.matcher:
        compare = with_verdicts(compare, len(batch), placed)
        rows, pairs, scores = matching.matcher(compare, batch.lengths, lowest, batch)
    else:
        runs = runs or segment(matching, compared)
        assert runs
        rows, pairs, scores = links_of(runs, batch.lengths, lowest)
    kept = batch.worded[pairs[:, 0]] & batch.worded[pairs[:, 1]]
    return applying.links(Alignment(rows, pairs[kept], scores[kept]), batch.lengths, placed)
