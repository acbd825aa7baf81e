"""Sentence splitting, as offsets into the user's own text."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from paraext.text import speech, stops
from paraext.text.layout import LINE, layout_breaks

LONG = 200  # Characters, beyond which a sentence is split again without its quotes.
PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
# The splitter sees a copy of the same length, without line wraps or curly quotes.
# It also panics on some white space of several bytes.
CURLY = tuple(zip("“”‘’", "\"\"''", strict=True))
OTHER_SPACE = re.compile(r"[^\S ]")
UNQUOTED = str.maketrans("\"'", "  ")
CLOSERS = re.compile("([\"']{0,20})[ \"']{0,200}(.?)")
# The splitter's time is quadratic, so it reads a long paragraph by windows. It must see so far
# ahead of a boundary, to find the end of a quotation.
WINDOW, AHEAD = 12_000, 2_000


def split_sentences(text: str, language: str = "en") -> list[tuple[int, int]]:
    """Return the sentences' spans. A blank line always ends one, and a hard wrap never does."""
    spans = []
    for offset, block in _blocks(text):
        plain = _plain(block)
        start = 0
        for end in _sentence_ends(plain, language):
            if sentence := plain[start:end].strip():
                first = plain.index(sentence, start)
                last = first + len(sentence)
                if speech.may_be_cut(sentence):
                    spans += speech.cut_unpunctuated(block[first:last], offset + first)
                else:
                    spans.append((offset + first, offset + last))
            start = end
    return spans


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Yield each paragraph, heading, list item and speaker's turn, after its offset."""
    for match in PARAGRAPH.finditer(text):
        paragraph = match[0]
        edges = layout_breaks(paragraph) if "\n" in paragraph else ()
        for start, end in pairwise([0, *edges, len(paragraph)]):
            yield match.start() + start, paragraph[start:end]


def _plain(text: str) -> str:
    """Straighten quotes and turn all white space into spaces, keeping every offset."""
    if not text.isascii():
        for curly, straight in CURLY:
            text = text.replace(curly, straight)
    return text if text.isprintable() else OTHER_SPACE.sub(" ", text)


def split_lines(text: str) -> list[tuple[int, int]]:
    """Return the span of each line that is not blank, without the white space around it."""
    return [line.span() for line in LINE.finditer(text)]


def _sentence_ends(plain: str, language: str) -> Iterator[int]:
    """Yield where the sentences of a block end: sentencex's boundaries, corrected by `stops`."""
    balanced = stops.without_strays(plain)
    ends = set(_with_long_quotations(balanced, language))
    ends.update(list(stops.missed_ends(balanced, ends, language)))
    yield from stops.true_ends(plain, sorted(ends), language)
    yield len(plain)


def _with_long_quotations(plain: str, language: str) -> Iterator[int]:
    """Yield sentencex's boundaries, and those inside long quotations."""
    start = 0
    for end in _boundaries(plain, language):
        if end - start > LONG:
            # sentencex keeps a quotation whole, however many sentences it has.
            for inner in _boundaries(plain[start:end].translate(UNQUOTED), language)[:-1]:
                closers = CLOSERS.match(plain, start + inner, end)
                if closers and closers[2].isupper():
                    yield closers.end(1)
        yield end
        start = end


def _boundaries(plain: str, language: str) -> list[int]:
    """Return sentencex's boundaries, reading a long text by windows."""
    boundaries: list[int] = []
    start = 0
    overlap = 0  # How far into this window the one before it has looked.
    while len(plain) - start > WINDOW:
        window = plain[start : start + WINDOW]
        if window.count('"') % 2 and window.rindex('"') > WINDOW - AHEAD // 2:
            window = window[: window.rindex('"')]  # Half a quotation upsets the pairing of all.
        sure = [
            start + end
            for end in _boundaries_in_window(window, language)
            if overlap < end <= WINDOW - AHEAD
        ]
        boundaries += sure
        if sure:
            start = sure[-1]
            overlap = 0
        else:  # The next window starts within a word, and overlaps this one.
            start += WINDOW - 2 * AHEAD
            overlap = AHEAD
    return boundaries + [
        start + end for end in _boundaries_in_window(plain[start:], language) if end > overlap
    ]


def _boundaries_in_window(plain: str, language: str) -> list[int]:
    pieces = sentencex.get_sentence_boundaries(language, plain)
    return sorted({piece["start_index"] + len(piece["text"].rstrip()) for piece in pieces})
