"""The table's file: one SQLite database, whose `user_version` is the format's version."""

import json
import operator
import os
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import Any, TypedDict
from urllib.parse import quote

import msgspec
import numpy as np

from paraext.base.errors import InputError
from paraext.files.reading import Record, place
from paraext.files.writing import replacing
from paraext.text.tokens import BEFORE_NOT, forms_of, text_of

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"pxpt")
# A phrase's entries are one blob of these, the likeliest first, so a lookup reads one row.
ENTRY = np.dtype(
    [("paraphrase", "<i4"), ("label", "<i4"), ("probability", "<f4"), ("support", "<f4")]
)
SCHEMA = f"""
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    PRAGMA journal_mode = OFF;
    CREATE TABLE about (json TEXT);
    CREATE TABLE phrases (id INTEGER PRIMARY KEY, text TEXT, count INTEGER);
    CREATE TABLE entries (phrase INTEGER PRIMARY KEY, entries BLOB);
    CREATE TABLE labels (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE ngrams (hash INTEGER PRIMARY KEY, count INTEGER);
    CREATE TABLE spellings (form TEXT PRIMARY KEY, spelling TEXT) WITHOUT ROWID;
"""
# Only a table with slots has this. The best supported rule comes first.
RULES_SCHEMA = """
    CREATE TABLE rules (phrase TEXT, paraphrase TEXT, label TEXT, score REAL, support REAL);
    CREATE INDEX rules_by_phrase ON rules (phrase);
"""
RuleRow = tuple[str, str, str, float, float]
DAMAGE_ERRORS = LookupError, TypeError, ValueError


class _Settings(TypedDict):
    labels: str
    parser: str | None


class _About(TypedDict):
    settings: _Settings
    corpora: list[Record]
    counts: dict[str, int]


def is_table(path: Path) -> bool:
    """Tell a table by the application's id in SQLite's header, which outlasts most damage."""
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3") and int.from_bytes(header[68:]) == APPLICATION_ID


def file_uri(path: PurePath) -> str:
    r"""Make the URI by which SQLite opens a path.

    SQLite takes no host in a URI, so that of a Windows share is part of the path.

    >>> from pathlib import PureWindowsPath
    >>> [file_uri(PureWindowsPath(path)) for path in (r"\\host\share\a b.db", r"C:\50%?.db")]
    ['file:////host/share/a%20b.db', 'file:///C:/50%25%3F.db']
    """
    text = quote(os.fsencode(path.as_posix()), "/:")
    return f"file://{'' if text.startswith('/') else '/'}{text}"


def _connect(path: Path) -> sqlite3.Connection:
    """Open a table to read. A file whose path is too long for SQLite is read into memory."""
    connect = partial(sqlite3.connect, check_same_thread=False)
    try:
        return connect(f"{file_uri(path.resolve())}?mode=ro&immutable=1", uri=True)
    except sqlite3.OperationalError:
        database = connect(":memory:")
        database.deserialize(path.read_bytes())
        return database


