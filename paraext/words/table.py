"""The words of many pairs of sentences as arrays, which is how the kernels take them."""

from collections.abc import Sequence
from enum import IntFlag, auto
from functools import cached_property
from itertools import chain
from struct import Struct

import numpy as np

from paraext.base.arrays import Floats, Ints, starts_of
from paraext.base.memo import Memo
from paraext.model.sentences import Pair
from paraext.text.lexicon import ARTICLES, NEGATIONS
from paraext.text.numbers import is_numeral
from paraext.text.tokens import is_content, is_word

PARTICLES = frozenset(
    """of in on at to for with by from about into during over under as 's up out off down
    away""".split()  # noqa: SIM905
)
FORM, STEM, FLAGS = range(3)
ROW = Struct("3q")


class Is(IntFlag):
    """What a word may be. pyext/word_table.pxi has the same order."""

    WORD = auto()
    CONTENT = auto()
    NEGATION = auto()
    DIGITS = auto()
    CAPITAL = auto()  # After the first word.
    REPLACED = auto()
    ARTICLE = auto()
    PARTICLE = auto()
    NUMERAL = auto()


class PairTable:
    """The words of many pairs of sentences, as one array.

    Each sentence of the `pairs` stands once in `sentences`, and from `starts` in `words`.

    `words` has a row for each word: hashes of its FORM and its STEM, which only tell whether two
    are equal, and its FLAGS. For each pair, `sides` has the indices of its two sentences
    (pairs × 2), and `bounds` the start and end of both in `words` (pairs × 4).
    """

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.pairs = pairs
        members = list(chain.from_iterable(pairs))
        self.sentences = sentences = list(dict.fromkeys(members))
        indices = {sentence: index for index, sentence in enumerate(sentences)}
        self.sides = np.array([indices[sentence] for sentence in members], np.int64).reshape(-1, 2)
        self.starts = starts_of([len(sentence.words) for sentence in sentences])
        self.bounds = self.bounds_in(self.starts)
        spellings = (
            zip(sentence.words, sentence.forms, sentence.stems, strict=True)
            for sentence in sentences
        )
        rows = bytearray().join(map(_ROWS.__getitem__, chain.from_iterable(spellings)))
        self.words: Ints = np.frombuffer(rows, np.int64).reshape(-1, FLAGS + 1)
        first_words = self.starts[:-1][np.diff(self.starts) > 0]
        self.words[first_words, FLAGS] &= ~Is.CAPITAL.value
        with_starts = zip(sentences, self.starts.tolist(), strict=False)
        replaced = [start + word for sentence, start in with_starts for word in sentence.replaced]
        self.words[replaced, FLAGS] |= Is.REPLACED.value

    def bounds_in(self, starts: Ints) -> Ints:
        """Find where each pair's two sentences start and end in another table: pairs × 4."""
        edges: Ints = self.sides.repeat(2, axis=1) + np.array([0, 1, 0, 1])
        return starts[edges]

    @property
    def lengths(self) -> Ints:
        """The number of words on each side: pairs × 2."""
        return self.bounds[:, 1::2] - self.bounds[:, ::2]

    @property
    def whole_spans(self) -> Ints:
        """The start and end of each pair's two whole sentences, in their own words: pairs × 4."""
        spans = np.zeros((len(self.pairs), 4), np.int64)
        spans[:, 1::2] = self.lengths
        return spans

    def flagged(self, flag: Is) -> np.ndarray:
        """Tell whether each word has the flag."""
        return np.asarray(self.words[:, FLAGS] & flag.value != 0)

    @cached_property
    def vectors(self) -> Floats:
        """The aligner's word vectors: words × width, or words × 0 if a sentence has none."""
        vectors = [
            sentence.word_vectors
            for sentence in self.sentences
            if sentence.word_vectors is not None
        ]
        if not vectors or len(vectors) < len(self.sentences):
            return np.empty((len(self.words), 0), np.float32)
        return np.concatenate(vectors, dtype=np.float32)


def _row(spellings: tuple[str, str, str]) -> bytes:
    """Pack the row of a word with its form and its stem. The tests follow the order of `Is`."""
    word, form, stem = spellings
    tests = (
        is_word(form),
        is_content(form),
        form in NEGATIONS,
        form[:1].isdigit(),
        word[:1].isupper(),
        False,  # Is.REPLACED depends on the sentence.
        form in ARTICLES,
        form in PARTICLES,
        is_numeral(form),
    )
    return ROW.pack(hash(form), hash(stem), sum(holds << bit for bit, holds in enumerate(tests)))


_ROWS = Memo(_row, 1 << 16)
