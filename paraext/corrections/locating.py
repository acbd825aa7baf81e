"""Finding the sentences that corrections are about, in documents that may have changed."""

import json
import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from paraext.base.errors import InputError
from paraext.corrections.reading import Correction, record_of
from paraext.files.reading import Record
from paraext.model.documents import Document, name_order
from paraext.model.verdicts import ReviewedPair, Side, Verdicts
from paraext.text.tokens import plain

log = logging.getLogger("paraext")
EDGE = r"(?!(?<=[0-9A-Za-z\xc0-\u052f])[0-9A-Za-z\xc0-\u052f])"  # Not inside a European word.
ALIKE = {" ": r"\s+", '"': '["“”„]', "'": "['‘’]"}


class Corrections:
    """Of two corrections about one pair, the later counts.

    Once all groups have been through `fit`, `finished` reports those that fit nowhere.
    """

    def __init__(self, stated: Iterable[Correction] = ()) -> None:
        self.marks: dict[str, Verdicts] = {}
        self.waiting: dict[str, list[Correction]] = {}
        self._kept: list[Correction] = []
        for own in stated:
            self.waiting.setdefault(own.group, []).append(own)

    def fit(self, group: str, documents: list[Document]) -> None:
        texts = {own.name: _Text(own.sentences) for own in documents}
        fitted: dict[ReviewedPair, Correction] = {}
        # Files may be of different ages, so each has its own shifts.
        for _, of_file in groupby(self.waiting.pop(group, []), attrgetter("source")):
            stated = list(of_file)
            names = {side.doc for own in stated for side, _ in own.sides}
            finders = {name: _Finder(name, texts.get(name, _Text([]))) for name in names}
            for side, text in (side for own in stated if not own.stale for side in own.sides):
                finders[side.doc].learn(side, text)
            for own in stated:
                try:
                    a, b = (finders[s.doc].find(s, text, own.stale) for s, text in own.sides)
                except InputError as error:
                    self._report(own._replace(stale=True), str(error))
                    continue
                sides = sorted((a, b), key=lambda side: name_order(side[0].doc))
                key = ReviewedPair(own.kind, sides[0][0], sides[1][0])
                fitted[key] = own._replace(sides=sides, stale=False)
        self._kept += fitted.values()
        if fitted:
            self.marks[group] = {key: fitted[key].accepted for key in sorted(fitted)}

    def finished(self) -> "Corrections":
        for group in list(self.waiting):
            for own in self.waiting.pop(group):
                self._report(own, f"there is no group {group!r}")
        return self

    @property
    def records(self) -> list[Record]:
        """All of them, with today's indices where they fit, in an order of their own."""
        distinct = {json.dumps(record): record for record in map(record_of, self._kept)}
        return [distinct[key] for key in sorted(distinct)]

    def _report(self, own: Correction, cause: str) -> None:
        log.warning("%s: this correction no longer fits, and is not applied: %s", own.where, cause)
        self._kept.append(own)


class _Text:
    """A document's sentences, looked up whatever their spacing, quotes and accents."""

    def __init__(self, sentences: list[str]) -> None:
        self.sentences = sentences
        self._runs: dict[int, dict[str, list[int]]] = {}
        self._holders: dict[str, list[int]] = {}

    @cached_property
    def keys(self) -> list[str]:
        return list(map(_key, self.sentences))

    def starts(self, text: str, size: int) -> list[int]:
        """Where so many sentences in a row are the text."""
        if size not in self._runs:
            runs = self._runs[size] = {}
            for start in range(len(self.keys) - size + 1):
                key = " ".join(filter(None, self.keys[start : start + size]))
                runs.setdefault(key, []).append(start)
        return self._runs[size].get(_key(text), [])

    def holders(self, part: str) -> list[int]:
        key = _key(part)
        if key and key not in self._holders:
            self._holders[key] = [k for k, own in enumerate(self.keys) if key in own]
        return self._holders.get(key, [])

    def has_at(self, index: int, span: tuple[int, ...], part: str) -> bool:
        sentence = self.sentences[index]
        return span[1] <= len(sentence) and _key(sentence[span[0] : span[1]]) == _key(part)


