"""The records of a run's files, and the way from a `Result` to them and back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from typing import Annotated, Any, NamedTuple, NotRequired, TypedDict

import msgspec
import numpy as np
from msgspec.json import encode

from paraext import _terms
from paraext.base.arrays import Ids, Ints
from paraext.coref.replacements import Replacement
from paraext.files.reading import Record
from paraext.model.documents import Document
from paraext.model.results import (
    NO_ALIGNMENT,
    Alignment,
    ConflictKind,
    Conflicts,
    Coverage,
    Fragment,
    Judgement,
    Notice,
    Relation,
    Result,
    Segment,
)
from paraext.model.sentences import Sentence
from paraext.text.chunks import end_to_end

PHARAOH = r"^([0-9]+-[0-9]+( |$))*$"
Offset = Annotated[int, msgspec.Meta(ge=0)]


class PlaceRecord(TypedDict):
    doc: str
    sentence: int
    text: str


class SentenceRecord(PlaceRecord):
    group: str
    start: NotRequired[int]
    end: NotRequired[int]
    tokens: NotRequired[list[str]]
    language: NotRequired[str]
    time: NotRequired[tuple[float, float]]


class RowRecord(TypedDict):
    group: str
    row: int
    docs: list[str]
    sentences: list[int]


class ConflictRecord(TypedDict):
    kind: ConflictKind
    a: tuple[Offset, Offset]
    b: tuple[Offset, Offset]


class LinkRecord(TypedDict):
    group: str
    a: PlaceRecord
    b: PlaceRecord
    score: float
    meaning: NotRequired[float | None]
    relation: NotRequired[Relation | None]
    wording: NotRequired[float]
    conflicts: NotRequired[list[ConflictRecord] | None]
    word_links: NotRequired[Annotated[str, msgspec.Meta(pattern=PHARAOH)] | None]
    reviewed: NotRequired[bool]


class SpanRecord(PlaceRecord):
    start: int
    end: int
    resolved: str


class FragmentRecord(TypedDict):
    group: str
    a: SpanRecord
    b: SpanRecord
    score: float
    label: str
    relation: NotRequired[Relation | None]
    wording: NotRequired[float]


class PassageRecord(TypedDict):
    doc: str
    sentences: Annotated[list[int], msgspec.Meta(min_length=1)]
    text: str


class SegmentRecord(TypedDict):
    group: str
    a: PassageRecord
    b: PassageRecord
    score: float
    meaning: NotRequired[float | None]
    relation: NotRequired[Relation | None]
    wording: NotRequired[float]
    conflicts: NotRequired[list[ConflictRecord] | None]


class PartnerRecord(TypedDict):
    doc: str
    sentence: int
    score: float


class CoverageRecord(TypedDict):
    group: str
    doc: str
    sentence: int
    text: str
    partners: list[PartnerRecord]
    covered: float
    missing: list[tuple[Offset, Offset]]


DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    "sentences": msgspec.json.Decoder(SentenceRecord),
    "table": msgspec.json.Decoder(RowRecord),
    "links": msgspec.json.Decoder(LinkRecord),
    "fragments": msgspec.json.Decoder(FragmentRecord),
    "segments": msgspec.json.Decoder(SegmentRecord),
    "coverage": msgspec.json.Decoder(CoverageRecord),
}
FILES = {kind: f"{kind}.jsonl" for kind in DECODERS}
LINES_AT_ONCE = 20_000


class Output(NamedTuple):
    """What a group adds to a run: `lines` for each of FILES, and the rest for the manifest."""

    lines: Mapping[str, Iterable[bytes]]
    counts: Counter[str]
    skipped: list[Record]
    warnings: list[Record]
    failed: list[Record]


@dataclass(frozen=True)
class SharedLines:
    """Lines made of shared `parts`, which each row of `chosen` names.

    A sentence stands in many lines, so it is encoded, sent and held once, and the lines are
    joined a block at a time as they are written.
    """

    parts: tuple[bytes, Ints]
    chosen: Ids

    def __iter__(self) -> Iterator[bytes]:
        for start in range(0, len(self.chosen), LINES_AT_ONCE):
            yield _terms.join(*self.parts, self.chosen[start : start + LINES_AT_ONCE].ravel())


def json_lines(records: Iterable[object]) -> bytes:
    """Encode records as JSON Lines."""
    return b"\n".join([*map(_spaced, records), b""])


def _spaced(value: object) -> bytes:
    return msgspec.json.format(encode(value), indent=0)


def serialise(result: Result) -> Output:
    """Encode a result as the lines of a run's files."""
    documents, alignment = result.documents, result.alignment
    opening = b'{"group": %b, ' % encode(result.group)
    sentence_lines, link_lines = _sentence_and_link_lines(result, opening)
    lines: dict[str, Iterable[bytes]] = {
        "sentences": sentence_lines,
        "table": [_table(opening, [document.name for document in documents], alignment.rows)],
        "links": link_lines,
        "fragments": [json_lines(map(_pair_record, result.fragments))],
        "segments": [json_lines(map(_pair_record, result.segments))],
        "coverage": [json_lines(result.coverage)],
    }
    counts = Counter(
        groups=1,
        documents=len(documents),
        sentences=len(sentence_lines.chosen),
        rows=len(alignment.rows),
        links=len(alignment.pairs),
        fragments=len(result.fragments),
        segments=len(result.segments),
        coverage=len(result.coverage),
    )
    skipped, warnings = (
        [{"group": result.group, **notice._asdict()} for notice in notices]
        for notices in (result.skipped, result.warnings)
    )
    return Output(lines, counts, skipped, warnings, [])


