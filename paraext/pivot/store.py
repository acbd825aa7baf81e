"""The table's file: one SQLite database, whose `user_version` is the format's version."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from paraext.errors import InputError
from paraext.files import Record, replacing

FORMAT_VERSION = 1
APPLICATION = int.from_bytes(b"pxpt")
# A phrase's entries are one blob of these, the likeliest first, so a lookup reads one row.
ENTRY = np.dtype(
    [("paraphrase", "<i4"), ("label", "<i4"), ("probability", "<f4"), ("support", "<f4")]
)
SCHEMA = f"""
    PRAGMA application_id = {APPLICATION};
    PRAGMA user_version = {FORMAT_VERSION};
    PRAGMA journal_mode = OFF;
    CREATE TABLE about (json TEXT);
    CREATE TABLE phrases (id INTEGER PRIMARY KEY, text TEXT, count INTEGER);
    CREATE TABLE entries (phrase INTEGER PRIMARY KEY, entries BLOB);
    CREATE TABLE labels (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE ngrams (hash INTEGER PRIMARY KEY, count INTEGER);
    CREATE TABLE spellings (form TEXT PRIMARY KEY, spelling TEXT) WITHOUT ROWID;
"""


@contextmanager
def creating(path: Path) -> Iterator[sqlite3.Connection]:
    """The file appears when it is whole."""
    with replacing(path) as draft, closing(sqlite3.connect(draft)) as database:
        database.executescript(SCHEMA)
        yield database
        database.execute("CREATE INDEX phrases_by_text ON phrases (text)")
        database.execute("CREATE INDEX labels_by_name ON labels (name)")
        database.commit()


def insert(database: sqlite3.Connection, table: str, width: int, rows: Iterable[Any]) -> None:
    database.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * width)})", rows)


class Store:
    """A table's file, read only, for any number of threads."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        self._path, self._lock = path, threading.Lock()
        address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
        self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        self.close = weakref.finalize(self, self._database.close)
        if self._rows("PRAGMA application_id") != [(APPLICATION,)]:
            raise InputError(f"{path} is not a paraphrase table; `paraext pivot build` makes one")
        if self._rows("PRAGMA user_version")[0][0] > FORMAT_VERSION:
            raise InputError(f"{path} has a newer format than this paraext reads; upgrade it")
        self.about: Record = json.loads(self._rows("SELECT json FROM about")[0][0])

    def entries(self, text: str) -> tuple[int, np.ndarray]:
        """The phrase's count and its entries."""
        query = "SELECT count, entries FROM phrases JOIN entries ON id = phrase WHERE text = ?"
        count, blob = max(self._rows(query, text), default=(0, b""))
        return count, np.frombuffer(blob, ENTRY)

    def everything(self) -> Iterator[tuple[str, np.ndarray]]:
        """In the order of the phrases' text."""
        query = """
            SELECT text, id, entries FROM phrases JOIN entries ON id = phrase
            WHERE (text, id) > (?, ?) ORDER BY text, id LIMIT 1000
        """
        last = "", 0
        while rows := self._rows(query, *last):
            yield from ((text, np.frombuffer(blob, ENTRY)) for text, _, blob in rows)
            last = rows[-1][:2]

    def phrases(self, ids: Sequence[int]) -> dict[int, tuple[str, int]]:
        """Their texts and counts."""
        return {row[0]: row[1:] for row in self._among("* FROM phrases WHERE id", ids)}

    def label_names(self, ids: Sequence[int]) -> dict[int, str]:
        return dict(self._among("* FROM labels WHERE id", ids))

    def label_ids(self, names: Sequence[str]) -> list[int]:
        return [number for (number,) in self._among("id FROM labels WHERE name", names)]

    def ngrams(self, hashes: Sequence[int]) -> dict[int, int]:
        return dict(self._among("* FROM ngrams WHERE hash", hashes))

    def spellings(self, forms: Sequence[str]) -> dict[str, str]:
        return dict(self._among("* FROM spellings WHERE form", forms))

    def _among(self, query: str, values: Sequence[Any]) -> list[Any]:
        return self._rows(f"SELECT {query} IN (SELECT value FROM json_each(?))", json.dumps(values))

    def _rows(self, query: str, *values: Any) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self._path} cannot be read as a paraphrase table: {error}"
            ) from None
