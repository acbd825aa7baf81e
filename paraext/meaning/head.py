"""The default judge: a small network over the word vectors of the built-in one.

bench/fitting/fit_head.py distils it from the cross-encoders.
"""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from paraext.base.arrays import Floats, Ints, starts_of
from paraext.base.onnx import session
from paraext.base.threads import map_on_threads
from paraext.files.reading import digest
from paraext.meaning import EVIDENCE, Question, Questions
from paraext.network.reading import builtin_network
from paraext.text.numbers import is_numeral, numbers
from paraext.weights import FOLDER
from paraext.words.table import FLAGS, STEM, Is, PairTable

GRAPH, PROJECTION = FOLDER / "head.onnx", FOLDER / "head.npy"
INPUT_FLAGS = np.array(
    [Is.WORD, Is.CONTENT, Is.NEGATION, Is.DIGITS, Is.CAPITAL, Is.REPLACED], np.int64
)
BATCH = 1536  # Words, padding included.
THREADED = 1000  # Questions, from which threads are worth starting.
SWAPPED_COLUMNS = [1, 0, 2, 3]  # The columns of EVIDENCE, when the two sides change places.


class Words(NamedTuple):
    """The words of a table without its punctuation, after a first row of zeros that pads.

    `vectors` is words × width and `flags` words × INPUT_FLAGS. `places` gives, for each row of the
    table and for its end, the next row here.
    """

    vectors: Floats
    flags: Floats
    stems: Ints
    numerals: NDArray[np.bool_]
    places: Ints

    @classmethod
    def of(cls, table: PairTable) -> "Words":
        """Gather a table's words, with their vectors from the built-in network."""
        is_word = table.flagged(Is.WORD)
        readings = builtin_network().readings(table.sentences)
        vectors = np.concatenate([reading.vectors for reading in readings])
        flags = (table.words[is_word, FLAGS, None] & INPUT_FLAGS != 0).astype(np.float32)
        columns = (
            vectors[is_word],
            flags,
            table.words[is_word, STEM],
            table.flagged(Is.NUMERAL)[is_word],
        )
        vectors, flags, stems, numerals = map(_prepend_zeros, columns)
        return cls(vectors, flags, stems, numerals, starts_of(is_word) + 1)

    def spans_of(self, questions: Questions) -> Ints:
        """Find where each question's two spans start and end here: questions × 4."""
        starts = questions.table.bounds[questions.links][:, [0, 0, 2, 2]]
        return self.places.take(starts + questions.spans)


class Head:
    """The default judge, which runs a small network on the word vectors of two spans."""

    name = "head"

    def __init__(self) -> None:
        self._session = session(GRAPH)
        self._projection = np.load(PROJECTION).astype(np.float32)
        self._tables: WeakKeyDictionary[PairTable, tuple[Words, Floats]] = WeakKeyDictionary()
        self.revision = f"{digest(GRAPH)} {digest(PROJECTION)} on {builtin_network().revision}"

    def source(self, aligner: str) -> str:
        """Name the weights that join this judge with the aligner's word links."""
        return f"{aligner} + head"

    def __call__(self, questions: Questions) -> Floats:
        evidence = np.empty((len(questions.links), len(EVIDENCE)), np.float32)
        if not len(evidence):
            return evidence
        words, projected = self._words_of(questions.table)
        spans = words.spans_of(questions)
        same_numbers = _agreed_numbers(questions, words, spans)
        spans, turned = longer_first(trim_shared_ends(words.stems, spans))
        batches = list(_batches(spans))
        judge_batch = partial(self._judge_batch, words, projected, spans, same_numbers)
        answers = map_on_threads(judge_batch, batches, worth=len(spans) >= THREADED)
        evidence[np.concatenate(batches)] = np.concatenate(list(answers))
        evidence[turned] = evidence[turned][:, SWAPPED_COLUMNS]
        return evidence

    def _words_of(self, table: PairTable) -> tuple[Words, Floats]:
        """Lay out and project a table's words, once for all the questions about it."""
        if table not in self._tables:
            words = Words.of(table)
            self._tables[table] = words, words.vectors @ self._projection
        return self._tables[table]

    def _judge_batch(
        self,
        words: Words,
        projected: Floats,
        spans: Ints,
        same_numbers: NDArray[np.bool_],
        batch: Ints,
    ) -> Floats:
        """Run the network on the questions whose indices are in `batch`: batch × EVIDENCE."""
        a, b = padded_rows(spans[batch])
        # The teachers do not know that "2,000" is "two thousand", so equal numbers are hidden.
        if same_numbers[batch].any():
            a, b = (rows * ~(words.numerals[rows] & same_numbers[batch, None]) for rows in (a, b))
        inputs = {
            "a": projected[a],
            "b": projected[b],
            "a_flags": words.flags[a],
            "b_flags": words.flags[b],
            "cosines": words.vectors[a] @ words.vectors[b].transpose(0, 2, 1),
            "same": same_stems(words.stems, a, b),
        }
        answers: Floats = self._session.run(None, inputs)[0]
        return answers


