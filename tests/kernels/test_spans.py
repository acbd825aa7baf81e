import numpy as np
import pytest

from paraext import _spans
from tests.reference import spans as reference


@pytest.mark.parametrize("width", [0, 5])
def test_phrase_pairs_and_their_measures_equal_the_reference(rng, width):
    def phrases(words):
        spans = [sorted(rng.choice(words + 1, 2, replace=False)) for _ in range(6)]
        return np.array([[*own, rng.integers(3), 7] for own in spans])

    checked = 0
    for _ in range(40):
        sizes = rng.integers(1, 9, 2)
        values = rng.random((3, *sizes), np.float32) ** 5
        values[2] = values[2] > 0.3
        (left, right), fitting = map(phrases, sizes), np.uint8(rng.random((3, 3)) < 0.6)
        found = _spans.search(values[0], left, right, fitting, 2.5)
        arrays = values[0], left, right, fitting
        assert found.tolist() == reference.search(*(own.tolist() for own in arrays), 2.5)
        spans = np.hstack([left[found[:, 0], :2], right[found[:, 1], :2]])
        words = [np.float32(rng.random((size, 3)) < 0.6) for size in sizes]
        rest = [values, *words, *(np.float32(rng.normal(size=(size, width))) for size in sizes)]
        for own, row in zip(spans, _spans.measure(spans, *rest), strict=True):
            expected = reference.measure(*(array.tolist() for array in (own, *rest)))
            np.testing.assert_allclose(row, expected, 1e-4, 1e-5)
        checked += len(found)
    assert checked > 50
