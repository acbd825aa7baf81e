from itertools import groupby

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

from paraext import _affine, core
from paraext.base import simd
from paraext.benchmark import plain_alignment as reference
from paraext.core.matrices import Mode

pytestmark = pytest.mark.usefixtures("each_instruction_set")
DTYPES = [np.float32, np.float64]
FORBIDDING = -1e6  # Biopython takes no infinity.


def random_case(rng, largest):
    """Draw scores in quarters, which add up exactly and often tie, and two costs in any order."""
    shape = rng.integers(1, largest, 2)
    scores = rng.integers(-8, 5, shape) / 4
    scores[rng.random(shape) < rng.choice([0, 0.3, 0.95])] = -np.inf
    return scores, *rng.integers(0, 6, 2) / 4


def public(scores, gap, extend, mode):
    if mode == Mode.LOCAL:
        return core.smith_waterman(scores, gap, extend=extend)
    return core.needleman_wunsch(scores, gap, extend=extend, free_ends=mode == Mode.FREE_ENDS)


def in_small_tiles(scores, gap, extend, mode):
    return _affine.align(scores, None, None, gap, extend, mode, simd.AVX2, 16)


def optimum(scores, gap, extend, mode):
    height, width = scores.shape
    square = np.zeros((max(height, width) + 1,) * 2)
    square[:height, :width] = np.maximum(scores, FORBIDDING)
    matrix = substitution_matrices.Array(tuple(range(len(square))), data=square)
    peer = PairwiseAligner(
        substitution_matrix=matrix, open_gap_score=-gap, extend_gap_score=-extend
    )
    if mode == Mode.LOCAL:
        peer.mode = "local"
    if mode == Mode.FREE_ENDS:
        peer.end_gap_score = 0
    return peer.score(np.arange(height, dtype=np.int32), np.arange(width, dtype=np.int32))


def checked_total(scores, path, gap, extend, mode):
    """Check that a path takes each item once and in order, and add up its score."""
    for side, length in zip(path.T, scores.shape, strict=True):
        taken = side[side >= 0].tolist()
        first = taken[0] if mode == Mode.LOCAL and taken else 0
        assert taken == list(range(first, first + len(taken) if mode == Mode.LOCAL else length))
    runs = [list(run) for _, run in groupby(path.tolist(), lambda step: (step[0] < 0, step[1] < 0))]
    total = 0
    for number, run in enumerate(runs):
        is_at_an_end = number in (0, len(runs) - 1)
        if min(run[0]) >= 0:
            total += sum(scores[i, j] for i, j in run)
        elif not (is_at_an_end and mode == Mode.FREE_ENDS):
            assert not (is_at_an_end and mode == Mode.LOCAL)
            total -= gap + (len(run) - 1) * extend
    return total


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize(
    ("kernel", "largest", "rounds"),
    [(public, 8, 150), (public, 300, 12), (in_small_tiles, 70, 100)],
)
def test_each_mode_finds_biopythons_optimum(rng, dtype, mode, kernel, largest, rounds):
    for _ in range(rounds):
        scores, gap, extend = random_case(rng, largest)
        score, path = kernel(scores.astype(dtype), gap, extend, mode)
        assert score == optimum(scores, gap, extend, mode)
        assert score == checked_total(scores, path, gap, extend, mode)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-3), (np.float64, 1e-10)])
@pytest.mark.parametrize("mode", Mode)
def test_scores_that_round(rng, dtype, tolerance, mode):
    for _ in range(20):
        scores = rng.normal(-0.5, 1, rng.integers(1, 90, 2)).astype(dtype)
        case = scores, rng.random() * 2, rng.random(), mode
        score, path = in_small_tiles(*case)
        assert score == pytest.approx(optimum(*case), abs=tolerance)
        assert score == pytest.approx(checked_total(scores, path, *case[1:]), abs=tolerance)
        portable = _affine.align(scores, None, None, *case[1:], False)
        assert (score, path.tolist()) == (portable[0], portable[1].tolist())


@pytest.mark.parametrize("mode", [Mode.GLOBAL, Mode.LOCAL])
def test_paths_equal_the_reference_ties_included(rng, mode):
    for _ in range(100):
        scores, gap, extend = random_case(rng, 40)
        score, path = in_small_tiles(scores, gap, extend, mode)
        lists = scores.tolist(), scores.shape[1]
        assert (score, path.tolist()) == reference.gotoh(
            *lists, gap, extend, local=mode == Mode.LOCAL
        )


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0)])
def test_an_empty_sequence(shape):
    scores = np.empty(shape)
    assert [public(scores, 2, 1, mode).score for mode in Mode] == [-4 * any(shape), 0, 0]
    assert [len(public(scores, 2, 1, mode).path) for mode in Mode] == [sum(shape), sum(shape), 0]