def _sentence_and_link_lines(result: Result, opening: bytes) -> tuple[SharedLines, SharedLines]:
    """Lay out the parts of both kinds of line, and list the parts that make up each line."""
    places = []
    for document in result.documents:
        name = encode(document.name)
        texts = enumerate(map(encode, document.sentences))
        places += [b'"doc": %b, "sentence": %d, "text": %b' % (name, k, text) for k, text in texts]
    link_ends, end_of_link = _link_ends(result)
    parts = [*places, *chain.from_iterable(map(_sentence_ends, result.documents)), *link_ends]
    sentence_opening, link_opening, link_middle = range(len(parts), len(parts) + 3)
    shared = end_to_end([*parts, opening, opening + b'"a": {', b'}, "b": {'])

    sentences = np.empty((len(places), 3), np.int32)
    sentences[:, 0] = sentence_opening
    sentences[:, 1] = np.arange(len(places))
    sentences[:, 2] = len(places) + sentences[:, 1]
    links = np.empty((len(result.alignment.pairs), 5), np.int32)
    links[:, 0] = link_opening
    links[:, 1::2] = result.alignment.pairs
    links[:, 2] = link_middle
    links[:, 4] = 2 * len(places) + end_of_link
    return SharedLines(shared, sentences), SharedLines(shared, links)


def _pair_record(pair: Fragment | Segment) -> object:
    """Leave out the keys of a judgement where the run makes none."""
    if pair.wording is not None:
        return pair
    return {key: value for key, value in msgspec.to_builtins(pair).items() if value is not None}


def _link_ends(result: Result) -> tuple[list[bytes], Ints]:
    """Encode what may follow a link's sentences, and say which of those does for each link."""
    scores = result.alignment.scores + 0.0  # Adding zero turns -0.0 into 0.0.
    is_reviewed = np.zeros(len(scores), bool)
    if result.reviewed:
        is_reviewed[:] = [(a, b) in result.reviewed for a, b in result.alignment.pairs.tolist()]
    if result.judgements:
        columns = scores.tolist(), result.judgements, result.word_links, is_reviewed.tolist()
        records = (
            {"score": score, **judgement._asdict(), "word_links": word_links, "reviewed": reviewed}
            for score, judgement, word_links, reviewed in zip(*columns, strict=True)
        )
        ends = [b"}, %b\n" % _spaced(record).removeprefix(b"{") for record in records]
        return ends, np.arange(len(ends))
    # Links with the same score share their end.
    levels, level_of_link = np.unique(scores, return_inverse=True)
    numbers = encode(levels.tolist())[1:-1].split(b",")
    flags = [b"false", b"true"] if result.reviewed else [b"false"]
    ends = [b'}, "score": %b, "reviewed": %b}\n' % (n, flag) for flag in flags for n in numbers]
    return ends, level_of_link + len(numbers) * is_reviewed


