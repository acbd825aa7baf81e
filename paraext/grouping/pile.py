"""The documents to be grouped, on disk, numbered in an order that follows from their text."""

import hashlib
import pickle
import tempfile
import weakref
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.engine.limits import check_size
from paraext.files.reading import located
from paraext.inputs.sources import Entry
from paraext.model.documents import Document


class _Stored(NamedTuple):
    digest: bytes
    group: str
    name: str
    where: str
    start: int
    size: int
    sentences: int


class Pile:
    """A name that several of the input's groups use becomes GROUP/DOC."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._stored = sorted(map(self._add, entries))
        uses = Counter(own.name for own in self._stored)
        self.names = [s.name if uses[s.name] == 1 else f"{s.group}/{s.name}" for s in self._stored]
        self.lengths = [own.sentences for own in self._stored]
        first: dict[str, _Stored] = {}
        for name, own in zip(self.names, self._stored, strict=True):
            if first.setdefault(name, own) is not own:
                earlier, later = sorted((first[name], own), key=lambda stored: stored.start)
                raise InputError(
                    f"{later.where}: there is already a document {own.name!r}, from {earlier.where}"
                    " (in a table with a row for each sentence, pass --lines)"
                )

    def _add(self, entry: Entry) -> _Stored:
        where, group, document, _ = entry
        with located(where):
            check_size([document], "posterior")
        digest = hashlib.sha256(repr((document.sentences, document.language)).encode()).digest()
        start, size = self._file.tell(), self._file.write(pickle.dumps(document))
        return _Stored(digest, group, document.name, where, start, size, len(document.sentences))

    def __len__(self) -> int:
        return len(self._stored)

    def packed(self, number: int) -> bytes:
        """A pickle, which goes to a worker without being opened on the way."""
        self._file.seek(self._stored[number].start)
        return self._file.read(self._stored[number].size)

    def document(self, number: int) -> Document:
        stored: Document = pickle.loads(self.packed(number))
        return replace(stored, name=self.names[number])
