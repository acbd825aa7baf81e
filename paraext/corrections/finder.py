"""Finding a side of a correction in a document that may have changed."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from paraext.base.errors import InputError
from paraext.corrections.reading import Correction
from paraext.model.verdicts import Side
from paraext.text.tokens import plain

EDGE = r"(?!(?<=[0-9A-Za-z\xc0-\u052f])[0-9A-Za-z\xc0-\u052f])"  # Not inside a European word.
ALIKE = {" ": r"\s+", '"': '["“”„]', "'": "['‘’]"}
# How much of one sentence's letter triples an edit may change, in its place and near it.
MOST_EDITED_IN_PLACE, MOST_EDITED = 0.4, 0.3
EDIT_REACH = 200  # Sentences from its place, within which an edited one is looked for.
EDIT_MARGIN = 0.1  # By which it must be more like the text than any other.


def finders_for(
    corrections: list[Correction], texts: dict[str, "DocumentText"]
) -> dict[str, "Finder"]:
    """Make a finder for each document that the corrections name, and show it how text has moved."""
    names = {side.doc for correction in corrections for side, _ in correction.sides}
    finders = {name: Finder(name, texts.get(name, DocumentText([]))) for name in names}
    for correction in corrections:
        if not correction.stale:
            for side, text in correction.sides:
                finders[side.doc].learn(side, text)
    return finders


class DocumentText:
    """A document's sentences, looked up whatever their spacing, quotes and accents."""

    def __init__(self, sentences: list[str]) -> None:
        self.sentences = sentences
        self._passages: dict[int, dict[str, list[int]]] = {}
        self._holders: dict[str, list[int]] = {}
        self._triples: dict[tuple[int, int], set[str]] = {}

    @cached_property
    def keys(self) -> list[str]:
        return list(map(_key, self.sentences))

    def starts(self, text: str, size: int) -> list[int]:
        """List where so many sentences in a row are the text."""
        if size not in self._passages:
            passages = self._passages[size] = {}
            for start in range(len(self.keys) - size + 1):
                key = " ".join(filter(None, self.keys[start : start + size]))
                passages.setdefault(key, []).append(start)
        return self._passages[size].get(_key(text), [])

    def holders(self, part: str) -> list[int]:
        """List the sentences that contain the text."""
        key = _key(part)
        if key and key not in self._holders:
            self._holders[key] = [k for k, sentence in enumerate(self.keys) if key in sentence]
        return self._holders.get(key, [])

    def differences(self, text: str, size: int, starts: range) -> dict[int, float]:
        """Measure from 0 to 1 how the text differs from so many sentences at each start."""
        triples, differences = _triples_of(_key(text)), {}
        for start in range(max(starts.start, 0), min(starts.stop, len(self.keys) - size + 1)):
            if (start, size) not in self._triples:
                self._triples[start, size] = _triples_of(" ".join(self.keys[start : start + size]))
            other = self._triples[start, size]
            differences[start] = 1 - 2 * len(triples & other) / max(len(triples) + len(other), 1)
        return differences

    def has_at(self, index: int, span: tuple[int, ...], part: str) -> bool:
        sentence = self.sentences[index]
        return span[1] <= len(sentence) and _key(sentence[span[0] : span[1]]) == _key(part)