def _sentence_ends(document: Document) -> list[bytes]:
    """Encode what follows each sentence's text in its record."""
    end = b', "language": %b}\n' % encode(document.language) if document.language else b"}\n"
    ends = [end] * len(document.sentences)
    for index, tokens in document.tokens.items():
        ends[index] = b', "tokens": %b' % _spaced(tokens) + end
    for index, time in enumerate(document.times or ()):
        ends[index] = b', "time": %b' % _spaced(time) + ends[index]
    for index, span in enumerate(document.offsets or ()):
        ends[index] = b', "start": %d, "end": %d' % span + ends[index]
    return ends


def _table(opening: bytes, names: list[str], rows: Ints) -> bytes:
    cells = _spaced(rows.tolist())[2:-2].split(b"], [") if len(rows) else []
    docs, line = _spaced(names), b'%b"row": %d, "docs": %b, "sentences": [%b]}\n'
    return b"".join([line % (opening, number, docs, row) for number, row in enumerate(cells)])


def failure(group: str, reason: str) -> Output:
    """Make the output of a group that could not be done."""
    failed = [{"group": group, "reason": reason}]
    return Output(dict.fromkeys(FILES, ()), Counter(), [], [], failed)


def deserialise(
    group: str,
    records: Mapping[str, Iterable[Record]],
    skipped: list[Notice],
    warnings: list[Notice],
) -> Result:
    """Make a result of a group's records of each kind.

    Raises KeyError where a link names a sentence that is not there, or lacks a key.
    """
    documents = list(_documents(records["sentences"]))
    places = ((document.name, k) for document in documents for k in range(len(document.sentences)))
    positions = {place: position for position, place in enumerate(places)}
    rows = [record["sentences"] for record in records["table"]]
    pairs, scores, judgements, word_links, reviewed = [], [], [], [], set()
    for link in records["links"]:
        a, b = (positions[link[side]["doc"], link[side]["sentence"]] for side in "ab")
        pairs.append((a, b))
        scores.append(link["score"])
        if "wording" in link:
            conflicts = msgspec.convert(link.get("conflicts"), Conflicts | None)
            judgements.append(
                Judgement(link["meaning"], link["relation"], link["wording"], conflicts)
            )
            word_links.append(link.get("word_links"))
        if link["reviewed"]:
            reviewed.add((a, b))
    if len(judgements) not in (0, len(pairs)):
        raise KeyError("wording")
    alignment = NO_ALIGNMENT
    if rows or pairs:
        table = np.array(rows, np.int64).reshape(len(rows), len(documents))
        alignment = Alignment(table, np.array(pairs, np.int64).reshape(-1, 2), np.array(scores))
    return Result(
        group,
        documents,
        [msgspec.convert(record, Fragment) for record in records["fragments"]],
        skipped,
        alignment,
        warnings,
        [msgspec.convert(record, Segment) for record in records["segments"]],
        judgements,
        word_links,
        frozenset(reviewed),
        [msgspec.convert(record, Coverage) for record in records["coverage"]],
    )


def _documents(sentence_records: Iterable[Record]) -> Iterator[Document]:
    for name, of_document in groupby(sentence_records, itemgetter("doc")):
        records = list(of_document)
        first = records[0]
        yield Document(
            name,
            [record["text"] for record in records],
            list(map(itemgetter("start", "end"), records)) if "start" in first else None,
            {record["sentence"]: record["tokens"] for record in records if "tokens" in record},
            language=first.get("language"),
            times=[record["time"] for record in records] if "time" in first else None,
        )


def replacement_record(
    group: str, doc: str, sentences: list[Sentence], replacement: Replacement
) -> Record:
    """Make the record that `resolve` prints for a pronoun and its antecedent."""
    record: Record = {"group": group, "doc": doc}
    for role, (index, first, last) in replacement._asdict().items():
        start, end = sentences[index].offsets(first, last)
        text = sentences[index].text[start:end]
        record[role] = {"sentence": index, "start": start, "end": end, "text": text}
    return record
