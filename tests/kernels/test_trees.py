import numpy as np

from paraext import _trees
from tests.reference.trees import best_tree, trees


def test_the_best_tree_equals_the_reference(rng):
    arcs, lengths = rng.normal(size=(80, 6, 6)).astype(np.float32), rng.integers(0, 7, 80)
    for scores, length, heads in zip(arcs, lengths, _trees.best_trees(arcs, lengths), strict=True):
        assert heads.tolist() == best_tree(scores[:length, :length].tolist()) + [-1] * (6 - length)


def test_scores_that_are_no_numbers_still_give_a_tree():
    (heads,) = _trees.best_trees(np.full((1, 4, 4), np.nan, np.float32), np.array([4]))
    assert tuple(heads) in set(trees(0, 4, -1))
