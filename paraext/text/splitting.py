"""Sentence splitting, as offsets into the user's own text."""

import re
from collections.abc import Iterator

import sentencex

LONG = 200
LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
# The splitter sees a copy of the same length, without line wraps or curly quotes.
# It also panics on some white space of several bytes.
PLAIN = str.maketrans("“”‘’", "\"\"''") | {c: 32 for c in range(0x3001) if chr(c).isspace()}
UNQUOTED = str.maketrans("\"'", "  ")
WIDE_STOP = re.compile("[。！？](?=[0-9A-Za-z])")
CLOSERS = re.compile("([\"']{0,20})[ \"']{0,200}(.?)")
# The splitter's time is quadratic, so it reads a long paragraph by windows. It must see so far
# ahead of a boundary, to find the end of a quotation.
WINDOW, AHEAD = 12_000, 2_000


def split_sentences(text: str, language: str = "en") -> list[tuple[int, int]]:
    """A blank line always ends a sentence, and a single line break never does."""
    spans = []
    for paragraph in PARAGRAPH.finditer(text):
        plain, start = paragraph[0].translate(PLAIN), 0
        for end in _ends(plain, language):
            if sentence := plain[start:end].strip():
                first = paragraph.start() + plain.index(sentence, start)
                spans.append((first, first + len(sentence)))
            start = end
    return spans


def split_lines(text: str) -> list[tuple[int, int]]:
    """Each line that is not blank, without the white space around it."""
    return [line.span() for line in LINE.finditer(text)]


def _ends(plain: str, language: str) -> Iterator[int]:
    start = 0
    for end in _boundaries(plain, language):
        if end - start > LONG:
            # sentencex keeps a quotation whole, however many sentences it has.
            for inner in _boundaries(plain[start:end].translate(UNQUOTED), language)[:-1]:
                closers = CLOSERS.match(plain, start + inner, end)
                if closers and closers[2].isupper():
                    yield closers.end(1)
        yield (start := end)
    yield len(plain)


def _boundaries(plain: str, language: str) -> list[int]:
    found, start, seen = list[int](), 0, 0
    while len(plain) - start > WINDOW:
        window = plain[start : start + WINDOW]
        if window.count('"') % 2 and window.rindex('"') > WINDOW - AHEAD // 2:
            window = window[: window.rindex('"')]  # Half a quotation upsets the pairing of all.
        sure = [start + end for end in _in_window(window, language) if seen < end <= WINDOW - AHEAD]
        found += sure
        # Without a boundary, the next window starts within a word, and overlaps this one.
        start, seen = (sure[-1], 0) if sure else (start + WINDOW - 2 * AHEAD, AHEAD)
    return found + [start + end for end in _in_window(plain[start:], language) if end > seen]


def _in_window(plain: str, language: str) -> list[int]:
    pieces = sentencex.get_sentence_boundaries(language, plain)
    ends = [piece["start_index"] + len(piece["text"].rstrip()) for piece in pieces]
    missed = () if plain.isascii() else (own.end() for own in WIDE_STOP.finditer(plain))
    return sorted({*ends, *missed})
