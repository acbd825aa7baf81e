"""What a word aligner says about a pair of sentences."""

from collections.abc import Sequence
from typing import NamedTuple

from paraext.base.arrays import Floats, Ints


class WordLinks(NamedTuple):
    """`pairs` is k × 2 word indices, sorted, and `scores` their probabilities.

    `a` and `b` hold each word's association with the other sentence: in [0, 1] for a word that
    is linked, and in [-1, 0] for one that is not. `chances` and `cosines` may hold the
    probability and the likeness of every two words, linked or not.
    """

    pairs: Ints
    scores: Floats
    a: Floats
    b: Floats
    chances: Floats | None = None
    cosines: Floats | None = None


def pharaoh(links: WordLinks, *, scores: bool = False) -> str:
    return " ".join(
        f"{i}-{j}:{score:.3f}" if scores else f"{i}-{j}"
        for (i, j), score in zip(links.pairs.tolist(), links.scores.tolist(), strict=True)
    )


def token_line(words: Sequence[str]) -> str:
    """A line that splits at spaces into as many tokens as there are words."""
    return " ".join("_".join(word.split()) or "_" for word in words)
