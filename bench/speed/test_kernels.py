"""Each kernel beside its peers, on one thread. Every runner gets its input in its own format."""

import numba
import numpy as np
import parasail
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

from paraext import core
from tests.reference import alignment, signal

GAP = 0.1


@numba.njit
def numba_alignment(scores, gap):
    """Run Needleman-Wunsch as a user of numba would write it. Returns the score and the path."""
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
    return above[width], path[k:]


def biopython(scores):
    """Make a runner of Biopython's aligner, with the scores as its substitution matrix."""
    matrix = substitution_matrices.Array(tuple(range(len(scores))), data=scores.astype(float))
    aligner = PairwiseAligner(substitution_matrix=matrix, gap_score=-GAP)
    items = np.arange(len(scores), dtype=np.int32)
    return lambda: (aligner.align(items, items)[0].score,)


PAIRWISE = {
    "paraext": lambda scores: lambda: core.needleman_wunsch(scores, GAP),
    "numba": lambda scores: lambda: numba_alignment(scores, scores.dtype.type(GAP)),
    "Biopython": biopython,
    "Python": lambda scores: (
        lambda rows=scores.tolist(): alignment.needleman_wunsch(rows, len(rows), GAP)  # noqa: B008
    ),
}


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("runner", PAIRWISE)
def test_pairwise(race, runner, dtype):
    scores = np.random.default_rng(0).uniform(-1, 1, (1000, 1000)).astype(dtype)
    function = PAIRWISE[runner](scores)
    function()
    floors = {"float32": {"numba": 4, "Biopython": 20}, "float64": {"numba": 2.5, "Biopython": 10}}
    target = floors[dtype].get(runner)
    result = race(f"pairwise, 1000 × 1000, {dtype}", runner, function, target)
    assert result[0] == pytest.approx(core.needleman_wunsch(scores, GAP).score, rel=1e-4)


def test_pairwise_parasail(race):
    """An easier job: four letters and 16-bit integers, with no score matrix to read."""
    a, b = ("".join(np.random.default_rng(seed).choice(list("ACGT"), 1000)) for seed in (0, 1))
    matrix = parasail.matrix_create("ACGT", 2, -1)
    cigar = race(
        "pairwise, 1000 × 1000, float32",
        "parasail (4 letters, integers)",
        lambda: parasail.nw_trace_scan_16(a, b, 1, 1, matrix).cigar,
    )
    assert len(cigar.seq)


@pytest.mark.parametrize("runner", ["paraext", "Python"])
def test_progressive(race, runner):
    rng = np.random.default_rng(0)
    lengths = [92] * 8
    events = rng.normal(size=(140, 64))
    indices = np.concatenate([np.sort(rng.choice(140, n, replace=False)) for n in lengths])
    vectors = events[indices] + rng.normal(size=(len(indices), 64)) * 0.8
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    scores = (vectors @ vectors.T - 0.3).astype(np.float32)
    job = "progressive, 8 × 92"
    rows = scores.tolist()
    if runner == "paraext":
        result = race(job, runner, lambda: core.progressive(scores, lengths))
    else:
        result = race(job, runner, lambda: alignment.progressive(rows, lengths, 0.0), 150)
    assert result[0] == pytest.approx(core.progressive(scores, lengths).score, rel=1e-4)


@pytest.fixture(scope="module")
def batch():
    """2,000 sentence pairs of 10 to 35 Zipf-distributed words that share about half of them."""
    rng = np.random.default_rng(0)
    pairs = []
    for length in rng.integers(10, 36, 2000):
        a, other = rng.zipf(1.2, (2, length))
        pairs.append(
            (a.tolist(), np.roll(np.where(rng.random(length) < 0.5, a, other), 3).tolist())
        )
    return pairs


@pytest.mark.parametrize("runner", ["paraext", "Python"])
def test_common_substrings(race, runner, batch):
    a, b = (np.concatenate(side) for side in zip(*batch, strict=True))
    lengths = np.array([[len(x), len(y)] for x, y in batch])
    job = "LCS, 2,000 pairs"
    if runner == "paraext":
        substrings = race(job, runner, lambda: core.common_substrings(a, b, lengths=lengths))
    else:
        substrings = race(
            job, runner, lambda: [s for x, y in batch for s in signal.common_substrings(x, y)], 45
        )
    assert len(substrings) == len(core.common_substrings(a, b, lengths=lengths))


@pytest.mark.parametrize("runner", ["paraext", "Python"])
def test_smoothing(race, runner, batch):
    lengths = np.array([len(side) for pair in batch for side in pair])
    values = np.random.default_rng(0).uniform(-1, 1, lengths.sum())
    signals = [part.tolist() for part in np.split(values, lengths.cumsum()[:-1])]

    def compiled():
        return core.positive_runs(core.smooth(values, lengths=lengths), lengths=lengths)

    def plain():
        return [span for part in signals for span in signal.positive_runs(signal.smooth(part, 5))]

    function, target = (compiled, None) if runner == "paraext" else (plain, 50)
    assert len(race("smoothing and runs, 2,000 pairs", runner, function, target)) == len(compiled())
