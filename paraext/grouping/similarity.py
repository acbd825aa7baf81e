"""Whether two documents tell the same events, by what the aligner finds between the two alone."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.engine.plan import SentenceStage
from paraext.engine.planning import make_plan
from paraext.engine.sentence_steps import align_sentences, encode
from paraext.engine.settings import Settings
from paraext.matching.posterior import DEFAULT_MIN_SCORE
from paraext.matching.similarity import Comparison
from paraext.model.documents import Document
from paraext.weights import Features, load_weights, logistic

MIN_SCORE = 0.05  # Of a link that counts.
MAX_LENGTH = 40  # Sentences, beyond which length says no more.
VERBATIM = 0.75  # The similarity from which a sentence counts as quoted, not retold.
MOSTLY = 0.5  # The quoted share of a document, from which the quotation is no boilerplate.
STRIP_ROWS = 64  # Rows of the similarity matrix that are held at once.


class LinkSummary(NamedTuple):
    """Means of each sentence's best link: over each document's text, and then over the two.

    Unless one document is mostly quoted from the other, what they share word for word is taken
    for a footer or the like. Its share is `boilerplate`, and only `linked` counts it.
    """

    score: float
    linked: float  # Whether `align` would keep the link.
    similarity: float  # Times the score.
    boilerplate: float
    shorter: int  # The sentences of the shorter document.


class PairSimilarity(NamedTuple):
    """The chance that two documents tell the same events, and the share of them that is linked."""

    chance: float
    linked: float


def pair_similarity(a: Document, b: Document, cosine: float) -> PairSimilarity:
    """Align two documents, and score their similarity. `cosine` is that of their tf-idf rows."""
    summary = summarise_links(a, b)
    chance = logistic(load_weights("grouping"), features(summary, cosine))
    return PairSimilarity(float(chance), summary.linked)


def features(summary: LinkSummary, cosine: float) -> Features:
    """Compute the features for the "grouping" weights."""
    retold = 1 - summary.boilerplate / max(summary.linked, summary.boilerplate, 1e-9)
    return {
        "cosine": np.log(cosine * retold + 0.02),
        "score": np.log(summary.score + 0.02),
        "similarity": np.log(summary.similarity + 0.01),
        "length": np.log(min(summary.shorter, MAX_LENGTH)),
    }


def summarise_links(a: Document, b: Document) -> LinkSummary:
    """Align two documents by their stems, and summarise the links."""
    documents = [replace(a, vectors=None), replace(b, vectors=None)]
    documents.sort(key=lambda document: len(document.sentences))
    shorter = len(documents[0].sentences)
    encoded = encode(_lexical_stage(), documents)
    alignment, _ = align_sentences(_lexical_stage(), encoded)
    pairs, scores = alignment.pairs, alignment.scores
    sizes = np.array([len(text) for text in encoded.batch.texts])

    def best(of_links: Floats) -> Floats:
        of_sentences = np.zeros(len(sizes))
        np.maximum.at(of_sentences, pairs, of_links[:, None])
        return of_sentences

    def document_means(of_sentences: Floats) -> Floats:
        starts = [0, shorter]
        return np.add.reduceat(of_sentences * sizes, starts) / np.add.reduceat(sizes, starts)

    def mean(of_sentences: Floats) -> float:
        return float(np.sqrt(document_means(of_sentences).prod()))

    similarities = _similarities_at(encoded.compare, pairs)
    boilerplate = best(1.0 * (similarities >= VERBATIM))
    if not document_means(boilerplate).max() < MOSTLY:  # An empty text's mean is NaN.
        boilerplate[:] = 0
    return LinkSummary(
        score=mean(best(scores) * (1 - boilerplate)),
        linked=mean(best(1.0 * (scores >= DEFAULT_MIN_SCORE))),
        similarity=mean(best(scores * similarities) * (1 - boilerplate)),
        boilerplate=mean(boilerplate),
        shorter=shorter,
    )


def _similarities_at(comparison: Comparison, pairs: Ints) -> Floats:
    """Look up the similarity of each of `pairs`, (links, 2), a strip of the matrix at a time."""
    values = np.zeros(len(pairs))
    strips = pairs[:, 0] // STRIP_ROWS
    for strip in set(strips.tolist()):
        rows, columns = pairs[strips == strip].T
        top, left = rows.min(), columns.min()
        block = comparison(slice(top, rows.max() + 1), slice(left, columns.max() + 1))
        values[strips == strip] = block[rows - top, columns - left]
    return values


@cache
def _lexical_stage() -> SentenceStage:
    """Plan the lexical linking of sentences.

    The static table tells stories apart no better than stems do, and knows English only.
    """
    stage = make_plan(Settings(similarity="lexical", min_score=MIN_SCORE), "align").sentences
    assert stage
    return stage
