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
from paraext.files.grids import GRIDS, Grid
from paraext.files.reading import place, read_lines, unzipped

log = logging.getLogger("paraext")
Row = dict[str, str]
Cell = str | int | float | None

SEPARATORS, OTHER_SEPARATORS = ",;\t", "|"
TITLE_LINES = 50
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
    """Each row that is not blank, with the place where it starts and its cells' exact text.

    The file is CSV or TSV, unless its extension or `kind` is one of GRIDS. The header is the first
    line that has the required columns, and sets the separator. Name columns in lower case with
    underscores: "Doc A" is "doc_a". An optional column that the file lacks is absent from the
    rows, and cells missing at the end of a row are empty. `advice` adds to the error about missing
    columns, and `unread` is told the optional ones that are absent, and the file's other ones.
    """
    wanted, columns_of = [*required, *optional], _Columns(required, aliases or {}, advice)
    if grids := GRIDS.get(kind or unzipped(path).suffix.lower()[1:]):
        tables = _sheets(path, grids(path, lambda own: column_name(own) in wanted), columns_of)
    else:
        tables = iter([_separated(path, encoding, columns_of)])
    for (top, spelt, header), rows in tables:
        columns = {name: header.index(name) for name in wanted if name in header}
        absent = [name for name in optional if name not in columns]
        unread(absent, [name for name in header if name and name not in columns])
        for name in columns:
            if header.count(name) > 1:
                raise InputError(f"{top}: there are two columns named {name!r}")
        spelt = list(map(column_name, spelt))
        for where, cells in rows:
            cells += [""] * (len(header) - len(cells))
            repeated_header = all(column_name(cells[k]) == spelt[k] for k in columns.values())
            if any(cell.strip() for cell in cells) and not repeated_header:
                yield where, {name: cells[index] for name, index in columns.items()}


class _Columns(NamedTuple):
    required: Sequence[str]
    aliases: Mapping[str, str]
    advice: Callable[[list[str]], str]

    def header(self, where: str, cells: list[str]) -> Header:
        return Header(where, cells, _names(cells, self.aliases))

    def missing(self, header: Header) -> list[str]:
        return [name for name in self.required if name not in header.names]

    def best(self, headers: list[Header]) -> int:
        return min(range(len(headers)), key=lambda index: len(self.missing(headers[index])))

    def check(self, path: Path, header: Header, separated: str = "") -> None:
        if not (missing := self.missing(header)):
            return
        advice = (own := self.advice(missing)) and f"; {own}"
        if len(missing) < len(self.required):
            raise InputError(f"{header.where}: the header lacks {', '.join(missing)}{advice}")
        expected = f"expected the columns {', '.join(self.required)}"
        raise InputError(f"{place(path)}: no header; {expected}{separated}{advice}")


def _separated(path: Path, encoding: str, columns: _Columns) -> Table:
    lines = read_lines(path, encoding)
    top = list(islice(lines, TITLE_LINES)) or [""]
    tried = list(product(range(1, len(top) + 1), SEPARATORS + OTHER_SEPARATORS))
    headers = [columns.header(place(path, n), _cells(top[n - 1], own)) for n, own in tried]
    (start, separator), header = tried[best := columns.best(headers)], headers[best]
    if separator in OTHER_SEPARATORS and not columns.missing(header):
        raise InputError(
            f"{header.where}: columns are separated by commas, semicolons or tabs, "
            f"not by {separator!r}"
        )
    columns.check(path, header, ", separated by commas, semicolons or tabs")

    def fitting() -> Iterator[tuple[str, list[str]]]:
        size = len(header.cells)
        for where, cells in _rows(
            path, chain(top[start:], lines), top[start - 1], separator, start
        ):
            if any(cell.strip() for cell in cells[size:]):
                raise InputError(
                    f"{where}: the row has {len(cells)} cells but the header has {size}; "
                    f"put double quotes around text that holds {separator!r}"
                )
            yield where, cells

    return header, fitting()


def _sheets(path: Path, grids: Iterator[Grid], columns: _Columns) -> Iterator[Table]:
    """Every sheet that has the header."""
    others, found = [columns.header(place(path), [])], False
    for name, grid in grids:
        rows = ((f"{name}:{number}", cells) for number, cells in enumerate(grid, 1))
        top = list(islice(rows, TITLE_LINES))
        if not any(any(cells) for _, cells in top):
            continue
        headers = [columns.header(*row) for row in top]
        header = headers[best := columns.best(headers)]
        if columns.missing(header):
            others.append(header)
        else:
            found = True
            yield header, chain(top[best + 1 :], rows)
    if not found:
        columns.check(path, others[columns.best(others)])
    for header in others[1:]:
        sheet, missing = header.where.rpartition(":")[0], ", ".join(columns.missing(header))
        log.warning("%s is not read, as it has no column %s", sheet, missing)


def _names(cells: list[str], aliases: Mapping[str, str]) -> list[str]:
    """An alias stands for its column only where the header lacks that."""
    names = list(map(column_name, cells))
    return [name if aliases.get(name, name) in names else aliases[name] for name in names]


def _cells(line: str, separator: str) -> list[str]:
    return next(_PRIVATE_CSV.reader([line], delimiter=separator, skipinitialspace=True), [])


def column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.strip().lower())


def _rows(
    path: Path, lines: Iterator[str], header: str, separator: str, above: int
) -> Iterator[tuple[str, list[str]]]:
    """Many TSV files know no quoting, so there a line with stray quotes is taken as it stands."""
    taken: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    spaced, tabs = f"{separator} " in header, header.count("\t") if separator == "\t" else -1
    reader = _PRIVATE_CSV.reader(noted(), delimiter=separator, skipinitialspace=spaced, strict=True)
    while True:
        where = place(path, above + reader.line_num + 1)
        taken.clear()
        try:
            if (cells := next(reader, None)) is None:
                return
        except _PRIVATE_CSV.Error:
            cells = None
        if all(line.count("\t") == tabs for line in taken) and (not cells or len(taken) > 1):
            first = above + reader.line_num - len(taken) + 1
            for number, line in enumerate(taken, first):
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
    """Strings are guarded, so that they stay text; numbers are written as they are."""
    for row in chain([header], rows):
        # The csv module quotes only the line breaks of its own terminator, which is CR LF.
        line = io.StringIO()
        cells = [guarded(cell) if isinstance(cell, str) else cell for cell in row]
        csv.writer(line, delimiter=separator).writerow(cells)
        file.write(line.getvalue().removesuffix("\r\n").replace("\0", "\ufffd") + "\n")


def guarded(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would run it or turn it into a value.

    >>> [guarded(text) for text in ("=1+1", "007", "Mar-1", "7 dwarfs")]
    ["'=1+1", "'007", "'Mar-1", '7 dwarfs']
    """
    return "'" + text if _at_risk(text) else text


def unguarded(cell: str) -> str:
    """The inverse of `guarded`, for reading back a table that paraext wrote."""
    return cell.removeprefix("'") if _at_risk(cell) else cell


def _at_risk(text: str) -> bool:
    bare = text.lstrip("'")
    return bool(FORMULA.match(bare) or VALUE.fullmatch(bare.strip()))
