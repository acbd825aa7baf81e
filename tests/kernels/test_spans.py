import numpy as np
import pytest

from paraext import InputError
from paraext.meaning import overlap
from paraext.meaning.rivals import rival_features
from paraext.words.aligned import AlignedPairs
from tests.kernels.random_pairs import random_group
from tests.reference import spans as reference

with_and_without_cosines = pytest.mark.parametrize("has_cosines", [False, True])


def row(features, index):
    return {name: values[index] for name, values in features.items()}


@with_and_without_cosines
def test_the_features_of_spans_equal_the_reference(rng, has_cosines, monkeypatch):
    monkeypatch.setattr(overlap, "BLOCK", 64)
    pairs = random_group(rng, 40, has_cosines=has_cosines)
    links = rng.integers(len(pairs), size=100).repeat(2)
    spans = [
        [sorted(rng.permutation(size + 1)[:2].tolist()) for size in pairs.table.lengths[link]]
        for link in links
    ]
    found = overlap.features(pairs, links, np.reshape(spans, (-1, 4)))
    for index, (link, (x, y)) in enumerate(zip(links, spans, strict=True)):
        assert row(found, index) == pytest.approx(reference.measure(pairs[link], x, y), abs=1e-4)


@with_and_without_cosines
def test_the_features_of_rivals_equal_the_reference(rng, has_cosines):
    pairs = random_group(rng, 40, has_cosines=has_cosines)
    scores = rng.random(len(pairs)).round(1)
    found = rival_features(pairs, scores)
    for index in range(len(pairs)):
        assert row(found, index) == pytest.approx(reference.rivals(pairs, scores, index), abs=1e-4)


def test_an_aligners_matrix_of_another_shape_is_refused(rng):
    pair = random_group(rng, 2)[0]
    wrong = pair._replace(links=pair.links._replace(chances=np.zeros((20, 1))))
    with pytest.raises(InputError, match="a row and a column for each word"):
        _ = AlignedPairs([wrong]).arrays
