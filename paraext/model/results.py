"""What comes out: the table, links and fragments of one group."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from paraext.base.arrays import Floats, Ints
from paraext.base.errors import InputError
from paraext.model import notebook
from paraext.model.display import pair_text
from paraext.model.documents import Document, name_order
from paraext.model.frames import FrameKind, checked_kind, frame
from paraext.model.lexicon import Rewording, Usage
from paraext.model.pharaoh import read_pharaoh
from paraext.model.sentences import Sentence

if TYPE_CHECKING:
    import pandas

Relation = Literal["equivalent", "narrower", "broader", "other"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)
ConflictKind = Literal["negation", "number", "name", "opposite", "role", "modality"]
NO_LABEL = "X"  # Of a phrase whose kind is not known.
SHOWN = 10


@dataclass(frozen=True, slots=True)
class Place:
    """A sentence, by its document's name and its index there."""

    doc: str
    sentence: int
    text: str


@dataclass(frozen=True, slots=True)
class Conflict:
    """Where two texts disagree: `a` and `b` are the start and end of its characters in each."""

    kind: ConflictKind
    a: tuple[int, int]
    b: tuple[int, int]


Conflicts = tuple[Conflict, ...]


@dataclass(frozen=True, slots=True)
class Link:
    """Two sentences that tell the same event.

    `meaning`, `relation`, `wording` and `conflicts` are those of a `Judgement`, and `word_links`
    are in Pharaoh format; they are None where words were not aligned. `reviewed` says that a
    reviewer accepted it.
    """

    group: str
    a: Place
    b: Place
    score: float
    meaning: float | None = None
    relation: Relation | None = None
    wording: float | None = None
    conflicts: Conflicts | None = None
    word_links: str | None = None
    reviewed: bool = False

    def __str__(self) -> str:
        return pair_text(self.score, self.a.text, self.b.text)


@dataclass(frozen=True, slots=True)
class Span:
    """Part of a sentence: `text` is `sentence[start:end]`, and `resolved` has pronouns replaced."""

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


def fragment_order(fragment: Fragment) -> tuple[str, str, int, int, int]:
    """Return the key that a result's fragments are sorted by."""
    a, b = fragment.a, fragment.b
    return name_order(a.doc), name_order(b.doc), a.sentence, b.sentence, a.start


@dataclass(frozen=True, slots=True)
class Passage:
    """Sentences that follow each other. `text` has them joined by spaces."""

    doc: str
    sentences: list[int]
    text: str


@dataclass(frozen=True, slots=True)
class Segment:
    """Two passages that match. `score` is the chance that they do, and end just where they do.

    The rest is a `Judgement`, where links have one.
    """

    group: str
    a: Passage
    b: Passage
    score: float
    meaning: float | None = None
    relation: Relation | None = None
    wording: float | None = None
    conflicts: Conflicts | None = None

    def __str__(self) -> str:
        return pair_text(self.score, self.a.text, self.b.text)


@dataclass(frozen=True, slots=True)
class Partner:
    """A sentence of another document, and the chance that it is a link."""

    doc: str
    sentence: int
    score: float


@dataclass(frozen=True, slots=True)
class Coverage:
    """What the other documents have of a sentence.

    `partners` are its best matches in each, the best first. `covered` is the share of its content
    that they have between them, and `missing` are the spans of its characters that none has.
    """

    group: str
    doc: str
    sentence: int
    text: str
    partners: list[Partner]
    covered: float
    missing: list[tuple[int, int]]


class Judgement(NamedTuple):
    """What the meaning check says of a pair.

    `meaning` is the chance that one side says all that the other says, and `relation` is "other"
    just where that is under a half. It is "narrower" where `a` says more than `b`. `wording` is how
    much their words differ, from 0 to 1. A pair that is too long, or not in English, has only that.
    """

    meaning: float | None
    relation: Relation | None
    wording: float
    conflicts: Conflicts | None = None

    def turned(self) -> "Judgement":
        """Return the judgement of the same pair with its sides changed."""
        conflicts = self.conflicts and tuple(
            Conflict(conflict.kind, conflict.b, conflict.a)
            for conflict in sorted(self.conflicts, key=attrgetter("b"))
        )
        return self._replace(relation=turned(self.relation), conflicts=conflicts)


def turned(relation: Relation | None) -> Relation | None:
    """Return the relation that holds when the two sides change places."""
    if relation == "narrower":
        return "broader"
    if relation == "broader":
        return "narrower"
    return relation


@dataclass(frozen=True, slots=True)
class Related:
    """A `Judgement` on a pair that a user brings, or on one of its pairs of spans."""

    id: str | int | float
    relation: Relation | None
    meaning: float | None
    wording: float
    conflicts: Conflicts | None


class Notice(NamedTuple):
    """Something said about a document, or with `doc` None about the whole group."""

    doc: str | None
    reason: str


