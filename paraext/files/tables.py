"""CSV and TSV: reading what people and spreadsheets save, and writing what a spreadsheet opens."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO

from paraext.base.errors import InputError
from paraext.files.reading import place, read_lines

log = logging.getLogger("paraext")
Row = dict[str, str]
Cell = str | int | float | None

SEPARATORS = ",;\t"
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


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    encoding: str = "utf-8",
    aliases: Mapping[str, str] | None = None,
    advice: str = "",
) -> Iterator[tuple[str, Row]]:
    """Each row that is not blank, with the place where it starts and its cells' exact text.

    The header is the first line that has the required columns, and sets the separator. Name
    columns in lower case with underscores: "Doc A" is "doc_a". An optional column that the file
    lacks is absent from the rows, and cells missing at the end of a row are empty.
    """
    csv.field_size_limit(LONGEST_CELL)
    lines = read_lines(path, encoding)
    top = list(islice(lines, TITLE_LINES))
    start, separator, header = _find_header(path, top, required, aliases or {}, advice)
    columns = {name: header.index(name) for name in (*required, *optional) if name in header}
    unread = [name for name in header if name and name not in columns]
    if advice and unread and not set(optional) <= set(header):
        message = "%s has no column %s, and %s is not read; %s"
        log.warning(message, place(path), " or ".join(optional), " or ".join(unread), advice)
    spelt = _names(_cells(top[start - 1], separator), {})
    for name in columns:
        if header.count(name) > 1:
            raise InputError(f"{place(path, start)}: there are two columns named {name!r}")
    for where, cells in _rows(path, chain(top[start:], lines), top[start - 1], separator, start):
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(
                f"{where}: the row has {len(cells)} cells but the header has {len(header)}; "
                f"put double quotes around text that holds {separator!r}"
            )
        cells += [""] * (len(header) - len(cells))
        row = {name: cells[index] for name, index in columns.items()}
        repeated_header = all(column_name(cells[k]) == spelt[k] for k in columns.values())
        if any(cell.strip() for cell in cells) and not repeated_header:
            yield where, row


def _find_header(
    path: Path, top: list[str], required: Sequence[str], aliases: Mapping[str, str], advice: str
) -> tuple[int, str, list[str]]:
    """Its line number, separator and column names."""
    candidates = [
        (number, separator, _names(_cells(line, separator), aliases))
        for number, line in enumerate(top, 1)
        for separator in SEPARATORS
    ]
    best = max(candidates, key=lambda c: len(set(required) & set(c[2])), default=(0, ",", []))
    missing = [name for name in required if name not in best[2]]
    advice = advice and f"; {advice}"
    if len(missing) == len(required):
        raise InputError(
            f"{place(path)}: no header; expected the columns {', '.join(required)}, "
            f"separated by commas, semicolons or tabs{advice}"
        )
    if missing:
        raise InputError(f"{place(path, best[0])}: the header lacks {', '.join(missing)}{advice}")
    return best


def _names(cells: list[str], aliases: Mapping[str, str]) -> list[str]:
    """An alias stands for its column only where the header lacks that."""
    names = list(map(column_name, cells))
    return [name if aliases.get(name, name) in names else aliases[name] for name in names]


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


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
    reader = csv.reader(noted(), delimiter=separator, skipinitialspace=spaced, strict=True)
    while True:
        where = place(path, above + reader.line_num + 1)
        taken.clear()
        try:
            if (cells := next(reader, None)) is None:
                return
        except csv.Error:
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
