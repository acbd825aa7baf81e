"""Rows as Parquet and XLSX, where text is text without a guard."""

import io
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import IO

import msgspec

from paraext.base.errors import InputError, ModelError
from paraext.files.tables import Cell

Rows = Iterable[Sequence[Cell]]
# By a column's name without its side. The others are text.
TYPES = dict.fromkeys(["sentence", "start", "end", "first", "last", "count"], "BIGINT")
TYPES |= dict.fromkeys(["score", "meaning", "wording", "covered"], "DOUBLE")
WIDE, WIDTH = ("text", "resolved", "missing", "examples"), 60


def write_parquet(path: Path, header: list[str], rows: Rows) -> None:
    """Write rows as Parquet, with typed columns."""
    import duckdb

    columns = {name: TYPES.get(name.partition("_")[0], "VARCHAR") for name in header}
    with tempfile.TemporaryDirectory() as folder, duckdb.connect(config={"threads": 1}) as database:
        lines, made = Path(folder, "rows.jsonl"), Path(folder, "rows.parquet")
        longest = 1 << 24
        with lines.open("wb") as file:
            for row in rows:
                size = file.write(msgspec.json.encode(dict(zip(header, row, strict=True))) + b"\n")
                longest = max(longest, size)
        read = database.read_json(
            str(lines), columns=columns, format="newline_delimited", maximum_object_size=longest
        )
        try:
            read.write_parquet(str(made))
        except duckdb.IOException as error:
            raise OSError(str(error)) from None
        shutil.copyfile(made, path)


def write_xlsx(path: Path, header: list[str], rows: Rows) -> None:
    """Write rows as a workbook with one sheet."""
    try:
        from xlsxwriter.exceptions import FileCreateError
    except ImportError:
        raise ModelError("XLSX needs XlsxWriter: pip install 'paraext[formats]'") from None
    with tempfile.TemporaryDirectory() as folder, path.open("wb") as file:
        packed = io.BytesIO()  # An archive that a full disk has cut short fails again as it goes.
        try:
            _write_workbook(packed, folder, header, rows)
        except FileCreateError as error:
            raise error.args[0] from None
        file.write(packed.getbuffer())


def _write_workbook(file: IO[bytes], folder: str, header: list[str], rows: Rows) -> None:
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True, "use_zip64": True, "tmpdir": folder}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # For the same bytes each time.
        sheet, wrapped = book.add_worksheet("pairs"), book.add_format({"text_wrap": True})
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(header):
            if name.startswith(WIDE):
                sheet.set_column(column, column, WIDTH, wrapped)
        for number, row in enumerate(chain([header], rows)):
            for column, cell in enumerate(row):
                write = sheet.write_string if isinstance(cell, str) else sheet.write
                if write(number, column, cell):
                    raise InputError(
                        f"row {number + 1:,} is more than a sheet holds (1,048,576 rows, and "
                        "32,767 characters in a cell); export as csv or parquet"
                    )
