"""Files that grow by a group at a time, and that a crash leaves whole up to their last group."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO

from paraext.files import Record

INDEX = "ledger.jsonl"


class Ledger:
    """After each group's data, a line of the index records the size of every file.

    Opening a ledger cuts off whatever comes after the last line that the files bear out.
    """

    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        folder.mkdir(exist_ok=True)
        self.folder, self.count = folder, 0
        self._files = {name: (folder / name).open("ab", buffering=0) for name in (*names, INDEX)}
        sizes = {name: file.tell() for name, file in self._files.items()}
        kept = dict.fromkeys(self._files, 0)
        for length, entry in self._lines():
            if any(size > sizes[name] for name, size in entry["sizes"].items()):
                break
            kept |= entry["sizes"] | {INDEX: kept[INDEX] + length}
            self.count += 1
        for name, file in self._files.items():
            file.seek(file.truncate(kept[name]))

    def append(self, data: Mapping[str, bytes], entry: Record) -> None:
        sizes = {name: _write(f, data[name]) for name, f in self._files.items() if name != INDEX}
        _write(self._files[INDEX], json.dumps(entry | {"sizes": sizes}).encode() + b"\n")
        self.count += 1

    def entries(self) -> Iterator[Record]:
        return (entry for _, entry in self._lines())

    def read(self, name: str) -> Iterator[bytes]:
        """Each group's data in one file."""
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
            for line in index:
                if not (line.startswith(b"{") and line.endswith(b"}\n")):
                    return
                yield len(line), json.loads(line)


def _write(file: IO[bytes], data: bytes) -> int:
    """Returns the file's new size. A write that nearly fills the disk takes only part."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]
    return file.tell()
