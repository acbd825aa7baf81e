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
from paraext.text.numbers import is_numeral
from paraext.text.tokens import NEGATIONS, is_content, is_word

ARTICLES = frozenset(["the", "a", "an"])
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
    """Each sentence of the `pairs` stands once in `sentences`, and from `starts` in `words`.

    `words` has a row for each word: hashes of its FORM and its STEM, which only tell whether two
    are equal, and its FLAGS. For each pair, `sides` has the indices of its two sentences, and
    `bounds` the start and end of both in `words`.
    """

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.pairs = pairs
        members = list(chain.from_iterable(pairs))
        self.sentences = sentences = list(dict.fromkeys(members))
        indices = {sentence: index for index, sentence in enumerate(sentences)}
        self.sides = np.array([indices[sentence] for sentence in members], np.int64).reshape(-1, 2)
        self.starts = starts_of([len(sentence.words) for sentence in sentences])
        self.bounds = self.bounds_in(self.starts)
        described = (zip(s.words, s.forms, s.stems, strict=True) for s in sentences)
        rows = bytearray().join(map(_ROWS.__getitem__, chain.from_iterable(described)))
        self.words: Ints = np.frombuffer(rows, np.int64).reshape(-1, FLAGS + 1)
        self.words[self.starts[:-1][np.diff(self.starts) > 0], FLAGS] &= ~Is.CAPITAL.value
        placed = zip(sentences, self.starts.tolist(), strict=False)
        replaced = [start + word for sentence, start in placed for word in sentence.replaced]
        self.words[replaced, FLAGS] |= Is.REPLACED.value

    def bounds_in(self, starts: Ints) -> Ints:
        """Find where each pair's two sentences start and end in another table: pairs × 4."""
        edges: Ints = self.sides.repeat(2, axis=1) + np.array([0, 1, 0, 1])
        return starts[edges]

    @property
    def lengths(self) -> Ints:
        """The number of words on each side: pairs × 2."""
        return self.bounds[:, 1::2] - self.bounds[:, ::2]

    def flagged(self, flag: Is) -> np.ndarray:
        """Whether each word has the flag."""
        return np.asarray(self.words[:, FLAGS] & flag.value != 0)

    @cached_property
    def vectors(self) -> Floats:
        """The aligner's vector of each word. They have no width unless every sentence has them."""
        found = [s.word_vectors for s in self.sentences if s.word_vectors is not None]
        if not found or len(found) < len(self.sentences):
            return np.empty((len(self.words), 0), np.float32)
        return np.concatenate(found, dtype=np.float32)


def _row(described: tuple[str, str, str]) -> bytes:
    word, form, stem = described
    tests = (
        is_word(form),
        is_content(form),
        form in NEGATIONS,
        form[:1].isdigit(),
        word[:1].isupper(),
        False,
        form in ARTICLES,
        form in PARTICLES,
        is_numeral(form),
    )
    return ROW.pack(hash(form), hash(stem), sum(holds << bit for bit, holds in enumerate(tests)))


_ROWS = Memo(_row, 1 << 16)
