"""The default judge: a small network over the default encoder's word vectors.

bench/fit_head.py teaches it to answer as the cross-encoders do, and writes head.onnx.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraext.base.arrays import Floats, Ids, Ints, starts_of
from paraext.encoders.onnx import session
from paraext.files.reading import digest
from paraext.meaning import EVIDENCE, Question
from paraext.model.sentences import Sentence, WordSpan
from paraext.text.numbers import is_numeral, numbers
from paraext.text.tokens import NEGATIONS, is_content, is_word

PATH = Path(__file__).with_name("head.onnx")
FLAGS = "word", "content", "negation", "digits", "capital", "replaced"
AT_ONCE = 2000  # Questions, whose words are copied.
BATCH = 768  # Words, padding included.


class Words(NamedTuple):
    """The words of many sentences, end to end, after a first row of zeros that pads."""

    vectors: Floats
    flags: Floats
    stems: Ids
    numerals: NDArray[np.bool_]


class Head:
    name = "head"

    def __init__(self) -> None:
        self._session, self.revision = session(PATH), digest(PATH)

    def __call__(self, questions: Sequence[Question]) -> Floats:
        starts = range(0, len(questions), AT_ONCE)
        found = [self._answers(questions[start : start + AT_ONCE]) for start in starts]
        return np.concatenate([np.empty((0, len(EVIDENCE)), np.float32), *found])

    def _answers(self, questions: Sequence[Question]) -> Floats:
        found = np.empty((len(questions), len(EVIDENCE)), np.float32)
        words, spans = laid_out(questions)
        spans = _cores(words.stems, spans)
        agreed = np.array([_same_numbers(*own) for own in questions])
        for chosen in _batches(spans):
            given = inputs(words, spans[chosen], agreed[chosen])
            found[chosen] = self._session.run(None, given)[0]
        return found


def laid_out(questions: Sequence[Question]) -> tuple[Words, Ints]:
    """The words, and each question's two spans among them."""
    sentences = list(dict.fromkeys(own for a, _, b, _ in questions for own in (a, b)))
    starts = starts_of([len(own.words) for own in sentences]) + 1
    first = dict(zip(sentences, starts.tolist(), strict=False))
    vectors = [own.word_vectors for own in sentences if own.word_vectors is not None]
    assert len(vectors) == len(sentences)
    ids: dict[str, int] = {"": 0}
    stems = [ids.setdefault(stem, len(ids)) for own in sentences for stem in own.stems]
    flags = b"".join([bytes(len(FLAGS)), *(flag for own in sentences for flag in _flags(own))])
    words = Words(
        np.concatenate([np.zeros((1, vectors[0].shape[1]), np.float32), *vectors]),
        np.frombuffer(flags, np.uint8).reshape(-1, len(FLAGS)).astype(np.float32),
        np.array([0, *stems], np.int32),
        np.array([False, *(is_numeral(form) for own in sentences for form in own.forms)]),
    )
    offsets = np.array([(first[a], first[b]) for a, _, b, _ in questions]).repeat(2, axis=1)
    return words, offsets + [(*x, *y) for _, x, _, y in questions]


def inputs(words: Words, spans: Ints, agreed: ArrayLike = False) -> dict[str, Floats]:
    """Numbers that are `agreed` are left out: the teachers take "2,000" for no "two thousand"."""
    sides = (_padded(*side.T) for side in (spans[:, :2], spans[:, 2:]))
    a, b = (own * ~(words.numerals[own] & np.reshape(agreed, (-1, 1))) for own in sides)
    same = words.stems[a][:, :, None] == words.stems[b][:, None, :]
    arrays = words.vectors[a], words.vectors[b], words.flags[a], words.flags[b], same.astype("f4")
    return dict(zip(["a", "b", "a_flags", "b_flags", "same"], arrays, strict=True))


def _same_numbers(a: Sentence, x: WordSpan, b: Sentence, y: WordSpan) -> bool:
    """In other words, and among words that are no numbers."""
    sides = a.forms[slice(*x)], b.forms[slice(*y)]
    if not any(map(is_numeral, sides[0])) or any(all(map(is_numeral, own)) for own in sides):
        return False
    left, right = (list(filter(is_numeral, own)) for own in sides)
    return left != right and numbers(sides[0]) == numbers(sides[1]) != set()


def _cores(stems: Ids, spans: Ints) -> Ints:
    """Of the words that both spans start or end with, only the innermost stay.

    The rest change nothing that follows from either span, and would drown a word that does.
    """
    spans, rows = spans.copy(), np.arange(len(spans))
    for columns, step in ([0, 2], 1), ([1, 3], -1):
        own = rows
        while len(own := own[(spans[own, 1::2] - spans[own, ::2]).min(1) > 2]):
            outer = spans[own][:, columns] + min(step, 0)
            own = own[np.equal(*stems[outer].T) & np.equal(*stems[outer + step].T)]
            spans[np.ix_(own, columns)] += step
    return spans


def _padded(starts: Ints, ends: Ints) -> Ints:
    rows = starts[:, None] + np.arange((ends - starts).max())
    padded: Ints = rows * (rows < ends[:, None])
    return padded


def _batches(spans: Ints) -> Iterator[Ints]:
    """Questions of like size."""
    sizes = (spans[:, 1::2] - spans[:, ::2]).max(1)
    order = np.argsort(-sizes, kind="stable")
    while len(order):
        chosen, order = np.split(order, [max(BATCH // (2 * sizes[order[0]]), 1)])
        yield chosen


def _flags(sentence: Sentence) -> Iterator[bytes]:
    for index, (word, form) in enumerate(zip(sentence.words, sentence.forms, strict=True)):
        yield _flags_of(form, index > 0 and word[:1].isupper(), index in sentence.replaced)


@lru_cache(maxsize=1 << 16)
def _flags_of(form: str, capital: bool, replaced: bool) -> bytes:
    digits = form[:1].isdigit()
    return bytes([is_word(form), is_content(form), form in NEGATIONS, digits, capital, replaced])
