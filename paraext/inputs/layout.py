"""From the lines of printed pages to paragraphs, without running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?i:page|p\.) ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of) ?\d{1,4})?[-–—\]) ]*"
)
NOTE = re.compile(r"\d{1,3}(?!\d)|[*†‡]")
CLOSED = re.compile(r"[.!?…。！？][\"'”’»)]*$")
UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]{2}")
OTHER_TYPE = 1.12  # From this ratio of heights, two lines are set in different sizes.
GAP, SHORT = 1.3, 0.7  # Of the usual step between lines, and of a full line's width.
EDGE = 2  # Lines at the top and at the bottom of a page that may be running ones.


class Line(NamedTuple):
    """`level` is its height on the page. All measures are in points."""

    text: str
    level: float
    width: float
    height: float


def paragraphs_of(pages: list[list[Line]]) -> Iterator[str]:
    if not any(pages):
        return
    sizes = Counter[float]()
    for line in (line for page in pages for line in page):
        sizes[round(line.height, 1)] += len(line.text)
    ((usual, _),) = sizes.most_common(1)
    pages = [_without_notes(page, usual) for page in _bodies(pages, usual)]
    lines = [(number, line) for number, page in enumerate(pages) for line in page]
    steps = [a.level - b.level for page in pages for a, b in pairwise(page)]
    step = _quantile([own for own in steps if own > usual / 2], 0.25)
    full = _quantile([line.width for _, line in lines], 0.9)
    words = set(re.findall(r"\w+(?:-\w+)*", " ".join(line.text for _, line in lines).lower()))
    parts = [line.text for _, line in lines[:1]]
    for (page, a), (next_page, b) in pairwise(lines):
        resized = max(a.height, b.height) > OTHER_TYPE * min(a.height, b.height)
        apart = page == next_page and a.level - b.level > GAP * max(step, a.height)
        short = a.width < SHORT * full and a.height < OTHER_TYPE * usual  # A heading may wrap.
        if not b.text[:1].islower() and (resized or apart or short):
            yield "".join(parts)
            parts = []
        else:
            parts[-1] = _continued(a.text, b.text, words)
        parts.append(b.text)
    yield "".join(parts)


def _continued(line: str, following: str, words: set[str]) -> str:
    """A hyphen stays at its line's end unless the document spells the word elsewhere."""
    head, tail = re.search(r"(\w{1,40})[-\xad]$", line[-41:]), re.match(r"\w+", following)
    if not (head and tail):
        return line if UNSPACED.match(line[-1:] + following[:1]) else line + " "
    if line.endswith("\xad") or (head[1] + tail[0]).lower() in words:
        return line[:-1]
    return line if f"{head[1]}-{tail[0]}".lower() in words else line + "\n"


def _bodies(pages: list[list[Line]], usual: float) -> list[list[Line]]:
    """A running line is one that recurs at its level, or stands where mostly such lines do."""
    edges = [(number, line) for number, page in enumerate(pages) for line in _edges(page, EDGE)]
    outermost = {(number, line) for number, page in enumerate(pages) for line in _edges(page, 1)}
    counts = Counter(key for number, line in edges for key in _keys(number, line))
    often = max(3, 0.4 * len(pages))

    def runs(number: int, line: Line) -> bool:
        count = max(counts[key] for key in _keys(number, line))
        modest = line.height < OTHER_TYPE * usual and (number, line) in outermost
        if modest and PAGE_NUMBER.fullmatch(line.text):
            return True
        unlike_prose = line.height * OTHER_TYPE < usual or not CLOSED.search(line.text)
        return count >= often or (modest and count > 1 and unlike_prose)

    def slot(line: Line) -> tuple[int, int]:
        return round(line.level), round(line.height)

    running = {own for own in edges if runs(*own)}
    taken = Counter(slot(line) for _, line in running)
    slots = Counter(slot(line) for _, line in edges)
    running |= {own for own in outermost if taken[slot(own[1])] > max(1, slots[slot(own[1])] / 2)}
    return [[own for own in page if (n, own) not in running] for n, page in enumerate(pages)]


def _edges(page: list[Line], count: int) -> set[Line]:
    ordered = sorted(page, key=lambda line: line.level)
    return {*ordered[:count], *ordered[-count:]}


def _keys(page: int, line: Line) -> set[tuple[int, str]]:
    """Its text, and that with each of its numbers taken for the page's."""
    text = line.text[:200]
    counted = (
        f"{text[: own.start()]}\0{int(own[0]) - page}\0{text[own.end() :]}"
        for own in re.finditer("[0-9]+", text)
    )
    return {(round(line.level / 2), own) for own in (text, *counted)}


def _without_notes(page: list[Line], usual: float) -> list[Line]:
    """Footnotes are the last lines of a page, in small type, from one that has a mark."""
    start = len(page)
    while start and page[start - 1].height * OTHER_TYPE < usual:
        start -= 1
    return page[:start] if 0 < start < len(page) and NOTE.match(page[start].text) else page


def _quantile(values: list[float], share: float) -> float:
    return sorted(values)[int(share * len(values))] if values else 0.0
