"""Tables: reading what people and spreadsheets save, and writing what a spreadsheet opens."""

import csv
import importlib.util
import io
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, product
from pathlib import Path
from types import ModuleType
from typing import IO, NamedTuple

from paraext.base.errors import InputError
from paraext.files.grids import GRIDS, NO_VALUE, Grid
from paraext.files.reading import place, read_lines, without_gz

log = logging.getLogger("paraext")
Row = dict[str, str]
Cell = str | int | float | None

SEPARATORS = ",;\t"
OTHER_SEPARATORS = "|"  # Recognised only to be named in an error.
TITLE_LINES = 50  # The header is looked for among so many lines.
LONGEST_CELL = 2**31 - 1

FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# What a spreadsheet would store as a number, date, time or truth value, and save in another form.
VALUE = re.compile(
    r"true|false|(?=.*\d)"
    r"(?:[\d\W]|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|(?<=[\d ])(?:[ap]m?|[et]))++",
    re.IGNORECASE,
)


def _load_private_csv() -> ModuleType:
    """Load a second instance of the parser behind `csv`, and let it read long cells.

    Each instance has a field size limit and an `Error` class of its own, so the limit that the
    host program sees in `csv` is never touched.
    """
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(LONGEST_CELL)
    return module


_PRIVATE_CSV = _load_private_csv()


class Header(NamedTuple):
    """A table's header: its place, its cells as written, and the columns that they name."""

    where: str
    cells: list[str]
    names: list[str]


Table = tuple[Header, Iterator[tuple[str, list[str]]]]


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    encoding: str = "utf-8",
    aliases: Mapping[str, str] | None = None,
    kind: str | None = None,
    advice: Callable[[list[str]], str] = lambda missing: "",
    unread: Callable[[list[str], list[str]], None] = lambda absent, others: None,
) -> Iterator[tuple[str, Row]]:
    """Yield each row that is not blank: the place where it starts, and its cells' exact text.

    The file is CSV or TSV, unless its extension or `kind` is one of GRIDS. The header is the first
    line that has the required columns, and sets the separator. Name columns in lower case with
    underscores: "Doc A" is "doc_a". An optional column that the file lacks is absent from the
    rows, and cells missing at the end of a row are empty. `advice` adds to the error about missing
    columns, and `unread` is told the optional ones that are absent, and the file's other ones.
    """
    wanted = [*required, *optional]
    schema = _Schema(required, aliases or {}, advice)
    if read_grids := GRIDS.get(kind or without_gz(path).suffix.lower()[1:]):
        grids = read_grids(path, lambda cell: column_name(cell) in {*wanted, *schema.aliases})
        tables = _read_sheets(path, grids, schema)
    else:
        tables = iter([_read_delimited(path, encoding, schema)])
    for header, rows in tables:
        columns = {name: header.names.index(name) for name in wanted if name in header.names}
        absent = [name for name in optional if name not in columns]
        unread(absent, [name for name in header.names if name and name not in columns])
        for name in columns:
            if header.names.count(name) > 1:
                raise InputError(f"{header.where}: there are two columns named {name!r}")
        titles = list(map(column_name, header.cells))
        for where, cells in rows:
            cells += [""] * (len(header.names) - len(cells))
            if unstored := [name for name, index in columns.items() if cells[index] == NO_VALUE]:
                raise InputError(
                    f"{where}: the {unstored[0]} is a formula with no stored value; open the file "
                    "in a spreadsheet program and save it again"
                )
            repeated_header = all(column_name(cells[k]) == titles[k] for k in columns.values())
            if any(cell.strip() for cell in cells if cell != NO_VALUE) and not repeated_header:
                yield where, {name: cells[index] for name, index in columns.items()}


class _Schema(NamedTuple):
    """The columns that a table must have, by which its header is found."""

    required: Sequence[str]
    aliases: Mapping[str, str]
    advice: Callable[[list[str]], str]

    def header(self, where: str, cells: list[str]) -> Header:
        return Header(where, cells, _column_names(cells, self.aliases))

    def missing(self, header: Header) -> list[str]:
        return [name for name in self.required if name not in header.names]

    def best(self, headers: list[Header]) -> int:
        """Return the index of the first header that lacks the fewest columns."""
        return min(range(len(headers)), key=lambda index: len(self.missing(headers[index])))

    def check(self, path: Path, header: Header, separator_hint: str = "") -> None:
        """Raise InputError if the header lacks a required column."""
        if not (missing := self.missing(header)):
            return
        advice = self.advice(missing)
        if advice:
            advice = f"; {advice}"
        if len(missing) < len(self.required):
            raise InputError(f"{header.where}: the header lacks {', '.join(missing)}{advice}")
        expected = f"expected the columns {', '.join(self.required)}"
        raise InputError(f"{place(path)}: no header; {expected}{separator_hint}{advice}")


