"""Documents in a table that a caller holds: a pandas frame, a Hugging Face data set, or dicts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.files.tables import column_name
from paraext.inputs.entries import Entry
from paraext.inputs.sources import Reader

IF_TWICE = (
    "if each row is one sentence, pass read_corpus(table, lines=True), sorted by document; "
    "if a frame's index repeats, reset it"
)


def is_instance_of(value: object, package: str, *names: str) -> bool:
    """Tell whether the value is of one of the package's named classes, without importing it."""
    kinds = type(value).__mro__
    return any(
        kind.__name__ in names and kind.__module__.split(".")[0] == package for kind in kinds
    )


def is_table(value: object) -> bool:
    """Tell whether the value is a frame, a data set, a list of dicts or a dict of columns."""
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(row, Mapping) for row in value)
    if isinstance(value, Mapping):
        return _are_columns(value)
    is_data_set = is_instance_of(value, "datasets", "Dataset", "IterableDataset")
    return is_data_set or is_instance_of(value, "pandas", "DataFrame")


def _are_columns(mapping: Mapping[Any, Any]) -> bool:
    """Tell whether a dict holds columns, as a slice of a data set does.

    Any other dict holds documents by name.
    """
    names = {column_name(str(key)) for key in mapping}
    if not (names & {"text", "sentences"} and names & {"doc", "document", "group", "id"}):
        return False
    sizes = {len(column) if isinstance(column, list) else None for column in mapping.values()}
    return len(sizes) == 1 and None not in sizes


def table_entries(table: Any, reader: Reader) -> Iterator[Entry]:
    """Yield a table's documents. Without a column of names, the rows are named by their index."""
    doc = column_name(reader.doc_column)
    text = column_name(reader.text_column)
    group = reader.group_column and column_name(reader.group_column)
    reader = replace(reader, doc_column=doc, text_column=text, group_column=group)
    records = _to_records(_indexed_rows(table), reader)
    if reader.lines:
        records = _join_rows(records, reader)
    return (entry._replace(if_twice=IF_TWICE) for entry in reader.entries(records))


def _indexed_rows(table: Any) -> Iterable[tuple[object, Mapping[Any, Any]]]:
    if isinstance(table, Mapping):
        rows = zip(*table.values(), strict=True)
        return enumerate(dict(zip(table, row, strict=True)) for row in rows)
    if isinstance(table, list | tuple):
        return enumerate(table)
    if not is_instance_of(table, "pandas", "DataFrame"):
        return enumerate(table.with_format(None))
    if table.columns.has_duplicates:
        raise InputError("two columns of the table have the same name")
    with_nones = table.astype(object).where(table.notna(), None)
    return zip(table.index, with_nones.to_dict("records"), strict=True)


def _to_records(
    rows: Iterable[tuple[object, Mapping[Any, Any]]], reader: Reader
) -> Iterator[tuple[str, Record]]:
    """Turn each row that is not empty into a record, after its place."""
    for index, row in rows:
        record = {column_name(str(key)): _to_python(value) for key, value in row.items()}
        if reader.text_column not in record and "sentences" not in record:
            raise InputError(
                f"the table has no column {reader.text_column} or sentences, only "
                f"{', '.join(record):.200}; a row is a document, and "
                "read_corpus(table, text_column=..., doc_column=...) names other columns"
            )
        if reader.doc_column == "doc":
            name = record.get("document", None if reader.lines else str(index))
            record.setdefault("doc", name)
        if any(cell is not None for cell in row.values()):
            if record.get(reader.text_column) is None:
                record[reader.text_column] = ""
            yield f"row {index}", record


def _to_python(value: object) -> object:
    """Convert NumPy's arrays and numbers to Python's, and whole floats to integers."""
    if isinstance(value, np.ndarray | list):
        return list(map(_to_python, value))
    if isinstance(value, np.generic):
        value = value.item()
    # A column of whole numbers turns into floats where it has a gap.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _join_rows(rows: Iterable[tuple[str, Record]], reader: Reader) -> Iterator[tuple[str, Record]]:
    """Join the adjacent rows of each document into one record, as its sentences."""
    keys = reader.group_column or "group", reader.doc_column
    for _, adjacent in groupby(rows, lambda row: [row[1].get(key) for key in keys]):
        document_rows = list(adjacent)
        where, first = document_rows[0]
        cells = (record[reader.text_column] for _, record in document_rows)
        yield where, first | {"sentences": [cell for cell in cells if cell != ""]}
