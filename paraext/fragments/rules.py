"""The table of fragment rules."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple, Protocol

from paraext.fragments import phrase, smoothing, vp
from paraext.fragments.spans import Finder, Match
from paraext.model.sentences import Sentence
from paraext.words.links import WordLinks


class Cutter(Protocol):
    def __call__(
        self, a: Sentence, b: Sentence, links: WordLinks, min_score: float, /
    ) -> Iterable[Match]: ...


class Rule(NamedTuple):
    """With `crosses`, a pronoun also takes the name that the other sentence has in its place."""

    cut: Cutter
    min_score: float = 0.0
    parses: bool = True
    crosses: bool = False


def _above(find: Finder, a: Sentence, b: Sentence, links: WordLinks, lowest: float) -> list[Match]:
    return [match for match in find(a, b, links) if match.score >= lowest]


RULES = {
    "phrase": Rule(phrase.phrase, phrase.THRESHOLD, crosses=True),
    "vp": Rule(partial(_above, vp.vp)),
    "chunk": Rule(partial(_above, smoothing.chunk)),
    "lcs": Rule(partial(_above, smoothing.lcs)),
    "ngram": Rule(partial(_above, smoothing.ngram), parses=False),
}
DEFAULT_RULE, PARSER_FREE_RULE = "phrase", "ngram"
