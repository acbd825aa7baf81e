"""Near-copies among many short texts, found by MinHash in time that grows with their number."""

import zlib
from array import array
from collections.abc import Iterable

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from paraext.base.arrays import Ints
from paraext.text.tokens import forms_of, is_word

BANDS, HASHES_IN_BAND = 32, 3  # Two texts that share 0.6 of their words meet in 0.9996 of cases.
COMPARED = 4  # Of the sets that follow one in its bucket. Short texts fill large buckets.
PAIRS_AT_ONCE = 200_000


class WordSets:
    """Texts as sets of words, each distinct set once."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}
        self._words, self._starts = array("I"), array("q", [0])

    def number(self, text: str) -> int:
        """Add a text, and return the number of its set."""
        forms = list(filter(is_word, forms_of(text))) or [""]
        hashes = sorted({zlib.crc32(form.encode()) for form in forms})
        number = self._numbers.setdefault(hash(tuple(hashes)), len(self._numbers))
        if number == len(self._starts) - 1:
            self._words.extend(hashes)
            self._starts.append(len(self._words))
        return number

    def families(self, overlaps: Iterable[float]) -> list[Ints]:
        """Number the families of near-copies, for each of these least shares of common words.

        The share is Jaccard's. A chain of near-copies is one family.
        """
        words, starts = np.asarray(self._words), np.asarray(self._starts)
        count, overlaps = len(starts) - 1, list(overlaps)
        columns = np.unique(words, return_inverse=True)[1].astype(np.int32)
        sets = csr_array((np.ones(len(words), np.int8), columns, starts))
        families = [np.arange(count) for _ in overlaps]
        for multipliers in _multipliers():
            pairs = _in_one_bucket(words, starts, multipliers)
            pairs = pairs[np.not_equal(*families[np.argmax(overlaps)][pairs].T)]
            blocks = np.array_split(pairs, len(pairs) // PAIRS_AT_ONCE + 1)
            shares = np.concatenate([_jaccard(sets, block) for block in blocks])
            for index, least in enumerate(overlaps):
                families[index] = _joined(families[index], pairs[shares >= least])
        return families


def _multipliers() -> np.ndarray:
    """Make the same odd numbers each time: bands × hashes."""
    numbers = [zlib.crc32(b"%d" % k) | 1 for k in range(BANDS * HASHES_IN_BAND)]
    return np.array(numbers, np.uint32).reshape(BANDS, HASHES_IN_BAND)


def _in_one_bucket(words: np.ndarray, starts: Ints, multipliers: np.ndarray) -> Ints:
    """Pair each set with the next few that have the same least hashes: pairs × 2."""
    least = [np.minimum.reduceat(words * multiplier, starts[:-1]) for multiplier in multipliers]
    order = np.lexsort([np.minimum.reduceat(~(words * multipliers[0]), starts[:-1]), *least])
    is_same = np.all([np.diff(hashes[order]) == 0 for hashes in least], axis=0)
    buckets = np.cumsum(np.append(0, ~is_same))
    steps = range(1, COMPARED + 1)
    pairs = (np.stack([order[:-k], order[k:]], 1)[buckets[:-k] == buckets[k:]] for k in steps)
    return np.concatenate(list(pairs))


def _jaccard(sets: csr_array, pairs: Ints) -> np.ndarray:
    shared = np.diff(sets[pairs[:, 0]].multiply(sets[pairs[:, 1]]).indptr)
    return np.asarray(shared / (np.diff(sets.indptr)[pairs].sum(1) - shared))


def _joined(families: Ints, pairs: Ints) -> Ints:
    """Merge the families of each pair's two members."""
    edges = coo_array((np.ones(len(pairs), bool), tuple(families[pairs].T)), (len(families),) * 2)
    merged: Ints = connected_components(edges, directed=False)[1][families]
    return merged
