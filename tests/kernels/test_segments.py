from math import exp, log

import numpy as np
import pytest

from paraext import _segments
from tests.reference import segments as reference

STEPS = np.array([(1, 0), (0, 1), (1, 1), (1, 2), (2, 1), (2, 2)])


def band_of(rng, height, width):
    """Overlapping rows from corner to corner, as the kernel takes them, and each cell's number."""
    line = np.append(np.sort(rng.integers(0, width + 1, height)), width)
    first = np.maximum.accumulate(np.maximum(np.append(0, line[:-1]) - rng.integers(2), 0))
    last = np.minimum(line + rng.integers(2), width)
    cells = [(i, j) for i in range(height + 1) for j in range(first[i], last[i] + 1)]
    return (first, np.append(0, np.cumsum(last + 1 - first))), {c: k for k, c in enumerate(cells)}


@pytest.mark.parametrize("again", [0.0, 1.3])
def test_chances_and_the_best_path_equal_those_of_all_paths(rng, again):
    for _ in range(60):
        end = tuple(rng.integers(1, 5, 2).tolist())
        band, cells = band_of(rng, *end)
        scores = rng.normal(size=(len(cells), len(STEPS))).astype(np.float32)
        paths = list(reference.paths(cells, STEPS.tolist(), end))
        weights = [exp(reference.weight(path, cells, scores.tolist(), again)) for path in paths]
        expected = np.zeros(scores.shape)
        for path, weight in zip(paths, weights, strict=True):
            for i, j, k in path:
                expected[cells[i, j], k] += weight / sum(weights)
        total, chances, repeats = _segments.expect(*band, STEPS, scores, again)
        assert total == pytest.approx(log(sum(weights)), abs=1e-4)
        np.testing.assert_allclose(chances, expected, atol=1e-4)
        usual = np.average(list(map(reference.repeats, paths)), weights=weights)
        assert repeats == pytest.approx(usual if again else 0, abs=1e-3)
        best = _segments.best(*band, STEPS, scores, again).tolist()
        assert [tuple(step[:3]) for step in best] == paths[np.argmax(weights)]
        assert all(cells[i, j] == cell for i, j, _, cell in best)


def test_a_band_with_no_way_through_is_refused():
    with pytest.raises(ValueError, match="no path"):
        _segments.best(np.array([0, 5]), np.array([0, 1, 2]), STEPS, np.zeros((2, 6), "f4"), 0)


def test_covers_equal_the_reference(rng):
    for _ in range(20):
        starts = np.append(0, np.cumsum(rng.choice([0, 1, 3, 70], 4)))
        strengths = np.float32(rng.random((starts[-1], 5)) ** 9 * 50 * (rng.random(5) < 0.7))
        found = _segments.cover(strengths, starts, 3)
        for n, i, j in np.ndindex(found.shape):
            columns = range(j - n - 1, j)
            expected = (
                reference.cover(strengths.tolist(), range(starts[i]), columns) if j > n else 0
            )
            assert found[n, i, j] == pytest.approx(expected, 1e-6, 1e-9)


@pytest.mark.parametrize("covered", [False, True])
def test_scores_equal_the_reference(rng, covered):
    def side(size):
        columns = (
            rng.random(size) * 2,
            rng.normal(size=size),
            *rng.integers(0, [[3], [2]], (2, size)),
        )
        rows = [columns[0].cumsum(), *columns[1:], *rng.random((2, size)) + 0.5]
        return np.pad(rows, [(0, 0), (1, 0)]), np.array([columns[0], *columns[2:]]).T.tolist()

    for _ in range(20):
        height, width = rng.integers(1, 7, 2)
        (band, cells), (a, x), (b, y) = band_of(rng, height, width), side(height), side(width)
        similarity = rng.normal(size=(height, width))
        products = np.pad(similarity.cumsum(0).cumsum(1), [(1, 0), (1, 0)])
        shapes = (2 * covered, height + 1, width + 1), (2 * covered, width + 1, height + 1)
        u, v = map(rng.random, shapes)
        priors, weights = (np.float32(rng.normal(size=size)) for size in (len(STEPS), 7))
        out = np.empty((len(cells), len(STEPS)), np.float32)
        model = STEPS, priors, weights, 0.3
        _segments.score(*band, 0, height + 1, *model, a, b, 0, 0, products, u, v, out)
        for (i, j), cell in cells.items():
            np.testing.assert_allclose(out[cell, :2] - priors[:2], [a[1, i], b[1, j]], atol=1e-5)
            for k, (m, n) in enumerate(STEPS.tolist()[2:], 2):
                if m <= i and n <= j:
                    block, norms = similarity[i - m : i, j - n : j], (a[3 + m, i], b[3 + n, j])
                    expected = reference.score(
                        x[i - m : i], y[j - n : j], block, norms, weights, 0.3
                    )
                    if covered:
                        expected += u[n - 1, i, j] - u[n - 1, i - m, j]
                        expected += v[m - 1, j, i] - v[m - 1, j - n, i]
                    assert out[cell, k] == pytest.approx(priors[k] + expected, 1e-4, 1e-4)
