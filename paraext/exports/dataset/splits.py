"""Dealing examples into splits that share no sentence, nor a near-copy of one."""

import zlib
from array import array
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from paraext.base.arrays import Bools, Ints
from paraext.exports.dataset.copies import WordSets
from paraext.exports.dataset.examples import CONFLICT, POSITIVE, Example

SPLITS = "train", "validation", "test"
DUPLICATE, LEAK = -1, -2  # In the place of a split, for an example that is left out.
HELD_OUT = 0.1  # The share of validation, and that of test.
# The shares of common words from which two texts are duplicates, and from which one gives the other
# away.
DUPLICATE_OVERLAP, LEAK_OVERLAP = 0.85, 0.6


def assign_splits(examples: Iterable[Example]) -> Ints:
    """Give each example its index in SPLITS, or else DUPLICATE or LEAK."""
    sets = WordSets()
    number = lru_cache(1 << 16)(sets.number)
    sides, members, owners = array("q"), array("q"), array("q")
    columns = array("d")
    for index, (record, sentences, position) in enumerate(examples):
        pair = number(record["sentence1"]), number(record["sentence2"])
        texts = {*pair, *map(number, sentences)}
        sides.extend(pair)
        members.extend(texts)
        owners.extend([index] * len(texts))
        group = zlib.crc32(record["group"].encode())
        kind = record["kind"]
        columns.extend([group, position, record["score"], kind == POSITIVE, kind == CONFLICT])
    if not sides:
        return np.empty(0, np.int64)
    groups, positions, scores, are_positive, are_conflicts = np.asarray(columns).reshape(-1, 5).T
    duplicates, leaks = sets.families([DUPLICATE_OVERLAP, LEAK_OVERLAP])
    families = np.sort(duplicates[np.asarray(sides).reshape(-1, 2)], axis=1)
    is_kept = _best_of_duplicates(families, scores + are_positive)
    # A conflict is often one word, and is worth most where the rest is the same.
    is_kept &= np.not_equal(*families.T) | (are_conflicts > 0)
    order = np.lexsort([positions, groups])
    order = order[is_kept[order]]
    splits = np.full(len(groups), DUPLICATE)
    splits[order] = np.searchsorted(_cuts(groups[order]), np.arange(len(order)), side="right")
    return _without_leaks(splits, np.asarray(owners), leaks[np.asarray(members)])


def _best_of_duplicates(families: Ints, ranks: np.ndarray) -> Bools:
    """Flag the example with the highest rank among those with the same two families of texts."""
    best_first = np.argsort(-ranks, kind="stable")
    _, firsts = np.unique(families[best_first], axis=0, return_index=True)
    is_best = np.zeros(len(ranks), bool)
    is_best[best_first[firsts]] = True
    return is_best


def _cuts(groups: np.ndarray) -> list[int]:
    """Find where validation and test start, in examples that are sorted by group and position.

    Groups stay whole if that changes a split's size by less than half. Otherwise one is cut, and
    the splits have different passages of it.
    """
    size = max(round(HELD_OUT * len(groups)), 1)
    boundaries: list[int] = (np.flatnonzero(np.diff(groups)) + 1).tolist()
    cuts = [len(groups)]
    for _ in SPLITS[1:]:
        wanted = cuts[0] - size
        nearest = min(boundaries, key=lambda boundary: abs(boundary - wanted), default=wanted)
        cuts.insert(0, nearest if 2 * abs(nearest - wanted) < size else wanted)
    return cuts[:-1]


def _without_leaks(splits: Ints, owners: Ints, families: Ints) -> Ints:
    """Give each family of texts to the split that has most of it, and drop it from the others.

    `owners` has the example of each text in `families`. Of two splits with as much, the later wins.
    """
    is_in_use = splits[owners] >= 0
    owners, families = owners[is_in_use], families[is_in_use]
    uses = np.zeros((families.max(initial=0) + 1, len(SPLITS)), np.int32)
    np.add.at(uses, (families, splits[owners]), 1)
    homes = len(SPLITS) - 1 - uses[:, ::-1].argmax(1)
    return np.where(
        np.isin(np.arange(len(splits)), owners[homes[families] != splits[owners]]), LEAK, splits
    )
