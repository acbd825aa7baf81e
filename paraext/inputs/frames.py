"""Documents in a table that a caller holds: a pandas frame, a Hugging Face data set, or dicts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.files.tables import column_name
from paraext.inputs.sources import Entry, Reader

IF_TWICE = (
    "if each row is one sentence, pass read_corpus(table, lines=True), sorted by document; "
    "if a frame's index repeats, reset it"
)


def is_of(value: object, package: str, *names: str) -> bool:
    """`isinstance`, without importing the package."""
    kinds = type(value).__mro__
    return any(own.__name__ in names and own.__module__.split(".")[0] == package for own in kinds)


def is_table(value: object) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(own, Mapping) for own in value)
    if isinstance(value, Mapping):
        return _are_columns(value)
    is_data_set = is_of(value, "datasets", "Dataset", "IterableDataset")
    return is_data_set or is_of(value, "pandas", "DataFrame")


def _are_columns(given: Mapping[Any, Any]) -> bool:
    """As a slice of a data set has them. Any other dict holds documents by name."""
    names = {column_name(str(key)) for key in given}
    named = names & {"text", "sentences"} and names & {"doc", "document", "group", "id"}
    sizes = {len(own) if isinstance(own, list) else None for own in given.values()} if named else ()
    return len(sizes) == 1 and None not in sizes


def table_entries(table: Any, reader: Reader) -> Iterator[Entry]:
    """Without a column of names, the rows are named by their index."""
    doc, text = column_name(reader.doc_column), column_name(reader.text_column)
    group = reader.group_column and column_name(reader.group_column)
    own = replace(reader, doc_column=doc, text_column=text, group_column=group)
    rows = _checked(_rows(table), own)
    entries = own.entries(_joined(rows, own) if reader.lines else rows)
    return (entry._replace(if_twice=IF_TWICE) for entry in entries)


def _rows(table: Any) -> Iterable[tuple[object, Mapping[Any, Any]]]:
    if isinstance(table, Mapping):
        rows = zip(*table.values(), strict=True)
        return enumerate(dict(zip(table, row, strict=True)) for row in rows)
    if isinstance(table, list | tuple):
        return enumerate(table)
    if not is_of(table, "pandas", "DataFrame"):
        return enumerate(table.with_format(None))
    if table.columns.has_duplicates:
        raise InputError("two columns of the table have the same name")
    whole = table.astype(object).where(table.notna(), None)
    return zip(table.index, whole.to_dict("records"), strict=True)


def _checked(
    rows: Iterable[tuple[object, Mapping[Any, Any]]], reader: Reader
) -> Iterator[tuple[str, Record]]:
    for index, row in rows:
        record = {column_name(str(key)): _plain(value) for key, value in row.items()}
        if reader.text_column not in record and "sentences" not in record:
            raise InputError(
                f"the table has no column {reader.text_column} or sentences, only "
                f"{', '.join(record):.200}; a row is a document, and "
                "read_corpus(table, text_column=..., doc_column=...) names other columns"
            )
        if reader.doc_column == "doc":
            named = record.get("document", None if reader.lines else str(index))
            record.setdefault("doc", named)
        if any(own is not None for own in row.values()):
            blank = record.get(reader.text_column) is None
            yield f"row {index}", record | ({reader.text_column: ""} if blank else {})


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | list):
        return list(map(_plain, value))
    # A column of whole numbers turns into floats where it has a gap.
    value = value.item() if isinstance(value, np.generic) else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _joined(rows: Iterable[tuple[str, Record]], reader: Reader) -> Iterator[tuple[str, Record]]:
    keys = reader.group_column or "group", reader.doc_column
    for _, run in groupby(rows, lambda own: [own[1].get(key) for key in keys]):
        (where, first), *rest = run
        cells = (record[reader.text_column] for record in (first, *(own for _, own in rest)))
        yield where, first | {"sentences": [own for own in cells if own != ""]}
