"""Links and fragments as rows, and fragments as a list of distinct phrase pairs."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import IO

from paraext.files.reading import Record
from paraext.files.tables import write_table
from paraext.model.frames import COLUMNS, row_of
from paraext.text.tokens import forms_of, text_of


def write_pairs(file: IO[str], kind: str, records: Iterable[Record], separator: str) -> None:
    write_table(file, COLUMNS[kind], (row_of(kind, own) for own in records), separator=separator)


def distinct_phrases(fragments: Iterable[Record]) -> Iterator[tuple[str, str, str, int, float]]:
    """Each pair once, whatever its case and direction, the commonest first: the two phrases,
    and the label of the best instance, their count and that best score."""
    rows = (
        (*sorted(text_of(forms_of(own[side]["text"])) for side in "ab"), own["label"], own["score"])
        for own in fragments
    )
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE pairs (a, b, label, score)")
        database.executemany("INSERT INTO pairs VALUES (?, ?, ?, ?)", rows)
        yield from database.execute(
            "SELECT a, b, label, count(*), max(score) FROM pairs WHERE a != b"
            " GROUP BY a, b ORDER BY 4 DESC, 5 DESC, a, b"
        )
