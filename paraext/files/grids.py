"""The cells of XLSX and Parquet files, as the text that a CSV file would have."""

import glob
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import chain
from pathlib import Path

from paraext.base.errors import InputError
from paraext.files.binary import blamed, check_unpacked, opened, zipped
from paraext.files.reading import place

Grid = tuple[str, Iterator[list[str]]]  # The place of a sheet, and its rows.
Wanted = Callable[[str], bool]  # Whether a column of this name is read.
OFFLINE = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}


def xlsx_grids(path: Path, wanted: Wanted) -> Iterator[Grid]:
    """The sheets that are not hidden."""
    with zipped(path, "XLSX") as file, file.open("rb") as raw:
        from openpyxl import load_workbook
        from openpyxl.utils.escape import unescape

        with warnings.catch_warnings(action="ignore"):  # Of styles that it would not save.
            book = load_workbook(raw, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # Some programs state them wrongly.
            rows = _texts(path, file, "XLSX", sheet.iter_rows(values_only=True))
            name = place(path) + f"[{sheet.title}]" * (len(sheets) > 1)
            yield name, ([cell and unescape(cell) for cell in row] for row in rows)


def parquet_grids(path: Path, wanted: Wanted) -> Iterator[Grid]:
    """The names of the columns are its first row."""
    import duckdb

    with opened(path, "Parquet") as file, duckdb.connect(config={**OFFLINE}) as database:
        with file.open("rb") as raw:
            if raw.read(4) == b"PARE":
                raise InputError(f"{place(path)} is encrypted; save a copy without a key")
        name = glob.escape(str(file.resolve()))
        sizes = "SELECT sum(total_uncompressed_size) FROM parquet_metadata(?)"
        check_unpacked(path, file, database.execute(sizes, [name]).fetchall()[0][0] or 0)
        source = "FROM read_parquet(?, hive_partitioning = false, binary_as_string = true)"
        columns, chosen = database.execute(f"DESCRIBE {source}", [name]).fetchall(), []
        for number, (column, kind, *_) in enumerate(columns, 1):
            nested = kind.endswith("]") or kind.startswith(("STRUCT", "MAP"))
            if nested and wanted(column):
                raise InputError(
                    f"{place(path)}: the column {column!r} holds lists or records, not text; "
                    'lists of sentences go under "sentences" in JSON Lines'
                )
            cast = "" if kind in ("DOUBLE", "FLOAT", "BOOLEAN", "TIMESTAMP") else "::VARCHAR"
            chosen.append("NULL" if nested else f"#{number}{cast}")
        found = database.execute(f"SELECT {', '.join(chosen)} {source}", [name])
        rows = chain([[column for column, *_ in columns]], iter(found.fetchone, None))
        yield place(path), _texts(path, file, "Parquet", rows)


def _texts(
    path: Path, file: Path, kind: str, rows: Iterable[Sequence[object]]
) -> Iterator[list[str]]:
    """Both formats store a repeated text once, so what comes out is measured too."""
    size = 0
    with blamed(path, kind):
        for row in rows:
            cells = list(map(_text, row))
            size += 1 + len(cells) + sum(map(len, cells))
            check_unpacked(path, file, size)
            yield cells


def _text(value: object) -> str:
    match value:
        case str():
            return value.replace("\r\n", "\n").replace("\r", "\n")
        case bool():
            return str(value).upper()
        case float():
            return "" if value != value else str(value).removesuffix(".0")
        case datetime() if value.time() == time():
            return str(value.date())
    return "" if value is None else str(value)


# By the name of the format, which is also its extension.
GRIDS = {"xlsx": xlsx_grids, "parquet": parquet_grids}
