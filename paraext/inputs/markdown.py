"""The sentences of a Markdown document's paragraphs, as offsets into its source."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from paraext.base.errors import InputError
from paraext.inputs.prose import Prose, Splitter, read_plain
from paraext.text.splitting import split_lines

# Every line is YAML, and the first key is no speaker's name.
FRONT_MATTER = re.compile(
    r"\A---\n(?=[a-z_][\w-]*:|(?i:title|author|date|tags):)"
    r"(?:(?:[\w-]+:|[ \t#]|- ).*\n|\n)*?(?:---|\.\.\.)(?=\n)"
)
MARKERS = re.compile(r"(?:(?:>|(?:[-*+]|\d+[.)]|#+)(?= |$)) *+)*+")
HEADING = re.compile(r"\A#+ +")
RULE = re.compile(r"[-=|:*_`~ ]+")
EMPHASIS = "*_`"
BLANK_EMPHASIS = str.maketrans(EMPHASIS, " " * len(EMPHASIS))
UNSEEN = re.compile(r"(?m)^[ >]*>|!\[[^][\n]*\]\([^()\n]*\)|</?[a-zA-Z][^<>\n]*>")
COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
NOTE = re.compile(r"\[\^[\w-]+\]:")
DEEPEST = 204  # In the parser's levels, of which a list takes two.


def read_markdown(path: Path, encoding: str, everything: bool = False) -> Prose:
    """Read the file's own text, to be split by its markup."""
    return read_plain(path, encoding)._replace(cut=split_all if everything else split_markdown)


def split_all(text: str, split: Splitter) -> list[tuple[int, int]]:
    """Split the prose, and take each line of the rest as a sentence."""
    prose = split_markdown(text, split)
    others, is_code = [], False
    for (_, start), (end, _) in pairwise([(0, 0), *prose, (len(text), 0)]):
        for first, last in split_lines(text[start:end]):
            line = text[start + first : start + last]
            if line.startswith(("```", "~~~")):
                is_code = not is_code
            elif is_code or not (RULE.fullmatch(line) or MARKERS.fullmatch(line)):
                width = len(line if is_code else HEADING.sub("", line))
                others.append((start + last - width, start + last))
    return sorted(prose + others)


def split_markdown(text: str, split: Splitter) -> list[tuple[int, int]]:
    """Apply a splitter to each paragraph of prose, and return spans of the source.

    Headings, code, tables, images, footnotes, HTML tags and list markers are no sentences.
    """
    text = COMMENT.sub(_blank, text)
    spans = []
    for start, end in _paragraph_spans(text):
        visible = UNSEEN.sub(_blank, text[start:end]).translate(BLANK_EMPHASIS)
        for first, last in split(visible):
            # The splitter does not see emphasis markup, which stays with the words it touches.
            first, last = start + first, start + last
            while first > start and text[first - 1] in EMPHASIS:
                first -= 1
            while last < end and text[last] in EMPHASIS:
                last += 1
            spans.append((first, last))
    return spans


def _blank(match: re.Match[str]) -> str:
    return re.sub(".", " ", match[0])


def _paragraph_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each paragraph of prose, without its list or quotation marker."""
    from markdown_it import MarkdownIt

    # An indented paragraph is far likelier to be prose than code.
    parser = (
        MarkdownIt(options_update={"maxNesting": DEEPEST})
        .enable("table")
        .disable(["inline", "code", "html_block"])
    )
    tokens = parser.parse(FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text))
    # The parser drops what lies deeper.
    for token in tokens:
        if token.level >= DEEPEST - 1 and token.map:
            raise InputError(
                f"line {token.map[0] + 1} is nested too deeply; "
                f"{DEEPEST // 2 - 2} levels is the most"
            )
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    for opening, inline in pairwise(tokens):
        # A sentence above a line of dashes ends a scene, and is no heading.
        ruled = opening.markup == "-" and inline.content.endswith((".", "!", "?", '"', "”"))
        is_prose = (opening.type == "paragraph_open" or ruled) and not NOTE.match(inline.content)
        if inline.type == "inline" and inline.map and is_prose:
            first, last = inline.map
            marker_width = max(lines[first].rfind(inline.content.partition("\n")[0]), 0)
            yield starts[first] + marker_width, starts[last] - 1
