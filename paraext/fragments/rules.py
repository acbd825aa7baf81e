"""The table of fragment rules."""

from functools import partial
from typing import NamedTuple, Protocol

from paraext.fragments import phrase, smoothing, vp
from paraext.fragments.spans import Finder, Match
from paraext.meaning.chances import Judges
from paraext.meaning.relating import relate_spans
from paraext.words.aligned import AlignedPairs


class Cutter(Protocol):
    """The function of a fragment rule."""

    def __call__(
        self, pairs: AlignedPairs, judges: Judges, min_score: float, /
    ) -> list[list[Match]]:
        """Cut the fragments of each of a group's links, and give them their relations."""


class Rule(NamedTuple):
    """A way to cut fragments, with its default least score and whether it needs parses.

    With `names_across_links`, names are also learnt across links: aliases, and those of pronouns.
    """

    cut: Cutter
    min_score: float = 0.0
    parses: bool = True
    names_across_links: bool = False


def _cut_each_link(
    find: Finder, pairs: AlignedPairs, judges: Judges, min_score: float
) -> list[list[Match]]:
    """Apply a rule that reads one link at a time, and keep each match whatever its relation."""
    by_link = [
        [match for match in find(pair.a, pair.b, pair.links) if match.score >= min_score]
        for pair in pairs
    ]
    spans = [[(match.a, match.b) for match in matches] for matches in by_link]
    relations = (relation for relation, _meaning in relate_spans(judges, pairs, spans))
    return [[match._replace(relation=next(relations)) for match in matches] for matches in by_link]


RULES = {
    "phrase": Rule(phrase.phrase, phrase.THRESHOLD, names_across_links=True),
    "vp": Rule(partial(_cut_each_link, vp.vp)),
    "chunk": Rule(partial(_cut_each_link, smoothing.chunk)),
    "lcs": Rule(partial(_cut_each_link, smoothing.lcs)),
    "ngram": Rule(partial(_cut_each_link, smoothing.ngram), parses=False),
}
