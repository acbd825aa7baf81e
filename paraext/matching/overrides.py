"""Two cases in which the order of the documents misleads the fitted scores."""

from functools import lru_cache

import numpy as np

from paraext import _scoring
from paraext.base.arrays import Floats, Ints
from paraext.matching.evidence import Candidates
from paraext.text.tokens import forms_of, is_word

UNRIVALLED = 0.9  # The preference from which two sentences are like nothing else around them.
MIN_WORDS, MIN_OVERLAP = 6, 0.85  # Distinct words, and the share of them that both must have.
QUOTATION_SCORE = 0.82
CLEAR_PARTNER, POOR_PARTNER = 0.6, 0.1  # Preferences.
NEIGHBOUR_FACTOR = 0.5  # What `lower_neighbours` leaves of a score.


def raise_quotations(texts: list[str], cells: Candidates, scores: Floats) -> None:
    """Raise, in place, the score of a rare sentence that both documents have almost word for word.

    It is a link wherever it stands.
    """
    indices = np.flatnonzero((cells.preference >= UNRIVALLED) & (scores < QUOTATION_SCORE))
    for index, a, b in zip(indices.tolist(), *cells.positions[:, indices].tolist(), strict=True):
        if _is_quotation(texts[a], texts[b]):
            scores[index] = QUOTATION_SCORE


def _is_quotation(a: str, b: str) -> bool:
    if min(len(a), len(b)) < MIN_OVERLAP * max(len(a), len(b)):
        return False
    # The chunks between spaces settle most pairs, and are far quicker to get than the words.
    chunks = set(a.lower().split())
    if len(chunks) >= 2 * MIN_WORDS:
        if a == b:
            return True
        if 2 * len(chunks.intersection(b.lower().split())) < len(chunks):
            return False
    a_words, b_words = _words(a), _words(b)
    return len(a_words & b_words) >= max(MIN_WORDS, MIN_OVERLAP * max(len(a_words), len(b_words)))


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(filter(is_word, forms_of(text)))


def lower_neighbours(document_of: Ints, cells: Candidates, scores: Floats) -> None:
    """Lower, in place, the score of two sentences that only stand near each other's partners.

    Each is clearly another's partner, and they are little alike. `document_of` is (sentences,).
    """
    limits = CLEAR_PARTNER, POOR_PARTNER
    _scoring.lower(
        cells.positions, cells.preference, document_of, *limits, NEIGHBOUR_FACTOR, scores
    )
