"""How alike two sentences of a group are, a block of the matrix at a time."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import groupby, pairwise
from typing import Protocol
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from paraext import _sparse
from paraext._memo import BytesMemo
from paraext.base.arrays import Floats, starts_of, unit_rows
from paraext.base.errors import InputError
from paraext.matching.sparse import SparseRows
from paraext.model.batches import Batch
from paraext.text.chunks import number_chunks
from paraext.text.stems import stemmer, stop_words
from paraext.text.tokens import word_forms_of

CENTRING = 0.8  # The share of a group's mean vector that is subtracted.
LANGUAGE_CENTRING = 0.7  # The same for a document's mean, across languages.
FEW_SENTENCES = 5  # The mean of no more than these is mostly their own meaning.
# Copies of a line, in a row or anywhere, from which `pair_off_repeats` pairs them off.
MIN_IN_A_ROW, MIN_COPIES = 3, 10
STOP_WEIGHT = 0.6
_TERM_WEIGHTS: WeakKeyDictionary[Batch, SparseRows] = WeakKeyDictionary()

SimilarityFunction = Callable[[list[str], list[str]], ArrayLike]


class Comparison(Protocol):
    """A group's similarity matrix, computed a block at a time."""

    def __call__(self, rows: slice, columns: slice) -> Floats:
        """Compare two ranges of the group's sentences: float32, (rows, columns)."""


def vec(batch: Batch, vectors: Floats | None, *, centring: float = 0) -> Comparison:
    """Compare by the cosine of sentence vectors, as Regneri & Wang's VEC (section 4) does.

    `vectors` is (sentences, dimensions). The share `centring` of their mean is subtracted first.
    """
    assert vectors is not None
    units = unit_rows(np.asarray(vectors, np.float32))
    blank = np.flatnonzero(~batch.has_words)
    units[blank] = 0
    if centring:
        units -= centring * units.sum(0) / np.float32(len(units) - len(blank) + 3)
        units[blank] = 0
        units = unit_rows(units)
    return lambda rows, columns: units[rows] @ units[columns].T


def across_languages(batch: Batch, vectors: Floats | None) -> Comparison:
    """Compare by cosine, less most of each document's mean, which is mostly its language."""
    assert vectors is not None
    units = unit_rows(np.asarray(vectors, np.float32))
    for document in np.split(units, starts_of(batch.lengths)[1:-1]):
        document -= LANGUAGE_CENTRING * document.sum(0) / np.float32(len(document) + FEW_SENTENCES)
    return vec(batch, units)


def lexical(batch: Batch, vectors: Floats | None = None) -> Comparison:
    """Compare by the cosine of the sentences' sets of stems, weighed by rarity in the group.

    The power 3/4 lifts small overlaps to the scale of an encoder's cosines.
    """
    weights = term_weights(batch)
    return partial(weights.lifted_block, weights.transposed())


def zero_similarity(batch: Batch, vectors: Floats | None = None) -> Comparison:
    """Give every pair 0, for a job that compares sentences by its own means."""
    return lambda rows, columns: np.zeros((len(batch.texts[rows]), len(batch.texts[columns])), "f4")


def mixed(batch: Batch, vectors: Floats | None, *, share: float, centring: float) -> Comparison:
    """Compare by this `share` of `vec`, and the rest of `lexical`."""
    by_vectors = vec(batch, vectors, centring=centring)
    by_stems = lexical(batch)

    def compare(rows: slice, columns: slice) -> Floats:
        block, lexical_block = by_vectors(rows, columns), by_stems(rows, columns)
        block *= share
        lexical_block *= 1 - share
        block += lexical_block
        return block

    return compare


def hybrid(batch: Batch, vectors: Floats | None) -> Comparison:
    """Compare by a transformer's sentence vectors and by stems, half each."""
    return mixed(batch, vectors, share=0.5, centring=CENTRING)


def static(batch: Batch, vectors: Floats | None) -> Comparison:
    """Compare by the static table's sentence vectors and by stems.

    The mean of a few sentences is mostly their own meaning, so it is not taken out.
    """
    centring = CENTRING if len(batch) > FEW_SENTENCES else 0.0
    return mixed(batch, vectors, share=0.4, centring=centring)


