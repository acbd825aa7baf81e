"""Running the built-in network, which bench/fitting/fit_network.py distils."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from math import ceil
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraext import _terms, _trees
from paraext.base import simd
from paraext.base.arrays import Floats, Ints, starts_of, unit_rows
from paraext.base.memo import Memo
from paraext.base.onnx import session
from paraext.base.threads import map_on_threads
from paraext.files.reading import digest
from paraext.model.sentences import Reading, Sentence
from paraext.network.lemmas import lemma_of
from paraext.network.vocabulary import Vocabulary
from paraext.text.chunks import end_to_end
from paraext.text.tokens import spelt_out
from paraext.trees import Parse
from paraext.weights import FOLDER

GRAPH, TABLES = FOLDER / "network.onnx", FOLDER / "network.npz"
WINDOW = 200  # Words. A longer sentence is read window by window, so that time stays linear.
BATCH = 400  # Words, padding included.
THREADED = 200  # Sentences, from which threads are worth starting.
INFLECTED_TAGS = "NNS", "VBD", "VBN", "VBG", "VBZ", "VBP", "JJR", "JJS"
REMEMBERED = 1 << 16  # Distinct words.
ROW_BYTES = 4

Window = tuple[str, ...]


class Embeddings:
    """A table of int8 rows. A word's vector is the sum of the rows that `rows_of` names for it."""

    def __init__(
        self, table: NDArray[np.int8], scale: float, rows_of: Callable[[str], list[int]]
    ) -> None:
        self._table = table
        self._scales = np.full(len(table), scale, np.float32)
        self._rows: Memo[str, bytes] = Memo(
            lambda word: np.array(rows_of(word), np.int32).tobytes(), REMEMBERED
        )

    def __call__(self, words: Sequence[str]) -> Floats:
        packed, starts = end_to_end(map(self._rows.__getitem__, words))
        rows = np.frombuffer(packed, np.int32)
        return _terms.pool(rows, starts // ROW_BYTES, self._table, self._scales, simd.AVX2)


class Network:
    """The built-in network, which reads English sentences. As a function, it is a parser."""

    def __init__(self) -> None:
        names = _names()
        with np.load(TABLES) as tables:
            vocabulary = Vocabulary(names["pieces"], names["spellings"])
            self._static = Embeddings(tables["pieces"], 1, vocabulary.piece_rows)
            step = tables["spelling_step"]
            self._spelling = Embeddings(tables["spellings"], step, vocabulary.spelling_rows)
            self._relation_weights = tables["relations"]
        self._pos, self._tags = np.array(names["tags"], object).T
        self._relations = np.array([*names["relations"], "root"], object)
        self._lemmas: Memo[tuple[str, str], str] = Memo(
            lambda tagged: lemma_of(names["lemmas"], *tagged), REMEMBERED
        )
        self._session = session(GRAPH)
        self._width = self._static([]).shape[1]
        self.revision = f"builtin {digest(GRAPH)} {digest(TABLES)}"

    def __call__(self, sentences: Sequence[Sentence]) -> list[Parse]:
        return [reading.parse for reading in self.readings(sentences)]

    def read(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Give each sentence its reading, so that no later stage has to read it again."""
        return [
            sentence if sentence.reading else sentence.with_reading(reading)
            for sentence, reading in zip(sentences, self.readings(sentences), strict=True)
        ]

    def readings(self, sentences: Sequence[Sentence]) -> list[Reading]:
        """Return each sentence's reading, and run the network on those that have none yet.

        Batches follow from the set of those sentences, so their order changes no bit.
        """
        windows = {sentence: _windows(sentence) for sentence in sentences if not sentence.reading}
        batches = _batches(set(chain.from_iterable(windows.values())))
        by_window: dict[Window, Reading] = {}
        for readings in map_on_threads(self._read_batch, batches, worth=len(windows) >= THREADED):
            by_window |= readings
        return [
            sentence.reading
            or self._join_windows([by_window[window] for window in windows[sentence]])
            for sentence in sentences
        ]

    def _read_batch(self, windows: list[Window]) -> dict[Window, Reading]:
        """Run the network on one batch, and decode each window's tags, lemmas and tree."""
        words = list(chain.from_iterable(windows))
        lengths = np.array(list(map(len, windows)), np.int64)
        # Each word's place in the network's arrays, which are positions × windows.
        window_of, position = np.nonzero(np.arange(lengths.max()) < lengths[:, None])
        place = position, window_of
        static = _padded(unit_rows(self._static(words)), position, window_of)
        spelling = _padded(self._spelling(words), position, window_of)
        inputs = {"static": static, "spelling": spelling, "lengths": lengths}
        vectors, tag_numbers, arcs, as_dependent, as_head = self._session.run(None, inputs)

        heads = _trees.best_trees(arcs, lengths)[window_of, position]
        arc_states = np.maximum(as_dependent[place] - as_head[heads, window_of], 0)
        relations = np.where(heads < 0, -1, (arc_states @ self._relation_weights).argmax(1))
        tags = self._tags[tag_numbers[place]].tolist()
        columns = (
            heads.tolist(),
            self._relations[relations].tolist(),
            self._pos[tag_numbers[place]].tolist(),
            tags,
            list(map(self._lemmas.__getitem__, zip(words, tags, strict=True))),
        )
        vectors = unit_rows(vectors[place])
        parts = (slice(*edges) for edges in pairwise(starts_of(lengths).tolist()))
        return {
            window: Reading(vectors[part], Parse(*map(itemgetter(part), columns)))
            for window, part in zip(windows, parts, strict=True)
        }

    def _join_windows(self, readings: list[Reading]) -> Reading:
        """Make one reading of a sentence's windows. The later roots hang from the first."""
        if len(readings) == 1:
            return readings[0]
        whole = Parse([], [], [], [], [])
        for reading in readings:
            parse = reading.parse
            offset = len(whole.heads)
            whole.heads.extend(head + offset if head >= 0 else head for head in parse.heads)
            whole.relations.extend(parse.relations)
            whole.pos.extend(parse.pos)
            whole.tags.extend(parse.tags)
            whole.lemmas.extend(parse.lemmas)
            if offset:
                root = offset + parse.heads.index(-1)
                whole.heads[root] = whole.heads.index(-1)
                whole.relations[root] = "parataxis"
        no_words = np.empty((0, self._width), np.float32)
        vectors = np.concatenate([no_words, *(reading.vectors for reading in readings)])
        return Reading(vectors, whole)


@cache
def _names() -> dict[str, Any]:
    with np.load(TABLES) as tables:
        names: dict[str, Any] = json.loads(tables["names"].tobytes())
    return names


def possible_lemmas(word: str) -> set[str]:
    """Give the lemmas that an English word has under any inflected tag, and the word itself."""
    return {word, *(lemma_of(_names()["lemmas"], word, tag) for tag in INFLECTED_TAGS)}


@cache
def builtin_network() -> Network:
    """Load the network, once in a process."""
    return Network()


def _windows(sentence: Sentence) -> list[Window]:
    """Cut a sentence into even windows. One in capitals is read in lower case."""
    words = spelt_out(sentence.words)
    if sentence.text.isupper():
        words = list(map(str.lower, words))
    if len(words) <= WINDOW:
        return [tuple(words)] if words else []
    count = ceil(len(words) / WINDOW)
    edges = (len(words) * k // count for k in range(count + 1))
    return [tuple(words[start:end]) for start, end in pairwise(edges)]


def _batches(windows: set[Window]) -> Iterator[list[Window]]:
    """Put windows of like length together, the longest first."""
    ordered = sorted(sorted(windows), key=len, reverse=True)
    start = 0
    while start < len(ordered):
        end = start + max(BATCH // len(ordered[start]), 1)
        yield ordered[start:end]
        start = end


def _padded(rows: Floats, position: Ints, window_of: Ints) -> Floats:
    """Spread rows (words × width) into zeros of positions × windows × width."""
    padded = np.zeros((position.max() + 1, window_of[-1] + 1, rows.shape[1]), np.float32)
    padded[position, window_of] = rows
    return padded
