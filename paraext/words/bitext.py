"""Sentence pairs as arrays of word ids, which is how the word-alignment kernels take them."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Ids, Ints
from paraext.base.errors import InputError
from paraext.files.reading import place, read_lines
from paraext.text.tokens import fold, spelt_out

WordPair = tuple[Sequence[str], Sequence[str]]
PREFIX = 5


class Bitext(NamedTuple):
    """Each side's word ids end to end, and where each sentence starts in them (pairs + 1)."""

    a: Ids
    a_starts: Ints
    b: Ids
    b_starts: Ints


@lru_cache(maxsize=1 << 17)
def key(word: str) -> str:
    """Cut a word to its first letters, which join its inflections in most languages."""
    form = fold(word)
    return form[:PREFIX] if form.isalpha() else form


class Numbering(dict[str, int]):
    """A map from words to ids: those of `known` keys, then new ones, which go into `added`.

    `respelt` has keys that are known under another.
    """

    def __init__(self, known: dict[str, int], respelt: Mapping[str, str] | None = None) -> None:
        self.known = known
        self._respelt = respelt or {}
        self.added: dict[str, int] = {}

    def __missing__(self, word: str) -> int:
        number = self.known.get(self._respelt.get(key(word), key(word)))
        if number is None:
            number = self.added.setdefault(key(word), len(self.known) + len(self.added))
        self[word] = number
        return number

    def bitext(self, pairs: Iterable[WordPair]) -> Bitext:
        """Turn pairs of sentences into arrays of word ids."""
        a, b = array("i"), array("i")
        a_starts, b_starts = array("q", [0]), array("q", [0])
        for left, right in pairs:
            a.extend(map(self.__getitem__, spelt_out(left)))
            b.extend(map(self.__getitem__, spelt_out(right)))
            a_starts.append(len(a))
            b_starts.append(len(b))
        return Bitext(np.asarray(a), np.asarray(a_starts), np.asarray(b), np.asarray(b_starts))


def parallel_lines(paths: Sequence[Path], encoding: str) -> Iterator[tuple[str, ...]]:
    """Read files of one length side by side. Blank lines at the end of a file do not count."""
    ended: tuple[Path, int] | None = None
    for count, lines in enumerate(zip_longest(*(read_lines(path, encoding) for path in paths))):
        if None not in lines:
            yield lines
            continue
        ended = ended or (paths[lines.index(None)], count)
        for path, line in zip(paths, lines, strict=True):
            if line and line.strip():
                raise InputError(
                    f"{place(path, count + 1)}: this line has no partner, "
                    f"as {place(ended[0])} ends after line {ended[1]}"
                )
