"""The sentences of a Markdown document's paragraphs, as offsets into its source."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from paraext.base.errors import InputError
from paraext.inputs.prose import Prose, Splitter, read_plain

FRONT_MATTER = re.compile(r"\A---\n(?:\w+:.*\n)(?:.*\n)*?---(?=\n)")
MARKS = "*_`"
UNMARKED = str.maketrans(MARKS, " " * len(MARKS))
UNSEEN = re.compile(r"(?m)^[ >]*>|!\[[^][\n]*\]\([^()\n]*\)|</?[a-zA-Z][^<>\n]*>")
COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
NOTE = re.compile(r"\[\^[\w-]+\]:")
DEEPEST = 204  # In the parser's levels, of which a list takes two.


def read_markdown(path: Path, encoding: str) -> Prose:
    return read_plain(path, encoding)._replace(cut=split_markdown)


def split_markdown(text: str, split: Splitter) -> list[tuple[int, int]]:
    """Headings, code, tables, images, footnotes, HTML tags and list markers are no sentences."""
    spans, text = [], COMMENT.sub(_blank, text)
    for start, end in _paragraphs(text):
        for first, last in split(UNSEEN.sub(_blank, text[start:end]).translate(UNMARKED)):
            # The splitter does not see marks of emphasis, which stay with the words they touch.
            first, last = start + first, start + last
            while first > start and text[first - 1] in MARKS:
                first -= 1
            while last < end and text[last] in MARKS:
                last += 1
            spans.append((first, last))
    return spans


def _blank(found: re.Match[str]) -> str:
    return re.sub(".", " ", found[0])


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    from markdown_it import MarkdownIt

    # An indented paragraph is far likelier to be prose than code.
    parser = (
        MarkdownIt(options_update={"maxNesting": DEEPEST})
        .enable("table")
        .disable(["inline", "code", "html_block"])
    )
    tokens = parser.parse(FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text))
    # The parser drops what lies deeper.
    if deep := next((own for own in tokens if own.level >= DEEPEST - 1 and own.map), None):
        line = deep.map[0] + 1 if deep.map else 0
        raise InputError(f"line {line} is nested too deeply; {DEEPEST // 2 - 2} levels is the most")
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    for opening, inline in pairwise(tokens):
        # A sentence above a line of dashes ends a scene, and is no heading.
        ruled = opening.markup == "-" and inline.content.endswith((".", "!", "?", '"', "”"))
        prose = (opening.type == "paragraph_open" or ruled) and not NOTE.match(inline.content)
        if inline.type == "inline" and inline.map and prose:
            first, last = inline.map
            marker = max(lines[first].rfind(inline.content.partition("\n")[0]), 0)
            yield starts[first] + marker, starts[last] - 1
