"""All the English that a build has read: the source of phrases' text and of the trigram model."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path

import numpy as np

from paraext.base.arrays import Ints
from paraext.pivot.building.probabilities import Counts
from paraext.pivot.phrases import CLOSING, OPENING, span_hashes
from paraext.text.tokens import fold, text_of


class English:
    """The words are kept on disk, laid end to end. `size` counts those of whole sentences."""

    def __init__(self, folder: Path, counts: Counts) -> None:
        self._path, self._counts = folder / "english", counts
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._spellings: Counter[str] = Counter()
        self._stored = self.size = 0

    def add_phrases(self, sentences: list[list[str]], spans: Ints) -> None:
        """`spans` are as in `Mined`."""
        forms = map(fold, chain.from_iterable(sentences))
        numbers = np.fromiter(map(self._numbers.__getitem__, forms), np.int32)
        with self._path.open("ab") as file:
            file.write(numbers.tobytes())
        self._counts.add("spans", spans[0], spans[1] + self._stored, spans[2])
        self._stored += len(numbers)

    def add_sentences(self, sentences: list[list[str]]) -> None:
        forms = [f for words in sentences if words for f in (OPENING, *map(fold, words), CLOSING)]
        hashes = span_hashes(forms, 3)
        # Those that run on into the next sentence are never asked for.
        ngrams = np.concatenate([hashes[n, : len(forms) - n] for n in range(3)])
        self._counts.add("ngrams", *np.unique(ngrams, return_counts=True))
        self._spellings.update(chain.from_iterable(words[1:] for words in sentences))
        self.size += len(forms)

    def texts(self, starts: Ints, lengths: Ints) -> list[str]:
        stream, forms = np.memmap(self._path, np.int32, "r"), np.array(list(self._numbers), object)
        positions = np.minimum(starts[:, None] + np.arange(lengths.max()), len(stream) - 1)
        rows = zip(forms[stream[positions]].tolist(), lengths.tolist(), strict=True)
        return [text_of(row[:length]) for row, length in rows]

    def capitalised(self) -> Iterator[tuple[str, str]]:
        """The forms that have a capital inside a sentence nine times in ten, and their spelling."""
        for word, times in sorted(self._spellings.items(), key=lambda own: (-own[1], own[0])):
            if word != word.lower() == fold(word) and times >= 9 * self._spellings[word.lower()]:
                yield word.lower(), word
