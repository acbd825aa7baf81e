"""What a word aligner says about a pair of sentences."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from paraext.arrays import Floats, Ints
from paraext.sentences import Pair


class WordLinks(NamedTuple):
    """`pairs` is k × 2 word indices, sorted, and `scores` their probabilities.

    `a` and `b` hold each word's association with the other sentence: in [0, 1] for a word that
    is linked, and in [-1, 0] for one that is not.
    """

    pairs: Ints
    scores: Floats
    a: Floats
    b: Floats


WordAligner = Callable[[Sequence[Pair]], list[WordLinks]]


def pharaoh(links: WordLinks) -> str:
    return " ".join(f"{i}-{j}" for i, j in links.pairs.tolist())
