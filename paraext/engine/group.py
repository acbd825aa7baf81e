"""One group's way from its documents to its result.

It has two halves, `link` and `cut`, because a word model may be trained on the whole corpus
between them.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import starts_of
from paraext.coref.wording import resolved
from paraext.engine.analysis import analysed, barren, linked_words, matches
from paraext.engine.limits import MOST_WORDS
from paraext.engine.plan import Matching, Plan
from paraext.fragments.spans import WordSpan
from paraext.matching.order import DIGITS, present, working_order
from paraext.matching.similarity import Comparison
from paraext.model.batches import Batch
from paraext.model.documents import Document, Group, name_order
from paraext.model.results import NO_ALIGNMENT, Alignment, Fragment, Notice, Result, Span
from paraext.model.sentences import Pair, Sentence
from paraext.text.language import ONLY_ENGLISH, is_foreign
from paraext.text.tokens import tokenise

Origin = tuple[str, int]


class Compared(NamedTuple):
    """A group's documents in their working order, and their sentences end to end."""

    documents: list[Document]
    batch: Batch
    compare: Comparison

    @property
    def lengths(self) -> list[int]:
        return [len(document.sentences) for document in self.documents]

    @property
    def origins(self) -> list[Origin]:
        return [(d.name, index) for d in self.documents for index in range(len(d.sentences))]


class Linked(NamedTuple):
    """A result without fragments, and the analysed sentences of its links with their origins."""

    result: Result
    pairs: list[Pair]
    origins: list[tuple[Origin, Origin]]


def link(plan: Plan, group: Group) -> Linked:
    assert plan.matching
    documents, skipped = usable(group)
    if len(documents) < 2:
        return Linked(Result(group.name, documents, [], skipped, NO_ALIGNMENT), [], [])
    order = working_order(documents)
    # Where one encoder serves both, its pass over the sentences gives the word vectors too.
    words = bool(plan.words and plan.words.encoder is plan.matching.encoder)
    compared = compare(plan.matching, [documents[index] for index in order], words=words)
    alignment = match(plan.matching, compared)
    shown = present(alignment, order, [len(document.sentences) for document in documents])
    result = Result(group.name, documents, [], skipped, shown, list(_cautions(plan, documents)))
    if not plan.cutting:
        return Linked(result, [], [])

    sentences, origins, links = compared.batch.sentences, compared.origins, alignment.pairs.tolist()
    texts = [sentences[start:end] for start, end in pairwise(starts_of(compared.lengths))]
    pairs = analysed(plan.cutting, texts, [(sentences[a], sentences[b]) for a, b in links])
    return Linked(result, pairs, [(origins[a], origins[b]) for a, b in links])


def cut(plan: Plan, linked: Linked) -> Result:
    result, pairs, origins = linked
    if not (pairs and plan.words and plan.cutting):
        return result
    fragments, fertile = [], [index for index, pair in enumerate(pairs) if not barren(pair)]
    found_links = linked_words(plan.words, [pairs[index] for index in fertile])
    for (pair, links), places in zip(found_links, map(origins.__getitem__, fertile), strict=True):
        (a, b), found = matches(plan.cutting, pair, links)
        for own in found:
            sides = _span(places[0], a, own.a), _span(places[1], b, own.b)
            first, second = sorted(sides, key=lambda side: name_order(side.doc))
            score = round(own.score, DIGITS)
            fragments.append(Fragment(result.group, first, second, score, own.label))
    return replace(result, fragments=sorted(fragments, key=_position))


def usable(group: Group) -> tuple[list[Document], list[Notice]]:
    """The documents that have text, in the order of their names, and what is left out."""
    documents, skipped = [], []
    for document in sorted(group.documents, key=lambda document: name_order(document.name)):
        if any(sentence.strip() for sentence in document.sentences):
            documents.append(document)
        else:
            skipped.append(Notice(document.name, "the document is empty"))
    if len(documents) < 2:
        skipped.append(Notice(None, "the group has fewer than two documents with text"))
    return documents, skipped


def compare(matching: Matching, documents: list[Document], *, words: bool = False) -> Compared:
    matching.check_size(documents)
    batch = Batch.of_documents(documents)
    given = [document.vectors for document in documents if document.vectors is not None]
    vectors = np.concatenate(given) if len(given) == len(documents) else None
    if vectors is None and matching.encoder:
        encoded = matching.encoder.loaded.encode(batch, words=words)
        vectors = encoded.sentences
        if words:
            batch = Batch.of(encoded.attached(batch.sentences))
    return Compared(documents, batch, matching.similarity(batch, vectors))


def match(matching: Matching, compared: Compared) -> Alignment:
    """Without the links that order alone gave to a blank line or a row of stars."""
    _, batch, compare = compared
    rows, pairs, scores = matching.matcher(compare, compared.lengths, matching.min_score, batch)
    kept = batch.worded[pairs[:, 0]] & batch.worded[pairs[:, 1]]
    return Alignment(rows, pairs[kept], scores[kept])


def _cautions(plan: Plan, documents: list[Document]) -> Iterator[Notice]:
    parts = plan.english_only(sentences=documents[0].vectors is None)
    for document in documents:
        if parts and is_foreign(document.sentences):
            yield Notice(document.name, f"it {ONLY_ENGLISH.format(parts)}")
        long = (text for text in document.sentences if len(text) > MOST_WORDS)
        if plan.cutting and any(len(tokenise(text)) > MOST_WORDS for text in long):
            yield Notice(document.name, f"sentences of over {MOST_WORDS} words give no fragments")


def _span(origin: Origin, sentence: Sentence, words: WordSpan) -> Span:
    start, end = sentence.offsets(*words)
    return Span(*origin, start, end, sentence.text[start:end], resolved(sentence, *words))


def _position(fragment: Fragment) -> tuple[str, str, int, int, int]:
    a, b = fragment.a, fragment.b
    return name_order(a.doc), name_order(b.doc), a.sentence, b.sentence, a.start
