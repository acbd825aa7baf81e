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
from paraext.base.arrays import Floats, Ids, Ints
from paraext.coref.replacements import Replacement
from paraext.files.reading import Record
from paraext.model.documents import Document
from paraext.model.results import (
    NO_ALIGNMENT,
    Alignment,
    Fragment,
    Judgement,
    Notice,
    Relation,
    Result,
    Segment,
)
from paraext.model.sentences import Sentence
from paraext.text.chunks import end_to_end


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


class LinkRecord(TypedDict):
    group: str
    a: PlaceRecord
    b: PlaceRecord
    score: float
    meaning: NotRequired[float | None]
    relation: NotRequired[Relation | None]
    wording: NotRequired[float]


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
    relation: NotRequired[Relation]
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


DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    "sentences": msgspec.json.Decoder(SentenceRecord),
    "table": msgspec.json.Decoder(RowRecord),
    "links": msgspec.json.Decoder(LinkRecord),
    "fragments": msgspec.json.Decoder(FragmentRecord),
    "segments": msgspec.json.Decoder(SegmentRecord),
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
class Joined:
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
    return b"\n".join([*map(_spaced, records), b""])


def _spaced(value: object) -> bytes:
    return msgspec.json.format(encode(value), indent=0)


def serialise(result: Result) -> Output:
    documents, (rows, pairs, scores) = result.documents, result.alignment
    opening = b'{"group": %b, ' % encode(result.group)
    places = [
        b'"doc": %b, "sentence": %d, "text": %b' % (name, index, text)
        for document, name in zip(documents, (encode(own.name) for own in documents), strict=True)
        for index, text in enumerate(map(encode, document.sentences))
    ]
    endings, ending = _link_ends(scores, result.verdicts)
    parts = [
        *places,
        *chain.from_iterable(map(_sentence_ends, documents)),
        *endings,
        *(opening, opening + b'"a": {', b'}, "b": {'),
    ]
    shared, size = end_to_end(parts), len(places)
    sentences, links = np.empty((size, 3), np.int32), np.empty((len(pairs), 5), np.int32)
    sentences[:] = [len(parts) - 3, 0, size] + np.arange(size)[:, None] * [0, 1, 1]
    links[:, 0], links[:, 1::2], links[:, 2], links[:, 4] = (
        len(parts) - 2,
        pairs,
        len(parts) - 1,
        2 * size + ending,
    )
    lines: dict[str, Iterable[bytes]] = {
        "sentences": Joined(shared, sentences),
        "table": [_table(opening, [document.name for document in documents], rows)],
        "links": Joined(shared, links),
        "fragments": [json_lines(map(_without_gaps, result.fragments))],
        "segments": [json_lines(result.segments)],
    }
    counts = Counter(groups=1, documents=len(documents), sentences=size, rows=len(rows))
    counts.update(links=len(pairs), fragments=len(result.fragments), segments=len(result.segments))
    skipped, warnings = (
        [{"group": result.group, **notice._asdict()} for notice in notices]
        for notices in (result.skipped, result.warnings)
    )
    return Output(lines, counts, skipped, warnings, [])


def _without_gaps(fragment: Fragment) -> object:
    """One from a run that was made before relations has no such keys."""
    if fragment.relation:
        return fragment
    return {key: own for key, own in msgspec.to_builtins(fragment).items() if own is not None}


def _link_ends(scores: Floats, verdicts: list[Judgement] | None) -> tuple[list[bytes], Ints]:
    """What may follow a link's sentences, and which of those does for each link."""
    scores = scores + 0.0  # Adding zero turns -0.0 into 0.0.
    if verdicts:
        pairs = zip(scores.tolist(), verdicts, strict=True)
        ends = [_spaced({"score": score, **own._asdict()}) for score, own in pairs]
        return [b"}, %b\n" % end[1:] for end in ends], np.arange(len(ends))
    levels, level = np.unique(scores, return_inverse=True)
    return [b'}, "score": %b}\n' % own for own in encode(levels.tolist())[1:-1].split(b",")], level


def _sentence_ends(document: Document) -> list[bytes]:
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
    return b"".join([line % (opening, number, docs, own) for number, own in enumerate(cells)])


def failure(group: str, reason: str) -> Output:
    failed = [{"group": group, "reason": reason}]
    return Output(dict.fromkeys(FILES, ()), Counter(), [], [], failed)


def deserialise(
    group: str,
    records: Mapping[str, Iterable[Record]],
    skipped: list[Notice],
    warnings: list[Notice],
) -> Result:
    """Raises KeyError where a link names a sentence that is not there, or lacks a key."""
    documents = list(_documents(records["sentences"]))
    places = ((own.name, index) for own in documents for index in range(len(own.sentences)))
    positions = {place: position for position, place in enumerate(places)}
    rows = [record["sentences"] for record in records["table"]]
    pairs, scores, verdicts = [], [], []
    for link in records["links"]:
        pairs.append([positions[link[side]["doc"], link[side]["sentence"]] for side in "ab"])
        scores.append(link["score"])
        if "wording" in link:
            verdicts.append(Judgement(link["meaning"], link["relation"], link["wording"]))
    if len(verdicts) not in (0, len(pairs)):
        raise KeyError("wording")
    alignment = NO_ALIGNMENT
    if rows or pairs:
        table = np.array(rows, np.int64).reshape(len(rows), len(documents))
        alignment = Alignment(table, np.array(pairs, np.int64).reshape(-1, 2), np.array(scores))
    fragments = [msgspec.convert(record, Fragment) for record in records["fragments"]]
    segments = [msgspec.convert(record, Segment) for record in records["segments"]]
    return Result(
        group, documents, fragments, skipped, alignment, warnings, verdicts or None, segments
    )


def _documents(sentences: Iterable[Record]) -> Iterator[Document]:
    for name, run in groupby(sentences, itemgetter("doc")):
        own = list(run)
        offsets = [(one["start"], one["end"]) for one in own] if "start" in own[0] else None
        tokens = {one["sentence"]: one["tokens"] for one in own if "tokens" in one}
        texts = [one["text"] for one in own]
        times = [one["time"] for one in own] if "time" in own[0] else None
        yield Document(name, texts, offsets, tokens, language=own[0].get("language"), times=times)


def replacement_record(
    group: str, doc: str, sentences: list[Sentence], found: Replacement
) -> Record:
    record: Record = {"group": group, "doc": doc}
    for role, (index, first, last) in found._asdict().items():
        start, end = sentences[index].offsets(first, last)
        text = sentences[index].text[start:end]
        record[role] = {"sentence": index, "start": start, "end": end, "text": text}
    return record
