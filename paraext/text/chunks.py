"""Sentences as numbered chunks between spaces, so that each distinct chunk is looked at once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from paraext import _terms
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


def number_chunks(texts: Iterable[bytes]) -> tuple[Ragged, list[bytes]]:
    """Return each text's chunks as indices into the list of distinct chunks, and that list.

    >>> rows, chunks = number_chunks([b"to be or", b"not  to be"])
    >>> rows.values.tolist(), rows.starts.tolist(), chunks
    ([0, 1, 2, 3, 0, 1], [0, 3, 6], [b'to', b'be', b'or', b'not'])
    """
    values, starts, distinct = _terms.number(*end_to_end(texts))
    return Ragged(values, starts), distinct.split()


def end_to_end(parts: Iterable[bytes]) -> tuple[bytes, Ints]:
    """Join the parts, and return with them where each starts and then the total (parts + 1)."""
    listed = list(parts)
    return b"".join(listed), starts_of(np.fromiter(map(len, listed), np.int64, len(listed)))
