"""Word pieces, and which of a sentence's words each belongs to."""

import os
import unicodedata
from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from paraext import _terms
from paraext.base.arrays import Floats, starts_of, unit_rows
from paraext.model.sentences import Sentence
from paraext.text.tokens import plain

LOOKAHEAD = 120  # Characters past the last piece, in which the next one is looked for.


class Tokenizer:
    """A tokenizer.json, without padding or truncation. `spelling` gives a piece's text.

    Version 1 of tokenizers has another interface, and transformers still asks for version 0.
    """

    def __init__(self, path: Path) -> None:
        import tokenizers

        tokenizer: Any = tokenizers.Tokenizer.from_file(os.fspath(path))
        if hasattr(tokenizer, "compile"):
            tokenizer.padding = tokenizer.truncation = None
            tokenizer = tokenizer.compile()
        else:
            tokenizer.no_padding()
            tokenizer.no_truncation()
        self._tokenizer, self._path = tokenizer, path
        self.size = int(tokenizer.get_vocab_size())
        self.spelling = lru_cache(maxsize=1 << 17)(lambda piece: tokenizer.decode([piece]))

    def pieces(self, text: str, *, special_tokens: bool = False) -> list[int]:
        """Cut a text into word pieces, and return their ids."""
        return list(self._tokenizer.encode(text, add_special_tokens=special_tokens).ids)

    def packed_pieces(self, chunk: bytes) -> bytes:
        """Do the same for a word with its punctuation, and return the ids as int32.

        The library takes ten times as long as the kernel for so short a text.
        """
        text = plain(chunk.decode())
        packed = None if "[" in text else _terms.word_pieces(text, self._bert_vocabulary)
        return array("i", self.pieces(text)).tobytes() if packed is None else packed

    @cached_property
    def _bert_vocabulary(self) -> dict[str, int]:
        """The vocabulary, if this is the tokenizer of an uncased BERT, and else nothing."""
        stored = msgspec.json.decode(self._path.read_bytes())
        normalizer, splitter = (stored.get(key) or {} for key in ("normalizer", "pre_tokenizer"))
        is_uncased_bert = (
            (stored["model"].get("type"), splitter.get("type")) == ("WordPiece", "BertPreTokenizer")
            and normalizer.get("type") == "BertNormalizer"
            and normalizer.get("lowercase")
            and stored["model"].get("continuing_subword_prefix") == "##"
            and all("[" in token["content"] for token in stored.get("added_tokens", ()))
        )
        return stored["model"]["vocab"] if is_uncased_bert else {}


def model_text(sentence: Sentence) -> str:
    """Spell a sentence as the model met text in training.

    That is "don't", even where the tokens are "do" and "n't".
    """
    text = plain(sentence.cleaned)
    if sentence.tokens is not None:
        text = text.replace(" n't", "n't").replace(" N'T", "N'T")
    return " ".join(text.split())


def word_vectors(sentence: Sentence, spellings: Sequence[str], states: Floats) -> Floats:
    """Pool `states`, (pieces, dimensions), into unit rows of (words, dimensions).

    A word is the sum of the pieces that start in it, or else hold it. Not every tokeniser gives
    offsets, so the pieces are found by their spelling.
    """
    words = list(map(_bare, sentence.words))
    edges = starts_of(list(map(len, words)))
    if not (len(spellings) and len(words)):
        return np.zeros((len(words), states.shape[1]), np.float32)
    starts, ends = np.array(list(_spans("".join(words), spellings))).T
    first, stop = np.searchsorted(starts, edges[:-1]), np.searchsorted(starts, edges[1:])
    inside_a_piece = (first == stop) & (first > 0) & (ends[first - 1] > edges[:-1])
    first -= inside_a_piece
    positions = np.arange(len(spellings))
    members = (first[:, None] <= positions) & (positions < stop[:, None])
    return unit_rows(members.astype(np.float32) @ states)


def _spans(text: str, spellings: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Find each piece's start and end in the text.

    A piece that is not found, such as that for an unknown word, stands where the last ended.
    """
    end = 0
    for spelling in spellings:
        piece = _bare(spelling.removeprefix("##") or spelling)
        start = text.find(piece, end, end + len(piece) + LOOKAHEAD)
        start, end = (end, end) if start < 0 else (start, start + len(piece))
        yield start, end


@lru_cache(maxsize=1 << 17)
def _bare(text: str) -> str:
    """Remove what tokenisers may drop: case, accents and spaces."""
    parts = unicodedata.normalize("NFKD", plain(text).lower())
    return "".join(char for char in parts if not (unicodedata.combining(char) or char.isspace()))
