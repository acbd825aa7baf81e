"""Sentences as numbered chunks between spaces, so that each distinct chunk is looked at once."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paraext import _terms
from paraext._memo import BytesMemo
from paraext.base.arrays import Ids, Ints, starts_of


class Ragged(NamedTuple):
    """Rows of numbers end to end. `starts` (rows + 1) has where each begins, and then the total."""

    values: Ids
    starts: Ints

    def through(self, inner: "Ragged", value_count: int) -> "Ragged":
        """Replace each row by the distinct values of the rows of `inner` that it names.

        All values of `inner` must be below `value_count`.
        """
        return Ragged(*_terms.compose(*self, *inner, value_count))


class Texts(NamedTuple):
    """Many texts in one `buffer`. `starts` (texts + 1) has where each begins, and the total."""

    buffer: bytes
    starts: Ints

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def listed(self) -> list[bytes]:
        return [self.buffer[start:end] for start, end in pairwise(self.starts.tolist())]

    def mapped(self, memo: BytesMemo) -> "Texts":
        """Replace each text by what the memo has for it."""
        return Texts(*memo(*self))


def number_chunks(texts: Texts) -> tuple[Ragged, Texts]:
    """Return each text's chunks as indices into the distinct chunks, and those chunks.

    >>> rows, chunks = number_chunks(end_to_end([b"to be or", b"not  to be"]))
    >>> rows.values.tolist(), rows.starts.tolist(), chunks.listed()
    ([0, 1, 2, 3, 0, 1], [0, 3, 6], [b'to', b'be', b'or', b'not'])
    """
    values, starts, distinct = _terms.number(*texts)
    return Ragged(values, starts), Texts(*distinct)


def end_to_end(parts: Iterable[bytes]) -> Texts:
    listed = list(parts)
    sizes = np.fromiter(map(len, listed), np.int64, len(listed))
    return Texts(b"".join(listed), starts_of(sizes))
