from decimal import Decimal

import numpy as np
import pytest

from paraext import _evidence, _posterior, core
from paraext.base import simd
from paraext.matching.posterior import table
from paraext.matching.sparse import SparseRows
from tests.reference import posterior as reference

pytestmark = pytest.mark.usefixtures("each_instruction_set")


def test_posteriors_equal_those_from_listing_every_alignment(rng):
    for _ in range(40):
        weights = np.exp(rng.normal(0, 2, rng.integers(1, 5, 2))).astype(np.float32)
        extend, adjoin = rng.random(2) * [1, 4]
        expected = reference.by_enumeration(weights.tolist(), extend, adjoin)
        np.testing.assert_allclose(
            _posterior.posteriors(weights, extend, adjoin, simd.AVX2), expected, 1e-4
        )


@pytest.mark.parametrize("shape", [(9, 40), (33, 17), (150, 130), (300, 9)])
def test_posteriors_stay_exact_where_doubles_overflow(rng, shape):
    similarity = rng.uniform(-0.3, 0.5, shape)
    similarity[np.arange(shape[0]), np.arange(shape[0]) * shape[1] // shape[0]] = 1
    weights = np.exp(9 * (similarity - 0.25)).astype(np.float32)
    exact = [[Decimal(value) for value in row] for row in weights.tolist()]
    expected = np.array(reference.posteriors(exact, Decimal("0.7"), Decimal(3)), float)
    np.testing.assert_allclose(
        _posterior.posteriors(weights, 0.7, 3, simd.AVX2), expected, 1e-4, 1e-7
    )


def test_candidate_cells_equal_the_reference(rng):
    for _ in range(40):
        shape = rng.integers(1, 14, 2)
        weights = np.exp(rng.normal(-1, 1, shape)).astype(np.float32)
        posterior = (rng.random(shape) ** 6).astype(np.float32)
        inner = tuple(int(k) for size in shape for k in sorted(rng.integers(0, size + 1, 2)))
        options = inner, 0.1, 0.1, int(rng.integers(0, 5)), int(rng.integers(0, 9))
        found = np.concatenate(_evidence.cells(weights, posterior, *options)).T
        expected = reference.cells(weights.tolist(), posterior.tolist(), *options)
        np.testing.assert_allclose(found, np.reshape(expected, (-1, 7)), 1e-4, 1e-6)


def test_sparse_products_equal_dense_ones(rng):
    for _ in range(50):
        shape = height, _ = tuple(rng.integers(1, 30, 2))
        dense = rng.random(shape) * (rng.random(shape) < 0.3)
        cells = rng.permutation(np.argwhere(dense)).reshape(-1, 2)
        rows = SparseRows(cells[:, 0].copy(), cells[:, 1].copy(), dense[tuple(cells.T)], shape)
        these, those = (slice(*sorted(rng.integers(0, height + 1, 2))) for _ in "ab")
        np.testing.assert_allclose(rows.block(these, those), (dense @ dense.T)[these, those], 1e-4)
        left, right = rng.integers(0, height, (2, 20))
        np.testing.assert_allclose(rows.pairs(left, right), (dense @ dense.T)[left, right], 1e-4)


def test_the_sparse_table_scores_as_the_dense_one(rng):
    for _ in range(60):
        lengths = rng.integers(1, 12, rng.integers(2, 6)).tolist()
        owner = np.repeat(range(len(lengths)), lengths)
        scores = rng.random((len(owner),) * 2) * (rng.random((len(owner),) * 2) < 0.3)
        scores *= owner[:, None] < owner
        if len(lengths) > 2:
            scores += 1e-3 * rng.random(scores.shape) * (owner[:, None] < owner)  # No ties.
        pairs = np.argwhere(scores)
        rows = table(pairs, scores[tuple(pairs.T)], lengths)
        for column, length in zip(rows.T, lengths, strict=True):
            assert column[column >= 0].tolist() == list(range(length))
        places = [(row + np.cumsum([0, *lengths[:-1]]))[row >= 0] for row in rows]
        total = sum(scores[np.ix_(own, own)].sum() for own in places)
        assert total == pytest.approx(core.progressive(scores + scores.T, lengths).score)
