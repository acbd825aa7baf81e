"""One-to-many links with probabilities, and the table that holds the most of them."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from paraext import _progressive
from paraext.base.arrays import Floats, Ints, starts_of
from paraext.matching.candidates import OrderModel
from paraext.matching.evidence import Evidence, score_candidates
from paraext.matching.similarity import Comparison, pair_off_repeats
from paraext.model.batches import Batch
from paraext.model.results import Alignment
from paraext.weights import load_perceptron, sigmoid

R = TypeVar("R")
DEFAULT_MIN_SCORE = 0.45  # The default lowest score of a link.
# For each similarity that has weights of its own. Those of "vec" take no notice of shared words.
ORDER_MODELS = {
    "static": OrderModel(12.0, 0.2, 0.7, 4.0),
    "hybrid": OrderModel(9.0, 0.25, 0.7, 3.0),
    "lexical": OrderModel(9.0, 0.25, 0.7, 3.0),
    "vec": OrderModel(9.0, 0.25, 0.7, 3.0),
}


def posterior(compare: Comparison, batch: Batch, min_score: float, *, model: str) -> Alignment:
    """Link the sentences whose probability of matching reaches `min_score`.

    It takes the place of the one best alignment of Regneri & Wang, section 4. `model` names the
    weights, and is one of ORDER_MODELS.
    """

    def choose_links(positions: Ints, scores: Floats) -> tuple[Ints, Floats]:
        linked = np.flatnonzero((scores >= min_score) & (scores > 0))
        return positions.T[linked], scores[linked]

    links = scored_candidates(compare, batch, model, choose_links)
    pairs, scores = map(np.concatenate, zip(*links, strict=True))
    return Alignment(build_table(pairs, scores, batch.lengths), pairs, scores)


def scored_candidates(
    compare: Comparison, batch: Batch, model: str, choose: Callable[[Ints, Floats], R]
) -> Iterator[R]:
    """Yield `choose` of each part of the candidates: their positions, (2, n), and their scores."""
    scorer = load_perceptron(f"sentence links, {model}")

    def score(positions: Ints, evidence: Evidence) -> R:
        return choose(positions, sigmoid(scorer(*evidence)))

    return score_candidates(pair_off_repeats(compare, batch), batch, ORDER_MODELS[model], score)


def build_table(pairs: Ints, scores: Floats, lengths: list[int]) -> Ints:
    """Build the table, (rows, documents), from `pairs`, (links, 2), and their scores.

    It is the progressive alignment over the links' scores: that of maximum expected accuracy.
    """
    documents = np.repeat(np.arange(len(lengths)), lengths)[pairs]
    keys = documents[:, 0] * len(lengths) + documents[:, 1]
    order = np.argsort(keys, kind="stable")
    distinct_keys, counts = np.unique(keys, return_counts=True)
    document_pairs = np.stack(np.divmod(distinct_keys, len(lengths)), 1)
    links = np.ascontiguousarray(pairs[order]), scores[order].astype(np.float64)
    return _progressive.align_sparse(*links, starts_of(lengths), document_pairs, starts_of(counts))
