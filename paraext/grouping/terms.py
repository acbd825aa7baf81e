"""All that the search keeps of a document: its stems, and a sketch of its wording."""

import zlib
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from paraext.base.arrays import Ids
from paraext.base.memo import Memo
from paraext.model.documents import Document
from paraext.text.tokens import UNSPACED, is_content, is_word, spelt_out, stem, tokenise

Sketches = NDArray[np.uint32]
COLUMNS = 1 << 22  # Stems are hashed, so that workers share no vocabulary.
SKETCH = 64  # Values in a sketch.
SHORT_WORD = 4  # Bytes. Outside English, words up to this length count as stop words.
_LETTER = regex.compile(UNSPACED)
_MIXERS = np.cumprod(np.full(SKETCH + 2, 0x9E3779B97F4A7C15, np.uint64))
_CONTENT, _LONG, _SINGLE = 1, 2, 4  # The low bits of a word's code.
_BLOCK = 1 << 14


class Terms(NamedTuple):
    """A document's distinct hashed stems, and their counts.

    `sketch` is a MinHash of its word trigrams, and all zeros for a text without a word.
    """

    columns: Ids
    counts: NDArray[np.float32]
    sketch: Sketches


def terms_of(document: Document) -> Terms:
    """Count a document's content stems, and sketch its wording."""
    chunks = " ".join(document.sentences).split()
    codes = np.frombuffer(b"".join(map(_CODES.__getitem__, chunks)), np.uint64)
    words = codes >> np.uint64(3)
    single = codes & _SINGLE > 0
    # In a script without spaces a token is a letter, and two in a row stand for a word.
    bigrams = (words[:-1] * _MIXERS[0] + words[1:])[single[:-1] & single[1:]]
    foreign = document.effective_language not in ("en", None)
    is_content_word = codes & (_LONG if foreign else _CONTENT) > 0
    terms = np.append(words[is_content_word], bigrams) % COLUMNS
    columns, counts = np.unique(terms.astype(np.int32), return_counts=True)
    return Terms(columns, counts.astype(np.float32), _sketch(words))


def _sketch(words: NDArray[np.uint64]) -> Sketches:
    if not len(words):
        return np.zeros(SKETCH, np.uint32)
    padded = np.append(words, np.zeros(2, np.uint64))
    trigrams = (padded[:-2] * _MIXERS[0] + padded[1:-1]) * _MIXERS[1] + padded[2:]
    trigrams ^= trigrams >> 29
    minima = [
        (trigrams[k : k + _BLOCK, None] * _MIXERS[2:]).min(0)
        for k in range(0, len(trigrams), _BLOCK)
    ]
    sketch: Sketches = (np.min(minima, 0) >> 24).astype(np.uint32)
    return sketch


def _codes(chunk: str) -> bytes:
    words = filter(is_word, spelt_out(tokenise(chunk)))
    return np.array(list(map(_code, words)), np.uint64).tobytes()


def _code(word: str) -> int:
    """Hash a word's stem, and put its kind in the low three bits."""
    if _LETTER.match(word):
        kind = _SINGLE
    else:
        kind = _CONTENT if is_content(word) else 0
        if len(word.encode()) > SHORT_WORD:
            kind |= _LONG
    return zlib.crc32(stem(word).encode()) << 3 | kind


_CODES: Memo[str, bytes] = Memo(_codes)
