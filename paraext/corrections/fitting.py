"""Finding the sentences that corrections are about, in documents that may have changed."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from paraext.base.errors import InputError
from paraext.corrections.reading import Stated, record_of
from paraext.files.reading import Record
from paraext.model.documents import Document, name_order
from paraext.model.marks import Marked, Marks, Side
from paraext.text.tokens import plain

log = logging.getLogger("paraext")


class Corrections:
    """Of two corrections about one pair, the later counts.

    Once all groups have been through `fit`, `finished` reports those that fit nowhere.
    """

    def __init__(self, stated: Iterable[Stated] = ()) -> None:
        self.marks: dict[str, Marks] = {}
        self.waiting: dict[str, list[Stated]] = {}
        self._kept: list[Stated] = []
        for own in stated:
            self.waiting.setdefault(own.group, []).append(own)

    def fit(self, group: str, documents: list[Document]) -> None:
        stated = self.waiting.pop(group, [])
        finders = {own.name: _Finder(own.name, own.sentences) for own in documents}
        for side, text in (side for own in stated for side in own.sides if side[0].doc in finders):
            finders[side.doc].learn(side, text)
        fitted: dict[Marked, Stated] = {}
        for own in stated:
            try:
                a, b = (
                    finders.get(s.doc, _Finder(s.doc, [])).find(s, text) for s, text in own.sides
                )
            except InputError as error:
                self._report(own, str(error))
                continue
            sides = sorted((a, b), key=lambda side: name_order(side[0].doc))
            fitted[Marked(own.kind, sides[0][0], sides[1][0])] = own._replace(sides=sides)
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

    def _report(self, own: Stated, cause: str) -> None:
        log.warning("%s: this correction no longer fits, and is not applied: %s", own.where, cause)
        self._kept.append(own)


@dataclass
class _Finder:
    name: str
    sentences: list[str]
    _shifts: dict[int, int] = field(default_factory=dict)
    _places: dict[object, dict[str, list[int]]] = field(default_factory=dict)

    def learn(self, side: Side, text: str | None) -> None:
        """A text that stands only once shows how far those around it have moved."""
        if len(found := self._starts(side, text)) == 1:
            self._shifts[side.start] = found[0] - side.start

    def find(self, side: Side, text: str | None) -> tuple[Side, str | None]:
        """The side as it is now, with its own text."""
        if not any(map(str.strip, self.sentences)):
            raise InputError(f"there is no document {self.name!r} with text")
        if not (found := self._starts(side, text)):
            what = f"sentence {side.end - 1}" if text is None else f"{text!r:.70}"
            raise InputError(f"{self.name!r} has no {what}")
        if len(found) > 1:
            nearest = min(self._shifts, key=lambda start: abs(start - side.start), default=-1)
            expected = side.start + self._shifts.get(nearest, 0)
            found = sorted(found, key=lambda start: abs(start - expected))
            if abs(found[0] - expected) == abs(found[1] - expected):
                raise InputError(
                    f"{self.name!r} has {text!r:.70} twice, and neither is in its place"
                )
        moved = side._replace(start=found[0], end=found[0] + side.end - side.start)
        return moved, self._text(moved.start, side.end - side.start, side.span)

    def _starts(self, side: Side, text: str | None) -> list[int]:
        """A fragment's text may be its own, or its sentence's."""
        size = side.end - side.start
        if text is None:
            found = [side.start] * (side.end <= len(self.sentences))
        else:
            key = _key(text)
            found = self._index(size, side.span).get(key) or self._index(size, ()).get(key, [])
        return [own for own in found if not side.span or side.span[1] <= len(self.sentences[own])]

    def _index(self, size: int, span: tuple[int, ...]) -> dict[str, list[int]]:
        if (size, span) not in self._places:
            places = self._places[size, span] = defaultdict[str, list[int]](list)
            for start in range(len(self.sentences) - size + 1):
                places[_key(self._text(start, size, span))].append(start)
        return self._places[size, span]

    def _text(self, start: int, size: int, span: tuple[int, ...]) -> str:
        text = " ".join(self.sentences[start : start + size])
        return text[span[0] : span[1]] if span else text


def _key(text: str) -> str:
    return " ".join(plain(text).split())
