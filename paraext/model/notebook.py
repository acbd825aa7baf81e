"""The tables that a notebook shows of a result."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from paraext.base.html import html_table
from paraext.model.documents import Document
from paraext.model.sentences import Origin

SHOWN_ROWS, SHOWN_DOCUMENTS = 50, 10


def events_table(
    title: str,
    notes: list[str],
    documents: list[Document],
    table: list[dict[str, int]],
    spans: Mapping[Origin, list[tuple[int, int]]],
) -> str:
    """Show the table's first rows, with these spans of its sentences marked."""

    def cell(document: Document, index: int | None) -> str:
        if index is None:
            return ""
        return marked(document.sentences[index], spans.get((document.name, index), ()))

    shown = documents[:SHOWN_DOCUMENTS]
    rows = [
        [cell(document, row.get(document.name)) for document in shown] for row in table[:SHOWN_ROWS]
    ]
    caption = f"{title}. {len(rows)} of {len(table):,} rows."
    caption += "".join(f" Note: {note}." for note in notes)
    return html_table(caption, [document.name for document in shown], rows)


def pairs_table(kind: str, pairs: Sequence[Any]) -> str:
    """Show the first links, fragments or segments with their scores, if there are any."""
    rows = [
        [f"{pair.score:.2f}", pair.relation or "", escape(pair.a.text), escape(pair.b.text)]
        for pair in pairs[:SHOWN_ROWS]
    ]
    caption = f"{len(rows)} of {len(pairs):,} {kind}."
    return html_table(caption, ["score", "relation", "a", "b"], rows) if rows else ""


def marked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Escape a text as HTML, and mark these spans of its characters. They may overlap.

    >>> marked("a <b> c", [(0, 1), (2, 4), (3, 5)])
    '<mark>a</mark> <mark>&lt;b</mark><mark>&gt;</mark> c'
    """
    parts: list[str] = []
    last = 0
    for start, end in sorted(spans):
        if end > last:
            inner = text[max(start, last) : end]
            parts += escape(text[last:start]), f"<mark>{escape(inner)}</mark>"
            last = end
    return "".join(parts) + escape(text[last:])
