"""Links and fragments as rows, and fragments as a list of distinct phrase pairs."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import starmap
from typing import Any, NamedTuple

from paraext.files.reading import Record
from paraext.files.tables import Cell
from paraext.model.frames import columns_of, row_of
from paraext.model.results import Relation, turned
from paraext.text.tokens import forms_of, text_of


class PhrasePair(NamedTuple):
    """Two phrases, with the `label`, `score` and `relation` of their best instance."""

    phrase: str
    paraphrase: str
    label: str
    instances: int
    score: float
    relation: Relation | None


def unwrapped(text: str) -> str:
    """Join the lines of a text with spaces."""
    return " ".join(filter(None, map(str.strip, text.splitlines())))


def pair_rows(
    kind: str, records: Iterable[Record], shown: Callable[[str], str]
) -> tuple[list[str], Iterator[list[Cell]]]:
    """Make the header and the rows of a sheet, with each text as `shown` gives it.

    A segment's indices become its first and last, since a sheet would take "3-4" for a date.
    """
    header = [name for column in columns_of(kind) for name in _names(column)]
    rows = (row_of(kind, record) for record in records)
    return header, ([cell for value in row for cell in _cells(value, shown)] for row in rows)


def _names(column: str) -> list[str]:
    side = column.removeprefix("sentences_")
    return [column] if side == column else [f"first_{side}", f"last_{side}"]


def _cells(value: Any, shown: Callable[[str], str]) -> list[Cell]:
    if isinstance(value, list):
        return [value[0], value[-1]]
    return [shown(value) if isinstance(value, str) else value]


def distinct_phrases(fragments: Iterable[Record]) -> Iterator[PhrasePair]:
    """Yield each pair once, whatever its case and direction, the commonest first."""
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE pairs (a, b, label, score, relation)")
        database.executemany("INSERT INTO pairs VALUES (?, ?, ?, ?, ?)", map(_row, fragments))
        yield from starmap(
            PhrasePair,
            database.execute(
                "SELECT a, b, label, count(*), max(score), relation FROM pairs WHERE a != b"
                " GROUP BY a, b ORDER BY 4 DESC, 5 DESC, a, b"
            ),
        )


def _row(fragment: Record) -> tuple[str, str, str, float, Relation | None]:
    a, b = (text_of(forms_of(fragment[side]["text"])) for side in "ab")
    relation = fragment.get("relation") if a <= b else turned(fragment.get("relation"))
    return min(a, b), max(a, b), fragment["label"], fragment["score"], relation
