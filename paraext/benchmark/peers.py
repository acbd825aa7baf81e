"""Other libraries at the same jobs. Each makes a runner, or raises ImportError without its library.

A runner finds the path too, as the kernels do, and returns the score.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from paraext.base.arrays import Floats, Ints

Runner = Callable[[], Any]


def biopython(scores: Floats, gap: float, extend: float, *, local: bool = False) -> Runner:
    """Align by Biopython, with the scores as its substitution matrix."""
    from Bio.Align import PairwiseAligner, substitution_matrices

    matrix = substitution_matrices.Array(tuple(range(len(scores))), data=scores.astype(float))
    aligner = PairwiseAligner(
        substitution_matrix=matrix,
        open_gap_score=-gap,
        extend_gap_score=-extend,
        mode="local" if local else "global",
    )
    items = np.arange(len(scores), dtype=np.int32)
    return lambda: aligner.align(items, items)[0].score


def biopython_on_letters(letters: Sequence[str], costs: tuple[int, int, int, int]) -> Runner:
    """Align two strings. `costs` are the scores of a match and a mismatch, gap and extend."""
    from Bio.Align import PairwiseAligner

    match, mismatch, gap, extend = costs
    aligner = PairwiseAligner(
        match_score=match, mismatch_score=mismatch, open_gap_score=-gap, extend_gap_score=-extend
    )
    return lambda: aligner.align(*letters)[0].score


def parasail_on_letters(letters: Sequence[str], costs: tuple[int, int, int, int]) -> Runner:
    """Do the same in 16-bit integers, which are all that parasail takes for scores."""
    import parasail

    match, mismatch, gap, extend = costs
    matrix = parasail.matrix_create("ACGT", match, mismatch)

    def run() -> Any:
        result = parasail.nw_trace_scan_16(*letters, gap, extend, matrix)
        return result.cigar and result.score

    return run


def numba(scores: Floats, gap: float) -> Runner:
    """Align by Needleman-Wunsch as a user of numba would write it."""
    import numba

    compiled = numba.njit(_needleman_wunsch)
    return lambda: compiled(scores, scores.dtype.type(gap))[0]


def _needleman_wunsch(scores: Floats, gap: float) -> tuple[float, Ints]:
    height, width = scores.shape
    moves = np.empty((height + 1, width + 1), np.uint8)
    moves[0], moves[:, 0] = 2, 1
    above = (-gap * np.arange(width + 1)).astype(scores.dtype)
    row = np.empty_like(above)
    for i in range(height):
        left = row[0] = above[0] - gap
        for j in range(width):
            match, up, left = above[j] + scores[i, j], above[j + 1] - gap, left - gap
            best = max(match, up)
            moves[i + 1, j + 1] = 2 if left > best else np.uint8(up > match)
            left = row[j + 1] = max(best, left)
        above, row = row, above
    path = np.empty((height + width, 2), np.int64)
    i, j, k = height, width, height + width
    while i or j:
        move = moves[i, j]
        k -= 1
        i, j = i - (move != 2), j - (move != 1)
        path[k, 0] = -1 if move == 2 else i
        path[k, 1] = -1 if move == 1 else j
    return float(above[width]), path[k:]
