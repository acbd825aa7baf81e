"""Words in any script, in a form in which names, numbers and cognates come out the same."""

from itertools import pairwise

import numpy as np
import regex
from anyascii import anyascii
from scipy.sparse import csr_array

from paraext._memo import BytesMemo
from paraext.model.batches import Batch
from paraext.text.chunks import number_chunks
from paraext.text.tokens import UNSPACED

PREFIX = 5  # The letters of a word that count.
PIECE = regex.compile(
    rf"({UNSPACED}+)|\d+|[[\p{{L}}\p{{M}}]--{UNSPACED}]+|[?!:(？！：（\"“„«「]", regex.VERSION1
)
# Letters that related languages spell one sound with.
ALIKE = str.maketrans("kzyw", "cciv")
QUOTES = dict.fromkeys("„«「", '"')


def terms_of(batch: Batch) -> csr_array:
    """Make a matrix of (sentences, terms), with 1 for each term that a sentence has."""
    sentence_chunks, chunks = batch.chunks
    chunk_terms, terms = number_chunks(chunks.mapped(_TERMS))
    columns, starts = sentence_chunks.through(chunk_terms, terms.size)
    return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(batch), terms.size))


def terms_in(text: str) -> list[str]:
    """Split a text into terms.

    Scripts without spaces have their characters and pairs of those, and the sounds of the pairs.

    >>> terms_in("Москва, 1956: Kongress"), terms_in("清扬")
    (['moscv', '1956', ':', 'congr'], ['清', '扬', '清扬', 'qingi'])
    """
    bare = text.rstrip(",;.")
    if bare.isalpha() and bare.isascii():
        return [bare[:PREFIX].lower().translate(ALIKE)]
    terms = []
    for piece in PIECE.finditer(text):
        if unspaced := piece[1]:
            bigrams = list(map("".join, pairwise(unspaced)))
            terms += [*unspaced, *bigrams, *map(_sound, bigrams)]
        else:
            terms.append(anyascii(piece[0]) if piece[0].isdigit() else _sound(piece[0]))
    return terms


def _sound(word: str) -> str:
    """Spell the start of a word in ASCII, with one letter for those that sound alike."""
    return anyascii(QUOTES.get(word, word)).lower().translate(ALIKE)[:PREFIX]


_TERMS = BytesMemo(lambda chunk: " ".join(terms_in(chunk.decode())).encode())
