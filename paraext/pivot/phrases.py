"""The hashes of phrases, and which spans of a sentence can be phrases.

A phrase is known by a 64-bit hash of its words' forms, which is part of the table's format.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from paraext.base.arrays import Ints
from paraext.text.tokens import is_word

MULTIPLIER = 0x2545F4914F6CDD1D
SENTENCE_START, SENTENCE_END = "<s>", "</s>"


@lru_cache(maxsize=1 << 18)
def word_hash(form: str) -> int:
    """Hash a word's form to a signed 64-bit number."""
    return int.from_bytes(blake2b(form.encode(), digest_size=8).digest(), "little", signed=True)


def phrase_hash(forms: Iterable[str]) -> int:
    """Combine the words' hashes into one, wrapping around as int64 does."""
    value = 0
    for form in forms:
        value = value * MULTIPLIER + word_hash(form)
    return (value + 2**63) % 2**64 - 2**63


def span_hashes(forms: Sequence[str], longest: int) -> Ints:
    """Hash every span, in an array of shape (longest, words).

    [n - 1, i] is the `phrase_hash` of the n words from i on, where there are so many.
    """
    words = np.fromiter(map(word_hash, forms), np.int64, len(forms))
    hashes = np.tile(words, (longest, 1))
    for n in range(1, min(longest, len(forms))):
        hashes[n, :-n] = hashes[n - 1, :-n] * MULTIPLIER + words[n:]
    return hashes


def usable_spans(forms: Sequence[str], longest: int) -> np.ndarray:
    """Tell which spans have no punctuation, but for hyphens and apostrophes inside them.

    The array is laid out as that of `span_hashes`.
    """
    fits_edge = np.fromiter(map(is_word, forms), bool, len(forms))
    fits_inside = fits_edge | np.array([form in ("-", "'") for form in forms], bool)
    usable = np.zeros((longest, len(forms)), bool)
    unbroken = fits_edge.copy()
    for n in range(min(longest, len(forms))):
        unbroken = unbroken[: len(forms) - n] & fits_inside[n:]
        usable[n, : len(forms) - n] = unbroken & fits_edge[n:]
    return usable
