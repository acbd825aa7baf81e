"""Where to look for passages that have moved, in two documents too long to compare whole."""

from collections.abc import Iterator

import numpy as np

from paraext.base.arrays import Bools, Ints, ranges
from paraext.matching.similarity import Comparison
from paraext.matching.sparse import SparseRows
from paraext.matching.windows import Window, with_margins

MOST_HOLDERS = 40  # A stem that more of the free sentences have is not looked up.
LEAST_SHARED = 0.15  # The cosine that the other stems must give.
SAMPLES, LEAST_ALIKE = 64, 0.5  # Sentences that are compared with all, and what they must find.
LOOKUPS_AT_ONCE = 2048
TILE = 200  # Neighbours within so many rows and diagonals share a window.
PADDING, CONTEXT = 4, 16  # Sentences around them that count too, and those beyond that.


def windows_of_moved(
    compare: Comparison, terms: SparseRows, a: slice, b: slice, is_free: Bools
) -> Iterator[Window]:
    """Cover the nearest neighbours among the sentences that the band has left free.

    Rare stems find most. A few sentences are also compared with all, which finds a long passage
    where the documents share no words.
    """
    rows, columns = (np.flatnonzero(is_free[side]) + side.start for side in (a, b))
    if not (len(rows) and len(columns)):
        return
    step = -(-len(rows) // SAMPLES)
    by_stems = _nearest_by_stems(terms, rows, columns)
    sampled = _nearest_of(compare, np.setdiff1d(rows[::step], by_stems[0]), columns, b)
    i, j = np.hstack([by_stems, sampled])
    paddings = np.repeat([PADDING, max(step, PADDING)], [by_stems.shape[1], sampled.shape[1]])
    tiles = i // TILE << 32 | (j - i) // TILE
    order = np.argsort(tiles, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1) if len(i) else ():
        padding = min(int(paddings[members].max()), 2 * TILE)
        inner_rows, inner_columns = (
            with_margins(slice(int(at.min()), int(at.max()) + 1), side, padding)
            for at, side in ((i[members], a), (j[members], b))
        )
        outer = with_margins(inner_rows, a, CONTEXT), with_margins(inner_columns, b, CONTEXT)
        yield Window(*outer, inner_rows, inner_columns)


def _nearest_by_stems(terms: SparseRows, rows: Ints, columns: Ints) -> Ints:
    """Pair each of the rows with the column that shares most of its rare stems: (2, pairs)."""
    sizes = np.diff(terms.starts)
    entries = ranges(terms.starts[columns], sizes[columns])
    by_stem = np.argsort(terms.columns[entries], kind="stable")
    holders, weights = np.repeat(columns, sizes[columns])[by_stem], terms.values[entries][by_stem]
    counts = np.bincount(terms.columns[entries], minlength=terms.width)
    firsts = counts.cumsum() - counts
    counts[counts > MOST_HOLDERS] = 0
    pairs = []
    for part in np.split(rows, range(LOOKUPS_AT_ONCE, len(rows), LOOKUPS_AT_ONCE)):
        row_entries = ranges(terms.starts[part], sizes[part])
        stems = terms.columns[row_entries]
        found = ranges(firsts[stems], counts[stems])
        keys = np.repeat(np.repeat(part, sizes[part]), counts[stems]) << 32 | holders[found]
        keys, numbers = np.unique(keys, return_inverse=True)
        shared = np.bincount(
            numbers, np.repeat(terms.values[row_entries], counts[stems]) * weights[found]
        )
        keys, shared = keys[shared >= LEAST_SHARED], shared[shared >= LEAST_SHARED]
        keys = keys[np.argsort(-shared, kind="stable")]
        pairs.append(keys[np.unique(keys >> 32, return_index=True)[1]])
    return np.stack(np.divmod(np.concatenate(pairs), 1 << 32))


def _nearest_of(compare: Comparison, rows: Ints, columns: Ints, b: slice) -> Ints:
    """Pair each of a few rows with the most alike of the columns, if it is alike: (2, pairs)."""
    pairs = []
    for row in rows.tolist():
        similarities = compare(slice(row, row + 1), b)[0, columns - b.start]
        if similarities.max() >= LEAST_ALIKE:
            pairs.append((row, columns[similarities.argmax()]))
    return np.array(pairs, np.int64).reshape(-1, 2).T
