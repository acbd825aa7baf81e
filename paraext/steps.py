"""The way from a group's documents to its result, stage by stage.

It has two halves, because a word model may be trained on the whole corpus between them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from paraext.documents import Document, Group, name_order, sentences_of
from paraext.english import ONLY_ENGLISH, is_foreign
from paraext.fragments.spans import WordSpan
from paraext.limits import check_size
from paraext.matching.order import DIGITS, present, working_order
from paraext.results import Alignment, Fragment, Notice, Result, Span
from paraext.sentences import Pair, Sentence
from paraext.stages import MOST_WORDS, Stages
from paraext.tokens import tokenise
from paraext.words.hmm import WordModel
from paraext.words.links import WordLinks

Origin = tuple[str, int]


class Linked(NamedTuple):
    """A result without fragments, and the analysed sentences of its links."""

    result: Result
    pairs: list[Pair]
    origins: dict[Sentence, Origin]


def run(stages: Stages, group: Group, *, fragments: bool) -> Result:
    return cut(stages, link(stages, group, fragments=fragments), None)


def link(stages: Stages, group: Group, *, fragments: bool) -> Linked:
    documents, skipped = usable(group)
    if len(documents) < 2:
        nothing = Alignment(np.empty((0, 0), np.int64), np.empty((0, 2), np.int64), np.empty(0))
        return Linked(Result(group.name, documents, [], skipped, nothing), [], {})
    check_size(documents, stages.settings.method)
    order = working_order(documents)
    texts = [sentences_of(documents[index]) for index in order]
    sentences = [sentence for text in texts for sentence in text]

    compare = stages.compare(sentences, fragments=fragments)
    alignment = _worded(stages.match(compare, [len(text) for text in texts]), sentences)
    shown = present(alignment, order, [len(document.sentences) for document in documents])
    notes = list(_cautions(stages, documents, fragments))
    result = Result(group.name, documents, [], skipped, shown, notes)
    if not fragments:
        return Linked(result, [], {})

    pairs = [(sentences[a], sentences[b]) for a, b in alignment.pairs.tolist()]
    stages.analyse(texts, pairs)
    origins = {
        sentence: (documents[index].name, position)
        for index, text in zip(order, texts, strict=True)
        for position, sentence in enumerate(text)
    }
    return Linked(result, pairs, origins)


def cut(stages: Stages, linked: Linked, model: WordModel | None) -> Result:
    result, pairs, origins = linked
    if pairs:
        for pair, links in zip(pairs, stages.link_words(pairs, model), strict=True):
            places = origins[pair[0]], origins[pair[1]]
            result.fragments.extend(fragments_of(stages, result.group, places, pair, links))
        rank = {document.name: index for index, document in enumerate(result.documents)}
        result.fragments.sort(
            key=lambda f: (rank[f.a.doc], rank[f.b.doc], f.a.sentence, f.b.sentence, f.a.start)
        )
    return result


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


def _cautions(stages: Stages, documents: list[Document], fragments: bool) -> Iterator[Notice]:
    encoded = documents[0]._vectors is None
    parts = stages.english_only(sentences=encoded, words=fragments, fragments=fragments)
    for document in documents:
        if parts and is_foreign(document.sentences):
            yield Notice(document.name, f"it {ONLY_ENGLISH.format(parts)}")
        long = (text for text in document.sentences if fragments and len(text) > MOST_WORDS)
        if any(len(tokenise(text)) > MOST_WORDS for text in long):
            yield Notice(document.name, f"sentences of over {MOST_WORDS} words give no fragments")


def _worded(alignment: Alignment, sentences: list[Sentence]) -> Alignment:
    """Without the links that order alone gave to a blank line or a row of stars."""
    kept = np.array([sentence.worded for sentence in sentences])[alignment.pairs].all(1)
    return Alignment(alignment.rows, alignment.pairs[kept], alignment.scores[kept])


def fragments_of(
    stages: Stages, group: str, origins: tuple[Origin, Origin], pair: Pair, links: WordLinks
) -> Iterator[Fragment]:
    (a, b), matches = stages.cut(pair, links)
    for match in matches:
        sides = _span(origins[0], a, match.a), _span(origins[1], b, match.b)
        first, second = sorted(sides, key=lambda side: name_order(side.doc))
        yield Fragment(group, first, second, round(match.score, DIGITS), match.label)


def _span(origin: Origin, sentence: Sentence, words: WordSpan) -> Span:
    start, end = sentence.offsets(*words)
    return Span(*origin, start, end, sentence.text[start:end], sentence.resolved(*words))
