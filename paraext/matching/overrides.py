"""Two cases in which the order of the documents misleads the fitted scores."""

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.matching.evidence import Cells
from paraext.text.tokens import forms_of, is_word

UNRIVALLED = 0.9  # The preference from which two sentences are like nothing else around them.
SHORTEST, SAME = 6, 0.85  # Distinct words, and the share of them that both must have.
QUOTED = 0.82
TAKEN, SLIGHT = 0.6, 0.1  # The preferences of a clear partner, and of a poor one.
NEIGHBOUR = 0.5  # What is left of such a pair's score.
NEGLIGIBLE = 0.05  # Lower scores are not worth the time.


def raise_quotations(texts: list[str], cells: Cells, scores: Floats) -> None:
    """A rare sentence that both have almost word for word is a link, wherever it stands."""
    for index in np.flatnonzero((cells.preference >= UNRIVALLED) & (scores < QUOTED)).tolist():
        a, b = (texts[place] for place in cells.places[:, index].tolist())
        if min(len(a), len(b)) >= SAME**2 * max(len(a), len(b)):
            x, y = (set(filter(is_word, forms_of(text))) for text in (a, b))
            if len(x & y) >= max(SHORTEST, SAME * max(len(x), len(y))):
                scores[index] = QUOTED


def lower_neighbours(owner: Ints, cells: Cells, scores: Floats) -> None:
    """Two sentences that are each clearly another's partner, and little alike, are only near."""
    sure = cells.places[:, cells.preference >= TAKEN]
    doubted = np.flatnonzero((scores > NEGLIGIBLE) & (cells.preference < SLIGHT))
    if sure.size and doubted.size:
        a, b = cells.places[:, doubted]
        size = owner[-1] + 1
        taken = np.isin(a * size + owner[b], sure[0] * size + owner[sure[1]]) & np.isin(b, sure[1])
        scores[doubted[taken]] *= NEIGHBOUR
