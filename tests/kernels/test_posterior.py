from decimal import Decimal
from itertools import pairwise

import numpy as np
import pytest

from paraext import _evidence, _posterior, _scoring, _sparse, core
from paraext.base import simd
from paraext.matching.candidates import CELL_FEATURES
from paraext.matching.evidence import GROUP_FEATURES
from paraext.matching.posterior import build_table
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
        height, *widths = rng.integers(1, 14, rng.integers(2, 4)).tolist()
        similarity = rng.normal(0, 0.5, (height, sum(widths))).astype(np.float32)
        inner = tuple(
            int(k) for n in (height, widths[0]) for k in sorted(rng.integers(0, n + 1, 2))
        )
        edges, margin, expected = np.cumsum([0, *widths]), int(rng.integers(0, 15)), []
        for start, stop in pairwise(edges):
            weights = np.exp(
                3 * (similarity[:, start:stop].clip(-1, 1).astype(float) - 0.2)
            ).tolist()
            bounds = (*inner[:3], min(inner[3], stop - start))
            posterior = reference.posteriors(weights, 0.7, 3)
            matrices = similarity[:, start:stop].tolist(), weights, posterior
            found = reference.cells(*matrices, bounds, 0.2, 0.1, 0.05, 4, margin)
            expected += [
                [i + 5, j + 7 + start, *map(cell.get, CELL_FEATURES)] for i, j, cell in found
            ]
        options = (5, 7), inner, (3, 0.2, 0.7, 3), 0.1, 0.05, margin, simd.AVX2
        found = np.concatenate(_evidence.cells(similarity, edges, *options)).T
        np.testing.assert_allclose(
            found, np.reshape(expected, (-1, 2 + len(CELL_FEATURES))), 1e-4, 1e-5
        )


def test_link_features_equal_the_reference(rng):
    for _ in range(30):
        count, owner, witness_column = (
            rng.integers(1, 40),
            rng.integers(0, 4, 9),
            rng.integers(0, 3, 4),
        )
        places = rng.integers(0, 9, (2, count))
        shapes = (len(CELL_FEATURES), count), count, (9, 3), 9, 4, 4, 4
        values, shared, *rest = (rng.random(shape, np.float32) ** 3 for shape in shapes)
        rest[2] *= 5
        arrays = places, values, shared, owner, witness_column, *rest
        plain = [array.tolist() for array in arrays]
        plain[1] = [dict(zip(CELL_FEATURES, cell, strict=True)) for cell in values.T.tolist()]
        expected = reference.features(*plain)
        found = _scoring.features(*arrays, simd.AVX2)
        assert list(expected[0]) == list(GROUP_FEATURES)
        np.testing.assert_allclose(
            found.T, [list(features.values()) for features in expected], 1e-5, 1e-6
        )


def test_covers_equal_the_reference(rng):
    for _ in range(50):
        size, reach = rng.integers(1, 25), int(rng.integers(0, 5))
        dense = rng.random((size, size), np.float32) * (rng.random((size, size)) < 0.15)
        rows = SparseRows.of(*dense.nonzero(), dense[dense > 0], size)
        part_of, pairs = (
            np.sort(rng.integers(0, 3, size)),
            rng.integers(0, size, (2, rng.integers(20))),
        )
        expected = [reference.covers(dense.tolist(), part_of, *pair, reach) for pair in pairs.T]
        found = rows.covers(part_of, *pairs, reach)
        np.testing.assert_allclose(found.T, np.reshape(expected, (-1, 2)), 1e-5)


def test_sparse_products_equal_dense_ones(rng):
    for _ in range(50):
        size = rng.integers(1, 30)
        dense = rng.random((size, size), np.float32) * (rng.random((size, size)) < 0.3)
        cells = rng.permutation(np.argwhere(dense)).reshape(-1, 2)
        rows, gram = SparseRows.of(*cells.T, dense[tuple(cells.T)], size), dense @ dense.T
        these, those = (slice(*sorted(rng.integers(0, size + 1, 2))) for _ in "ab")
        block = rows.lifted_block(rows.transposed(), these, those)
        np.testing.assert_allclose(block, gram[these, those] ** 0.75, 1e-4)
        left, right = rng.integers(0, size, (2, 20))
        np.testing.assert_allclose(rows.pairs(left, right), gram[left, right], 1e-4)
        weights = rng.random(size) + 0.1
        row_weights = np.split(weights[rows.columns], rows.starts[1:-1])
        expected = [value / np.hypot.reduce(row) for row in row_weights for value in row]
        np.testing.assert_allclose(_sparse.unit_values(*rows[:2], weights), expected, 1e-6)


def test_the_sparse_table_scores_as_the_dense_one(rng):
    for _ in range(60):
        lengths = rng.integers(1, 12, rng.integers(2, 6)).tolist()
        owner = np.repeat(range(len(lengths)), lengths)
        scores = rng.random((len(owner),) * 2) * (rng.random((len(owner),) * 2) < 0.3)
        scores *= owner[:, None] < owner
        if len(lengths) > 2:
            scores += 1e-3 * rng.random(scores.shape) * (owner[:, None] < owner)  # No ties.
        pairs = np.argwhere(scores)
        rows = build_table(pairs, scores[tuple(pairs.T)], lengths)
        for column, length in zip(rows.T, lengths, strict=True):
            assert column[column >= 0].tolist() == list(range(length))
        places = [(row + np.cumsum([0, *lengths[:-1]]))[row >= 0] for row in rows]
        total = sum(scores[np.ix_(members, members)].sum() for members in places)
        assert total == pytest.approx(core.progressive(scores + scores.T, lengths).score)
