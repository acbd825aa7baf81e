"""From a run's fragments to phrase pairs: their own, and the shorter ones inside them."""

import logging
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from paraext import _phrases
from paraext.base.arrays import Ints
from paraext.base.errors import ParaextError
from paraext.engine.analysis import linked_words
from paraext.engine.plan import WordLinking
from paraext.exports.pharaoh import aligner_of
from paraext.model.documents import sentences_of
from paraext.model.results import Fragment, Span
from paraext.model.sentences import Pair, Sentence
from paraext.pivot.building.phrase_pairs import NO_LABEL
from paraext.pivot.building.slot_rules import Seen, keyed
from paraext.pivot.options import BuildOptions
from paraext.pivot.phrases import usable_spans
from paraext.pivot.syntax.constituency import Node
from paraext.pivot.syntax.labels import labels_of
from paraext.pivot.syntax.parsers import TreeParser, tree_parser
from paraext.pivot.syntax.patterns import patterns_of, translated
from paraext.runs.reader import Run
from paraext.text.tokens import forms_of

log = logging.getLogger("paraext")
Phrases = tuple[list[str], list[str], str]  # Two phrases' forms, and their label.


class Cut(NamedTuple):
    fragment: Fragment
    sentences: Pair

    @property
    def spans(self) -> tuple[range, range]:
        a, b = self.sentences
        return _words(a, self.fragment.a), _words(b, self.fragment.b)


def cut_from(run: Run) -> Iterator[Cut]:
    for result in run:
        sentences = {own.name: sentences_of(own) for own in result.documents}
        for own in result.fragments:
            yield Cut(
                own, (sentences[own.a.doc][own.a.sentence], sentences[own.b.doc][own.b.sentence])
            )


def _words(sentence: Sentence, span: Span) -> range:
    inside = [k for k, (start, _) in enumerate(sentence.spans) if span.start <= start < span.end]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


class Harvester:
    """Words are linked again by the run's own aligner."""

    def __init__(self, run: Run, options: BuildOptions) -> None:
        self._run, self._options = run, options

    def __call__(self, cuts: list[Cut]) -> tuple[list[Phrases], Seen]:
        bare, sightings = self._options.labels == "none", list[tuple[str, str, bool]]()
        phrases = [
            (forms_of(own.a.text), forms_of(own.b.text), NO_LABEL if bare else own.label)
            for own, _ in cuts
        ]
        if not self._models:
            return phrases, Seen.of([])
        (aligner, parser), pairs = self._models, list(dict.fromkeys(own.sentences for own in cuts))
        links = dict(
            zip(pairs, (own.pairs for _, own in linked_words(aligner, pairs)), strict=True)
        )
        sentences = list(dict.fromkeys(own for pair in pairs for own in pair))
        trees = dict(zip(sentences, parser(sentences), strict=True)) if parser else {}
        for cut in cuts:
            (x, y), own = cut.spans, links[cut.sentences]
            own = own[np.isin(own[:, 0], x) & np.isin(own[:, 1], y)]
            phrases += self._inner(cut, own, trees)
            if self._options.slots:
                sightings += _sightings(cut, own, trees)
        return phrases, Seen.of(sightings)

    @cached_property
    def _models(self) -> tuple[WordLinking, TreeParser | None] | None:
        options = self._options
        try:
            bare = options.labels == "none"
            return aligner_of(self._run), None if bare else tree_parser(
                options.parser, options.stanza_models
            )
        except ParaextError as error:
            if options.slots:
                raise
            log.warning("%s gives whole fragments only: %s", self._run.folder, error)
            return None

    def _inner(self, cut: Cut, links: Ints, trees: dict[Sentence, Node]) -> Iterator[Phrases]:
        """Those that begin and end with linked words, and share a label."""
        (a, b), (x, y), longest = cut.sentences, cut.spans, self._options.max_length
        edges = [np.array([0, len(own)]) for own in (links, a.words, b.words)]
        found = _phrases.extract(
            np.ascontiguousarray(links, np.int64), edges[0], edges[1], edges[2], longest
        ).tolist()
        usable, linked = [usable_spans(own.forms, longest) for own in (a, b)], links.T.tolist()
        for i, j, m, n in found:
            tight = {i, j - 1} <= set(linked[0]) and {m, n - 1} <= set(linked[1])
            is_new = a.forms[i:j] != b.forms[m:n] and (range(i, j), range(m, n)) != (x, y)
            if tight and is_new and usable[0][j - i - 1, i] and usable[1][n - m - 1, m]:
                theirs = self._labels(trees.get(b), m, n)
                shared = filter(theirs.__contains__, self._labels(trees.get(a), i, j))
                yield from ((a.forms[i:j], b.forms[m:n], label) for label in shared)

    def _labels(self, tree: Node | None, start: int, end: int) -> list[str]:
        complex_too = self._options.labels == "complex"
        return labels_of(tree, start, end, complex_too=complex_too) if tree else [NO_LABEL]


def _sightings(
    cut: Cut, links: Ints, trees: dict[Sentence, Node]
) -> Iterator[tuple[str, str, bool]]:
    """Two patterns, each one of its own sentence, are seen twice with a pivot that is theirs alone.

    That gives their rule a support of 1.
    """
    (a, b), (x, _) = cut.sentences, cut.spans
    ours, theirs = (patterns_of(trees[own], own.forms) for own in (a, b))
    inside = [own for own in ours if x.start <= own[0].whole.start and own[0].whole.end <= x.stop]
    known = {(own.whole, text) for own, text in theirs}
    for seen in translated(inside, links.tolist(), b.forms):
        if (seen.theirs, seen.translation) in known and seen.text != seen.translation:
            first, second = sorted(
                keyed(seen.whole.label, own) for own in (seen.text, seen.translation)
            )
            pivot = f"{first} {second} {seen.crossed}"
            yield from [(first, pivot, False), (second, pivot, seen.crossed)] * 2
