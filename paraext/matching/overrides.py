"""Two cases in which the order of the documents misleads the fitted scores."""

from functools import lru_cache

import numpy as np

from paraext import _scoring
from paraext.base.arrays import Floats, Ints
from paraext.matching.evidence import Cells
from paraext.text.tokens import forms_of, is_word

UNRIVALLED = 0.9  # The preference from which two sentences are like nothing else around them.
SHORTEST, SAME = 6, 0.85  # Distinct words, and the share of them that both must have.
QUOTED = 0.82
TAKEN, SLIGHT = 0.6, 0.1  # The preferences of a clear partner, and of a poor one.
NEIGHBOUR = 0.5  # What is left of such a pair's score.


def raise_quotations(texts: list[str], cells: Cells, scores: Floats) -> None:
    """A rare sentence that both have almost word for word is a link, wherever it stands."""
    found = np.flatnonzero((cells.preference >= UNRIVALLED) & (scores < QUOTED))
    for index, a, b in zip(found.tolist(), *cells.places[:, found].tolist(), strict=True):
        if _quoted(texts[a], texts[b]):
            scores[index] = QUOTED


def _quoted(a: str, b: str) -> bool:
    if min(len(a), len(b)) < SAME * max(len(a), len(b)):
        return False
    # The chunks between spaces settle most pairs, and are far quicker to get than the words.
    chunks = set(a.lower().split())
    if len(chunks) >= 2 * SHORTEST:
        if a == b:
            return True
        if 2 * len(chunks.intersection(b.lower().split())) < len(chunks):
            return False
    x, y = _words(a), _words(b)
    return len(x & y) >= max(SHORTEST, SAME * max(len(x), len(y)))


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(filter(is_word, forms_of(text)))


def lower_neighbours(owner: Ints, cells: Cells, scores: Floats) -> None:
    """Two sentences that are each clearly another's partner, and little alike, are only near."""
    _scoring.lower(cells.places, cells.preference, owner, TAKEN, SLIGHT, NEIGHBOUR, scores)
