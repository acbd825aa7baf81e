"""Text for the eye: in a terminal, and in a notebook."""

from collections.abc import Iterable
from html import escape


def one_line(text: str) -> str:
    """Return the text on one line, without soft hyphens, and safe to print."""
    return printable_text(" ".join(text.replace("\xad", "").split()))


def printable_text(text: str) -> str:
    """Replace the line breaks and control characters that a terminal would act on."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text)


def pair_text(score: float, a: str, b: str) -> str:
    """Format a score and two texts, one below the other."""
    return f"{score:5.2f}  {one_line(a)}\n       {one_line(b)}"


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
