"""SRT and WebVTT: what is said, as running text that knows its times."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import place, read_text
from paraext.inputs.prose import Prose, Spans

STAMP = r"(?:\d+:)?\d+:\d+[.,]\d+"
TIMING = re.compile(rf"\s*{STAMP}\s*-->\s*{STAMP}")
BROKEN_TIMING = re.compile(r"\s*\d+:[\d:.,]*+\s*-+>|.*-->\s*\d+:\d")
# pysubs2 would take these for text, or for the times of a cue.
WORD_TIME = re.compile(rf"<{STAMP}>")
# And it takes a cue's last line for the number of the next one, if that line is a number.
LAST_NUMBER = re.compile(rf"(?m)(?<=[^\n]\n) *\d+ *$(?!\n *{STAMP} *-->)")
VTT_EXTRAS = re.compile(
    rf"(?m)(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b(?:.+\n|(?<=[EN])\n)+|(?!.*-->).+\n(?={STAMP} *-->))"
)
VOICE = re.compile(r"<v[ .]([^<>]*)>")
TAG = re.compile(r"</?\s*[a-zA-Z][^<>]*>|\{\\[^{}]*\}")
SOUND = re.compile(
    r"\[[^][]*\]|[♪♫]|(?:(?<![a-z] )\(|\([^a-z\d()]{4})[^a-z\d()]*[A-Z]\)"
    r"|(?m:(?:^[- ]*|(?<=: ))\([^().!?]*\)(?= *$| [A-Z]))"
)
LABEL = re.compile(r"[A-Z][A-Z .]{1,30}:|[A-Z]\S{0,20}(?: [A-Z]\S{0,20}){0,2}:(?= [A-Z])")
TURN = re.compile(rf"(?:[-–—]+(?!\d)|>>+)\s*|(?={LABEL.pattern})")
DOTS = "...", "…"
PAUSE = 2.0  # Seconds, after which a capital starts a new sentence.


class _Cue(NamedTuple):
    start: float
    end: float
    voice: str
    lines: list[str]


def read_subtitles(path: Path, encoding: str) -> Prose:
    """Join the cues into running text, with a paragraph for each turn and after each pause."""
    parts: list[str] = []
    span_cues: list[_Cue] = []  # The cue of each span.
    spans: Spans = []
    size = 0
    for cue in _without_repeats(sorted(_read_cues(path, encoding), key=lambda cue: cue.start)):
        for index, line in enumerate(cue.lines):
            turn = TURN.match(line)
            if turn:
                line = line[turn.end() :]
            if not line:
                continue
            undotted = line.lstrip(".… ")
            if parts and parts[-1].endswith(DOTS) and undotted not in (line, "") and not turn:
                # Dots on both sides of a cut only say that it is one.
                trimmed = parts[-1].rstrip(".… ")
                size -= len(parts[-1]) - len(trimmed)
                parts[-1] = trimmed
                spans[-1] = spans[-1][0], size
                line = undotted
            if parts:
                previous_cue = span_cues[-1]
                paused = not index and cue.start - previous_cue.end >= PAUSE
                new_paragraph = cue.voice != previous_cue.voice or (
                    (turn or paused) and not line[0].islower()
                )
                parts.append("\n\n" if new_paragraph else " ")
                size += len(parts[-1])
            parts.append(line)
            if not span_cues or span_cues[-1] is not cue or turn:
                span_cues.append(cue)
                spans.append((size, size))
            size += len(line)
            spans[-1] = spans[-1][0], size
    starts = [start for start, _ in spans]

    def time(start: int, end: int) -> tuple[float, float]:
        covering_cues = span_cues[bisect_right(starts, start) - 1 : bisect_right(starts, end - 1)]
        return covering_cues[0].start, max(cue.end for cue in covering_cues)

    return Prose("".join(parts), lines=spans, time=time)


def _read_cues(path: Path, encoding: str) -> Iterator[_Cue]:
    """Yield the file's cues, with one for each voice where a cue has several."""
    from pysubs2 import SSAFile

    text = read_text(path, encoding)
    timings = 0
    for number, line in enumerate(text.split("\n"), 1):
        if TIMING.match(line):
            timings += 1
        elif BROKEN_TIMING.match(line):
            raise InputError(
                f"{place(path, number)}: expected times such as 00:01:02,500 --> 00:01:04,000"
            )
    text = re.sub(r"\n{3,}", "\n\n", WORD_TIME.sub("", text))
    is_vtt = text.lstrip().startswith("WEBVTT")
    if is_vtt:
        text = VTT_EXTRAS.sub("", text + "\n")
    protected = LAST_NUMBER.sub(r"\g<0></i>", text)
    events = SSAFile.from_string(protected, "vtt" if is_vtt else "srt", keep_html_tags=True)
    if len(events) != timings or (not timings and not is_vtt and text.strip()):
        raise InputError(
            f"{place(path)} is damaged, or is not SRT or WebVTT: cues lack their times"
        )
    for event in events:
        start = event.start / 1000
        end = max(event.start, event.end) / 1000
        unvoiced, *voiced = VOICE.split(event.text)
        turns = list(zip(voiced[::2], voiced[1::2], strict=True))
        if _spoken_lines(unvoiced) or not turns:
            turns.insert(0, ("", unvoiced))
        for voice, speech in turns:
            yield _Cue(start, end, voice, _spoken_lines(speech))


def _spoken_lines(text: str) -> list[str]:
    """Return a cue's spoken lines, without markup and descriptions of sounds."""
    plain = html.unescape(TAG.sub("", text)).replace(r"\N", "\n").replace(r"\h", " ")
    lines = [" ".join(line.split()) for line in SOUND.sub(" ", plain).split("\n")]
    lines = [line for line in lines if line.strip(".…")]
    if lines and LABEL.fullmatch(lines[-1]) and SOUND.search(plain):
        return lines[:-1]  # Without the label of one who only made a sound.
    return lines


def _without_repeats(cues: list[_Cue]) -> list[_Cue]:
    """Remove the lines that scrolling captions repeat.

    Automatic captions scroll, so that a cue opens with the last lines of the one before it.
    """
    shared = [_count_repeated(before.lines, cue.lines) for before, cue in pairwise(cues)]
    scrolled = [
        count > 0 for count, cue in zip([0, *shared], cues, strict=False) if len(cue.lines) > 1
    ]
    if 3 * sum(scrolled) <= len(scrolled):
        return cues
    return [
        cue._replace(lines=cue.lines[count:]) for count, cue in zip([0, *shared], cues, strict=True)
    ]


def _count_repeated(before: list[str], lines: list[str]) -> int:
    """Count the opening lines, up to three, that repeat the end of the cue before."""
    return next((count for count in (3, 2, 1) if before[-count:] == lines[:count]), 0)
