"""How alike two sentences of a group are, a block of the matrix at a time."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, count
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from paraext.base.arrays import Floats, Ints, ranges, starts_of, unit_rows
from paraext.base.errors import InputError
from paraext.matching.sparse import SparseRows
from paraext.model.sentences import Sentence
from paraext.text.tokens import STOP_WORDS, is_word, stem, tokenise

CENTRING = 0.8
VECTOR_SHARE = 0.5
STOP_WEIGHT = 0.6
STOP_STEMS = frozenset(map(stem, STOP_WORDS))

OfTwoLists = Callable[[list[str], list[str]], ArrayLike]


class Comparison(Protocol):
    def __call__(self, rows: slice, columns: slice) -> Floats:
        """The float32 similarities between two ranges of the group's sentences."""


def vec(
    sentences: Sequence[Sentence], given: Floats | None, *, centred: bool = False
) -> Comparison:
    """The cosine of sentence vectors; `centred` takes out most of what the whole group shares."""
    assert given is not None
    vectors = unit_rows(np.array(given, np.float32))
    worded = np.array([[sentence.worded] for sentence in sentences])
    if centred:
        vectors = unit_rows(
            vectors - CENTRING * (vectors * worded).sum(0) / np.float32(worded.sum() + 3)
        )
    vectors *= worded
    return lambda rows, columns: vectors[rows] @ vectors[columns].T


def lexical(sentences: Sequence[Sentence]) -> Comparison:
    """The cosine of the sentences' sets of stems, each weighed by its rarity in the group."""
    vectors = SparseRows(*term_weights(sentences))

    def compare(rows: slice, columns: slice) -> Floats:
        # The power 3/4 lifts small overlaps to the scale of the encoder's cosines.
        roots = np.sqrt(vectors.block(rows, columns))
        roots *= np.sqrt(roots)
        return roots

    return compare


def hybrid(sentences: Sequence[Sentence], vectors: Floats | None) -> Comparison:
    meaning, wording = vec(sentences, vectors, centred=True), lexical(sentences)
    return lambda rows, columns: (
        VECTOR_SHARE * meaning(rows, columns) + (1 - VECTOR_SHARE) * wording(rows, columns)
    )


def term_weights(sentences: Sequence[Sentence]) -> tuple[Ints, Ints, Floats, tuple[int, int]]:
    """The rows, columns, values and shape of a sparse matrix with a unit row for each sentence."""
    rows, columns, numbers = _terms([sentence.text.split() for sentence in sentences])
    rarity = np.log((len(sentences) + 5) / (np.bincount(columns) + 0.5))
    weights = np.sqrt(rarity) * [STOP_WEIGHT if term in STOP_STEMS else 1 for term in numbers]
    values = weights[columns] / np.sqrt(np.bincount(rows, weights[columns] ** 2))[rows]
    return rows, columns, values, (len(sentences), len(numbers))


def _terms(sentences: list[list[str]]) -> tuple[Ints, Ints, dict[str, int]]:
    """Each sentence's distinct stems as (row, column), and the stems' columns.

    A sentence is given as its chunks between spaces, and each distinct chunk is looked at once.
    """
    chunks: defaultdict[str, int] = defaultdict(count().__next__)
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    said = np.fromiter(map(chunks.__getitem__, chain.from_iterable(sentences)), np.int64)
    stems = list(map(_stems, chunks))
    terms = np.fromiter(map(numbers.__getitem__, chain.from_iterable(stems)), np.int64)
    starts = starts_of(np.fromiter(map(len, stems), np.int64))
    sizes = np.diff(starts)[said]
    rows = np.repeat(np.repeat(np.arange(len(sentences)), list(map(len, sentences))), sizes)
    columns = terms[ranges(starts[said], sizes)]
    cells = np.sort(rows << 32 | columns)
    cells = cells[np.diff(cells, prepend=-1) > 0]
    return cells >> 32, cells & 0xFFFFFFFF, numbers


@lru_cache(maxsize=1 << 17)
def _stems(chunk: str) -> tuple[str, ...]:
    return tuple(stem(token) for token in tokenise(chunk) if is_word(token))


def custom(sentences: Sequence[Sentence], function: OfTwoLists) -> Comparison:
    """A caller's own function of two lists of texts."""
    texts = [sentence.text for sentence in sentences]

    def compare(rows: slice, columns: slice) -> Floats:
        block = np.asarray(function(texts[rows], texts[columns]), np.float32)
        shape = len(texts[rows]), len(texts[columns])
        if block.shape != shape or not np.isfinite(block).all():
            raise InputError(f"similarity must give finite numbers of shape {shape}")
        return block

    return compare
