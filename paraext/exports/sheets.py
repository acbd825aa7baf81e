"""Links and fragments as rows, and fragments as a list of distinct phrase pairs."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import starmap
from typing import IO, Any, NamedTuple

from paraext.files.reading import Record
from paraext.files.tables import write_table
from paraext.model.frames import columns_of, row_of
from paraext.model.results import Relation, turned
from paraext.text.tokens import forms_of, text_of


class Phrases(NamedTuple):
    """`label`, `score` and `relation` are those of the best instance."""

    phrase: str
    paraphrase: str
    label: str
    instances: int
    score: float
    relation: Relation | None


def write_pairs(
    file: IO[str], kind: str, records: Iterable[Record], separator: str, *, verdicts: bool
) -> None:
    rows = (list(map(_cell, row_of(kind, own, verdicts=verdicts))) for own in records)
    write_table(file, columns_of(kind, verdicts=verdicts), rows, separator=separator)


def _cell(value: Any) -> Any:
    """A segment's indices have spaces between them: "3-4" would become a date."""
    if not isinstance(value, list):
        return value
    return value[0] if len(value) == 1 else " ".join(map(str, value))


def distinct_phrases(fragments: Iterable[Record]) -> Iterator[Phrases]:
    """Each pair once, whatever its case and direction, the commonest first."""
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE pairs (a, b, label, score, relation)")
        database.executemany("INSERT INTO pairs VALUES (?, ?, ?, ?, ?)", map(_row, fragments))
        yield from starmap(
            Phrases,
            database.execute(
                "SELECT a, b, label, count(*), max(score), relation FROM pairs WHERE a != b"
                " GROUP BY a, b ORDER BY 4 DESC, 5 DESC, a, b"
            ),
        )


def _row(fragment: Record) -> tuple[str, str, str, float, Relation | None]:
    a, b = (text_of(forms_of(fragment[side]["text"])) for side in "ab")
    relation = fragment.get("relation") if a <= b else turned(fragment.get("relation"))
    return min(a, b), max(a, b), fragment["label"], fragment["score"], relation
