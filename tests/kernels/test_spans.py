import numpy as np
import pytest

from paraext import _spans
from tests.reference import spans as reference


@pytest.mark.parametrize("width", [0, 5])
def test_phrase_pairs_and_their_features_equal_the_reference(rng, width):
    def phrases(words):
        spans = [sorted(rng.choice(words + 1, 2, replace=False)) for _ in range(6)]
        return np.array([[*own, rng.integers(*own), rng.integers(2)] for own in spans])

    checked = 0
    for _ in range(40):
        sizes = rng.integers(1, 9, 2)
        values = rng.random((3, *sizes), np.float32) ** 5
        values[2] = values[2] > 0.3
        left, right = map(phrases, sizes)
        found = _spans.search(values[0], left, right, 2.5)
        expected = reference.search(values[0].tolist(), left.tolist(), right.tolist(), 2.5)
        np.testing.assert_allclose(found, expected, atol=1e-6)
        words = [np.float32(rng.random((size, 2)) < 0.6) for size in sizes]
        rest = [*words, *(np.float32(rng.normal(size=(size, width))) for size in sizes)]
        rows = _spans.features(np.reshape(found, (-1, 4)), values, left, right, *rest)
        for (i, j, *sums), own in zip(found, rows.T, strict=True):
            arrays = values, left[i], right[j], *rest
            expected = reference.features(*sums, *(array.tolist() for array in arrays))
            np.testing.assert_allclose(own, expected, 1e-4, 1e-5)
        checked += len(found)
    assert checked > 50
