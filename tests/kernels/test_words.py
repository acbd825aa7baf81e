import numpy as np
import pytest

from paraext import _words
from paraext.words.vec import CONTEXT, LIKENESS
from tests.reference import words as reference


@pytest.mark.parametrize(("kernel", "names"), [("likeness", LIKENESS), ("context", CONTEXT)])
def test_features_equal_the_reference(rng, kernel, names):
    for _ in range(15):
        shape = tuple(rng.integers(1, 17, 2))
        cosine, alike = rng.uniform(-1, 1, (2, *shape))
        same, links = rng.random(shape) < 0.2, rng.random(shape) ** 5
        given = (cosine, same, alike, links) if kernel == "likeness" else (links, same)
        given = [np.float32(own) for own in (*given, *(rng.random((n, 4)) < 0.5 for n in shape))]
        found, lists = getattr(_words, kernel)(*given), [own.tolist() for own in given]
        for i, j in np.ndindex(shape):
            expected = pytest.approx(getattr(reference, kernel)(*lists, i, j), abs=1e-4)
            assert dict(zip(names, found[:, i, j], strict=True)) == expected
