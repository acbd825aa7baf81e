"""What a reader makes of a file that is one document."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from paraext.files.reading import MOST_CHARACTERS, place, read_text, too_long_error

Spans = list[tuple[int, int]]
Splitter = Callable[[str], Spans]


class Prose(NamedTuple):
    """A document's text, in which a blank line parts paragraphs, and a heading is a paragraph.

    `exact` says that the text is the file's own, so that offsets into it are of use. `cut` applies
    a splitter to the text, `lines` replaces the text's own lines, and `time` places a span in time.
    """

    text: str
    exact: bool = False
    cut: Callable[[str, Splitter], Spans] = lambda text, split: split(text)
    lines: Spans | None = None
    time: Callable[[int, int], tuple[float, float]] | None = None


def read_plain(path: Path, encoding: str, everything: bool = False) -> Prose:
    """Read a text file as it is."""
    return Prose(read_text(path, encoding), exact=True)


def prose_of(path: Path, paragraphs: Iterable[str]) -> Prose:
    """Join the paragraphs that are not blank, within the limit on a document's length."""
    texts = []
    size = 0
    for paragraph in filter(None, map(str.strip, paragraphs)):
        texts.append(paragraph)
        size += len(paragraph) + len("\n\n")
        if size >= MOST_CHARACTERS:
            raise too_long_error(place(path), "document")
    return Prose("\n\n".join(texts))
