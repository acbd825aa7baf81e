"""Whether two documents tell the same events, by what the aligner finds between the two alone."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.engine.group import compare, match
from paraext.engine.plan import Matching
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.matching.posterior import THRESHOLD
from paraext.matching.similarity import Comparison
from paraext.model.documents import Document
from paraext.weights import Features, fitted, logistic

FAINT = 0.05  # The lowest score of a link that counts.
LONG = 40  # Sentences, beyond which length says no more.
VERBATIM = 0.75  # The similarity from which a sentence counts as quoted, not retold.
MOSTLY = 0.5
STRIP = 64  # Rows of the similarity matrix that are held at once.


class Aligned(NamedTuple):
    """Of each sentence's best link: means over each document's text, and then over the two.

    Unless one document is mostly quoted from the other, what they share word for word is taken
    for a footer or the like. Its share is `boilerplate`, and only `linked` counts it.
    """

    score: float
    linked: float  # Whether `align` would keep the link.
    similarity: float  # Times the score.
    boilerplate: float
    shorter: int  # The sentences of the shorter document.


class PairSimilarity(NamedTuple):
    chance: float
    linked: float


def kinship(a: Document, b: Document, cosine: float) -> PairSimilarity:
    found = aligned(a, b)
    return PairSimilarity(
        float(logistic(fitted("grouping"), features(found, cosine))), found.linked
    )


def features(found: Aligned, cosine: float) -> Features:
    retold = 1 - found.boilerplate / max(found.linked, found.boilerplate, 1e-9)
    return {
        "cosine": np.log(cosine * retold + 0.02),
        "score": np.log(found.score + 0.02),
        "similarity": np.log(found.similarity + 0.01),
        "length": np.log(min(found.shorter, LONG)),
    }


def aligned(a: Document, b: Document) -> Aligned:
    documents = sorted((replace(d, vectors=None) for d in (a, b)), key=lambda d: len(d.sentences))
    compared, shorter = compare(_matching(), documents), len(documents[0].sentences)
    _, pairs, scores = match(_matching(), compared)
    sizes = np.array([len(text) for text in compared.batch.texts])

    def best(values: Floats) -> Floats:
        of_sentences = np.zeros(len(sizes))
        np.maximum.at(of_sentences, pairs, values[:, None])
        return of_sentences

    def shares(values: Floats) -> Floats:
        return np.add.reduceat(values * sizes, [0, shorter]) / np.add.reduceat(sizes, [0, shorter])

    def mean(values: Floats) -> float:
        return float(np.sqrt(shares(values).prod()))

    alike = _cells(compared.compare, pairs)
    quoted = best(1.0 * (alike >= VERBATIM))
    quoted *= shares(quoted).max() < MOSTLY
    return Aligned(
        score=mean(best(scores) * (1 - quoted)),
        linked=mean(best(1.0 * (scores >= THRESHOLD))),
        similarity=mean(best(scores * alike) * (1 - quoted)),
        boilerplate=mean(quoted),
        shorter=shorter,
    )


def _cells(comparison: Comparison, pairs: Ints) -> Floats:
    values, strips = np.zeros(len(pairs)), pairs[:, 0] // STRIP
    for strip in set(strips.tolist()):
        rows, columns = pairs[strips == strip].T
        top, left = rows.min(), columns.min()
        block = comparison(slice(top, rows.max() + 1), slice(left, columns.max() + 1))
        values[strips == strip] = block[rows - top, columns - left]
    return values


@cache
def _matching() -> Matching:
    """The static table tells stories apart no better than stems do, and knows English only."""
    matching = make_plan(Settings(similarity="lexical", min_score=FAINT), "align").matching
    assert matching
    return matching
