"""N-gram language models: the table's own trigram counts, or an ARPA file."""

import re
import string
from collections.abc import Sequence
from math import log
from pathlib import Path
from typing import Protocol

from paraext.base.errors import InputError
from paraext.files.reading import place, read_lines
from paraext.pivot.phrases import SENTENCE_END, SENTENCE_START, phrase_hash
from paraext.pivot.store import Store
from paraext.text.tokens import fold_all

BACK_OFF = 0.4
SPACES = re.compile(r"\s+", re.ASCII)  # A word may hold a no-break space.
Ngram = tuple[str, ...]


class LanguageModel(Protocol):
    def __call__(self, forms: Sequence[str]) -> float:
        """Return the natural logarithm of a sentence's probability."""


def _ngrams(forms: Sequence[str], order: int) -> list[Ngram]:
    padded = (SENTENCE_START, *forms, SENTENCE_END)
    return [padded[max(end - order, 0) : end] for end in range(2, len(padded) + 1)]


class Trigrams:
    """The table's trigrams, with stupid back-off (Brants et al. 2007).

    The scores rank well, but do not sum to 1.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._words = store.about["counts"]["words"]

    def __call__(self, forms: Sequence[str]) -> float:
        ngrams = _ngrams(forms, 3)
        parts = {
            ngram[i:j] for ngram in ngrams for j in range(1, 4) for i in range(min(j, len(ngram)))
        }
        hashes = {part: phrase_hash(part) for part in parts}
        stored = self._store.ngram_counts(list(hashes.values()))
        counts = {part: stored.get(number, 0) for part, number in hashes.items()}

        def score(ngram: Ngram) -> float:
            if len(ngram) == 1:
                return float((counts[ngram] + 0.5) / (self._words + 1))
            return (
                counts[ngram] / counts[ngram[:-1]] if counts[ngram] else BACK_OFF * score(ngram[1:])
            )

        return sum(log(score(ngram)) for ngram in ngrams)


class Arpa:
    """An ARPA model of any order, held in memory.

    Of n-grams that differ in case, the likeliest stands.
    """

    def __init__(self, path: Path) -> None:
        self._entries: dict[Ngram, tuple[float, float]] = {}
        self._order = 0
        ended = False
        for number, raw in enumerate(read_lines(path), 1):
            line = raw.strip(string.whitespace)
            if line.startswith("\\"):
                if line.endswith("-grams:"):
                    self._order += 1
                ended = line == "\\end\\"
            elif line and self._order:
                self._add(SPACES.split(line), place(path, number))
        if not (self._order and ended):
            raise InputError(f"{path} is not a whole ARPA file: it needs \\1-grams: and \\end\\")

    def _add(self, cells: list[str], where: str) -> None:
        ngram = tuple(fold_all(cells[1 : self._order + 1]))
        back_off = cells[self._order + 1 :]
        try:
            if len(ngram) < self._order or len(back_off) > 1:
                raise ValueError
            entry = float(cells[0]), float(back_off[0]) if back_off else 0.0
        except ValueError:
            message = f"expected a log probability, {self._order} words and perhaps a back-off"
            raise InputError(f"{where}: {message}") from None
        self._entries[ngram] = max(entry, self._entries.get(ngram, entry))

    def __call__(self, forms: Sequence[str]) -> float:
        known = [form if (form,) in self._entries else "<unk>" for form in forms]
        return log(10) * sum(map(self._score, _ngrams(known, self._order)))

    def _score(self, ngram: Ngram) -> float:
        if ngram in self._entries:
            return self._entries[ngram][0]
        if len(ngram) == 1:
            return -7.0  # The file has no <unk>.
        back_off = self._entries.get(ngram[:-1], (0, 0))[1]
        return back_off + self._score(ngram[1:])
