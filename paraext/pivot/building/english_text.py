"""All the English that a build has read: the source of phrases' text and of the trigram model."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path

import numpy as np

from paraext.base.arrays import Ints
from paraext.pivot.building.probabilities import Counts
from paraext.pivot.phrases import SENTENCE_END, SENTENCE_START, span_hashes
from paraext.text.tokens import fold, fold_all, text_of


class EnglishText:
    """The words of a build, on disk and laid end to end. `size` counts those of whole sentences."""

    def __init__(self, folder: Path, counts: Counts) -> None:
        self._path = folder / "english"
        self._counts = counts
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._spellings: Counter[str] = Counter()
        self._stored = 0
        self.size = 0

    def add_phrases(self, sentences: list[list[str]], spans: Ints) -> None:
        """Store the words, and each phrase's place among them. `spans` are as in `BatchPhrases`."""
        forms = chain.from_iterable(map(fold_all, sentences))
        numbers = np.fromiter(map(self._numbers.__getitem__, forms), np.int32)
        with self._path.open("ab") as file:
            file.write(numbers.tobytes())
        hashes, starts, lengths = spans
        self._counts.add("spans", hashes, starts + self._stored, lengths)
        self._stored += len(numbers)

    def add_sentences(self, sentences: list[list[str]]) -> None:
        """Count the sentences' n-grams of up to three words, and how their words are spelt."""
        forms = [
            form
            for words in sentences
            if words
            for form in (SENTENCE_START, *fold_all(words), SENTENCE_END)
        ]
        hashes = span_hashes(forms, 3)
        # Those that run on into the next sentence are never asked for.
        ngrams = np.concatenate([hashes[n, : len(forms) - n] for n in range(3)])
        self._counts.add("ngrams", *np.unique(ngrams, return_counts=True))
        self._spellings.update(chain.from_iterable(words[1:] for words in sentences))
        self.size += len(forms)

    def texts(self, starts: Ints, lengths: Ints) -> list[str]:
        """Read the text of the phrases at these places among the stored words."""
        stream = np.memmap(self._path, np.int32, "r")
        forms = np.array(list(self._numbers), object)
        positions = np.minimum(starts[:, None] + np.arange(lengths.max()), len(stream) - 1)
        rows = zip(forms[stream[positions]].tolist(), lengths.tolist(), strict=True)
        return [text_of(row[:length]) for row, length in rows]

    def capitalised_spellings(self) -> Iterator[tuple[str, str]]:
        """Yield each form that has a capital nine times in ten mid-sentence, with its spelling."""
        for word, times in sorted(self._spellings.items(), key=lambda item: (-item[1], item[0])):
            form = word.lower()
            if word != form and form == fold(word) and times >= 9 * self._spellings[form]:
                yield form, word
