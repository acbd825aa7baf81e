"""How alike two sentences of a group are, a block of the matrix at a time."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import groupby, pairwise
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
from paraext.text.stems import stemmer, stop_words
from paraext.text.tokens import is_word, tokenise

CENTRING, OF_A_LANGUAGE = 0.8, 0.7
FEW = 5  # Sentences in a group.
SHORTEST_RUN, MANY = 3, 10  # Copies of a line, in a row or anywhere, that `in_step` pairs off.
STOP_WEIGHT = 0.6

OfTwoLists = Callable[[list[str], list[str]], ArrayLike]


class Comparison(Protocol):
    def __call__(self, rows: slice, columns: slice) -> Floats:
        """The float32 similarities between two ranges of the group's sentences."""


def vec(batch: Batch, vectors: Floats | None, *, centring: float = 0) -> Comparison:
    """The cosine of sentence vectors, less this share of what the whole group has in common."""
    assert vectors is not None
    units = unit_rows(np.asarray(vectors, np.float32))
    blank = np.flatnonzero(~batch.worded)
    units[blank] = 0
    if centring:
        units -= centring * units.sum(0) / np.float32(len(units) - len(blank) + 3)
        units[blank] = 0
        units = unit_rows(units)
    return lambda rows, columns: units[rows] @ units[columns].T


def across_languages(batch: Batch, vectors: Floats | None) -> Comparison:
    """The cosine, less most of what each document has in common, which is mostly its language."""
    assert vectors is not None
    units = unit_rows(np.asarray(vectors, np.float32))
    for own in np.split(units, starts_of(batch.lengths)[1:-1]):
        own -= OF_A_LANGUAGE * own.sum(0) / np.float32(len(own) + FEW)
    return vec(batch, units)


def lexical(batch: Batch, vectors: Floats | None = None) -> Comparison:
    """The cosine of the sentences' sets of stems, each weighed by its rarity in the group.

    The power 3/4 lifts small overlaps to the scale of an encoder's cosines.
    """
    weights = term_weights(batch)
    return partial(weights.lifted_block, weights.transposed())


def unread(batch: Batch, vectors: Floats | None = None) -> Comparison:
    """For a job that compares sentences by its own means."""
    return lambda rows, columns: np.zeros((len(batch.texts[rows]), len(batch.texts[columns])), "f4")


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
    known, stop_stems = _stems_in(batch.language)
    of_chunks, stems = numbered(map(known.__getitem__, chunks))
    columns, starts = said.through(of_chunks, len(stems))
    rarity = np.log((len(batch) + 5) / (np.bincount(columns, minlength=len(stems)) + 0.5))
    stop = np.fromiter(map(stop_stems.__contains__, stems), bool, len(stems))
    weights = np.sqrt(rarity) * np.where(stop, STOP_WEIGHT, 1)
    return SparseRows(starts, columns, _sparse.unit_values(starts, columns, weights), len(stems))


@cache
def _stems_in(language: str) -> tuple[Memo[bytes, bytes], frozenset[bytes]]:
    """The stems of each chunk between spaces, and those of the stop words."""
    stem = stemmer(language)

    def stems(chunk: bytes) -> bytes:
        if (bare := chunk.rstrip(b",;:!?")) != chunk and bare.isalpha():
            return known[bare]
        return " ".join([stem(own) for own in tokenise(chunk.decode()) if is_word(own)]).encode()

    known: Memo[bytes, bytes] = Memo(stems)
    return known, frozenset(stem(word).encode() for word in stop_words(language))


def in_step(compare: Comparison, batch: Batch) -> Comparison:
    """The kth copy of a repeated line is like only the kth copy of another.

    Otherwise any of them could match any other, and no link would be likely. Copies are counted
    through their documents where both have equally many, and else within their unbroken runs.
    """
    starts = starts_of(batch.lengths).tolist()
    documents = [batch.texts[start:end] for start, end in pairwise(starts)]
    if all(len(own) - len(set(own)) < SHORTEST_RUN - 1 for own in documents):
        return compare
    total, copy, run, in_run = np.array([row for own in documents for row in _copies(own)]).T
    many = (total >= MANY) | (run >= SHORTEST_RUN)
    if not many.any():
        return compare

    def stepped(rows: slice, columns: slice) -> Floats:
        block = compare(rows, columns)
        cells = np.ix_(np.flatnonzero(many[rows]), np.flatnonzero(many[columns]))
        i, j = (
            np.arange(len(many))[own][at] for own, at in zip((rows, columns), cells, strict=True)
        )
        by_run = (np.minimum(run[i], run[j]) >= SHORTEST_RUN) & (in_run[i] != in_run[j])
        block = block.copy()
        block[cells] = np.where(
            np.where(total[i] == total[j], copy[i] != copy[j], by_run), -1, block[cells]
        )
        return block

    return stepped


def _copies(texts: list[str]) -> Iterator[tuple[int, int, int, int]]:
    """For each line: its copies in the document and those before it; the same in its run."""
    totals, before = Counter(texts), Counter[str]()
    for text, own in groupby(texts):
        size = len(list(own))
        yield from ((totals[text], before[text] + k, size, k) for k in range(size))
        before[text] += size


def custom(batch: Batch, vectors: Floats | None = None, *, function: OfTwoLists) -> Comparison:
    """A caller's own function of two lists of texts."""
    texts = batch.printed

    def compare(rows: slice, columns: slice) -> Floats:
        block = np.asarray(function(texts[rows], texts[columns]), np.float32)
        shape = len(texts[rows]), len(texts[columns])
        if block.shape != shape or not np.isfinite(block).all():
            raise InputError(f"similarity must give finite numbers of shape {shape}")
        return block

    return compare
