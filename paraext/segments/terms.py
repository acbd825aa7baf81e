"""Words in any script, in a form in which names, numbers and cognates come out the same."""

from itertools import pairwise

import numpy as np
import regex
from anyascii import anyascii
from scipy.sparse import csr_array

from paraext.base.memo import Memo
from paraext.model.batches import Batch
from paraext.text.chunks import numbered
from paraext.text.tokens import UNSPACED

PREFIX = 5
PIECE = regex.compile(
    rf"({UNSPACED}+)|\d+|[[\p{{L}}\p{{M}}]--{UNSPACED}]+|[?!:(？！：（\"“„«「]", regex.VERSION1
)
# Letters that related languages spell one sound with.
ALIKE = str.maketrans("kzyw", "cciv")
QUOTES = dict.fromkeys("„«「", '"')


def terms_of(batch: Batch) -> csr_array:
    """A row for each sentence, with 1 for each term that it has."""
    said, chunks = batch.chunks
    of_chunks, terms = numbered(map(_TERMS.__getitem__, chunks))
    columns, starts = said.through(of_chunks, len(terms))
    return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(batch), len(terms)))


def terms_in(text: str) -> list[str]:
    """Scripts without spaces have their characters and pairs of those, and the sounds of the pairs.

    >>> terms_in("Москва, 1956: Kongress"), terms_in("清扬")
    (['moscv', '1956', ':', 'congr'], ['清', '扬', '清扬', 'qingi'])
    """
    if (bare := text.rstrip(",;.")).isalpha() and bare.isascii():
        return [bare[:PREFIX].lower().translate(ALIKE)]
    found = []
    for piece in PIECE.finditer(text):
        if unspaced := piece[1]:
            twos = list(map("".join, pairwise(unspaced)))
            found += [*unspaced, *twos, *map(_sound, twos)]
        else:
            found.append(anyascii(piece[0]) if piece[0].isdigit() else _sound(piece[0]))
    return found


def _sound(word: str) -> str:
    return anyascii(QUOTES.get(word, word)).lower().translate(ALIKE)[:PREFIX]


_TERMS: Memo[bytes, bytes] = Memo(lambda chunk: " ".join(terms_in(chunk.decode())).encode())
