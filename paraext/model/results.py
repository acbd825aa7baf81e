"""What comes out: the table, links and fragments of one group."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import repeat
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.model.display import html_table, pair_text
from paraext.model.documents import Document
from paraext.model.frames import checked_kind, frame
from paraext.model.verdicts import Kind

if TYPE_CHECKING:
    import pandas

Relation = Literal["equivalent", "narrower", "broader", "other"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)
SHOWN, SHOWN_ROWS, SHOWN_DOCUMENTS = 10, 50, 10


@dataclass(frozen=True, slots=True)
class Place:
    """A sentence, by its document's name and its index there."""

    doc: str
    sentence: int
    text: str


@dataclass(frozen=True, slots=True)
class Link:
    """Two sentences that tell the same event. The last three fields are those of `Judgement`."""

    group: str
    a: Place
    b: Place
    score: float
    meaning: float | None = None
    relation: Relation | None = None
    wording: float | None = None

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
    relation: Relation | None = None
    wording: float | None = None

    def __str__(self) -> str:
        return pair_text(self.score, self.a.text, self.b.text)


@dataclass(frozen=True, slots=True)
class Passage:
    """Sentences that follow each other. `text` has them joined by spaces."""

    doc: str
    sentences: list[int]
    text: str


@dataclass(frozen=True, slots=True)
class Segment:
    """Two passages that match. `score` is the chance that they do, and end just where they do."""

    group: str
    a: Passage
    b: Passage
    score: float

    def __str__(self) -> str:
        return pair_text(self.score, self.a.text, self.b.text)


class Judgement(NamedTuple):
    """`meaning` is the chance that one side says what the other says, or part of it.

    In `relation`, "narrower" is where `a` says more than `b`. `wording` is how much their words
    differ, from 0 to 1. Sentences that are too long to judge have only that.
    """

    meaning: float | None
    relation: Relation | None
    wording: float


def turned(relation: Relation | None) -> Relation | None:
    """With the sides changed."""
    return (
        "broader" if relation == "narrower" else "narrower" if relation == "broader" else relation
    )


@dataclass(frozen=True, slots=True)
class Related:
    """A `Judgement` on a pair that a user brings, or on one of its pairs of spans."""

    id: str | int | float
    relation: Relation | None
    meaning: float | None
    wording: float


class Notice(NamedTuple):
    """Something said about a document, or with `doc` None about the whole group."""

    doc: str | None
    reason: str


class Alignment(NamedTuple):
    """Over a group's sentences laid end to end: the table, and each link's positions and score."""

    rows: Ints
    pairs: Ints
    scores: Floats


class SegmentSpans(NamedTuple):
    """Over the same sentences: each segment's two starts and ends, and its score."""

    spans: Ints
    scores: Floats


NO_ALIGNMENT = Alignment(np.empty((0, 0), np.int64), np.empty((0, 2), np.int64), np.empty(0))


@dataclass(frozen=True, eq=False)
class Result:
    """One group, aligned. `documents` are in the order of their names.

    `verdicts` has one for each link, if relations were asked for.
    """

    group: str
    documents: list[Document]
    fragments: list[Fragment]
    skipped: list[Notice]
    alignment: Alignment = field(repr=False)
    warnings: list[Notice] = field(default_factory=list)
    verdicts: list[Judgement] | None = field(default=None, repr=False)
    segments: list[Segment] = field(default_factory=list)

    @cached_property
    def table(self) -> list[dict[str, int]]:
        """A row per event: the index of its sentence in each document that tells it."""
        names = [document.name for document in self.documents]
        return [
            {name: index for name, index in zip(names, row, strict=True) if index >= 0}
            for row in self.alignment.rows.tolist()
        ]

    @cached_property
    def links(self) -> list[Link]:
        places = [
            Place(document.name, index, text)
            for document in self.documents
            for index, text in enumerate(document.sentences)
        ]
        _, pairs, scores = self.alignment
        verdicts: Iterable[Any] = self.verdicts or repeat(())
        links = zip(pairs.tolist(), scores.tolist(), verdicts, strict=False)
        return [Link(self.group, places[a], places[b], p, *own) for (a, b), p, own in links]

    def to_pandas(self, kind: Kind = "links") -> "pandas.DataFrame":
        """A row for each link, fragment or segment, with all the columns of the CSV export."""
        pairs = getattr(self, checked_kind(kind))
        return frame(kind, map(asdict, pairs))

    def __eq__(self, other: object) -> bool:
        parts = attrgetter(
            "group", "documents", "table", "links", "fragments", "segments", "skipped", "warnings"
        )
        return isinstance(other, Result) and parts(self) == parts(other)

    def __hash__(self) -> int:
        return hash(self.group)

    def __str__(self) -> str:
        lines = [repr(self).strip("<>")]
        lines += [f"Skipped {doc or self.group!r}: {reason}" for doc, reason in self.skipped]
        lines += [f"Warning for {doc or self.group!r}: {reason}" for doc, reason in self.warnings]
        for name, pairs in (
            ("Links", self.links),
            ("Fragments", self.fragments),
            ("Segments", self.segments),
        ):
            if pairs:
                lines += ["", f"{name}:", *map(str, pairs[:SHOWN])]
            if len(pairs) > SHOWN:
                lines.append(f"and {len(pairs) - SHOWN:,} more")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        documents = self.documents[:SHOWN_DOCUMENTS]
        rows = [
            [own.sentences[row[own.name]] if own.name in row else "" for own in documents]
            for row in self.table[:SHOWN_ROWS]
        ]
        caption = f"{repr(self).strip('<>')}. {len(rows)} of {len(self.table):,} rows."
        caption += "".join(f" Note: {own.reason}." for own in self.warnings if not own.doc)
        page = html_table(caption, [document.name for document in documents], rows)
        if fragments := self.fragments[:SHOWN_ROWS]:
            rows = [[f"{f.score:.2f}", f.label, f.a.text, f.b.text] for f in fragments]
            caption = f"{len(rows)} of {len(self.fragments):,} fragments."
            page += html_table(caption, ["score", "label", "a", "b"], rows)
        # The classes keep MathJax from reading dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{page}</div>'

    def __repr__(self) -> str:
        return (
            f"<Result {self.group!r}: {len(self.documents)} documents, "
            f"{len(self.alignment.pairs)} links, {len(self.fragments)} fragments"
            + f", {len(self.segments)} segments" * bool(self.segments)
            + ">"
        )