@cache
def builtin_head() -> Head:
    """Load the judge, once in a process."""
    return Head()


def padded_rows(spans: Ints) -> tuple[Ints, Ints]:
    """List the rows of the words in each of two spans, and then 0: questions × words, twice."""
    sides = []
    for starts, ends in spans[:, :2].T, spans[:, 2:].T:
        rows = starts[:, None] + np.arange((ends - starts).max(initial=1))
        sides.append(rows * (rows < ends[:, None]))
    return sides[0], sides[1]


def same_stems(stems: Ints, a: Ints, b: Ints) -> Floats:
    """Give 1 to each two words that have the same stem: questions × words of a × words of b."""
    return np.asarray(stems[a][:, :, None] == stems[b][:, None, :], np.float32)


def trim_shared_ends(stems: Ints, spans: Ints) -> Ints:
    """Trim the words that both spans start or end with, but for the innermost: questions × 4.

    The others change nothing that follows from either span, and would drown a word that does.
    """
    spans = spans.copy()
    for columns, step in ([0, 2], 1), ([1, 3], -1):  # The starts, and then the ends.
        rows = np.arange(len(spans))
        while True:
            rows = rows[_sizes(spans[rows]).min(1) > 2]
            if not len(rows):
                break
            outer = spans[rows][:, columns] + min(step, 0)
            rows = rows[np.equal(*stems[outer].T) & np.equal(*stems[outer + step].T)]
            spans[np.ix_(rows, columns)] += step
    return spans


def longer_first(spans: Ints) -> tuple[Ints, NDArray[np.bool_]]:
    """Put the longer span first, which saves padding, and say which rows that turns."""
    turned = np.less(*_sizes(spans).T)
    return np.where(turned[:, None], np.roll(spans, 2, axis=1), spans), turned


def _sizes(spans: Ints) -> Ints:
    """Count the words in each span: questions × 2."""
    return spans[:, 1::2] - spans[:, ::2]


def _prepend_zeros(rows: np.ndarray) -> np.ndarray:
    return np.concatenate([np.zeros((1, *rows.shape[1:]), rows.dtype), rows])


def _batches(spans: Ints) -> Iterator[Ints]:
    """Put questions of like size together, the largest first."""
    sizes = _sizes(spans).sum(1) + 1
    order = np.argsort(-sizes - _sizes(spans)[:, 0], kind="stable")
    start = 0
    while start < len(order):
        end = start + max(BATCH // sizes[order[start]], 1)
        yield order[start:end]
        start = end


def _agreed_numbers(questions: Questions, words: Words, spans: Ints) -> NDArray[np.bool_]:
    """Tell whether each question has the same numbers in other words, and among other words."""
    same_numbers = np.zeros(len(spans), bool)
    numeral_counts = _sizes(starts_of(words.numerals)[spans])
    for index in np.flatnonzero(
        ((numeral_counts > 0) & (numeral_counts < _sizes(spans))).all(1)
    ).tolist():
        same_numbers[index] = _rewrites_numbers(questions.question(index))
    return same_numbers


def _rewrites_numbers(question: Question) -> bool:
    """Tell whether two spans have the same numbers, written differently."""
    a, x, b, y = question
    left, right = a.forms[slice(*x)], b.forms[slice(*y)]
    if list(filter(is_numeral, left)) == list(filter(is_numeral, right)):
        return False
    return numbers(left) == numbers(right) != set()
