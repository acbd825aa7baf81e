"""One-to-many links with probabilities, and the table that holds the most of them."""

import numpy as np

from paraext import _progressive
from paraext.base.arrays import Floats, Ints, starts_of
from paraext.matching.evidence import Candidates, score_candidates
from paraext.matching.overrides import lower_neighbours, raise_quotations
from paraext.matching.scores import ORDER_MODELS, LinkScorer
from paraext.matching.similarity import Comparison, pair_off_repeats
from paraext.model.batches import Batch
from paraext.model.results import Alignment

DEFAULT_MIN_SCORE = 0.45  # The default lowest score of a link.


def posterior(compare: Comparison, batch: Batch, min_score: float, *, model: str) -> Alignment:
    """Link the sentences whose probability of matching reaches `min_score`.

    It takes the place of the one best alignment of Regneri & Wang, section 4. `model` names the
    weights, and is one of ORDER_MODELS.
    """
    lengths = batch.lengths
    scorer = LinkScorer.named(model)
    document_of = np.repeat(np.arange(len(lengths)), lengths)

    def choose_links(cells: Candidates, features: Floats) -> tuple[Ints, Floats]:
        scores = scorer(cells, features)
        lower_neighbours(document_of, cells, scores)
        raise_quotations(batch.texts, cells, scores)
        linked = np.flatnonzero((scores >= min_score) & (scores > 0))
        return cells.positions.T[linked], scores[linked]

    links = score_candidates(
        pair_off_repeats(compare, batch), lengths, ORDER_MODELS[model], choose_links
    )
    pairs, scores = map(np.concatenate, zip(*links, strict=True))
    return Alignment(build_table(pairs, scores, lengths), pairs, scores)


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
