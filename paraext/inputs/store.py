"""A corpus, checked whole and then kept in a temporary database, to be read a group at a time."""

import hashlib
import os
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import chain, groupby
from operator import xor
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, Unpack, cast

import msgspec

from paraext.base.errors import InputError
from paraext.base.spool import temporary_file
from paraext.inputs.entries import Draft, Entry
from paraext.inputs.frames import is_table, table_entries
from paraext.inputs.packing import PackedEntry, Spread, pack_all
from paraext.inputs.sources import Reader
from paraext.model.documents import Document, Group, Table, name_order
from paraext.model.sentences import Rewordings
from paraext.model.verdicts import Verdicts

Source = str | os.PathLike[str] | Table | Sequence[Mapping[str, Any]]
_DECODER = msgspec.msgpack.Decoder(Document)


class PackedGroup(NamedTuple):
    """A group as it is stored, which goes to a worker without being opened on the way."""

    name: str
    documents: list[bytes]
    verdicts: Verdicts | None = None
    rewordings: Rewordings = frozenset()

    def unpack(self) -> Group:
        """Decode the documents."""
        documents = list(map(_DECODER.decode, self.documents))
        return Group(self.name, documents, self.verdicts or {}, self.rewordings)


class Corpus:
    """Groups in the order of their names, however their documents were spread over the input.

    `spread` maps a function over batches of drafts, and may do so on other processes.
    """

    def __init__(self, entries: Iterable[Entry | Draft], spread: Spread = map) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.execute(
            "CREATE TABLE documents (rank, doc, name, place, start, size, UNIQUE (rank, doc))"
        )
        self._contents, self._reading = temporary_file(self), threading.Lock()
        self.parsed = True  # Whether every document brings its parses.
        self._digests: dict[str, int] = {}
        self._positions: dict[str, dict[str, int]] = {}
        pack_all(entries, spread, self._add)
        with _keeping():
            self._contents.flush()

    def _add(self, entry: PackedEntry) -> None:
        where, group, name = entry.where, entry.group, entry.name
        if entry.position is not None:
            self._positions.setdefault(group, {})[name] = entry.position
        self.parsed &= entry.is_parsed
        key = name_order(group), name
        self._digests[group] = self._digests.get(group, 0) ^ entry.digest
        row = *key, group, where, self._contents.tell(), len(entry.content)
        try:
            with _keeping():
                self._contents.write(entry.content)
                self._database.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)", row)
        except sqlite3.IntegrityError:
            query = "SELECT place FROM documents WHERE rank = ? AND doc = ?"
            (first_place,) = self._database.execute(query, key).fetchone()
            raise InputError(
                f"{where}: group {group!r} already has a document {name!r}, "
                f"from {first_place}; {entry.if_twice}"
            ) from None

    @property
    def digest(self) -> str:
        """A hash of the documents, whatever their order and their files."""
        return f"{reduce(xor, self._digests.values(), 0):032x}"

    @property
    def order(self) -> dict[str, list[str]]:
        """Each group's documents in the order in which they were named, unless that is by name."""
        order = {}
        for group in sorted(self._positions, key=name_order):
            positions = self._positions[group]
            by_name = sorted(positions, key=name_order)
            if (as_named := sorted(by_name, key=positions.__getitem__)) != by_name:
                order[group] = as_named
        return order

    def digests(self, verdicts: Mapping[str, Verdicts]) -> dict[str, str]:
        """Return a hash of each group's documents and verdicts, in the order of the groups."""

        def group_digest(name: str) -> str:
            content = str(self._digests[name]), list(verdicts.get(name, {}).items())
            return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:16]

        return {name: group_digest(name) for name in sorted(self._digests, key=name_order)}

    def __len__(self) -> int:
        return len(self._digests)

    def __iter__(self) -> Iterator[Group]:
        return map(PackedGroup.unpack, self.after(0))

    def after(self, skipped: int) -> Iterator[PackedGroup]:
        """Yield the groups, still packed, after skipping the first so many."""
        first_rank = "SELECT DISTINCT rank FROM documents ORDER BY rank LIMIT 1 OFFSET ?"
        query = f"""
            SELECT name, start, size FROM documents WHERE rank >= ({first_rank}) ORDER BY rank, doc
        """
        for name, rows in groupby(self._database.execute(query, [skipped]), key=lambda row: row[0]):
            yield PackedGroup(name, [self._content(start, size) for _, start, size in rows])

    def _content(self, start: int, size: int) -> bytes:
        with self._reading:
            self._contents.seek(start)
            return self._contents.read(size)


@contextmanager
def _keeping() -> Iterator[None]:
    """Name the cause where the temporary files cannot be written."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise OSError(f"cannot keep the corpus in the folder that TMPDIR names: {error}") from None


class ReaderKeywords(TypedDict, total=False):
    """The options of `Reader`, for editors and type checkers."""

    input_format: str | None
    lines: bool | None
    group_column: str | None
    doc_column: str | None
    text_column: str | None
    encoding: str | Mapping[str | os.PathLike[str], str] | None
    language: str | None


def read_corpus(
    *paths: Source, translations: bool = False, **options: Unpack[ReaderKeywords]
) -> Corpus:
    """Read the groups in files, folders and tables.

    With `translations`, files of one name in different languages are a group. Bad input raises
    InputError before any group is given.
    """
    reader = Reader(**cast(dict[str, Any], options))
    tables = list(filter(is_table, paths))
    for source in paths:
        if not (is_table(source) or isinstance(source, str | os.PathLike)):
            raise InputError(
                "expected paths, a pandas DataFrame, a Hugging Face Dataset or a list of dicts, "
                f"not {type(source).__name__}"
            )
    disk_paths = [Path(source) for source in paths if isinstance(source, str | os.PathLike)]
    on_disk = reader.read(*disk_paths, translations=translations)
    return Corpus(chain(on_disk, *(table_entries(table, reader) for table in tables)))