@dataclass
class Finder:
    """Finds the sides of corrections in one document.

    The report's `finder.js` has the same rules, and `tests/test_locating.py` has the cases.
    """

    name: str
    text: DocumentText
    _shifts: dict[int, int] = field(default_factory=dict)

    def learn(self, side: Side, text: str | None) -> None:
        """Note how far a text has moved, if it stands only once."""
        exact, loose = self._places(side, text)
        if text is not None and len(exact) == 1 and (not loose or exact == [side.start]):
            self._shifts[side.start] = exact[0] - side.start

    def find(self, side: Side, text: str | None, stale: bool) -> tuple[Side, str | None]:
        """Return the side as it is now, with the whole text of its sentences."""
        if not any(map(str.strip, self.text.sentences)):
            raise InputError(f"there is no document {self.name!r} with text")
        start = self._start(side, text, stale)
        moved = side._replace(start=start, end=start + side.end - side.start)
        if side.span:
            moved = moved._replace(span=self._span(moved.start, side, text))
        return moved, " ".join(self.text.sentences[moved.start : moved.end])

    def _is_part(self, side: Side, text: str) -> bool:
        """Say whether a fragment's text is its own, and not its sentence's."""
        if not side.span or len(text.strip()) > side.span[1] - side.span[0]:
            return False
        return side.span[0] > 0 or side.start not in self.text.starts(text, 1)

    def _places(self, side: Side, text: str | None) -> tuple[list[int], list[int]]:
        """List the sentences that have the text as stated, and those with it at other offsets."""
        if text is None:
            is_inside = side.end <= len(self.text.sentences)
            return [side.start] if is_inside else [], []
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
        """Guess where a side is, from how far the nearest located sentence has moved."""
        nearest = min(self._shifts, key=lambda start: (abs(start - side.start), start), default=-1)
        return side.start + self._shifts.get(nearest, 0)

    def _is_pinned(self, side: Side) -> bool:
        """Say whether the located sentences on both sides of it have moved equally far."""
        before = max((start for start in self._shifts if start <= side.start), default=None)
        after = min((start for start in self._shifts if start >= side.start), default=None)
        return len({self._shifts[start] for start in (before, after) if start is not None}) == 1

    def _edited(self, side: Side, text: str) -> int | None:
        """Find the one passage that the text may have become by a small edit."""
        size, expected = side.end - side.start, self._expected(side)
        near = range(expected - EDIT_REACH, expected + EDIT_REACH + 1)
        differences = self.text.differences(text, size, near)
        if not differences:
            return None
        best, *others = sorted(differences, key=differences.__getitem__)
        most = MOST_EDITED_IN_PLACE if best == expected else MOST_EDITED
        is_clear = not others or differences[others[0]] - differences[best] >= EDIT_MARGIN
        is_another = any(
            start + shift == best and start != side.start for start, shift in self._shifts.items()
        )
        return best if differences[best] <= most / size and is_clear and not is_another else None

    def _start(self, side: Side, text: str | None, stale: bool) -> int:
        """Find a side's first sentence, or raise an InputError that says why it has none."""
        exact, loose = self._places(side, text)
        if len(exact) == 1 and not loose:
            return exact[0]
        is_part = text is not None and self._is_part(side, text)
        what = f"{side.end - 1}" if text is None else f"{text!r:.70}"
        if not (exact or loose):
            edited = None if text is None or is_part or stale else self._edited(side, text)
            if edited is not None:
                return edited
            raise InputError(f"{self.name!r} has no {what if is_part else f'sentence {what}'}")
        if stale:
            raise InputError(f'it is "stale", and {what} has no single place in {self.name!r}')
        expected = self._expected(side)
        candidates = exact or loose
        if exact and expected in loose:
            candidates = [*exact, expected]
        is_ambiguous = is_part and len({self.text.keys[index] for index in candidates}) > 1
        if is_ambiguous and not (expected in candidates and self._is_pinned(side)):
            raise InputError(
                f'{self.name!r} has {what} in several sentences; give the whole sentence as "text"'
            )
        if not exact and expected not in candidates:
            raise InputError(f"{self.name!r} has {what} only in another sentence, at other offsets")
        first, *rest = sorted(candidates, key=lambda start: abs(start - expected))
        if rest and abs(first - expected) == abs(rest[0] - expected):
            raise InputError(f"{self.name!r} has {what} twice, and neither is in its place")
        return first

    def _span(self, index: int, side: Side, text: str | None) -> tuple[int, ...]:
        """Find a fragment's offsets in its sentence."""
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


def _triples_of(key: str) -> set[str]:
    padded = f" {key.lower()} "
    return {padded[k : k + 3] for k in range(len(padded) - 2)}


def _pattern(part: str) -> re.Pattern[str]:
    """Match the text as whole words, whatever its spacing and quotes."""
    return re.compile(
        EDGE + "".join(ALIKE.get(char, re.escape(char)) for char in _key(part)) + EDGE
    )
