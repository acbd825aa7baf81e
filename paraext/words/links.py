"""What a word aligner says about a pair of sentences."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.model.sentences import Origin, Sentence


class WordLinks(NamedTuple):
    """The word links between two sentences.

    `pairs` is k × 2 word indices, sorted, and `scores` their probabilities.

    `a` and `b` hold each word's association with the other sentence: in [0, 1] for a word that
    is linked, and in [-1, 0] for one that is not. `chances` and `cosines` may hold the
    probability and the likeness of every two words, linked or not: words of a × words of b.
    """

    pairs: Ints
    scores: Floats
    a: Floats
    b: Floats
    chances: Floats | None = None
    cosines: Floats | None = None


class AlignedPair(NamedTuple):
    """Two sentences with their word links, and where they stand."""

    a: Sentence
    b: Sentence
    links: WordLinks
    origins: tuple[Origin, Origin] = ("a", 0), ("b", 0)

    @property
    def rival_keys(self) -> tuple[Hashable, Hashable]:
        """A key for each sentence: its origin, with the other's document.

        Links that share a key are rivals, and compete for that sentence's words.
        """
        a, b = self.origins
        return (a, b[0], a <= b), (b, a[0], b < a)

    @property
    def chances(self) -> Floats:
        """The probability that each two words link: words of a × words of b."""
        if self.links.chances is not None:
            return self.links.chances
        chances = np.zeros((len(self.a.words), len(self.b.words)), np.float32)
        chances[self.links.pairs[:, 0], self.links.pairs[:, 1]] = self.links.scores
        return chances
