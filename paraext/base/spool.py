"""A list on disk, for work that passes over its input twice."""

import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO, Generic, TypeVar

T = TypeVar("T")


def temporary_file(owner: object) -> IO[bytes]:
    """Open a file that goes with its owner."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    weakref.finalize(owner, _close, file)
    return file


def _close(file: IO[bytes]) -> None:
    with suppress(OSError):  # On a full disk, closing tries the failed write again.
        file.close()


class Spool(Generic[T]):
    """Items that are written once, and read back any number of times, one pass at a time."""

    def __init__(self, items: Iterable[T]) -> None:
        self._file = temporary_file(self)
        self._count = 0
        for item in items:
            pickle.dump(item, self._file)
            self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))
