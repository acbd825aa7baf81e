"""The line breaks that end a sentence: around list items, speakers' turns and headings.

Any other line break inside a paragraph is taken for a hard wrap.
"""

import re
from itertools import pairwise

from paraext.text.artefacts import BULLETS
from paraext.text.lexicon import STOP_WORDS

LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
BULLET = re.compile(rf"[{BULLETS}]\s")
NUMBER = re.compile(r"\(?(?:(\d{1,3})|([a-zA-Z])(?=\))|([a-z]))[.)]\s")
SPEAKER = re.compile(r"(?:[\[(][\d:.]{4,12}[])] ?)?(\w[\w.'’-]{0,20}(?: [\w.'’()-]{1,20}){0,2}):\s")
LONGEST_HEADING = 70
SHORT = 0.8  # Of the paragraph's widest line: a wrap would have put the next word here too.
SENTENCE_ENDS = tuple('.!?…:"”’)')
SMALL_WORDS = 4  # Letters, up to which a title leaves a word in lower case.


def layout_breaks(paragraph: str) -> list[int]:
    """Return the offsets at which list items, speakers' turns and headings begin or end."""
    line_matches = list(LINE.finditer(paragraph))
    lines = [line[0] for line in line_matches]
    starts = {*_bulleted_lines(lines), *_numbered_lines(lines), *_speaker_lines(lines)}
    starts.update(_around_headings(lines, starts))
    return [line_matches[index].start() for index in sorted(starts - {0})]


def _bulleted_lines(lines: list[str]) -> list[int]:
    """Return the indices of the lines that are items of a bulleted list.

    A dash that a wrap has put first is no bullet: it follows no other, nor the end of a sentence.
    """
    bulleted = [index for index, line in enumerate(lines) if BULLET.match(line)]
    if bulleted and (not bulleted[0] or lines[bulleted[0] - 1].endswith(SENTENCE_ENDS)):
        return bulleted
    capitals = [index for index in bulleted if not lines[index][1:].lstrip()[:1].islower()]
    adjoin = any(after == before + 1 for before, after in pairwise(bulleted))
    return bulleted if adjoin or len(capitals) > 1 else []


def _numbered_lines(lines: list[str]) -> list[int]:
    """Return the indices of the lines that are items of a list, whose numbers count up."""
    values = [
        (
            index,
            int(number[1]) if number[1] else ord(number[2] or number[3]),
        )  # Letters count up too.
        for index, number in enumerate(map(NUMBER.match, lines))
        if number
    ]
    return [k for (i, a), (j, b) in pairwise(values) if b == a + 1 or a == b == 1 for k in (i, j)]


def _speaker_lines(lines: list[str]) -> list[int]:
    """Return the indices of the lines that open with a speaker's name, if this is a dialogue."""
    speakers = {k: speaker[1] for k, speaker in enumerate(map(SPEAKER.match, lines)) if speaker}
    turns = [k for k, name in speakers.items() if " " not in name or _is_title(name)]
    dialogue = len(turns) > 1 and (not turns[0] or 2 * len(turns) > len(lines))
    return turns if dialogue else []


def _around_headings(lines: list[str], items: set[int]) -> list[int]:
    """Return the indices of headings and of the lines after them.

    The last item of a list, which is as short, counts as a heading.
    """
    width = max(map(len, lines))
    starts: list[int] = []
    for index, (line, next_line) in enumerate(pairwise(lines)):
        if len(line) > LONGEST_HEADING or not (line[-1].isalnum() or line[-1] == ")"):
            continue
        opens_block = not index or index in items or starts[-1:] == [index]
        next_chunk = next_line.split(maxsplit=1)[0]
        next_word = next_chunk.strip("\"'“‘«„,")
        if next_word[:1].islower() or not (opens_block or lines[index - 1].endswith(SENTENCE_ENDS)):
            continue
        if len(line) + len(next_chunk) < SHORT * width:
            unfinished = line.rsplit(maxsplit=1)[-1] in STOP_WORDS
            starter = len(next_word) > 1 and next_word.lower() in STOP_WORDS
            heading = not unfinished and (starter or _is_title(line))
        else:
            heading = line.isupper() and not next_line.isupper()
        if heading:
            starts += [index, index + 1]
    return starts


def _is_title(line: str) -> bool:
    words = line.split()
    long_words_capitalised = all(
        len(word) <= SMALL_WORDS or not word[0].islower() for word in words
    )
    lower_count = sum(word[0].islower() for word in words)
    return (
        long_words_capitalised
        and 2 * lower_count <= len(words)
        and not (line[0].islower() or words[-1][0].islower())
    )
