"""Files that grow by a group at a time, and that a crash leaves whole up to their last group."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO
from zlib import crc32

from paraext.base.errors import InputError
from paraext.files.reading import Record, checksum, place

INDEX = "ledger.jsonl"


class Ledger:
    """Some files that are appended to together, and an index of what is whole in them.

    After each group's data, a line of the index has every file's size and CRC-32 so far. Opening a
    ledger cuts off whatever comes after the last line that the files bear out. A damaged line of
    the index is an error, unless `mend` allows cutting there too.
    """

    def __init__(self, folder: Path, names: Iterable[str], *, mend: bool = False) -> None:
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.count = 0
        self._mend = mend
        self.checksums = dict.fromkeys(names, 0)
        good_sizes = dict.fromkeys((*self.checksums, INDEX), 0)
        for name in good_sizes:
            (folder / name).touch()
        with ExitStack() as stack:
            stored = {name: stack.enter_context((folder / name).open("rb")) for name in good_sizes}
            for length, entry in self._lines():
                sums = {
                    name: checksum(stored[name], size - good_sizes[name], self.checksums[name])
                    for name, size in entry["sizes"].items()
                }
                if sums != entry["checksums"]:
                    break
                good_sizes |= entry["sizes"] | {INDEX: good_sizes[INDEX] + length}
                self.checksums = sums
                self.count += 1
        self._files = {name: (folder / name).open("ab", buffering=0) for name in good_sizes}
        for name, file in self._files.items():
            file.seek(file.truncate(good_sizes[name]))

    def append(self, data: Mapping[str, Iterable[bytes]], entry: Record) -> None:
        """Append a group's blocks to each file, and then its entry to the index."""
        for name in self.checksums:
            for block in data[name]:
                _write(self._files[name], block)
                self.checksums[name] = crc32(block, self.checksums[name])
        sizes = {name: self._files[name].tell() for name in self.checksums}
        line = entry | {"sizes": sizes, "checksums": self.checksums}
        text = json.dumps(line).encode().removeprefix(b"{") + b"\n"
        _write(self._files[INDEX], _seal(text) + text)
        self.count += 1

    def entries(self) -> Iterator[Record]:
        return (entry for _, entry in self._lines())

    def read(self, name: str) -> Iterator[bytes]:
        """Yield each group's data in one file."""
        with (self.folder / name).open("rb") as file:
            for entry in self.entries():
                yield file.read(entry["sizes"][name] - file.tell())

    def sync(self) -> None:
        for file in self._files.values():
            os.fsync(file.fileno())

    def close(self) -> None:
        for file in self._files.values():
            file.close()

    def _lines(self) -> Iterator[tuple[int, Record]]:
        with (self.folder / INDEX).open("rb") as index:
            for number, line in enumerate(index, 1):
                if b"\0" in line or not line.endswith(b"\n"):  # As a crash leaves it.
                    return
                text = line[SEAL_LENGTH:]
                if line[:SEAL_LENGTH] != _seal(text):
                    if self._mend:
                        return
                    raise self._damaged(number)
                yield len(line), json.loads(b"{" + text)

    def _damaged(self, line: int) -> InputError:
        where = place(self.folder / INDEX, line)
        return InputError(f"{where} is damaged; pass --overwrite to do the work again from there")


def _seal(text: bytes) -> bytes:
    """Make the opening of an index line, with a checksum of the rest."""
    return b'{"crc32": "%08x", ' % crc32(text)


SEAL_LENGTH = len(_seal(b""))


def _write(file: IO[bytes], data: bytes) -> None:
    """Write all the data, even where a nearly full disk takes only part at a time."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]