@dataclass
class _Finder:
    """The report's `finder.js` has the same rules. `tests/test_fitting.py` has the cases."""

    name: str
    text: _Text
    _shifts: dict[int, int] = field(default_factory=dict)

    def learn(self, side: Side, text: str | None) -> None:
        """A text that stands only once shows how far those around it have moved."""
        exact, loose = self._places(side, text)
        if text is not None and len(exact) == 1 and (not loose or exact == [side.start]):
            self._shifts[side.start] = exact[0] - side.start

    def find(self, side: Side, text: str | None, stale: bool) -> tuple[Side, str | None]:
        """The side as it is now, with the whole text of its sentences."""
        if not any(map(str.strip, self.text.sentences)):
            raise InputError(f"there is no document {self.name!r} with text")
        start = self._start(side, text, stale)
        moved = side._replace(start=start, end=start + side.end - side.start)
        if side.span:
            moved = moved._replace(span=self._span(moved.start, side, text))
        return moved, " ".join(self.text.sentences[moved.start : moved.end])

    def _is_part(self, side: Side, text: str) -> bool:
        """A fragment's text may be its own, or its sentence's."""
        if not side.span or len(text.strip()) > side.span[1] - side.span[0]:
            return False
        return side.span[0] > 0 or side.start not in self.text.starts(text, 1)

    def _places(self, side: Side, text: str | None) -> tuple[list[int], list[int]]:
        """The sentences that have the text as stated, and those with it at other offsets."""
        if text is None:
            return [side.start] * (side.end <= len(self.text.sentences)), []
        if not self._is_part(side, text):
            return self.text.starts(text, side.end - side.start), []
        exact, loose, pattern = [], [], _pattern(text)
        for index in self.text.holders(text):
            if self.text.has_at(index, side.span, text):
                exact.append(index)
            elif pattern.search(self.text.keys[index]):
                loose.append(index)
        return exact, loose

    def _expected(self, side: Side) -> int:
        nearest = min(self._shifts, key=lambda start: (abs(start - side.start), start), default=-1)
        return side.start + self._shifts.get(nearest, 0)

    def _is_pinned(self, side: Side) -> bool:
        """Whether the marked sentences next to it agree on how far it has moved."""
        before = max((start for start in self._shifts if start <= side.start), default=None)
        after = min((start for start in self._shifts if start >= side.start), default=None)
        return len({self._shifts[start] for start in (before, after) if start is not None}) == 1

    def _start(self, side: Side, text: str | None, stale: bool) -> int:
        exact, loose = self._places(side, text)
        if len(exact) == 1 and not loose:
            return exact[0]
        part = text is not None and self._is_part(side, text)
        what = f"{side.end - 1}" if text is None else f"{text!r:.70}"
        if not (exact or loose):
            raise InputError(f"{self.name!r} has no {what if part else f'sentence {what}'}")
        if stale:
            raise InputError(f'it is "stale", and {what} has no single place in {self.name!r}')
        expected = self._expected(side)
        found = exact + [expected] * (expected in loose) if exact else loose
        differ = part and len({self.text.keys[index] for index in found}) > 1
        if differ and not (expected in found and self._is_pinned(side)):
            raise InputError(
                f'{self.name!r} has {what} in several sentences; give the whole sentence as "text"'
            )
        if not exact and expected not in found:
            raise InputError(f"{self.name!r} has {what} only in another sentence, at other offsets")
        first, *rest = sorted(found, key=lambda start: abs(start - expected))
        if rest and abs(first - expected) == abs(rest[0] - expected):
            raise InputError(f"{self.name!r} has {what} twice, and neither is in its place")
        return first

    def _span(self, index: int, side: Side, text: str | None) -> tuple[int, ...]:
        sentence, (start, end) = self.text.sentences[index], side.span
        where = f"sentence {index} of {self.name!r}"
        if text is None or not self._is_part(side, text):
            whole = sentence if text is None else text
            if end > len(whole):
                raise InputError(f"{where} ends before offset {end}")
            text = whole[start:end]
        if self.text.has_at(index, side.span, text):
            return side.span
        spans = [match.span() for match in _pattern(text).finditer(sentence)]
        if len(spans) != 1:
            raise InputError(f"{where} has no single new place for {text!r:.70}")
        return spans[0]


def _key(text: str) -> str:
    return " ".join(plain(text).split())


def _pattern(part: str) -> re.Pattern[str]:
    return re.compile(EDGE + "".join(ALIKE.get(own, re.escape(own)) for own in _key(part)) + EDGE)
