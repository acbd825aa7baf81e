"""From the lines of printed pages to paragraphs, without running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?i:page|p\.) ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of) ?\d{1,4})?[-–—\]) ]*"
)
PAGE_NUMBER_BESIDE = re.compile(r"^\d{1,4} |(?<=[^\d]{2}) \d{1,4}$")
# One word and a number, which a running head seldom is: "Article 3", "§ 12".
NUMBERED_HEADING = re.compile(
    r"(?!(?i:page|seite|página|pagina)\b)(?:[^\W\d]{2,}\.?|§) ?\d{1,4}\.?"
)
NOTE = re.compile(r"\d{1,3}(?!\d)|[*†‡]")
SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’»)]*$")
UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]{2}")
SIZE_RATIO = 1.12  # From this ratio of heights, two lines are set in different sizes.
GAP = 1.3  # Of the usual step between lines: a wider one parts paragraphs.
SHORT = 0.7  # Of a full line's width: a shorter line ends its paragraph.
EDGE_LINES = 2  # Lines at the top and at the bottom of a page that may be running ones.


class Line(NamedTuple):
    """A printed line. `level` is how high it stands on the page. All measures are in points."""

    text: str
    level: float
    width: float
    height: float


def without_margins(pages: list[list[Line]]) -> tuple[list[list[Line]], list[str]]:
    """Remove running heads, page numbers and footnotes. Also lists their texts, but the numbers."""
    height = _body_text_height(pages)
    body = [_without_notes(page, height) for page in _without_running_lines(pages, height)]
    removed = (
        line.text
        for old, new in zip(pages, map(set, body), strict=True)
        for line in old
        if line not in new
    )
    distinct = dict.fromkeys(
        PAGE_NUMBER_BESIDE.sub("", text) for text in removed if not PAGE_NUMBER.fullmatch(text)
    )
    return body, list(filter(None, distinct))


def _body_text_height(pages: list[list[Line]]) -> float:
    characters_by_height = Counter[float]()
    for line in (line for page in pages for line in page):
        characters_by_height[round(line.height, 1)] += len(line.text)
    return max(characters_by_height, key=characters_by_height.__getitem__, default=0)


def paragraphs_of(pages: list[list[Line]]) -> Iterator[str]:
    """Join the lines of the pages into paragraphs, by their size, spacing and width."""
    if not any(pages):
        return
    body_text_height = _body_text_height(pages)
    lines = [(number, line) for number, page in enumerate(pages) for line in page]
    steps = [a.level - b.level for page in pages for a, b in pairwise(page)]
    usual_step = _quantile(
        [distance for distance in steps if distance > body_text_height / 2], 0.25
    )
    full_width = _quantile([line.width for _, line in lines], 0.9)
    vocabulary = set(re.findall(r"\w+(?:-\w+)*", " ".join(line.text for _, line in lines).lower()))
    parts = [line.text for _, line in lines[:1]]
    for (page, a), (next_page, b) in pairwise(lines):
        resized = max(a.height, b.height) > SIZE_RATIO * min(a.height, b.height)
        apart = page == next_page and a.level - b.level > GAP * max(usual_step, a.height)
        short = (
            a.width < SHORT * full_width and a.height < SIZE_RATIO * body_text_height
        )  # A heading may wrap.
        if not b.text[:1].islower() and (resized or apart or short):
            yield "".join(parts)
            parts = []
        else:
            parts[-1] = _line_with_ending(a.text, b.text, vocabulary)
        parts.append(b.text)
    yield "".join(parts)


def _line_with_ending(line: str, following: str, vocabulary: set[str]) -> str:
    """Return the line with the ending that joins it to the following one.

    A hyphen stays at its line's end unless the document spells the word elsewhere.
    """
    head = re.search(r"(\w{1,40})[-\xad]$", line[-41:])
    tail = re.match(r"\w+", following)
    if not (head and tail):
        return line if UNSPACED.match(line[-1:] + following[:1]) else line + " "
    if line.endswith("\xad") or (head[1] + tail[0]).lower() in vocabulary:
        return line[:-1]
    return line if f"{head[1]}-{tail[0]}".lower() in vocabulary else line + "\n"


def _without_running_lines(pages: list[list[Line]], body_text_height: float) -> list[list[Line]]:
    """Remove running heads and page numbers from the top and bottom of each page.

    A line goes if it recurs at its level. An outermost line also goes if it stands where mostly
    such lines do, or is a page number not much taller than `body_text_height`.
    """
    edges = [
        (number, line)
        for number, page in enumerate(pages)
        for line in _edge_lines(page, EDGE_LINES)
    ]
    outermost = {
        (number, line) for number, page in enumerate(pages) for line in _edge_lines(page, 1)
    }
    counts = Counter(key for number, line in edges for key in _recurrence_keys(number, line))
    often = max(3, 0.4 * len(pages))

    def is_running(number: int, line: Line) -> bool:
        count = max(counts[key] for key in _recurrence_keys(number, line))
        small_and_outermost = (
            line.height < SIZE_RATIO * body_text_height and (number, line) in outermost
        )
        if small_and_outermost and PAGE_NUMBER.fullmatch(line.text):
            return True
        unlike_prose = line.height * SIZE_RATIO < body_text_height or not SENTENCE_END.search(
            line.text
        )
        return count >= often or (small_and_outermost and count > 1 and unlike_prose)

    def position(line: Line) -> tuple[int, int]:
        return round(line.level), round(line.height)

    running = {(number, line) for number, line in edges if is_running(number, line)}
    running_at = Counter(position(line) for _, line in running)
    lines_at = Counter(position(line) for _, line in edges)
    for number, line in outermost:
        if running_at[position(line)] > max(1, lines_at[position(line)] / 2):
            running.add((number, line))
    return [
        [line for line in page if (number, line) not in running]
        for number, page in enumerate(pages)
    ]


def _edge_lines(page: list[Line], count: int) -> set[Line]:
    """Return so many lines from the top of the page, and as many from the bottom."""
    ordered = sorted(page, key=lambda line: line.level)
    return {*ordered[:count], *ordered[-count:]}


def _recurrence_keys(page_number: int, line: Line) -> set[tuple[int, str]]:
    """Return the keys under which a line may recur on other pages.

    Each has its level, and its text as it is or with one of its numbers taken for the page's.
    """
    text = line.text[:200]
    if NUMBERED_HEADING.fullmatch(text):  # Its number may keep step with the page's by chance.
        return {(round(line.level / 2), text)}
    relative = (
        f"{text[: digits.start()]}\0{int(digits[0]) - page_number}\0{text[digits.end() :]}"
        for digits in re.finditer("[0-9]+", text)
    )
    return {(round(line.level / 2), variant) for variant in (text, *relative)}


def _without_notes(page: list[Line], body_text_height: float) -> list[Line]:
    """Remove footnotes: the last lines of a page, in small type, from one with a note's sign."""
    start = len(page)
    while start and page[start - 1].height * SIZE_RATIO < body_text_height:
        start -= 1
    return page[:start] if 0 < start < len(page) and NOTE.match(page[start].text) else page


def _quantile(values: list[float], share: float) -> float:
    return sorted(values)[int(share * len(values))] if values else 0.0
