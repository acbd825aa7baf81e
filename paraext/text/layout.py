"""The line breaks that end a sentence: around list items, speakers' turns and headings.

Any other line break inside a paragraph is taken for a hard wrap.
"""

import re
from itertools import pairwise

from paraext.text.artefacts import BULLETS
from paraext.text.tokens import STOP_WORDS

LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
BULLET = re.compile(rf"[{BULLETS}]\s")
NUMBER = re.compile(r"\(?(?:(\d{1,3})|([a-zA-Z])(?=\))|([a-z]))[.)]\s")
SPEAKER = re.compile(r"(?:[\[(][\d:.]{4,12}[])] ?)?(\w[\w.'’-]{0,20}(?: [\w.'’()-]{1,20}){0,2}):\s")
LONGEST_HEADING = 70
SHORT = 0.8  # Of the paragraph's widest line: a wrap would have put the next word here too.
ENDED = tuple('.!?…:"”’)')
SMALL_WORDS = 4  # Letters, up to which a title leaves a word in lower case.


def breaks(paragraph: str) -> list[int]:
    """Where the lines start that begin a sentence."""
    found = list(LINE.finditer(paragraph))
    lines = [line[0] for line in found]
    starts = {*_bullets(lines), *_numbered(lines), *_turns(lines)}
    starts.update(_around_headings(lines, starts))
    return [found[index].start() for index in sorted(starts - {0})]


def _bullets(lines: list[str]) -> list[int]:
    """A dash that a wrap has put first follows no other, nor the end of a sentence."""
    marked = [index for index, line in enumerate(lines) if BULLET.match(line)]
    if marked and (not marked[0] or lines[marked[0] - 1].endswith(ENDED)):
        return marked
    capitals = [index for index in marked if not lines[index][1:].lstrip()[:1].islower()]
    adjoin = any(after == before + 1 for before, after in pairwise(marked))
    return marked if adjoin or len(capitals) > 1 else []


def _numbered(lines: list[str]) -> list[int]:
    """Numbers count as a list's where they count up."""
    values = [
        (index, int(own[1]) if own[1] else ord(own[2] or own[3]))
        for index, own in enumerate(map(NUMBER.match, lines))
        if own
    ]
    return [k for (i, a), (j, b) in pairwise(values) if b == a + 1 or a == b == 1 for k in (i, j)]


def _turns(lines: list[str]) -> list[int]:
    named = {k: own[1] for k, own in enumerate(map(SPEAKER.match, lines)) if own}
    marked = [k for k, name in named.items() if " " not in name or _is_title(name)]
    dialogue = len(marked) > 1 and (not marked[0] or 2 * len(marked) > len(lines))
    return marked if dialogue else []


def _around_headings(lines: list[str], items: set[int]) -> list[int]:
    """Also after the last item of a list, which is as short."""
    width, found = max(map(len, lines)), list[int]()
    for index, (line, after) in enumerate(pairwise(lines)):
        if len(line) > LONGEST_HEADING or not (line[-1].isalnum() or line[-1] == ")"):
            continue
        opens = not index or index in items or found[-1:] == [index]
        first = after.split(maxsplit=1)[0]
        word = first.strip("\"'“‘«„,")
        if word[:1].islower() or not (opens or lines[index - 1].endswith(ENDED)):
            continue
        if len(line) + len(first) < SHORT * width:
            unfinished = line.rsplit(maxsplit=1)[-1] in STOP_WORDS
            starter = len(word) > 1 and word.lower() in STOP_WORDS
            heading = not unfinished and (starter or _is_title(line))
        else:
            heading = line.isupper() and not after.isupper()
        if heading:
            found += [index, index + 1]
    return found


def _is_title(line: str) -> bool:
    words = line.split()
    inner = all(len(word) <= SMALL_WORDS or not word[0].islower() for word in words)
    lower = sum(word[0].islower() for word in words)
    return inner and 2 * lower <= len(words) and not (line[0].islower() or words[-1][0].islower())
