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
from paraext.inputs.prose import Prose, Spans, Splitter
from paraext.text.stops import spoken_ends

STAMP = r"(?:(\d+):)?(\d+):(\d\d?)(?:[.,](\d+))?"
TIMING = re.compile(rf"\s*{STAMP}\s*-->\s*{STAMP}(?![:\d])")
BROKEN_TIMING = re.compile(r"\s*\d+:[\d:.,]*+\s*-+>|.*-->\s*\d+:\d")
VTT_EXTRA = re.compile(r"\s*(?:NOTE|STYLE|REGION)\b")
LINE_BREAK = re.compile(r"\\N|<br ?/?>")
VOICE = re.compile(r"<v[ .]([^<>]*)>")
# A ruby's reading goes with its tags. Other text in angle brackets is said.
TAG = re.compile(
    r"(?i)<r[tp]\b[^<>]*>[^<>]*"
    r"|</?(?:[ibuscv]|font|lang|ruby|r[tpb]|span|em|strong)(?:[ .][^<>]*)?>|<[\d:.,]+>|\{\\[^{}]*\}"
)
SOUND = re.compile(
    r"(?:\[[^][]*\]|(?:(?<![a-z] )\(|\([^a-z\d()]{4})[^a-z\d()]*[A-Z]\)"
    r"|(?m:(?:^[- ]*|(?<=: ))\([^().!?]*\)(?= *$|:| [A-Z]))):?|[♪♫]|^（[^（）。！？]*）"
)
CAPITALS = re.compile(r"[A-Z]{2,}(?:[ ,'-]+[A-Z]+)*")
LABEL = re.compile(r"[A-Z][A-Z .]{1,30}:|[A-Z]\S{0,20}(?: [A-Z]\S{0,20}){0,2}:(?= [A-Z])")
TURN = re.compile(rf"(?:[-–—]+(?!\d)|>>+)\s*|(?={LABEL.pattern})")
FULL_STOP = re.compile(r"(?<!\.)[.。．।۔։።](?![.\d])")
FEW_STOPS = 0.1  # The share of cues with a full stop, up to which a file counts as having none.
DOTS = "...", "…"
PAUSE = 2.0  # Seconds, after which a capital starts a new sentence.


class _Cue(NamedTuple):
    start: float
    end: float
    voice: str
    lines: list[str]


class _Style(NamedTuple):
    """Whether a file ends its sentences with full stops, and starts them with capitals."""

    has_stops: bool
    has_capitals: bool

    @classmethod
    def of(cls, cues: list[_Cue], scrolls: bool) -> "_Style":
        """Find the style. Scrolling captions break anywhere, so their cues never end sentences."""
        texts = [" ".join(cue.lines) for cue in cues if cue.lines]
        stopped = sum(bool(FULL_STOP.search(text)) for text in texts)
        has_capitals = any(text[0].isupper() for text in texts)
        return cls(scrolls or stopped > FEW_STOPS * len(texts), has_capitals)

    def ends_sentence(self, cue: _Cue, last_line: str, next_cue: _Cue, next_line: str) -> bool:
        """Tell whether a sentence ends between two cues, where the splitter may not see it."""
        if next_line[0].islower():
            return not (self.has_stops or self.has_capitals)
        is_sign = last_line.isupper() != next_line.isupper() and last_line[-1].isalnum()
        return (
            not (self.has_stops or last_line.endswith((",", "，", "、")))
            or next_cue.start - cue.end >= PAUSE
            or last_line.endswith(DOTS)
            or is_sign
        )


