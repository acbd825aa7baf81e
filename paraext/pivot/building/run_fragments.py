"""From a run to phrase pairs: its fragments, the shorter pairs inside them, and its lexicon."""

import logging
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from paraext import _phrases
from paraext.base.arrays import Ints
from paraext.base.errors import ParaextError
from paraext.model.documents import sentences_of
from paraext.model.results import NO_LABEL, Fragment, Link, Span
from paraext.model.sentences import Pair, Sentence
from paraext.pivot.building.slot_rules import Occurrence as PatternOccurrence
from paraext.pivot.building.slot_rules import PatternRows, pattern_key
from paraext.pivot.options import BuildOptions
from paraext.pivot.phrases import usable_spans
from paraext.pivot.syntax.constituency import Node
from paraext.pivot.syntax.labels import labels_of
from paraext.pivot.syntax.parsers import TreeParser, tree_parser
from paraext.pivot.syntax.patterns import patterns_of, translate_patterns
from paraext.rewordings.lexicon import example_at, known_places, partners_in
from paraext.rewordings.places import Occurrence, distinct_places
from paraext.runs.reader import Run
from paraext.runs.word_links import WordLinkReader
from paraext.text.tokens import forms_of

log = logging.getLogger("paraext")
PhrasePair = tuple[list[str], list[str], str]  # Two phrases' forms, and their label.
PairInGroup = tuple[str, Occurrence[PhrasePair]]


class FragmentInContext(NamedTuple):
    """A fragment, the two sentences that it was cut from, and their link's stored word links.

    A rewording stands as a fragment with no label and no word links.
    """

    fragment: Fragment
    sentences: Pair
    word_links: str | None

    @property
    def spans(self) -> tuple[range, range]:
        """The fragment's words in each sentence."""
        a, b = self.sentences
        return _words(a, self.fragment.a), _words(b, self.fragment.b)

    def pair_at(self, starts: tuple[int, int], pair: PhrasePair) -> PairInGroup:
        """Place a phrase pair whose sides start at these words."""
        a, b = self.fragment.a, self.fragment.b
        first, second = sorted([" ".join(pair[0]), " ".join(pair[1])])
        spots = (a.doc, a.sentence, starts[0]), (b.doc, b.sentence, starts[1])
        return self.fragment.group, Occurrence((first, second), spots, pair)


def read_fragments(run: Run) -> Iterator[FragmentInContext]:
    """Yield each group's fragments with their sentences, and then its places of rewordings."""
    partners = partners_in(run)
    for result in run:
        sentences = {document.name: sentences_of(document) for document in result.documents}
        word_links = {_link_key(link): link.word_links for link in result.links}
        for fragment in result.fragments:
            a, b = (sentences[span.doc][span.sentence] for span in (fragment.a, fragment.b))
            # One that a reviewer added outside any link counts only as a whole.
            yield FragmentInContext(fragment, (a, b), word_links.get(_link_key(fragment), ""))
        for occurrence in chain.from_iterable(known_places(result, partners)):
            example = example_at(result.group, occurrence.detail)
            spans = [
                Span(side.doc, side.sentence, side.start, side.end, str(side), str(side))
                for side in (example.a, example.b)
            ]
            a, b = (sentences[span.doc][span.sentence] for span in spans)
            yield FragmentInContext(Fragment(result.group, spans[0], spans[1], 1, ""), (a, b), "")


def counted_once(found: Iterable[PairInGroup]) -> Iterator[PhrasePair]:
    """Yield each phrase pair once for each distinct place. A group's pairs must come together."""
    for _, of_group in groupby(found, itemgetter(0)):
        by_label = sorted((occurrence for _, occurrence in of_group), key=lambda x: x.detail[2])
        for _, occurrences in groupby(by_label, lambda x: x.detail[2]):
            yield from (place[0].detail for place in distinct_places(occurrences))


def _link_key(pair: Link | Fragment) -> tuple[str, int, str, int]:
    return pair.a.doc, pair.a.sentence, pair.b.doc, pair.b.sentence


def _words(sentence: Sentence, span: Span) -> range:
    inside = [k for k, (start, _) in enumerate(sentence.spans) if span.start <= start < span.end]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


