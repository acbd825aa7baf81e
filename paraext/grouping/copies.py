"""Near-copies: documents that share most of their word trigrams."""

import numpy as np

from paraext.base.arrays import Ints
from paraext.grouping.terms import SKETCH, Sketches

MIN_OVERLAP = 0.75  # The share of their trigrams that the two have in common.
BAND = 4  # Two documents are compared if so many values of their sketches agree in a row.


def find_originals(sketches: Sketches) -> Ints:
    """Find, for each document, the earlier one that it is a near-copy of, or else itself.

    `sketches` is (documents, SKETCH). A document is compared only with the first that has each of
    its bands, so any number of copies takes linear time. An original is never a copy itself, so
    small edits do not add up.
    """
    documents = np.arange(len(sketches))
    bands = (np.ascontiguousarray(band) for band in np.split(sketches, SKETCH // BAND, 1))
    firsts = np.stack([_first_equal(band) for band in bands], 1)
    originals = documents.copy()
    for document in np.flatnonzero((firsts.min(1) < documents) & sketches.any(1)).tolist():
        others = np.unique(originals[firsts[document]])
        others = others[others != document]
        shares = (sketches[others] == sketches[document]).mean(1)
        if shares.max() >= MIN_OVERLAP:
            originals[document] = others[shares.argmax()]
    return originals


def _first_equal(rows: Sketches) -> Ints:
    """Find, for each row, the first row that equals it."""
    keys = rows.view(f"V{rows[0].nbytes}").ravel()
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first[inverse]
