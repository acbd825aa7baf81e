"""Near-copies: documents that share most of their runs of three words."""

import numpy as np

from paraext.base.arrays import Ints
from paraext.grouping.terms import SKETCH, Sketches

ALIKE = 0.75  # The share of their runs that the two have in common.
BAND = 4  # Two documents are compared if so many values of their sketches agree in a row.


def originals(sketches: Sketches) -> Ints:
    """For each document, the earlier one that it is a near-copy of, or else itself.

    A document is compared only with the first that has each of its bands, so any number of
    copies takes linear time. An original is never a copy itself, so small edits do not add up.
    """
    own = np.arange(len(sketches))
    bands = (np.ascontiguousarray(band) for band in np.split(sketches, SKETCH // BAND, 1))
    firsts = np.stack([_first_equal(band) for band in bands], 1)
    found = own.copy()
    for number in np.flatnonzero((firsts.min(1) < own) & sketches.any(1)).tolist():
        others = np.unique(found[firsts[number]])
        others = others[others != number]
        shares = (sketches[others] == sketches[number]).mean(1)
        if shares.max() >= ALIKE:
            found[number] = others[shares.argmax()]
    return found


def _first_equal(rows: Sketches) -> Ints:
    _, first, which = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), True, True)
    return first[which]
