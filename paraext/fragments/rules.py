"""The table of fragment rules."""

from functools import partial
from typing import NamedTuple, Protocol

from paraext.fragments import phrase, smoothing, vp
from paraext.fragments.spans import Finder, Match
from paraext.meaning.chances import Judges
from paraext.meaning.relating import of_spans
from paraext.words.aligned import AlignedPairs


class Cutter(Protocol):
    def __call__(
        self, pairs: AlignedPairs, judges: Judges, min_score: float, /
    ) -> list[list[Match]]:
        """The fragments of each of a group's links, with their relations."""


class Rule(NamedTuple):
    """With `crosses`, names are also learnt across links: aliases, and those of pronouns."""

    cut: Cutter
    min_score: float = 0.0
    parses: bool = True
    crosses: bool = False


def _each(find: Finder, pairs: AlignedPairs, judges: Judges, lowest: float) -> list[list[Match]]:
    """For a rule that reads one link at a time, and keeps a pair whatever its relation."""
    found = [[m for m in find(own.a, own.b, own.links) if m.score >= lowest] for own in pairs]
    verdicts = iter(of_spans(judges, pairs, [[(m.a, m.b) for m in own] for own in found]))
    return [[match._replace(relation=next(verdicts)[0]) for match in own] for own in found]


RULES = {
    "phrase": Rule(phrase.phrase, phrase.THRESHOLD, crosses=True),
    "vp": Rule(partial(_each, vp.vp)),
    "chunk": Rule(partial(_each, smoothing.chunk)),
    "lcs": Rule(partial(_each, smoothing.lcs)),
    "ngram": Rule(partial(_each, smoothing.ngram), parses=False),
}
