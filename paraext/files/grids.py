"""The cells of XLSX and Parquet files, as the text that a CSV file would have."""

import glob
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from datetime import datetime, time
from itertools import chain
from pathlib import Path
from typing import Any

from paraext.base.errors import InputError
from paraext.base.process import is_dedicated_process
from paraext.files.binary import as_checked_zip, as_plain_file, check_unpacked, name_file_in_errors
from paraext.files.reading import place

Grid = tuple[str, Iterator[list[str]]]  # The place of a sheet, and its rows.
Wanted = Callable[[str], bool]  # Whether a column of this name is read.
NO_VALUE = "\0formula"  # No cell can hold this.
OFFLINE = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}


def xlsx_grids(path: Path, wanted: Wanted) -> Iterator[Grid]:
    """Yield the sheets that are not hidden."""
    with as_checked_zip(path, "XLSX") as file, file.open("rb") as raw:
        from openpyxl import load_workbook
        from openpyxl.utils.escape import unescape

        # openpyxl warns of styles that it would not save. The filters are the whole process's, so
        # a host program's are left alone.
        with warnings.catch_warnings(action="ignore") if is_dedicated_process() else nullcontext():
            book, with_formulas = (
                load_workbook(raw, read_only=True, data_only=data_only, keep_links=False)
                for data_only in (True, False)
            )
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            rows = _text_rows(path, file, "XLSX", _values(sheet, with_formulas[sheet.title]))
            name = place(path)
            if len(sheets) > 1:
                name += f"[{sheet.title}]"
            yield name, ([cell and unescape(cell) for cell in row] for row in rows)


def _values(sheet: Any, with_formulas: Any) -> Iterator[list[object]]:
    """Yield the values in each row of a sheet, and NO_VALUE for a formula that has none stored."""
    for version in sheet, with_formulas:
        version.reset_dimensions()  # Some programs state them wrongly.
    for cells, sources in zip(sheet.iter_rows(), with_formulas.iter_rows(), strict=True):
        yield [
            NO_VALUE
            if (cell.value, cell.data_type, source.data_type) == (None, "n", "f")
            else cell.value
            for cell, source in zip(cells, sources, strict=True)
        ]


def parquet_grids(path: Path, wanted: Wanted) -> Iterator[Grid]:
    """Yield the file's one table, with the names of the columns as its first row."""
    import duckdb

    with as_plain_file(path, "Parquet") as file, duckdb.connect(config={**OFFLINE}) as database:
        with file.open("rb") as raw:
            if raw.read(4) == b"PARE":
                raise InputError(f"{place(path)} is encrypted; save a copy without a key")
        pattern = glob.escape(str(file.resolve()))
        size_query = "SELECT sum(total_uncompressed_size) FROM parquet_metadata(?)"
        unpacked_size = database.execute(size_query, [pattern]).fetchall()[0][0] or 0
        check_unpacked(path, file.stat().st_size, unpacked_size)
        source = "FROM read_parquet(?, hive_partitioning = false, binary_as_string = true)"
        description = database.execute(f"DESCRIBE {source}", [pattern]).fetchall()
        columns = [row[0] for row in description]
        kinds = [row[1] for row in description]
        expressions = []
        for number, (column, kind) in enumerate(zip(columns, kinds, strict=True), 1):
            nested = kind.endswith("]") or kind.startswith(("STRUCT", "MAP"))
            if nested and wanted(column):
                raise InputError(
                    f"{place(path)}: the column {column!r} holds lists or records, not text; "
                    'lists of sentences go under "sentences" in JSON Lines'
                )
            cast = "" if kind in ("DOUBLE", "FLOAT", "BOOLEAN", "TIMESTAMP") else "::VARCHAR"
            expressions.append(f"#{number}{cast}" if wanted(column) else "NULL")
        cursor = database.execute(f"SELECT {', '.join(expressions)} {source}", [pattern])
        rows = chain([columns], iter(cursor.fetchone, None))
        yield place(path), _text_rows(path, file, "Parquet", rows)


def _text_rows(
    path: Path, file: Path, kind: str, rows: Iterable[Sequence[object]]
) -> Iterator[list[str]]:
    """Yield each row's cells as text, within the limit on unpacked size.

    Both formats store a repeated text once, so what comes out is measured too.
    """
    size, packed = 0, file.stat().st_size
    with name_file_in_errors(path, kind):
        for row in rows:
            cells = list(map(_cell_text, row))
            size += 1 + len(cells) + sum(map(len, cells))
            check_unpacked(path, packed, size)
            yield cells


def _cell_text(value: object) -> str:
    match value:
        case str():
            return value.replace("\r\n", "\n").replace("\r", "\n")
        case bool():
            return str(value).upper()
        case float():
            return "" if value != value else str(value).removesuffix(".0")  # NaN is an empty cell.
        case datetime() if value.time() == time():
            return str(value.date())
    return "" if value is None else str(value)


# By the name of the format, which is also its extension.
GRIDS = {"xlsx": xlsx_grids, "parquet": parquet_grids}
