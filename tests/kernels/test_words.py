from itertools import combinations

import numpy as np
import pytest

from paraext import _posterior
from paraext.base import simd
from paraext.model.sentences import Sentence
from paraext.words import vec
from paraext.words.table import PairTable
from tests.kernels.conftest import PATHS
from tests.kernels.random_pairs import random_sentence
from tests.reference import words as reference


@pytest.fixture
def passes(rng):
    return [
        {name: rng.uniform(-0.6, 0.6) for name in (*names, "bias")} for names in vec.PASSES.values()
    ]


def posteriors(weights, extend, adjoin):
    return _posterior.posteriors(np.float32(weights), extend, adjoin, False).tolist()


@pytest.mark.parametrize("width", [5, 70])
def test_word_links_equal_the_reference(rng, passes, width, each_instruction_set, monkeypatch):
    monkeypatch.setattr(vec, "BLOCK", 7)
    sentences = [random_sentence(rng, 12, width) for _ in range(20)]
    pairs = [(sentences[a], sentences[b]) for a, b in rng.integers(20, size=(20, 2))]
    forms = sorted({form for sentence in sentences for form in sentence.forms})
    rewordings = frozenset(pair for pair in combinations(forms, 2) if rng.random() < 0.05)
    found = vec.align(PairTable(pairs), vec.model_of(passes), rewordings)
    for pair, links in zip(pairs, found, strict=True):
        chances, cosines = reference.link(*pair, *passes, posteriors, rewordings)
        np.testing.assert_allclose(links.cosines, cosines, atol=1e-5)
        np.testing.assert_allclose(links.chances, chances, atol=1e-4)
        linked = links.chances > vec.THRESHOLD
        assert links.pairs.tolist() == np.argwhere(linked).tolist()
        assert links.scores.tolist() == links.chances[linked].tolist()
        associations = np.where(linked, links.chances, np.minimum(links.cosines - 1, 0))
        assert links.a.tolist() == associations.max(1, initial=-1).tolist()
        assert links.b.tolist() == associations.max(0, initial=-1).tolist()


def test_instruction_sets_give_the_same_bits(rng, passes, monkeypatch):
    table, found = PairTable([(random_sentence(rng, 40, 70), random_sentence(rng, 40, 70))]), set()
    for path in PATHS:
        monkeypatch.setattr(simd, "AVX2", path == "avx2")
        found.add(vec.align(table, vec.model_of(passes))[0].chances.tobytes())
    assert len(found) == 1


def test_an_empty_sentence_has_no_links(rng, passes):
    empty, full = Sentence("").with_word_vectors(np.empty((0, 5))), random_sentence(rng)
    table = PairTable([(empty, full), (empty, empty), (full, empty)])
    first, _, last = found = vec.align(table, vec.model_of(passes))
    assert not any(len(links.pairs) for links in found)
    assert first.b.tolist() == last.a.tolist() == [-1] * len(full.words)
    assert vec.align(PairTable([]), vec.model_of(passes)) == []
