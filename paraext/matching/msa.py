"""Multiple sequence alignment (Regneri & Wang, section 4): a row's sentences are linked."""

import numpy as np

from paraext import core
from paraext.base.arrays import Ints, starts_of
from paraext.matching.similarity import Comparison
from paraext.model.batches import Batch
from paraext.model.results import Alignment


def msa(compare: Comparison, batch: Batch, min_score: float, *, gap: float) -> Alignment:
    """Align all documents progressively, and link each row (Regneri & Wang, section 4).

    Scores are shifted by `min_score`, or any match would beat two free gaps.
    """
    similarities = compare(slice(None), slice(None))
    rows = core.progressive(similarities - np.float32(min_score), batch.lengths, gap).rows
    pairs = row_pairs(rows, batch.lengths)
    scores = similarities[pairs[:, 0], pairs[:, 1]]
    # Others in its row can carry a pair that is worth less than two gaps; that is no link.
    linked = scores >= min_score - 2 * gap
    return Alignment(rows, pairs[linked], scores[linked])


def row_pairs(rows: Ints, lengths: list[int]) -> Ints:
    """List the positions of each two sentences that share a row of the table: (pairs, 2)."""
    positions = np.where(rows < 0, -1, rows + starts_of(lengths)[:-1])
    pairs = positions[:, np.transpose(np.triu_indices(len(lengths), 1))].reshape(-1, 2)
    without_gaps: Ints = pairs[(pairs >= 0).all(1)]
    return without_gaps
