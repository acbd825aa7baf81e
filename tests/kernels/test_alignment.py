import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

from paraext import core
from paraext.benchmark import plain_alignment as reference

pytestmark = pytest.mark.usefixtures("each_instruction_set")
DTYPES = [np.float32, np.float64]


def symmetric(matrix):
    return np.triu(matrix) + np.triu(matrix, 1).T


@pytest.mark.parametrize("dtype", DTYPES)
def test_pairwise_equals_the_reference_ties_included(rng, dtype):
    for _ in range(300):
        height, width = rng.integers(0, [25, 100])
        scores, gap = rng.integers(-6, 5, (height, width)) / 4, rng.integers(-1, 4) / 4
        score, path = core.needleman_wunsch(scores.astype(dtype), gap)
        assert (score, path.tolist()) == reference.needleman_wunsch(scores.tolist(), width, gap)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-4), (np.float64, 1e-10)])
def test_pairwise_optimum_equals_biopython(rng, dtype, tolerance):
    for _ in range(25):
        height, width = rng.integers(1, 90, 2)
        scores, gap = rng.normal(size=(90, 90)).astype(dtype), rng.random()
        matrix = substitution_matrices.Array(tuple(range(90)), data=scores.astype(float))
        peer = PairwiseAligner(substitution_matrix=matrix, gap_score=-gap)
        best = peer.score(np.arange(height, dtype=np.int32), np.arange(width, dtype=np.int32))
        found = core.needleman_wunsch(scores[:height, :width], gap).score
        assert found == pytest.approx(best, abs=tolerance)


@pytest.mark.parametrize("dtype", DTYPES)
def test_progressive_equals_the_reference(rng, dtype):
    for _ in range(80):
        lengths = rng.integers(0, 42, rng.integers(1, 7)).tolist()
        scores = symmetric(rng.integers(-64, 48, (sum(lengths),) * 2) / 64)
        gap = rng.integers(0, 3) / 8
        score, rows = core.progressive(scores.astype(dtype), lengths, gap)
        assert (score, rows.tolist()) == reference.progressive(scores.tolist(), lengths, gap)


@pytest.mark.parametrize("dtype", DTYPES)
def test_progressive_keeps_forbidden_pairs_apart(rng, dtype):
    for _ in range(30):
        lengths = rng.integers(1, 42, rng.integers(2, 6)).tolist()
        shape = (sum(lengths),) * 2
        scores = symmetric(
            np.where(rng.random(shape) < 0.3, -np.inf, rng.integers(-8, 48, shape) / 64)
        )
        score, rows = core.progressive(scores.astype(dtype), lengths, 0.25)
        assert np.isfinite(score)
        assert (score, rows.tolist()) == reference.progressive(scores.tolist(), lengths, 0.25)


def test_progressive_ignores_the_order_of_documents(rng):
    for _ in range(30):
        lengths = rng.integers(1, 15, 5)
        scores = symmetric(rng.normal(-0.7, 1, (lengths.sum(),) * 2))
        order = rng.permutation(5)
        positions = np.split(np.arange(lengths.sum()), lengths.cumsum()[:-1])
        moved = np.concatenate([positions[p] for p in order])
        shuffled = core.progressive(scores[np.ix_(moved, moved)], lengths[order])
        assert shuffled.rows.tolist() == core.progressive(scores, lengths).rows[:, order].tolist()


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f4", ">f8", "g"])
def test_any_float_layout_is_accepted(rng, dtype):
    scores = symmetric(rng.integers(-4, 4, (20, 20)) / 2)
    frozen = scores.astype(dtype)
    frozen.flags.writeable = False
    unaligned = np.frombuffer(b"\0" + frozen.tobytes(), dtype, offset=1).reshape(20, 20)
    for variant in frozen, unaligned, np.asfortranarray(frozen), frozen.repeat(2, 1)[:, ::2]:
        assert core.needleman_wunsch(variant).score == core.needleman_wunsch(scores).score
        assert core.progressive(variant, [9, 11]).score == core.progressive(scores, [9, 11]).score


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_score_that_is_not_finite_is_found_anywhere(dtype, bad):
    for cell in np.ndindex(37, 37):
        scores = np.ones((37, 37), dtype)
        scores[cell] = bad
        with pytest.raises(ValueError, match="NaN or infinity"):
            core.needleman_wunsch(scores)
        with pytest.raises(ValueError, match="NaN or infinity"):
            core.progressive(scores, [4, 33])
        with pytest.raises(ValueError, match="NaN or infinity"):
            core.needleman_wunsch(scores, 1, extend=0.5)
        with pytest.raises(ValueError, match="NaN or infinity"):
            core.smith_waterman(scores, 1)


@pytest.mark.parametrize(
    ("kernel", "arguments", "message"),
    [
        (core.needleman_wunsch, [[1.0, 2.0]], "2-dimensional"),
        (core.needleman_wunsch, [[["a"]]], "real numbers"),
        (core.needleman_wunsch, [[[1j]]], "real numbers"),
        (core.needleman_wunsch, [[[1.0]], np.nan], "gap"),
        (core.needleman_wunsch, [np.full((9, 9), 1e308)], "too large"),
        (core.smith_waterman, [np.full((9, 9), 1e308)], "too large"),
        (core.smith_waterman, [[[1.0]], -1], "negative"),
        (core.progressive, [np.full((9, 9), 3e38, "f4"), [3, 3, 3]], "too large"),
        (core.progressive, [np.ones((2, 3)), [1, 1]], "square"),
        (core.progressive, [np.ones((3, 3)), [1, 1]], "add up to 3"),
        (core.progressive, [np.ones((3, 3)), [4, -1]], "negative"),
        (core.progressive, [np.ones((3, 3)), [2**62] * 4 + [3]], "add up to 3"),
        (core.progressive, [np.ones((3, 3)), [1.5, 1.5]], "integers"),
        (core.progressive, [np.ones((0, 0)), []], "at least one"),
    ],
)
def test_bad_arguments(kernel, arguments, message):
    with pytest.raises(ValueError, match=message):
        kernel(*arguments)
