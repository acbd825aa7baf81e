"""Word pieces, and which of a sentence's words each belongs to."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from paraext.base.arrays import Floats, starts_of, unit_rows
from paraext.model.sentences import Sentence
from paraext.text.tokens import plain

SEARCHED = 120  # Characters past the last piece, in which the next one is looked for.


class Tokenizer:
    """Version 1 of tokenizers has another interface, and transformers still asks for version 0."""

    def __init__(self, path: Path) -> None:
        import tokenizers

        own: Any = tokenizers.Tokenizer.from_file(os.fspath(path))
        if hasattr(own, "compile"):
            own.padding = own.truncation = None
            own = own.compile()
        else:
            own.no_padding()
            own.no_truncation()
        self._tokenizer, self.size = own, int(own.get_vocab_size())
        self.spelling = lru_cache(maxsize=1 << 17)(lambda piece: own.decode([piece]))

    def pieces(self, text: str, *, marks: bool = False) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=marks).ids)


def model_text(sentence: Sentence) -> str:
    """As the model met text in training: "don't", even where the tokens are "do" and "n't"."""
    text = plain(sentence.cleaned)
    if sentence.tokens is not None:
        text = text.replace(" n't", "n't").replace(" N'T", "N'T")
    return " ".join(text.split())


def word_vectors(sentence: Sentence, spellings: Sequence[str], states: Floats) -> Floats:
    """For each word, the unit sum of the states of the pieces that start in it, or else hold it.

    Not every tokeniser gives offsets, so the pieces are found by their spelling.
    """
    words = list(map(_bare, sentence.words))
    edges = starts_of(list(map(len, words)))
    if not (len(spellings) and len(words)):
        return np.zeros((len(words), states.shape[1]), np.float32)
    starts, ends = np.array(list(_spans("".join(words), spellings))).T
    first, stop = np.searchsorted(starts, edges[:-1]), np.searchsorted(starts, edges[1:])
    first -= (first == stop) & (first > 0) & (ends[first - 1] > edges[:-1])
    positions = np.arange(len(spellings))
    members = (first[:, None] <= positions) & (positions < stop[:, None])
    return unit_rows(members.astype(np.float32) @ states)


def _spans(text: str, spellings: Sequence[str]) -> Iterator[tuple[int, int]]:
    """A piece that is not found, such as that for an unknown word, stands where the last ended."""
    end = 0
    for spelling in spellings:
        piece = _bare(spelling.removeprefix("##") or spelling)
        start = text.find(piece, end, end + len(piece) + SEARCHED)
        start, end = (end, end) if start < 0 else (start, start + len(piece))
        yield start, end


@lru_cache(maxsize=1 << 17)
def _bare(text: str) -> str:
    """Without what tokenisers may drop: case, accents and spaces."""
    parts = unicodedata.normalize("NFKD", plain(text).lower())
    return "".join(own for own in parts if not (unicodedata.combining(own) or own.isspace()))
