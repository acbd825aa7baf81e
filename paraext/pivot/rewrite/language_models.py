"""Language models: the table's own trigram counts, or an ARPA file."""

import re
import string
from collections.abc import Sequence
from math import log
from pathlib import Path
from typing import Protocol

from paraext.base.errors import InputError
from paraext.files.reading import place, read_lines
from paraext.pivot.phrases import CLOSING, OPENING, phrase_hash
from paraext.pivot.store import Store
from paraext.text.tokens import fold

BACK_OFF = 0.4
SPACES = re.compile(r"\s+", re.ASCII)  # A word may hold a no-break space.
Gram = tuple[str, ...]


class LanguageModel(Protocol):
    def __call__(self, forms: Sequence[str]) -> float:
        """The natural logarithm of a sentence's probability."""


def _grams(forms: Sequence[str], order: int) -> list[Gram]:
    padded = (OPENING, *forms, CLOSING)
    return [padded[max(end - order, 0) : end] for end in range(2, len(padded) + 1)]


class Trigrams:
    """Stupid back-off (Brants et al. 2007), whose scores rank well but do not sum to 1."""

    def __init__(self, store: Store) -> None:
        self._store, self._words = store, store.about["counts"]["words"]

    def __call__(self, forms: Sequence[str]) -> float:
        grams = _grams(forms, 3)
        parts = {g[i:j] for g in grams for j in range(1, 4) for i in range(min(j, len(g)))}
        hashes = {part: phrase_hash(part) for part in parts}
        stored = self._store.ngrams(list(hashes.values()))
        counts = {part: stored.get(number, 0) for part, number in hashes.items()}

        def score(gram: Gram) -> float:
            if len(gram) == 1:
                return float((counts[gram] + 0.5) / (self._words + 1))
            return counts[gram] / counts[gram[:-1]] if counts[gram] else BACK_OFF * score(gram[1:])

        return sum(log(score(gram)) for gram in grams)


class Arpa:
    """Of any order, held in memory. Of n-grams that differ in case, the likeliest stands."""

    def __init__(self, path: Path) -> None:
        self._entries: dict[Gram, tuple[float, float]] = {}
        self._order, ended = 0, False
        for number, whole in enumerate(read_lines(path), 1):
            line = whole.strip(string.whitespace)
            if line.startswith("\\"):
                self._order += line.endswith("-grams:")
                ended = line == "\\end\\"
            elif line and self._order:
                self._add(SPACES.split(line), place(path, number))
        if not (self._order and ended):
            raise InputError(f"{path} is not a whole ARPA file: it needs \\1-grams: and \\end\\")

    def _add(self, cells: list[str], where: str) -> None:
        gram, rest = tuple(map(fold, cells[1 : self._order + 1])), cells[self._order + 1 :]
        try:
            if len(gram) < self._order or len(rest) > 1:
                raise ValueError
            entry = float(cells[0]), float(rest[0]) if rest else 0.0
        except ValueError:
            message = f"expected a log probability, {self._order} words and perhaps a back-off"
            raise InputError(f"{where}: {message}") from None
        self._entries[gram] = max(entry, self._entries.get(gram, entry))

    def __call__(self, forms: Sequence[str]) -> float:
        known = [form if (form,) in self._entries else "<unk>" for form in forms]
        return log(10) * sum(map(self._score, _grams(known, self._order)))

    def _score(self, gram: Gram) -> float:
        if gram in self._entries:
            return self._entries[gram][0]
        if len(gram) == 1:
            return -7.0  # The file has no <unk>.
        return self._entries.get(gram[:-1], (0, 0))[1] + self._score(gram[1:])