class FragmentExtractor:
    """A function from a batch of fragments to their phrase pairs and patterns."""

    def __init__(self, run: Run, options: BuildOptions) -> None:
        self._run = run
        self._options = options
        self._word_links = WordLinkReader(run)

    def __call__(self, batch: list[FragmentInContext]) -> tuple[list[PairInGroup], PatternRows]:
        if not self._has_models:
            wholes = [pair for context in batch for pair in self._whole_pairs(context, {})]
            return wholes, PatternRows.of([])
        stored = {context.sentences: context.word_links for context in reversed(batch)}
        word_links = self._word_links(list(stored), list(stored.values()))
        links_by_pair = dict(zip(stored, word_links, strict=True))
        sentences = list(dict.fromkeys(sentence for pair in stored for sentence in pair))
        parser = self._parser
        trees = dict(zip(sentences, parser(sentences), strict=True)) if parser else {}
        phrase_pairs: list[PairInGroup] = []
        occurrences: list[PatternOccurrence] = []
        for context in batch:
            phrase_pairs += self._whole_pairs(context, trees)
            if not context.fragment.label:
                continue
            span_a, span_b = context.spans
            links = np.array(links_by_pair[context.sentences], np.int64).reshape(-1, 2)
            links = links[np.isin(links[:, 0], span_a) & np.isin(links[:, 1], span_b)]
            phrase_pairs += self._inner_pairs(context, links, trees)
            if self._options.slots:
                occurrences += _pattern_occurrences(context, links, trees)
        return phrase_pairs, PatternRows.of(occurrences)

    @cached_property
    def _parser(self) -> TreeParser | None:
        options = self._options
        return (
            None if options.labels == "none" else tree_parser(options.parser, options.stanza_models)
        )

    @cached_property
    def _has_models(self) -> bool:
        """Whether the parser and any aligner load. Only slots cannot do without them."""
        try:
            self._word_links.load()
            _ = self._parser
        except ParaextError as error:
            if self._options.slots:
                raise
            log.warning("%s gives whole fragments only: %s", self._run.folder, error)
            return False
        return True

    def _whole_pairs(
        self, context: FragmentInContext, trees: dict[Sentence, Node]
    ) -> Iterator[PairInGroup]:
        """Yield a fragment under its own label, or a rewording under those that its sides share."""
        fragment, spans = context.fragment, context.spans
        labels = [NO_LABEL if self._options.labels == "none" else fragment.label]
        if not fragment.label:
            sides = zip(context.sentences, spans, strict=True)
            of_a, of_b = (self._labels(trees.get(x), span.start, span.stop) for x, span in sides)
            labels = [label for label in of_a if label in of_b] or [NO_LABEL]
        for label in labels:
            pair = forms_of(fragment.a.text), forms_of(fragment.b.text), label
            yield context.pair_at((spans[0].start, spans[1].start), pair)

    def _inner_pairs(
        self, context: FragmentInContext, links: Ints, trees: dict[Sentence, Node]
    ) -> Iterator[PairInGroup]:
        """Yield the shorter pairs that begin and end with linked words, and share a label."""
        a, b = context.sentences
        fragment_spans = context.spans
        longest = self._options.max_length
        link_edges, edges_a, edges_b = (
            np.array([0, size]) for size in (len(links), len(a.words), len(b.words))
        )
        links = np.ascontiguousarray(links, np.int64)
        consistent = _phrases.extract(links, link_edges, edges_a, edges_b, longest).tolist()
        usable_a, usable_b = usable_spans(a.forms, longest), usable_spans(b.forms, longest)
        linked_a, linked_b = map(set, links.T.tolist())
        for i, j, m, n in consistent:
            is_tight = {i, j - 1} <= linked_a and {m, n - 1} <= linked_b
            is_new = a.forms[i:j] != b.forms[m:n] and (range(i, j), range(m, n)) != fragment_spans
            if is_tight and is_new and usable_a[j - i - 1, i] and usable_b[n - m - 1, m]:
                labels_b = self._labels(trees.get(b), m, n)
                for label in self._labels(trees.get(a), i, j):
                    if label in labels_b:
                        yield context.pair_at((i, m), (a.forms[i:j], b.forms[m:n], label))

    def _labels(self, tree: Node | None, start: int, end: int) -> list[str]:
        complex_too = self._options.labels == "complex"
        return labels_of(tree, start, end, complex_too=complex_too) if tree else [NO_LABEL]


def _pattern_occurrences(
    context: FragmentInContext, links: Ints, trees: dict[Sentence, Node]
) -> Iterator[PatternOccurrence]:
    """Yield the fragment's linked patterns, where each is a pattern of its own sentence's tree.

    Both occur twice, with a pivot that is theirs alone. That gives their rule a support of 1.
    """
    a, b = context.sentences
    span_a = context.spans[0]
    patterns_a = [
        (pattern, text)
        for pattern, text in patterns_of(trees[a], a.forms)
        if span_a.start <= pattern.whole.start and pattern.whole.end <= span_a.stop
    ]
    patterns_b = {(pattern.whole, text) for pattern, text in patterns_of(trees[b], b.forms)}
    for pair in translate_patterns(patterns_a, links.tolist(), b.forms):
        is_pattern_of_b = (pair.translated_whole, pair.translation) in patterns_b
        if is_pattern_of_b and pair.text != pair.translation:
            first, second = sorted(
                pattern_key(pair.whole.label, text) for text in (pair.text, pair.translation)
            )
            pivot = f"{first} {second} {pair.crossed}"
            yield from [(first, pivot, False), (second, pivot, pair.crossed)] * 2
