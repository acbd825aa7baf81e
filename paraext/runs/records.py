"""The records of a run's files, and the way from a `Result` to them and back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, NotRequired, TypedDict

import msgspec
import numpy as np

from paraext.coref.replacements import Replacement
from paraext.files.reading import Record
from paraext.model.documents import Document
from paraext.model.results import NO_ALIGNMENT, Alignment, Fragment, Notice, Result
from paraext.model.sentences import Sentence


class PlaceRecord(TypedDict):
    doc: str
    sentence: int
    text: str


class SentenceRecord(PlaceRecord):
    group: str
    start: NotRequired[int]
    end: NotRequired[int]
    tokens: NotRequired[list[str]]


class RowRecord(TypedDict):
    group: str
    row: int
    docs: list[str]
    sentences: list[int]


class LinkRecord(TypedDict):
    group: str
    a: PlaceRecord
    b: PlaceRecord
    score: float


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


DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    "sentences": msgspec.json.Decoder(SentenceRecord),
    "table": msgspec.json.Decoder(RowRecord),
    "links": msgspec.json.Decoder(LinkRecord),
    "fragments": msgspec.json.Decoder(FragmentRecord),
}
FILES = {kind: f"{kind}.jsonl" for kind in DECODERS}


class Output(NamedTuple):
    """What a group adds to a run: `lines` for each of FILES, and the rest for the manifest."""

    lines: dict[str, bytes]
    counts: Counter[str]
    skipped: list[Record]
    warnings: list[Record]
    failed: list[Record]


def json_lines(records: Iterable[object]) -> bytes:
    encode, spaced = msgspec.json.encode, msgspec.json.format
    return b"\n".join([*(spaced(encode(record), indent=0) for record in records), b""])


def serialise(result: Result) -> Output:
    group, (rows, pairs, scores) = result.group, result.alignment
    names = [document.name for document in result.documents]
    places = [
        {"doc": document.name, "sentence": index, "text": text}
        for document in result.documents
        for index, text in enumerate(document.sentences)
    ]
    extras = (extra for document in result.documents for extra in _extras(document))
    records: dict[str, Iterable[object]] = {
        "sentences": (
            {"group": group, **place, **extra} for place, extra in zip(places, extras, strict=True)
        ),
        "table": (
            {"group": group, "row": number, "docs": names, "sentences": row}
            for number, row in enumerate(rows.tolist())
        ),
        "links": (
            {"group": group, "a": places[a], "b": places[b], "score": score}
            # Adding zero turns -0.0 into 0.0.
            for a, b, score in zip(*pairs.T.tolist(), (scores + 0.0).tolist(), strict=True)
        ),
        "fragments": result.fragments,
    }
    counts = Counter(groups=1, documents=len(names), sentences=len(places), rows=len(rows))
    counts.update(links=len(pairs), fragments=len(result.fragments))
    skipped, warnings = (
        [{"group": group, **notice._asdict()} for notice in notices]
        for notices in (result.skipped, result.warnings)
    )
    lines = {kind: json_lines(own) for kind, own in records.items()}
    return Output(lines, counts, skipped, warnings, [])


def _extras(document: Document) -> list[Record]:
    extras: list[Record] = [{} for _ in document.sentences]
    for extra, (start, end) in zip(extras, document.offsets or (), strict=False):
        extra["start"], extra["end"] = start, end
    for index, tokens in document.tokens.items():
        extras[index]["tokens"] = tokens
    return extras


def failure(group: str, reason: str) -> Output:
    failed = [{"group": group, "reason": reason}]
    return Output(dict.fromkeys(FILES, b""), Counter(), [], [], failed)


def deserialise(
    group: str,
    records: Mapping[str, Iterable[Record]],
    skipped: list[Notice],
    warnings: list[Notice],
) -> Result:
    """Raises KeyError where a link names a sentence that is not there."""
    documents = list(_documents(records["sentences"]))
    places = ((own.name, index) for own in documents for index in range(len(own.sentences)))
    positions = {place: position for position, place in enumerate(places)}
    rows = [record["sentences"] for record in records["table"]]
    pairs, scores = [], []
    for link in records["links"]:
        pairs.append([positions[link[side]["doc"], link[side]["sentence"]] for side in "ab"])
        scores.append(link["score"])
    alignment = NO_ALIGNMENT
    if rows or pairs:
        table = np.array(rows, np.int64).reshape(len(rows), len(documents))
        alignment = Alignment(table, np.array(pairs, np.int64).reshape(-1, 2), np.array(scores))
    fragments = [msgspec.convert(record, Fragment) for record in records["fragments"]]
    return Result(group, documents, fragments, skipped, alignment, warnings)


def _documents(sentences: Iterable[Record]) -> Iterator[Document]:
    for name, run in groupby(sentences, itemgetter("doc")):
        own = list(run)
        offsets = [(one["start"], one["end"]) for one in own] if "start" in own[0] else None
        tokens = {one["sentence"]: one["tokens"] for one in own if "tokens" in one}
        yield Document(name, [one["text"] for one in own], offsets, tokens)


def replacement_record(
    group: str, doc: str, sentences: list[Sentence], found: Replacement
) -> Record:
    record: Record = {"group": group, "doc": doc}
    for role, (index, first, last) in found._asdict().items():
        start, end = sentences[index].offsets(first, last)
        text = sentences[index].text[start:end]
        record[role] = {"sentence": index, "start": start, "end": end, "text": text}
    return record
