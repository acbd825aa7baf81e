import numpy as np

from paraext import _phrases
from paraext.base.arrays import starts_of
from tests.reference.phrases import phrase_pairs


def test_phrase_pairs_equal_those_from_brute_force(rng):
    for _ in range(150):
        shapes, longest = rng.integers(0, 9, (rng.integers(1, 4), 2)), rng.integers(1, 9)
        links = [np.argwhere(rng.random(shape) < rng.random() * 0.3) for shape in shapes]
        a, b = starts_of(shapes[:, 0]), starts_of(shapes[:, 1])
        laid_out = np.ascontiguousarray(np.concatenate(links)), starts_of(list(map(len, links)))
        expected = [
            (np.repeat([a[line], b[line]], 2) + pair).tolist()
            for line, shape in enumerate(shapes)
            for pair in phrase_pairs(links[line].tolist(), *shape, longest)
        ]
        assert sorted(_phrases.extract(*laid_out, a, b, longest).tolist()) == sorted(expected)
