"""The way from documents to a result, stage by stage."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from paraext.documents import (
    DEFAULT_GROUP,
    Document,
    Documents,
    Group,
    make_group,
    name_order,
    sentences_of,
)
from paraext.fragments.spans import Match, WordSpan
from paraext.matching.order import DIGITS, present, working_order
from paraext.results import Alignment, Fragment, Result, Skipped, Span
from paraext.sentences import Sentence
from paraext.settings import Settings
from paraext.stages import Stages, members

Groups = Mapping[str, Documents] | Iterable[Group | tuple[str, Documents]]
Origin = tuple[str, int]


def process(stages: Stages, group: Group, *, fragments: bool) -> Result:
    documents, skipped = usable(group)
    if len(documents) < 2:
        nothing = Alignment(np.empty((0, 0), np.int64), np.empty((0, 2), np.int64), np.empty(0))
        return Result(group.name, documents, [], skipped, nothing)
    order = working_order(documents)
    texts = [sentences_of(documents[index]) for index in order]
    sentences = [sentence for text in texts for sentence in text]

    compare = stages.compare(sentences, fragments=fragments)
    alignment = stages.match(compare, [len(text) for text in texts])

    found = []
    if fragments:
        pairs = [(sentences[a], sentences[b]) for a, b in alignment.pairs.tolist()]
        stages.parse(members(pairs))
        matches = stages.cut(pairs, stages.link_words(pairs))
        origins = {
            sentence: (documents[index].name, position)
            for index, text in zip(order, texts, strict=True)
            for position, sentence in enumerate(text)
        }
        found = [
            fragment(group.name, match, (origins[a], a), (origins[b], b))
            for (a, b), own in zip(pairs, matches, strict=True)
            for match in own
        ]
    lengths = [len(document.sentences) for document in documents]
    shown = present(alignment, order, lengths)
    return Result(group.name, documents, in_order(found, documents), skipped, shown)


def usable(group: Group) -> tuple[list[Document], list[Skipped]]:
    """The documents that have text, in the order of their names, and what is left out."""
    documents, skipped = [], []
    for document in sorted(group.documents, key=lambda document: name_order(document.name)):
        if any(sentence.strip() for sentence in document.sentences):
            documents.append(document)
        else:
            skipped.append(Skipped(document.name, "the document is empty"))
    if len(documents) < 2:
        skipped.append(Skipped(None, "the group has fewer than two documents with text"))
    return documents, skipped


def fragment(
    group: str, match: Match, a: tuple[Origin, Sentence], b: tuple[Origin, Sentence]
) -> Fragment:
    sides = sorted([_span(*a, match.a), _span(*b, match.b)], key=lambda s: name_order(s.doc))
    return Fragment(group, sides[0], sides[1], round(match.score, DIGITS), match.label)


def _span(origin: Origin, sentence: Sentence, words: WordSpan) -> Span:
    start, end = sentence.spans[words[0]][0], sentence.spans[words[1] - 1][1]
    return Span(*origin, start, end, sentence.text[start:end], sentence.text[start:end])


def in_order(fragments: list[Fragment], documents: list[Document]) -> list[Fragment]:
    rank = {document.name: index for index, document in enumerate(documents)}
    return sorted(
        fragments,
        key=lambda f: (rank[f.a.doc], rank[f.b.doc], f.a.sentence, f.b.sentence, f.a.start),
    )


class Pipeline:
    """Keeps the models loaded for many groups. The options are those of the command line.

    One pipeline may be shared between threads, and pickles without its models.
    """

    def __init__(self, **options: Any) -> None:
        self._stages = Stages(Settings(**options))

    def align(self, documents: Documents) -> Result:
        """The table and links of one group."""
        return next(self.align_groups({DEFAULT_GROUP: documents}))

    def extract(self, documents: Documents) -> Result:
        """The table, links and fragments of one group."""
        return next(self.extract_groups({DEFAULT_GROUP: documents}))

    def align_groups(self, groups: Groups) -> Iterator[Result]:
        """`align` for each group: a dict by name, (name, documents) pairs, or `read_corpus`."""
        return self._stream(groups, fragments=False)

    def extract_groups(self, groups: Groups) -> Iterator[Result]:
        """`extract` for each group, which are given as for `align_groups`."""
        return self._stream(groups, fragments=True)

    def _stream(self, groups: Groups, *, fragments: bool) -> Iterator[Result]:
        self._stages.load(fragments=fragments)
        for given in groups.items() if isinstance(groups, Mapping) else groups:
            group = given if isinstance(given, Group) else make_group(str(given[0]), given[1])
            yield process(self._stages, group, fragments=fragments)


def align(documents: Documents, **options: Any) -> Result:
    """Align one group: a list of texts or of sentence lists, or a dict of them by name."""
    return _pipeline(options).align(documents)


def extract(documents: Documents, **options: Any) -> Result:
    """Align one group, as `align` does, and cut paraphrase fragments from its links."""
    return _pipeline(options).extract(documents)


def _pipeline(options: dict[str, Any]) -> Pipeline:
    """Calls with the same plain options share their models."""
    if all(isinstance(value, str | int | float | None) for value in options.values()):
        return _shared(**options)
    return Pipeline(**options)


_shared = lru_cache(maxsize=2)(Pipeline)
