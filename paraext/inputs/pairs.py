"""Reading sentence pairs, for the commands that start below the sentence."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import Record, locate_errors, read_records
from paraext.inputs.sources import name_in
from paraext.model.documents import make_document, sentences_of
from paraext.model.sentences import Origin, Pair, Sentence, WordSpan

SEPARATOR = re.compile(r"\|+|\t")


class NamedPair(NamedTuple):
    """Two sentences, where they come from, and the pairs of spans that the input asks about.

    `id` is the pair's own, or its position from 0. `name` is that as text, or a link's group.
    """

    name: str
    pair: Pair
    origins: tuple[Origin, Origin]
    id: str | int | float
    spans: list[tuple[WordSpan, WordSpan]] | None
    is_foreign: bool = False


def read_pairs(path: Path, encoding: str, *, spans: bool = False) -> Iterator[NamedPair]:
    """Yield the pairs of a JSON Lines file.

    A link keeps its group and places. Without `spans`, that key is not read.
    """
    for index, (where, record) in enumerate(read_records(path, encoding, _advice)):
        with locate_errors(where):
            pair = _parse_pair(record, index, spans)
        yield pair


def _advice(line: str) -> str:
    separator = SEPARATOR.search(line.strip())
    contrast = f", not with {separator[0]!r} between the sides" if separator else ""
    return f'write a pair as {{"a": "One sentence.", "b": "Another."}}{contrast}'


def make_pairs(pairs: Iterable[Any]) -> Iterator[NamedPair]:
    """Yield pairs from what a caller passes: records as in a file, or two sentences."""
    for index, record in enumerate(pairs):
        with locate_errors(f"pair {index}"):
            if isinstance(record, tuple | list) and len(record) == 2:
                record = dict(zip("ab", record, strict=True))
            if not isinstance(record, Mapping):
                raise InputError(f"expected two sentences or a dict, not {record!r:.60}")
            pair = _parse_pair(dict(record), index, spans=True)
        yield pair


def _parse_pair(record: Record, index: int, spans: bool) -> NamedPair:
    if "a" not in record or "b" not in record:
        raise InputError('a pair needs "a" and "b", each a text or a list of tokens')
    is_link = isinstance(record["a"], dict) and "group" in record
    key = "id" if "id" in record or not is_link else "group"
    name = name_in(record, key) if key in record else str(index)
    content_a, origin_a = _parse_side(record["a"], "a")
    content_b, origin_b = _parse_side(record["b"], "b")
    a, b = sentences_of(make_document(name, (content_a, content_b)))
    span_pairs = None
    if spans and record.get("spans") is not None:
        span_pairs = _parse_spans(record["spans"], a, b)
    return NamedPair(name, (a, b), (origin_a, origin_b), record.get("id", index), span_pairs)


def _parse_side(value: Any, side: str) -> tuple[Any, Origin]:
    """Return one side's text or tokens, and its document and sentence number."""
    if not isinstance(value, dict):
        return value, (side, 0)
    if not isinstance(value.get("text"), str) or not isinstance(value.get("sentence", 0), int):
        raise InputError(f'"{side}" needs a "text", and a number for "sentence", as in links.jsonl')
    doc = name_in(value, "doc") if "doc" in value else side
    return value["text"], (doc, value.get("sentence", 0))


def _parse_spans(records: Any, a: Sentence, b: Sentence) -> list[tuple[WordSpan, WordSpan]]:
    if not isinstance(records, list | tuple) or not all(
        isinstance(record, Mapping) for record in records
    ):
        raise InputError('"spans" must be a list of {"a": [start, end], "b": [start, end]}')
    return [
        (_parse_span(record.get("a"), a), _parse_span(record.get("b"), b)) for record in records
    ]


def _parse_span(value: Any, sentence: Sentence) -> WordSpan:
    match value:
        case [int(start), int(end)] if 0 <= start < end <= len(sentence.words):
            return int(start), int(end)
    raise InputError(
        f"{value!r:.40} is no span of a sentence of {len(sentence.words)} tokens; "
        "give [start, end] in tokens, from 0, with the end left out"
    )