@contextmanager
def creating(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a new table to write. The file appears when it is whole."""
    with (
        replacing(path, is_table) as draft,
        closing(sqlite3.connect(file_uri(draft.resolve()), uri=True)) as database,
    ):
        database.executescript(SCHEMA)
        yield database
        database.execute("CREATE INDEX phrases_by_text ON phrases (text)")
        database.execute("CREATE INDEX labels_by_name ON labels (name)")
        database.commit()


def insert(database: sqlite3.Connection, table: str, width: int, rows: Iterable[Any]) -> None:
    """Insert rows of `width` values. Of rows with the same key, the first stays."""
    database.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * width)})", rows)


class Store:
    """A table's file, read only, for any number of threads."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        self._path = path
        self._lock = threading.Lock()
        self._database = _connect(path)
        self.close = weakref.finalize(self, self._database.close)
        if self._rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise InputError(f"{path} is not a paraphrase table; `paraext pivot build` makes one")
        ((self._format_version,),) = self._rows("PRAGMA user_version")
        if self._format_version > FORMAT_VERSION:
            raise InputError(f"{path} has a newer format than this paraext reads; upgrade it")
        with self._reporting_damage():
            self.about: Record = json.loads(self._rows("SELECT json FROM about")[0][0])
            msgspec.convert(self.about, _About)
            pages = self._rows("PRAGMA page_count")[0][0]
            page_size = self._rows("PRAGMA page_size")[0][0]
            if path.stat().st_size < pages * page_size:
                raise ValueError("it is cut short")

    @property
    def has_labels(self) -> bool:
        """Whether the table was built with syntactic labels."""
        return bool(self.about["settings"]["labels"] != "none")

    def entries(self, text: str) -> tuple[int, np.ndarray]:
        """Return the phrase's count and its entries, an array of ENTRY."""
        query = "SELECT count, entries FROM phrases JOIN entries ON id = phrase WHERE text = ?"
        # Format 1 has "ca" and "wo" as "can" and "will", wherever they stand.
        if self._format_version == 1 and not BEFORE_NOT.keys().isdisjoint(forms_of(text)):
            text = text_of(BEFORE_NOT.get(form, form) for form in forms_of(text))
        with self._reporting_damage():
            count, blob = max(self._rows(query, text), default=(0, b""))
            return operator.index(count), _unpack(blob)

    def all_entries(self) -> Iterator[tuple[str, np.ndarray]]:
        """Yield each phrase with its entries, in the order of the phrases' text."""
        query = """
            SELECT text, id, entries FROM phrases JOIN entries ON id = phrase
            WHERE (text, id) > (?, ?) ORDER BY text, id LIMIT 1000
        """
        last = "", 0
        while rows := self._rows(query, *last):
            with self._reporting_damage():
                batch = [(msgspec.convert(text, str), _unpack(blob)) for text, _, blob in rows]
            yield from batch
            last = rows[-1][:2]

    def phrases(self, ids: Sequence[int]) -> dict[int, tuple[str, int]]:
        """Return each phrase's text and count, by its id."""
        by_id = {row[0]: row[1:] for row in self._select_in("* FROM phrases WHERE id", ids)}
        with self._reporting_damage():
            return msgspec.convert({k: by_id[k] for k in ids}, dict[int, tuple[str, int]])

    def label_names(self, ids: Sequence[int]) -> dict[int, str]:
        by_id = dict(self._select_in("* FROM labels WHERE id", ids))
        with self._reporting_damage():
            return msgspec.convert({k: by_id[k] for k in ids}, dict[int, str])

    def label_ids(self, names: Sequence[str]) -> list[int]:
        """Return the ids of those labels that the table has."""
        return [number for (number,) in self._select_in("id FROM labels WHERE name", names)]

    def ngram_counts(self, hashes: Sequence[int]) -> dict[int, int]:
        """Return the counts of those n-grams that the English text has, by `phrase_hash`."""
        return dict(self._select_in("* FROM ngrams WHERE hash", hashes))

    def spellings(self, forms: Sequence[str]) -> dict[str, str]:
        """Return the spellings of those forms that usually have a capital."""
        return dict(self._select_in("* FROM spellings WHERE form", forms))

    def rules(self, patterns: Sequence[str] | None = None) -> list[RuleRow]:
        """Return the rules for some patterns, or all rules, the best supported first."""
        if "rules" not in self.about["counts"]:
            return []
        if patterns is None:
            rows = self._rows("SELECT rowid, * FROM rules")
        else:
            rows = self._select_in("rowid, * FROM rules WHERE phrase", patterns)
        with self._reporting_damage():
            return msgspec.convert([row[1:] for row in sorted(rows)], list[RuleRow])

    def _select_in(self, query: str, values: Sequence[Any]) -> list[Any]:
        return self._rows(f"SELECT {query} IN (SELECT value FROM json_each(?))", json.dumps(values))

    def _rows(self, query: str, *values: Any) -> list[Any]:
        if not self.close.alive:
            raise InputError(f"{place(self._path)} has been closed")
        with self._reporting_damage(), self._lock:
            return self._database.execute(query, values).fetchall()

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        """Raise an InputError for failures that only a damaged file can cause."""
        try:
            yield
        except InputError:
            raise
        except (sqlite3.DatabaseError, msgspec.ValidationError, *DAMAGE_ERRORS) as error:
            cause = "a row is missing" if isinstance(error, LookupError) else error
            raise InputError(
                f"{place(self._path)} is damaged, and cannot be read as a paraphrase table: {cause}"
            ) from None


def _unpack(blob: bytes) -> np.ndarray:
    entries = np.frombuffer(blob, ENTRY)
    if not (np.isfinite(entries["probability"]) & np.isfinite(entries["support"])).all():
        raise ValueError("a probability is no number")
    return entries
