"""The table of fragment rules."""

from functools import partial
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np

from paraext.conflicts.search import ConflictSearch
from paraext.fragments import phrase, smoothing, vp
from paraext.fragments.spans import Finder, Match
from paraext.meaning.chances import Judges, relations_of
from paraext.meaning.relating import span_chances, span_rows
from paraext.words.aligned import AlignedPairs


class Cutter(Protocol):
    """The function of a fragment rule."""

    def __call__(
        self, search: ConflictSearch, judges: Judges, min_score: float, /
    ) -> list[list[Match]]:
        """Cut the fragments of each of the search's pairs, and give them their relations."""


class Rule(NamedTuple):
    """A way to cut fragments, with its default least score and whether it needs parses.

    With `names_across_links`, names are also learnt across links: aliases, and those of pronouns.
    `in_any_language` is the rule's own part, if that needs no English.
    """

    cut: Cutter
    min_score: float = 0.0
    parses: bool = True
    names_across_links: bool = False
    in_any_language: Finder | None = None


def find_in_each(find: Finder, pairs: AlignedPairs, min_score: float) -> list[list[Match]]:
    """Apply a rule that reads one link at a time. The matches get no relation."""
    return [
        [match for match in find(pair.a, pair.b, pair.links) if match.score >= min_score]
        for pair in pairs
    ]


def _cut_each_link(
    find: Finder, search: ConflictSearch, judges: Judges, min_score: float
) -> list[list[Match]]:
    """Apply such a rule, and keep each match that has no conflict, whatever its relation."""
    by_link = find_in_each(find, search.pairs, min_score)
    matches = list(chain.from_iterable(by_link))
    kept: list[list[Match]] = [[] for _ in by_link]
    if matches:
        links, spans = span_rows([[(match.a, match.b) for match in found] for found in by_link])
        relations = relations_of(span_chances(judges, search.pairs, links, spans))
        has_conflict = search.overlap_any(links, spans) | (
            search.in_spans(links, spans).chances > 0.5
        )
        for index in np.flatnonzero(~has_conflict):
            kept[links[index]].append(matches[index]._replace(relation=relations[index]))
    return kept


RULES = {
    "phrase": Rule(phrase.phrase, phrase.THRESHOLD, names_across_links=True),
    "vp": Rule(partial(_cut_each_link, vp.vp)),
    "chunk": Rule(partial(_cut_each_link, smoothing.chunk)),
    "lcs": Rule(partial(_cut_each_link, smoothing.lcs)),
    "ngram": Rule(
        partial(_cut_each_link, smoothing.ngram), parses=False, in_any_language=smoothing.ngram
    ),
}
