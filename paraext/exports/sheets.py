"""Records as the rows of a sheet."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from paraext.files.reading import Record
from paraext.files.tables import Cell
from paraext.model.frames import columns_of, row_of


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
