"""What comes out: the table, links and fragments of one group."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from paraext.arrays import Floats, Ints
from paraext.display import as_html, as_text, pair_text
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

    def __str__(self) -> str:
        return pair_text(self.score, self.a.text, self.b.text)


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

    def __str__(self) -> str:
        return pair_text(self.score, self.a.text, self.b.text)


class Notice(NamedTuple):
    """Something said about a document, or with `doc` None about the whole group."""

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
    skipped: list[Notice]
    _alignment: Alignment = field(repr=False)
    warnings: list[Notice] = field(default_factory=list)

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

    def __str__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)

    def __repr__(self) -> str:
        return (
            f"<Result {self.group!r}: {len(self.documents)} documents, "
            f"{len(self._alignment.pairs)} links, {len(self.fragments)} fragments>"
        )
