"""An alignment for the eye: in a terminal, and in a notebook."""

import unicodedata
from html import escape
from typing import Any

from paraext.base.arrays import Ints
from paraext.base.html import html_table

GAP = "-"
LINE = 100  # Columns of a terminal.
SHOWN_ROWS = 200  # In a repr, and in a notebook.


def as_text(sequences: list[list[Any]], rows: Ints, *, shorten: bool = False) -> str:
    """Write a line for each sequence, with aligned items below each other, wrapped into blocks."""
    columns = _cells(sequences, rows[:SHOWN_ROWS] if shorten else rows)
    widths = [max(map(_width, column)) for column in columns]
    space = "  " if any(len(cell) > 1 for column in columns for cell in column) else ""
    blocks: list[list[list[str]]] = []
    used = LINE
    for column, width in zip(columns, widths, strict=True):
        if used + width > LINE or not blocks:
            blocks.append([])
            used = 0
        blocks[-1].append([cell + " " * (width - _width(cell)) for cell in column])
        used += width + len(space)
    texts = [
        "\n".join(space.join(line).rstrip() for line in zip(*block, strict=True))
        for block in blocks
    ]
    if len(columns) < len(rows):
        texts.append(f"and {len(rows) - len(columns):,} more rows")
    return "\n\n".join(texts)


def as_html(title: str, sequences: list[list[Any]], rows: Ints) -> str:
    """Make a table with a column for each sequence."""
    cells = (map(escape, row) for row in _cells(sequences, rows[:SHOWN_ROWS]))
    cut = f" The first {SHOWN_ROWS} rows are shown." if len(rows) > SHOWN_ROWS else ""
    return html_table(f"{title}.{cut}", map(str, range(len(sequences))), cells)


def _cells(sequences: list[list[Any]], rows: Ints) -> list[list[str]]:
    return [
        [_label(x[index]) if index >= 0 else GAP for x, index in zip(sequences, row, strict=True)]
        for row in rows.tolist()
    ]


def _label(item: Any) -> str:
    """Show an item on one line. One that is empty, or would act on a terminal, is quoted."""
    text = str(item)
    return text if text and text.isprintable() else repr(text)


def _width(text: str) -> int:
    """Count the columns that a text takes in a terminal."""
    visible = (character for character in text if not unicodedata.combining(character))
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in visible)
