"""How alike two sentences of a group are, a block of the matrix at a time."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from paraext import _sparse
from paraext.base.arrays import Floats, starts_of, unit_rows
from paraext.base.errors import InputError
from paraext.base.memo import Memo
from paraext.matching.sparse import SparseRows
from paraext.model.batches import Batch
from paraext.text.chunks import numbered
from paraext.text.tokens import STOP_WORDS, is_word, stem, tokenise

CENTRING = 0.8
FEW = 5  # Sentences in a group.
SHORTEST_RUN = 3
STOP_WEIGHT = 0.6
STOP_STEMS = frozenset(stem(word).encode() for word in STOP_WORDS)

OfTwoLists = Callable[[list[str], list[str]], ArrayLike]


class Comparison(Protocol):
    def __call__(self, rows: slice, columns: slice) -> Floats:
        """The float32 similarities between two ranges of the group's sentences."""


def vec(batch: Batch, given: Floats | None, *, centring: float = 0) -> Comparison:
    """The cosine of sentence vectors, less this share of what the whole group has in common."""
    assert given is not None
    vectors = unit_rows(np.asarray(given, np.float32))
    blank = np.flatnonzero(~batch.worded)
    vectors[blank] = 0
    if centring:
        vectors -= centring * vectors.sum(0) / np.float32(len(vectors) - len(blank) + 3)
        vectors[blank] = 0
        vectors = unit_rows(vectors)
    return lambda rows, columns: vectors[rows] @ vectors[columns].T


def lexical(batch: Batch) -> Comparison:
    """The cosine of the sentences' sets of stems, each weighed by its rarity in the group.

    The power 3/4 lifts small overlaps to the scale of an encoder's cosines.
    """
    vectors = term_weights(batch)
    return partial(vectors.lifted_block, vectors.transposed())


def mixed(batch: Batch, vectors: Floats | None, *, share: float, centring: float) -> Comparison:
    """This `share` of `vec`, and the rest `lexical`."""
    meaning, wording = vec(batch, vectors, centring=centring), lexical(batch)

    def compare(rows: slice, columns: slice) -> Floats:
        block, other = meaning(rows, columns), wording(rows, columns)
        block *= share
        other *= 1 - share
        block += other
        return block

    return compare


def hybrid(batch: Batch, vectors: Floats | None) -> Comparison:
    return mixed(batch, vectors, share=0.5, centring=CENTRING)


def static(batch: Batch, vectors: Floats | None) -> Comparison:
    """The mean of a few sentences is mostly their own meaning, so it is not taken out."""
    return mixed(batch, vectors, share=0.4, centring=CENTRING * (len(batch) > FEW))


def term_weights(batch: Batch) -> SparseRows:
    """A unit row for each sentence, with a column for each stem."""
    said, chunks = batch.chunks
    of_chunks, stems = numbered(map(_STEMS.__getitem__, chunks))
    columns, starts = said.through(of_chunks, len(stems))
    rarity = np.log((len(batch) + 5) / (np.bincount(columns, minlength=len(stems)) + 0.5))
    stop = np.fromiter(map(STOP_STEMS.__contains__, stems), bool, len(stems))
    weights = np.sqrt(rarity) * np.where(stop, STOP_WEIGHT, 1)
    return SparseRows(starts, columns, _sparse.unit_values(starts, columns, weights), len(stems))


def _stems(chunk: bytes) -> bytes:
    return " ".join([stem(token) for token in tokenise(chunk.decode()) if is_word(token)]).encode()


_STEMS = Memo(_stems)


def in_step(compare: Comparison, batch: Batch, lengths: list[int]) -> Comparison:
    """Where a line stands many times in a row, its kth copy is like no other run's but the kth.

    Otherwise any of them could match any other, and no link would be likely.
    """
    texts = np.array(batch.texts, object)
    new = np.append(True, texts[1:] != texts[:-1])
    new[starts_of(lengths)[:-1]] = True
    firsts, run = np.flatnonzero(new), np.cumsum(new) - 1
    repeated = np.bincount(run)[run] >= SHORTEST_RUN
    if not repeated.any():
        return compare
    copy = np.arange(len(texts)) - firsts[run]

    def stepped(rows: slice, columns: slice) -> Floats:
        apart = repeated[rows, None] & repeated[columns] & (copy[rows, None] != copy[columns])
        return np.where(apart, np.float32(-1), compare(rows, columns))

    return stepped


def custom(batch: Batch, function: OfTwoLists) -> Comparison:
    """A caller's own function of two lists of texts."""
    texts = batch.texts

    def compare(rows: slice, columns: slice) -> Floats:
        block = np.asarray(function(texts[rows], texts[columns]), np.float32)
        shape = len(texts[rows]), len(texts[columns])
        if block.shape != shape or not np.isfinite(block).all():
            raise InputError(f"similarity must give finite numbers of shape {shape}")
        return block

    return compare
