"""What a reader makes of a file that is one document."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from paraext.files.reading import MOST_CHARACTERS, place, read_text, too_long

Spans = list[tuple[int, int]]
Splitter = Callable[[str], Spans]


class Prose(NamedTuple):
    """A blank line parts paragraphs, and a heading is a paragraph.

    `exact` says that the text is the file's own, so that offsets into it are of use. `cut` applies
    a splitter to the text, `lines` replaces the text's own lines, and `time` places a span in time.
    """

    text: str
    exact: bool = False
    cut: Callable[[str, Splitter], Spans] = lambda text, split: split(text)
    lines: Spans | None = None
    time: Callable[[int, int], tuple[float, float]] | None = None


def read_plain(path: Path, encoding: str) -> Prose:
    return Prose(read_text(path, encoding), exact=True)


def prose_of(path: Path, paragraphs: Iterable[str]) -> Prose:
    kept, size = [], 0
    for paragraph in filter(None, map(str.strip, paragraphs)):
        kept.append(paragraph)
        if (size := size + len(paragraph) + 2) >= MOST_CHARACTERS:
            raise too_long(place(path), "document")
    return Prose("\n\n".join(kept))
