"""The documents to be grouped, on disk, numbered in an order that follows from their text."""

import hashlib
import pickle
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.base.spool import temporary_file
from paraext.engine.limits import check_size
from paraext.files.reading import locate_errors
from paraext.inputs.entries import Entry
from paraext.model.documents import Document


class _Record(NamedTuple):
    """What stays in memory of a document. Its pickle is the `size` bytes from `start`."""

    digest: bytes
    group: str
    name: str
    where: str
    start: int
    size: int
    sentences: int


class Pile:
    """Documents in a temporary file, with their `names` and `lengths` in sentences.

    A name that several of the input's groups use becomes GROUP/DOC.
    """

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._file = temporary_file(self)
        self._records = sorted(map(self._add, entries))
        uses = Counter(record.name for record in self._records)
        self.names = [
            record.name if uses[record.name] == 1 else f"{record.group}/{record.name}"
            for record in self._records
        ]
        self.lengths = [record.sentences for record in self._records]
        first: dict[str, _Record] = {}
        for name, record in zip(self.names, self._records, strict=True):
            if first.setdefault(name, record) is not record:
                earlier, later = sorted((first[name], record), key=attrgetter("start"))
                raise InputError(
                    f"{later.where}: there is already a document {record.name!r}, "
                    f"from {earlier.where} (in a table with a row for each sentence, pass --lines)"
                )

    def _add(self, entry: Entry) -> _Record:
        document = entry.document
        with locate_errors(entry.where):
            check_size([document], "posterior")
        digest = hashlib.sha256(repr((document.sentences, document.language)).encode()).digest()
        start = self._file.tell()
        size = self._file.write(pickle.dumps(document))
        length = len(document.sentences)
        return _Record(digest, entry.group, document.name, entry.where, start, size, length)

    def __len__(self) -> int:
        return len(self._records)

    def pickled(self, number: int) -> bytes:
        """Read a document's pickle, which goes to a worker without being opened on the way."""
        self._file.seek(self._records[number].start)
        return self._file.read(self._records[number].size)

    def document(self, number: int) -> Document:
        """Load a document, under its name in the pile."""
        document: Document = pickle.loads(self.pickled(number))
        return replace(document, name=self.names[number])
