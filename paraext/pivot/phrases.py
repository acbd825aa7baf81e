"""Phrases as numbers.

A phrase is known by a 64-bit hash of its words' forms, which is part of the table's format.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from paraext.base.arrays import Ints
from paraext.text.tokens import is_word

MULTIPLIER = 0x2545F4914F6CDD1D
OPENING, CLOSING = "<s>", "</s>"


@lru_cache(maxsize=1 << 18)
def word_hash(form: str) -> int:
    return int.from_bytes(blake2b(form.encode(), digest_size=8).digest(), "little", signed=True)


def phrase_hash(forms: Iterable[str]) -> int:
    value = 0
    for form in forms:
        value = value * MULTIPLIER + word_hash(form)
    return (value + 2**63) % 2**64 - 2**63


def span_hashes(forms: Sequence[str], longest: int) -> Ints:
    """[n - 1, i] is the `phrase_hash` of the n words from i on, where there are so many."""
    words = np.fromiter(map(word_hash, forms), np.int64, len(forms))
    hashes = np.tile(words, (longest, 1))
    for n in range(1, min(longest, len(forms))):
        hashes[n, :-n] = hashes[n - 1, :-n] * MULTIPLIER + words[n:]
    return hashes


def usable_spans(forms: Sequence[str], longest: int) -> np.ndarray:
    """As `span_hashes`: whether a span is free of punctuation, but for hyphens inside it."""
    worded = np.fromiter(map(is_word, forms), bool, len(forms))
    inner = worded | np.array([form in ("-", "'") for form in forms], bool)
    usable, running = np.zeros((longest, len(forms)), bool), worded.copy()
    for n in range(min(longest, len(forms))):
        running = running[: len(forms) - n] & inner[n:]
        usable[n, : len(forms) - n] = running & worded[n:]
    return usable
