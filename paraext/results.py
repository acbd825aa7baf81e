"""What comes out: the table, links and fragments of one group."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from paraext.arrays import Floats, Ints
from paraext.documents import Document


@dataclass(frozen=True, slots=True)
class Place:
    """A sentence, by its document's name and its index there."""

    doc: str
    sentence: int
    text: str


@dataclass(frozen=True, slots=True)
class Link:
    """Two sentences that tell the same event."""

    group: str
    a: Place
    b: Place
    score: float


@dataclass(frozen=True, slots=True)
class Span:
    """`text` is `sentence[start:end]`, and `resolved` is the same with pronouns replaced."""

    doc: str
    sentence: int
    start: int
    end: int
    text: str
    resolved: str


@dataclass(frozen=True, slots=True)
class Fragment:
    """Two spans, inside a link, that say the same. `label` names their kind of phrase."""

    group: str
    a: Span
    b: Span
    score: float
    label: str


class Skipped(NamedTuple):
    """A document that was left out, or with `doc` None the whole group."""

    doc: str | None
    reason: str


class Alignment(NamedTuple):
    """Over a group's sentences laid end to end: the table, and each link's positions and score."""

    rows: Ints
    pairs: Ints
    scores: Floats


@dataclass(frozen=True, eq=False)
class Result:
    """One group, aligned. `documents` are in the order of their names."""

    group: str
    documents: list[Document]
    fragments: list[Fragment]
    skipped: list[Skipped]
    _alignment: Alignment = field(repr=False)

    @cached_property
    def table(self) -> list[dict[str, int]]:
        """A row per event: the index of its sentence in each document that tells it."""
        names = [document.name for document in self.documents]
        return [
            {name: index for name, index in zip(names, row, strict=True) if index >= 0}
            for row in self._alignment.rows.tolist()
        ]

    @cached_property
    def links(self) -> list[Link]:
        places = [
            Place(document.name, index, text)
            for document in self.documents
            for index, text in enumerate(document.sentences)
        ]
        _, pairs, scores = self._alignment
        return [
            Link(self.group, places[a], places[b], score)
            for (a, b), score in zip(pairs.tolist(), scores.tolist(), strict=True)
        ]

    def __repr__(self) -> str:
        return (
            f"<Result {self.group!r}: {len(self.documents)} documents, "
            f"{len(self._alignment.pairs)} links, {len(self.fragments)} fragments>"
        )