def read_subtitles(path: Path, encoding: str, everything: bool = False) -> Prose:
    """Join the cues into running text, with a paragraph for each turn and after each pause."""
    parts: list[str] = []
    span_cues: list[_Cue] = []  # The cue of each span.
    spans: Spans = []
    size = 0
    cues = sorted(_read_cues(path, encoding, everything), key=lambda cue: cue.start)
    scrolls = _scrolls(cues)
    cues = _without_repeats(cues) if scrolls else cues
    style = _Style.of(cues, scrolls)
    for cue in cues:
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
                new_paragraph = (
                    cue.voice != previous_cue.voice
                    or (turn and not line[0].islower())
                    or (not index and style.ends_sentence(previous_cue, parts[-1], cue, line))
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

    return Prose("".join(parts), cut=_cut_speech, lines=spans, time=time)


def _cut_speech(text: str, split: Splitter) -> Spans:
    """Split a text, and cut it further at the stops that the splitter took for abbreviations."""
    spans: Spans = []
    for start, end in split(text):
        cuts = [start + cut for cut in spoken_ends(text[start:end])]
        spans += zip([start, *(cut + len(" ") for cut in cuts)], [*cuts, end], strict=True)
    return spans


def _read_cues(path: Path, encoding: str, everything: bool) -> Iterator[_Cue]:
    """Yield the file's cues, with one for each voice where a cue has several."""
    cues = list(_timed_texts(path, encoding))
    # Among speech in ordinary letters, a cue in capitals with no stop is a note on a sound.
    has_small_letters = 2 * sum(not text.isupper() for *_, text in cues) > len(cues)
    for start, end, text in cues:
        unvoiced, *voiced = VOICE.split(text)
        turns = list(zip(voiced[::2], voiced[1::2], strict=True))
        if unvoiced.strip() or not turns:
            turns.insert(0, ("", unvoiced))
        for voice, speech in turns:
            lines = _spoken_lines(speech, everything)
            is_note = len(lines) == 1 and " " in lines[0] and CAPITALS.fullmatch(lines[0])
            is_said = everything or not (is_note and has_small_letters)
            yield _Cue(start, max(start, end), voice, lines * is_said)


def _timed_texts(path: Path, encoding: str) -> Iterator[tuple[float, float, str]]:
    """Yield each cue's start, end and text. The line before its times is its number or name."""
    lines = read_text(path, encoding).split("\n")
    is_vtt = next(filter(str.strip, lines), "").lstrip().startswith("WEBVTT")
    timings = {}
    for index, line in enumerate(lines):
        if timing := TIMING.match(line):
            timings[index] = _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:])
        elif BROKEN_TIMING.match(line):
            raise InputError(
                f"{place(path, index + 1)}: expected times such as 00:01:02,500 --> 00:01:04,000"
            )
    if not (timings or is_vtt) and any(map(str.strip, lines)):
        raise InputError(
            f"{place(path)} is damaged, or is not SRT or WebVTT: cues lack their times"
        )
    for index, following in pairwise([*timings, len(lines)]):
        text = lines[index + 1 : following]
        if following < len(lines) and text:
            is_name = is_vtt and text[-2:-1] == [""]
            is_number = text[-1].strip().isdigit() and len(text) > 1
            text = text[:-1] if is_name or is_number else text
        blocks = "\n".join(text).split("\n\n")
        said = (block for block in blocks[1:] if not (is_vtt and VTT_EXTRA.match(block)))
        yield *timings[index], "\n".join([blocks[0], *said])


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    whole = 3600 * int(hours or 0) + 60 * int(minutes) + int(seconds)
    return float(f"{whole}.{fraction or 0}")


def _spoken_lines(text: str, with_sounds: bool) -> list[str]:
    """Return a cue's lines without markup and, unless they are wanted, descriptions of sounds."""
    plain = html.unescape(TAG.sub("", LINE_BREAK.sub("\n", text))).replace(r"\h", " ")
    plain = plain.replace("\xa0", " ")
    spoken = plain if with_sounds else SOUND.sub(" ", plain)
    lines = [" ".join(line.split()) for line in spoken.split("\n")]
    lines = [line for line in lines if line.strip(".…")]
    if lines and LABEL.fullmatch(lines[-1]) and spoken != plain:
        return lines[:-1]  # Without the label of one who only made a sound.
    return lines


def _scrolls(cues: list[_Cue]) -> bool:
    """Tell whether a cue opens with the last lines of the one before, as automatic captions do."""
    scrolled = [
        count > 0 for count, cue in zip(_repeated(cues), cues, strict=False) if len(cue.lines) > 1
    ]
    return 3 * sum(scrolled) > len(scrolled)


def _without_repeats(cues: list[_Cue]) -> list[_Cue]:
    """Remove the lines that scrolling captions repeat."""
    repeated = zip(_repeated(cues), cues, strict=True)
    return [cue._replace(lines=cue.lines[count:]) for count, cue in repeated]


def _repeated(cues: list[_Cue]) -> list[int]:
    return [0, *(_count_repeated(before.lines, cue.lines) for before, cue in pairwise(cues))]


def _count_repeated(before: list[str], lines: list[str]) -> int:
    """Count the opening lines, up to three, that repeat the end of the cue before."""
    return next((count for count in (3, 2, 1) if before[-count:] == lines[:count]), 0)