def _read_delimited(path: Path, encoding: str, schema: _Schema) -> Table:
    """Find the header and the separator of a CSV or TSV file, and return the header and rows."""
    lines = read_lines(path, encoding)
    top = list(islice(lines, TITLE_LINES)) or [""]
    candidates = list(product(range(1, len(top) + 1), SEPARATORS + OTHER_SEPARATORS))
    headers = [
        schema.header(place(path, number), _split_line(top[number - 1], separator))
        for number, separator in candidates
    ]
    best = schema.best(headers)
    header = headers[best]
    header_number, separator = candidates[best]
    if separator in OTHER_SEPARATORS and not schema.missing(header):
        raise InputError(
            f"{header.where}: columns are separated by commas, semicolons or tabs, "
            f"not by {separator!r}"
        )
    schema.check(path, header, ", separated by commas, semicolons or tabs")

    def checked_rows() -> Iterator[tuple[str, list[str]]]:
        size = len(header.cells)
        body = chain(top[header_number:], lines)
        for where, cells in _read_rows(
            path, body, top[header_number - 1], separator, header_number
        ):
            if any(cell.strip() for cell in cells[size:]):
                raise InputError(
                    f"{where}: the row has {len(cells)} cells but the header has {size}; "
                    f"put double quotes around text that holds {separator!r}"
                )
            yield where, cells

    return header, checked_rows()


def _read_sheets(path: Path, grids: Iterator[Grid], schema: _Schema) -> Iterator[Table]:
    """Yield every sheet that has the header, and warn of the others."""
    incomplete = [schema.header(place(path), [])]  # The first stands for a file with no rows.
    any_read = False
    for name, grid in grids:
        rows = ((f"{name}:{number}", cells) for number, cells in enumerate(grid, 1))
        top = list(islice(rows, TITLE_LINES))
        if not any(any(cells) for _, cells in top):
            continue
        headers = [schema.header(*row) for row in top]
        best = schema.best(headers)
        header = headers[best]
        if schema.missing(header):
            incomplete.append(header)
        else:
            any_read = True
            yield header, chain(top[best + 1 :], rows)
    if not any_read:
        schema.check(path, incomplete[schema.best(incomplete)])
    for header in incomplete[1:]:
        sheet = header.where.rpartition(":")[0]
        missing = ", ".join(schema.missing(header))
        log.warning("%s is not read, as it has no column %s", sheet, missing)


def _column_names(cells: list[str], aliases: Mapping[str, str]) -> list[str]:
    """Name the columns. An alias stands for its column only where the header lacks that."""
    names = list(map(column_name, cells))
    return [name if aliases.get(name, name) in names else aliases[name] for name in names]


def _split_line(line: str, separator: str) -> list[str]:
    rows: Iterator[list[str]] = _PRIVATE_CSV.reader(
        [line], delimiter=separator, skipinitialspace=True
    )
    return next(rows, [])


def column_name(cell: str) -> str:
    """Normalise a column's title: "Doc A" becomes "doc_a"."""
    return re.sub(r"[\s_-]+", "_", cell.strip().lower())


def _read_rows(
    path: Path, lines: Iterator[str], header: str, separator: str, lines_above: int
) -> Iterator[tuple[str, list[str]]]:
    """Yield the cells of each row below the header, after the place where the row starts.

    Many TSV files know no quoting, so there a line with stray quotes is taken as it stands.
    """
    row_lines: list[str] = []

    def record_lines() -> Iterator[str]:
        for line in lines:
            row_lines.append(line)
            yield line

    spaced = f"{separator} " in header
    tabs = header.count("\t") if separator == "\t" else -1  # No line has -1.
    reader = _PRIVATE_CSV.reader(
        record_lines(), delimiter=separator, skipinitialspace=spaced, strict=True
    )
    while True:
        where = place(path, lines_above + reader.line_num + 1)
        row_lines.clear()
        try:
            cells = next(reader, None)
            if cells is None:
                return
        except _PRIVATE_CSV.Error:
            cells = None
        if all(line.count("\t") == tabs for line in row_lines) and (
            not cells or len(row_lines) > 1
        ):
            first = lines_above + reader.line_num - len(row_lines) + 1
            for number, line in enumerate(row_lines, first):
                yield place(path, number), line.removesuffix("\n").split("\t")
        elif cells is None:
            raise InputError(
                f"{where}: a quote is not closed at the end of its cell; "
                'put the whole cell in double quotes, and write each " inside it as ""'
            )
        else:
            yield where, cells


def write_table(
    file: IO[str], header: Sequence[str], rows: Iterable[Sequence[Cell]], *, separator: str = ","
) -> None:
    """Write CSV or TSV. Strings are guarded, so that they stay text; numbers stay as they are."""
    for row in chain([header], rows):
        # The csv module quotes only the line breaks of its own terminator, which is CR LF.
        line = io.StringIO()
        cells = [guard_cell(cell) if isinstance(cell, str) else cell for cell in row]
        csv.writer(line, delimiter=separator).writerow(cells)
        file.write(line.getvalue().removesuffix("\r\n").replace("\0", "\ufffd") + "\n")


def guard_cell(text: str) -> str:
    """Put an apostrophe in front if a spreadsheet would run the text or turn it into a value.

    >>> [guard_cell(text) for text in ("=1+1", "007", "Mar-1", "7 dwarfs")]
    ["'=1+1", "'007", "'Mar-1", '7 dwarfs']
    """
    return "'" + text if _needs_guard(text) else text


def unguard_cell(cell: str) -> str:
    """Undo `guard_cell`, for reading back a table that paraext wrote."""
    return cell.removeprefix("'") if _needs_guard(cell) else cell


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'")
    return bool(FORMULA.match(bare) or VALUE.fullmatch(bare.strip()))
