import numpy as np
import pytest

from paraext import _hmm, _pairwise
from paraext.base import simd
from paraext.words.bitext import Numbering
from paraext.words.hmm import SYMMETRISATIONS
from paraext.words.training import estimate, train
from tests.reference import hmm as reference


def expect(rng, n, m, avx2):
    """One E step on a pair of distinct words, whose lexicon is then an n x m x 2 array."""
    bitext = Numbering({}).bitext([([f"a{i}" for i in range(n)], [f"b{j}" for j in range(m)])])
    slots, _ = _hmm.index_cells(*bitext, n + m)
    lexicon, unlinked = rng.random((n * m, 2), "f4"), rng.random((n + m, 2), "f4")
    jumps = rng.random((2, 16), "f4") + np.float32(0.1)
    jumps[:, -1] = 0.1
    model = lexicon, unlinked, jumps
    return model, _hmm.expect(*bitext, np.ones(1, "f4"), slots, *model, 0.2, True, avx2)


@pytest.mark.usefixtures("each_instruction_set")
@pytest.mark.parametrize(("n", "m"), [(1, 1), (2, 3), (4, 4), (7, 2), (2, 8), (13, 1), (1, 10)])
def test_expectations_equal_those_of_enumeration(rng, n, m):
    (lexicon, unlinked, jumps), (links, loose, jumped) = expect(rng, n, m, simd.AVX2)
    emit = lexicon.reshape(n, m, 2).astype(float)
    forward, ahead = reference.expectations(emit[..., 0].T, unlinked[n:, 0], jumps[0], 0.2)
    backward, behind = reference.expectations(emit[..., 1], unlinked[:n, 1], jumps[1], 0.2)
    close = {"abs": 1e-4}
    assert links[:, 0] == pytest.approx((np.transpose(forward) * backward).ravel(), **close)
    assert loose[n:, 0] == pytest.approx(1 - np.sum(forward, 1), **close)
    assert loose[:n, 1] == pytest.approx(1 - np.sum(backward, 1), **close)
    assert jumped[0] == pytest.approx(np.multiply(ahead, n > 1), **close)
    assert jumped[1] == pytest.approx(np.multiply(behind, m > 1), **close)


def test_long_sentences_are_stable_and_equal_on_each_instruction_set():
    portable, best = (
        expect(np.random.default_rng(0), 700, 531, avx2)[1]
        for avx2 in (False, _pairwise.has_avx2())
    )
    assert all(np.array_equal(a, b) for a, b in zip(portable, best, strict=True))
    assert best[2][0].sum() + best[1][700:, 0].sum() == pytest.approx(531, rel=1e-3)


def test_model_one_equals_nltk(rng):
    from nltk.translate import AlignedSent, IBMModel1

    def sentence(side):
        # NLTK normalises a repeated word's counts differently, so no word is repeated.
        return [f"{side}{word}" for word in rng.choice(12, rng.integers(1, 7), replace=False)]

    pairs, numbering = [(sentence("a"), sentence("b")) for _ in range(40)], Numbering({})
    found = estimate(numbering.bitext(pairs), np.ones(40, "f4"), 24, 5, 0)
    forward = IBMModel1([AlignedSent(b, a) for a, b in pairs], 5).translation_table
    backward = IBMModel1([AlignedSent(a, b) for a, b in pairs], 5).translation_table
    words = list(numbering.added)
    expected = [(forward[words[b]][words[a]], backward[words[a]][words[b]]) for a, b in found.keys]
    assert found.lexicon == pytest.approx(np.array(expected), abs=1e-5)


@pytest.mark.parametrize("name", list(SYMMETRISATIONS)[1:])
def test_symmetrisation_equals_the_reference(rng, name):
    for _ in range(100):
        shape = rng.integers(1, 8, 2)
        grid = rng.choice(4, shape, p=[0.65, 0.13, 0.13, 0.09]).astype(np.uint8)
        forward, backward = (set(map(tuple, np.argwhere(grid & bit).tolist())) for bit in (1, 2))
        found = np.argwhere(_hmm.symmetrise(grid, SYMMETRISATIONS[name])).tolist()
        assert set(map(tuple, found)) == reference.symmetrise(forward, backward, shape, name)


@pytest.mark.parametrize("name", SYMMETRISATIONS)
def test_a_cipher_is_learned_whatever_the_lines_around_it(rng, name):
    def pair():
        words = rng.choice(30, 6, replace=False)
        return [f"a{word}" for word in words], [f"b{word}" for word in words[[0, 2, 1, 3, 4, 5]]]

    odd = [([], ["b1"]), (["a1"], []), (["a1"] * 300, ["b1"] * 250), (["new"], ["new", "other"])]
    model = train([pair() for _ in range(200)] + odd[:3])
    *others, last = model.link([*odd, pair()], name)
    assert last.pairs.tolist() == [[0, 0], [1, 2], [2, 1], [3, 3], [4, 4], [5, 5]]
    assert (last.scores > 0.5).all() and (last.a > 0.5).all()
    assert not len(others[0].pairs) and others[0].b.tolist() == [-1]
    assert [0, 0] in others[3].pairs.tolist()
