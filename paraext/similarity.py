"""How alike two sentences of a group are, a block of the matrix at a time."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from paraext.arrays import Floats, unit_rows
from paraext.errors import InputError
from paraext.sentences import Sentence

Similarity = Callable[[list[str], list[str]], ArrayLike]


class Comparison(Protocol):
    def __call__(self, rows: slice, columns: slice) -> Floats:
        """The float32 similarities between two ranges of the group's sentences."""


def vec(sentences: Sequence[Sentence]) -> Comparison:
    """The cosine of sentence vectors."""
    vectors = unit_rows(np.array([sentence.vector for sentence in sentences], np.float32))
    vectors[[not sentence.worded for sentence in sentences]] = 0
    return lambda rows, columns: vectors[rows] @ vectors[columns].T


def custom(sentences: Sequence[Sentence], function: Similarity) -> Comparison:
    """A caller's own function of two lists of texts."""
    texts = [sentence.text for sentence in sentences]

    def compare(rows: slice, columns: slice) -> Floats:
        block = np.asarray(function(texts[rows], texts[columns]), np.float32)
        shape = len(texts[rows]), len(texts[columns])
        if block.shape != shape or not np.isfinite(block).all():
            raise InputError(f"similarity must give finite numbers of shape {shape}")
        return block

    return compare