def term_weights(batch: Batch) -> SparseRows:
    """Weigh each sentence's stems by their rarity: (sentences, stems), in unit rows."""
    if batch not in _TERM_WEIGHTS:
        _TERM_WEIGHTS[batch] = _weigh_terms(batch)
    return _TERM_WEIGHTS[batch]


def _weigh_terms(batch: Batch) -> SparseRows:
    sentence_chunks, chunks = batch.chunks
    stems_of, stop_flags_of = _memos_for(batch.language)
    chunk_stems, stems = number_chunks(chunks.mapped(stems_of))
    columns, starts = sentence_chunks.through(chunk_stems, stems.size)
    rarity = np.log((len(batch) + 5) / (np.bincount(columns, minlength=stems.size) + 0.5))
    is_stop = np.frombuffer(stems.mapped(stop_flags_of).buffer, bool)
    weights = np.sqrt(rarity) * np.where(is_stop, STOP_WEIGHT, 1)
    return SparseRows(starts, columns, _sparse.unit_values(starts, columns, weights), stems.size)


@cache
def _memos_for(language: str) -> tuple[BytesMemo, BytesMemo]:
    """Make memos of the stems of each chunk, and of whether a stem is that of a stop word."""
    stem = stemmer(language)
    stop_stems = frozenset(stem(word).encode() for word in stop_words(language))

    def stem_chunk(chunk: bytes) -> bytes:
        return " ".join(map(stem, word_forms_of(chunk.decode()))).encode()

    return BytesMemo(stem_chunk), BytesMemo(lambda stem: b"\1" if stem in stop_stems else b"\0")


def pair_off_repeats(compare: Comparison, batch: Batch) -> Comparison:
    """Make the kth copy of a repeated line like only the kth copy of another.

    Otherwise any of them could match any other, and no link would be likely. Copies are counted
    through their documents where both have equally many, and else within their unbroken stretches.
    """
    starts = starts_of(batch.lengths).tolist()
    documents = [batch.texts[start:end] for start, end in pairwise(starts)]
    if all(len(texts) - len(set(texts)) < MIN_IN_A_ROW - 1 for texts in documents):
        return compare
    counts = np.array([line for texts in documents for line in _count_copies(texts)])
    copies, rank, in_a_row, rank_in_row = counts.T
    repeated = (copies >= MIN_COPIES) | (in_a_row >= MIN_IN_A_ROW)
    if not repeated.any():
        return compare

    def compare_paired_off(rows: slice, columns: slice) -> Floats:
        block = compare(rows, columns).copy()
        cells = np.ix_(np.flatnonzero(repeated[rows]), np.flatnonzero(repeated[columns]))
        positions = np.arange(len(repeated))
        i, j = positions[rows][cells[0]], positions[columns][cells[1]]
        both_in_a_row = np.minimum(in_a_row[i], in_a_row[j]) >= MIN_IN_A_ROW
        differ_in_row = both_in_a_row & (rank_in_row[i] != rank_in_row[j])
        out_of_step = np.where(copies[i] == copies[j], rank[i] != rank[j], differ_in_row)
        block[cells] = np.where(out_of_step, -1, block[cells])
        return block

    return compare_paired_off


def _count_copies(texts: list[str]) -> Iterator[tuple[int, int, int, int]]:
    """Count each line's copies in the document and those before it; then the same in a row."""
    totals, before = Counter(texts), Counter[str]()
    for text, stretch in groupby(texts):
        size = len(list(stretch))
        yield from ((totals[text], before[text] + k, size, k) for k in range(size))
        before[text] += size


def custom(
    batch: Batch, vectors: Floats | None = None, *, function: SimilarityFunction
) -> Comparison:
    """Compare by a caller's function of two lists of texts, and check what it returns."""
    texts = batch.printed

    def compare(rows: slice, columns: slice) -> Floats:
        block = np.asarray(function(texts[rows], texts[columns]), np.float32)
        shape = len(texts[rows]), len(texts[columns])
        if block.shape != shape or not np.isfinite(block).all():
            raise InputError(f"similarity must give finite numbers of shape {shape}")
        return block

    return compare
