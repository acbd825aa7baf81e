"""Word links from contextual word vectors, in two logistic passes.

The first judges each two words by their likeness, their rivals and their order. The second sees
the first one's links, and so can join a free word to its neighbour's partner: "passed away"
and "died".
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from paraext import _posterior, _words
from paraext.base import simd
from paraext.base.arrays import Floats, unit_rows
from paraext.base.weights import Linear, fitted
from paraext.model.sentences import Pair, Sentence
from paraext.text.tokens import is_content, is_word
from paraext.words.links import WordLinks

THRESHOLD = 0.4
ARTICLES = frozenset(["the", "a", "an"])
PARTICLES = frozenset(
    """of in on at to for with by from about into during over under as 's up out off down
    away""".split()  # noqa: SIM905
)
LIKENESS = (
    "cosine",
    "cosine of content words",
    "same stem",
    "same stem of content words",
    "stem is elsewhere",
    "preference",
    "log preference",
    "behind the best",
    "in order",
    "neighbours alike",
    "distance",
    "word and punctuation",
)
CONTEXT = (
    "first pass",
    "both free",
    "both taken",
    "taken by its like",
    "diagonal linked",
    "lone stop word",
    "links near",
    "links near a stop word",
    "beside a link",
    "joins a rewording",
    "joins from afar",
    "joins and closes a gap",
    "article joins",
    "particle joins",
)


def align_words(pairs: Sequence[Pair], model: str = "words") -> list[WordLinks]:
    return [align(a, b, *models(model)) for a, b in pairs]


@cache
def models(name: str) -> tuple[Linear, Linear]:
    """The two passes: "words" for a transformer's vectors, or "static words"."""
    first, second = fitted(f"{name}, first pass"), fitted(f"{name}, second pass")
    return Linear.of(first, LIKENESS), Linear.of(second, LIKENESS + CONTEXT)


def align(a: Sentence, b: Sentence, first: Linear, second: Linear) -> WordLinks:
    chances = cosines = np.zeros((len(a.words), len(b.words)), np.float32)
    if chances.size:
        found = features(a, b, first)
        chances, cosines = second(*found), found[0][0].copy()
    linked = chances > THRESHOLD
    associations = np.where(linked, chances, np.minimum(cosines - 1, 0))
    left, right = (associations.max(axis, initial=-1) for axis in (1, 0))
    return WordLinks(np.argwhere(linked), chances[linked], left, right, chances, cosines)


def features(a: Sentence, b: Sentence, first: Linear | None) -> list[Floats]:
    """Those of LIKENESS and, given the first pass, of CONTEXT too."""
    cosine, same = word_cosines(a, b), same_stems(a, b)
    alike = cosine + 0.2 * same
    ordered = _posterior.posteriors(np.exp(7 * (alike - 0.35)), 0.05, 5, simd.AVX2)
    flags = [np.frombuffer(b"".join(map(_flags, s.forms)), "f4").reshape(-1, 4) for s in (a, b)]
    own = _words.likeness(cosine, same, alike, ordered, *flags)
    return [own, _words.context(first(own), same, *flags)] if first else [own]


@lru_cache(maxsize=1 << 16)
def _flags(form: str) -> bytes:
    flags = is_content(form), is_word(form), form in ARTICLES, form in PARTICLES
    return np.array(flags, np.float32).tobytes()


def word_cosines(a: Sentence, b: Sentence) -> Floats:
    """Without what the words of the two sentences have in common."""
    assert a.word_vectors is not None and b.word_vectors is not None
    mean = (a.word_vectors.sum(0) + b.word_vectors.sum(0)) / (len(a.words) + len(b.words) + 2)
    return with_names(unit_rows(a.word_vectors - mean) @ unit_rows(b.word_vectors - mean).T, a, b)


def with_names(cosines: Floats, a: Sentence, b: Sentence) -> Floats:
    """Mend the cosines of replaced pronouns, which still have a pronoun's vector."""
    for own, other, view in (a, b, cosines), (b, a, cosines.T):
        for word in own.replaced:
            view[word, [stem == own.stems[word] for stem in other.stems]] = 0.9
    return cosines


def same_stems(a: Sentence, b: Sentence) -> Floats:
    numbers = {stem: number for number, stem in enumerate(a.stems)}
    left, right = ([numbers.get(stem, -1) for stem in side.stems] for side in (a, b))
    return np.asarray(np.equal.outer(left, right), np.float32)