class Alignment(NamedTuple):
    """A table and links, over a group's sentences laid end to end.

    `rows` is rows × documents, with a sentence's index in its document or -1 for a gap. `pairs` is
    links × 2 positions, and `scores` has one for each link.
    """

    rows: Ints
    pairs: Ints
    scores: Floats

    def among(self, is_allowed: NDArray[np.bool_]) -> "Alignment":
        """Keep the links whose two sentences are both allowed."""
        keep = is_allowed[self.pairs].all(1)
        return Alignment(self.rows, self.pairs[keep], self.scores[keep])


class SegmentSpans(NamedTuple):
    """Segments over the same sentences. `spans` is segments × 4: each side's start and end."""

    spans: Ints
    scores: Floats


NO_ALIGNMENT = Alignment(np.empty((0, 0), np.int64), np.empty((0, 2), np.int64), np.empty(0))


@dataclass(frozen=True, eq=False)
class Result:
    """One group, aligned. `documents` are in the order of their names.

    `judgements` and `word_links` have an item for each link, if words were aligned. `reviewed` has
    the positions of the pairs that a reviewer accepted.
    """

    group: str
    documents: list[Document]
    fragments: list[Fragment]
    skipped: list[Notice]
    alignment: Alignment = field(repr=False)
    warnings: list[Notice] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)
    judgements: Sequence[Judgement] = field(default=(), repr=False)
    word_links: Sequence[str | None] = field(default=(), repr=False)
    reviewed: frozenset[tuple[int, ...]] = field(default=frozenset(), repr=False)
    coverage: list[Coverage] = field(default_factory=list, repr=False)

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
        pairs, scores = self.alignment.pairs.tolist(), self.alignment.scores.tolist()
        links = [
            Link(self.group, places[a], places[b], score, reviewed=(a, b) in self.reviewed)
            for (a, b), score in zip(pairs, scores, strict=True)
        ]
        if not self.judgements:
            return links
        judged = zip(links, self.judgements, self.word_links, strict=True)
        return [
            replace(link, **judgement._asdict(), word_links=word_links)
            for link, judgement, word_links in judged
        ]

    def word_pairs(self, link: Link) -> list[tuple[Usage, Usage]]:
        """List the linked words of one of the result's links, each in its sentence."""
        if link.word_links is None:
            raise InputError("the link has no word links; `extract` and `relations=True` give them")
        if link.group != self.group:
            raise InputError(f"the link is of group {link.group!r}, and this is {self.group!r}")
        documents = {document.name: document for document in self.documents}

        def words_of(side: Place) -> list[Usage]:
            tokens = documents[side.doc].tokens.get(side.sentence)
            spans = Sentence(side.text, tokens).spans
            return [Usage(side.doc, side.sentence, side.text, *span) for span in spans]

        a, b = words_of(link.a), words_of(link.b)
        return [(a[i], b[j]) for i, j in read_pharaoh(link.word_links)]

    # The next three rest on the layers above this one, and import them when they are called.

    def lexicon(self, min_score: float | None = None) -> list[Rewording]:
        """List the rewordings that recur in the links, the commonest first."""
        from paraext.rewordings.lexicon import lexicon_of

        return list(lexicon_of([self], min_score))

    def records(self, kind: str = "links") -> list[dict[str, Any]]:
        """List the records of one kind as a run's files have them: plain values, ready for JSON."""
        from paraext.runs.memory import RunInMemory

        return list(RunInMemory(self).records(kind))

    def write_report(self, path: str | os.PathLike[str]) -> Path:
        """Write the page of `paraext report`, and return its path."""
        from paraext.runs.memory import RunInMemory

        return RunInMemory(self).write_report(path)

    def to_pandas(self, kind: FrameKind = "links") -> "pandas.DataFrame":
        """Make a frame with a row for each record of this kind, as in the CSV export."""
        items = self.lexicon() if kind == "lexicon" else getattr(self, checked_kind(kind))
        return frame(kind, map(asdict, items))

    def __eq__(self, other: object) -> bool:
        parts = attrgetter(
            "group",
            "documents",
            "table",
            "links",
            "fragments",
            "segments",
            "coverage",
            "skipped",
            "warnings",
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
        spans = defaultdict(list)
        for span in (side for fragment in self.fragments for side in (fragment.a, fragment.b)):
            spans[span.doc, span.sentence].append((span.start, span.end))
        notes = [reason for doc, reason in self.warnings if not doc]
        page = notebook.events_table(
            repr(self).strip("<>"), notes, self.documents, self.table, spans
        )
        for kind in "links", "fragments", "segments":
            page += notebook.pairs_table(kind, getattr(self, kind))
        return page

    def __repr__(self) -> str:
        counts = f"{len(self.documents)} documents, {len(self.alignment.pairs)} links"
        counts += f", {len(self.fragments)} fragments"
        if self.segments:
            counts += f", {len(self.segments)} segments"
        return f"<Result {self.group!r}: {counts}>"
