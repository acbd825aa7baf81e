"""Reading sentence pairs, for the commands that start below the sentence."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import Record, located, read_records
from paraext.inputs.sources import name_in
from paraext.model.documents import make_document, sentences_of
from paraext.model.sentences import Origin, Pair, Sentence, WordSpan

SEPARATOR = re.compile(r"\|+|\t")


class NamedPair(NamedTuple):
    """`id` is the pair's own, or its position from 0. `name` is that as text, or a link's group."""

    name: str
    pair: Pair
    origins: tuple[Origin, Origin]
    id: str | int | float
    spans: list[tuple[WordSpan, WordSpan]] | None


def read_pairs(path: Path, encoding: str, *, spans: bool = False) -> Iterator[NamedPair]:
    """A link keeps its group and places. Without `spans`, that key is not read."""
    for index, (where, record) in enumerate(read_records(path, encoding, _advice)):
        with located(where):
            pair = _pair(record, index, spans)
        yield pair


def _advice(line: str) -> str:
    found = SEPARATOR.search(line.strip())
    other = f", not with {found[0]!r} between the sides" if found else ""
    return f'write a pair as {{"a": "One sentence.", "b": "Another."}}{other}'


def make_pairs(pairs: Iterable[Any]) -> Iterator[NamedPair]:
    """From what a caller passes: records as in a file, or two sentences."""
    for index, given in enumerate(pairs):
        with located(f"pair {index}"):
            if isinstance(given, tuple | list) and len(given) == 2:
                given = dict(zip("ab", given, strict=True))
            if not isinstance(given, Mapping):
                raise InputError(f"expected two sentences or a dict, not {given!r:.60}")
            pair = _pair(dict(given), index, spans=True)
        yield pair


def _pair(record: Record, index: int, spans: bool) -> NamedPair:
    if "a" not in record or "b" not in record:
        raise InputError('a pair needs "a" and "b", each a text or a list of tokens')
    is_link = isinstance(record["a"], dict) and "group" in record
    key = "id" if "id" in record or not is_link else "group"
    name = name_in(record, key) if key in record else str(index)
    contents, origins = zip(*(_side(record[side], side) for side in "ab"), strict=True)
    a, b = sentences_of(make_document(name, contents))
    asked = _spans(record["spans"], a, b) if spans and record.get("spans") is not None else None
    return NamedPair(name, (a, b), (origins[0], origins[1]), record.get("id", index), asked)


def _side(given: Any, side: str) -> tuple[Any, Origin]:
    if not isinstance(given, dict):
        return given, (side, 0)
    if not isinstance(given.get("text"), str) or not isinstance(given.get("sentence", 0), int):
        raise InputError(f'"{side}" needs a "text", and a number for "sentence", as in links.jsonl')
    doc = name_in(given, "doc") if "doc" in given else side
    return given["text"], (doc, given.get("sentence", 0))


def _spans(given: Any, a: Sentence, b: Sentence) -> list[tuple[WordSpan, WordSpan]]:
    if not isinstance(given, list | tuple) or not all(isinstance(own, Mapping) for own in given):
        raise InputError('"spans" must be a list of {"a": [start, end], "b": [start, end]}')
    return [(_span(own.get("a"), a), _span(own.get("b"), b)) for own in given]


def _span(given: Any, sentence: Sentence) -> WordSpan:
    match given:
        case [int(start), int(end)] if 0 <= start < end <= len(sentence.words):
            return int(start), int(end)
    raise InputError(
        f"{given!r:.40} is no span of a sentence of {len(sentence.words)} tokens; "
        "give [start, end] in tokens, from 0, with the end left out"
    )
