"""Word links from contextual word vectors, in two logistic passes.

The first judges each two words by their likeness, their rivals and their order. The second sees
the first one's links, and so can join a free word to its neighbour's partner: "passed away"
and "died".
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from paraext import _posterior, core
from paraext.arrays import Floats, unit_rows
from paraext.sentences import Pair, Sentence
from paraext.tokens import is_word
from paraext.weights import Features, fitted, logistic
from paraext.words.links import WordLinks

THRESHOLD = 0.4
ARTICLES = frozenset(["the", "a", "an"])
PARTICLES = frozenset(
    """of in on at to for with by from about into during over under as 's up out off down
    away""".split()  # noqa: SIM905
)


def align_words(pairs: Sequence[Pair]) -> list[WordLinks]:
    return [_align(a, b) for a, b in pairs]


def _align(a: Sentence, b: Sentence) -> WordLinks:
    chances = cosines = np.zeros((len(a.words), len(b.words)), np.float32)
    if chances.size:
        first = likeness(a, b)
        second = context(a, b, first, logistic(fitted("words, first pass"), first))
        chances, cosines = logistic(fitted("words, second pass"), second), first["cosine"]
    linked = chances > THRESHOLD
    associations = np.where(linked, chances, np.clip(cosines - 1, -1, 0))
    left, right = (associations.max(axis, initial=-1) for axis in (1, 0))
    return WordLinks(np.argwhere(linked), chances[linked], left, right, chances)


def word_cosines(a: Sentence, b: Sentence) -> Floats:
    """Without what the words of the two sentences have in common."""
    assert a.word_vectors is not None and b.word_vectors is not None
    mean = (a.word_vectors.sum(0) + b.word_vectors.sum(0)) / (len(a.words) + len(b.words) + 2)
    cosines = unit_rows(a.word_vectors - mean) @ unit_rows(b.word_vectors - mean).T
    # A replaced pronoun still has a pronoun's vector.
    for own, other, view in (a, b, cosines), (b, a, cosines.T):
        for word in own.replaced:
            view[word, [stem == own.stems[word] for stem in other.stems]] = 0.9
    return cosines


def same_stems(a: Sentence, b: Sentence) -> Floats:
    return np.asarray(np.array(a.stems, object)[:, None] == np.array(b.stems, object), np.float32)


def likeness(a: Sentence, b: Sentence) -> Features:
    cosine = word_cosines(a, b)
    stem = same_stems(a, b)
    alike = cosine + 0.2 * stem
    weights = np.exp(10 * alike)
    preference = weights / np.sqrt((weights.sum(1)[:, None] + 20) * (weights.sum(0) + 20))
    around = _padded(alike, 0.4)
    places = [(np.arange(n, dtype=np.float32) + 0.5) / n for n in cosine.shape]
    left, right = _flags(a.content, b.content)
    return {
        "cosine": cosine,
        "cosine of content words": cosine * left * right,
        "same stem": stem,
        "same stem of content words": stem * left * right,
        "stem is elsewhere": (stem.max(0) + stem.max(1)[:, None]) * (1 - stem),
        "preference": preference,
        "log preference": np.log(preference + 0.01),
        "behind the best": alike - np.minimum(alike.max(0), alike.max(1)[:, None]),
        "in order": np.log(
            _posterior.posteriors(np.exp(7 * (alike - 0.35)), 0.05, 5, core._AVX2) + 0.01
        ),
        "neighbours alike": around[1:-3, 1:-3] + around[3:-1, 3:-1],
        "distance": np.abs(places[0][:, None] - places[1]),
        "word and punctuation": np.abs(
            np.subtract(*_flags(*(map(is_word, s.forms) for s in (a, b))))
        ),
    }


def context(a: Sentence, b: Sentence, first: Features, chances: Floats) -> Features:
    def elsewhere(links: Floats) -> tuple[Floats, Floats]:
        return links.sum(1)[:, None] - links, links.sum(0) - links

    def joining(links: Floats, step: int, rows: Floats, columns: Floats) -> Floats:
        """The partner's link to the word `step` further on, weighed for either side's word."""
        moved = slice(2 + step, step - 2 or None)
        joined: Floats = links[moved, 2:-2] * rows + links[2:-2, moved] * columns
        return joined

    taken = elsewhere(chances)
    free = [np.maximum(1 - own, 0) for own in taken]
    around, reworded = _padded(chances, 0), _padded(chances * (1 - first["same stem"]), 0)
    articles, particles = (
        [
            flag * own
            for flag, own in zip(
                _flags(*([f in kind for f in s.forms] for s in (a, b))), free, strict=True
            )
        ]
        for kind in (ARTICLES, PARTICLES)
    )
    before, after = around[1:-3, 1:-3], around[3:-1, 3:-1]
    near = np.log(_decay(len(chances)) @ chances @ _decay(chances.shape[1]) + 0.05)
    one = np.ones((1, 1), np.float32)
    left, right = _flags(a.content, b.content)
    return first | {
        "first pass": chances,
        "both free": free[0] * free[1],
        "both taken": np.minimum(np.minimum(*taken), 1.5),
        "taken by its like": np.minimum(np.add(*elsewhere(chances * first["same stem"])), 2),
        "diagonal linked": before + after,
        "lone stop word": first["same stem"]
        * (1 - left * right)
        * np.maximum(1 - before - after, 0),
        "links near": near,
        "links near a stop word": near * (1 - left * right),
        "beside a link": joining(around, 1, one, one) + joining(around, -1, one, one),
        "joins a rewording": joining(reworded, 1, *free) + joining(reworded, -1, *free),
        "joins from afar": joining(reworded, 2, *free) + joining(reworded, -2, *free),
        "joins and closes a gap": joining(around, -1, *free) * after
        + joining(around, 1, *free) * before,
        "article joins": joining(around, 1, *articles),
        "particle joins": joining(reworded, -1, *particles),
    }


def _flags(a: Iterable[bool], b: Iterable[bool]) -> tuple[Floats, Floats]:
    return np.fromiter(a, np.float32)[:, None], np.fromiter(b, np.float32)[None]


def _padded(values: Floats, edge: float) -> Floats:
    padded = np.full(np.add(values.shape, 4), edge, np.float32)
    padded[2:-2, 2:-2] = values
    return padded


@lru_cache(maxsize=64)
def _decay(length: int) -> Floats:
    distances = np.abs(np.arange(length)[:, None] - np.arange(length))
    return np.where((distances > 0) & (distances < 12), np.exp(-distances / 1.5), 0).astype("f4")
