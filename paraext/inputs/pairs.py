"""Reading sentence pairs, for the commands that start below the sentence."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import located, read_records
from paraext.inputs.sources import name_in
from paraext.model.documents import make_document, sentences_of
from paraext.model.sentences import Pair


class NamedPair(NamedTuple):
    """`origins` has each sentence's document and its index there."""

    name: str
    pair: Pair
    origins: tuple[tuple[str, int], tuple[str, int]]


def read_pairs(path: Path, encoding: str) -> Iterator[NamedPair]:
    """A pair is named by its id, or its position from 0. A link keeps its group and places."""
    for index, (where, record) in enumerate(read_records(path, encoding)):
        with located(where):
            if "a" not in record or "b" not in record:
                raise InputError('a pair needs "a" and "b", each a text or a list of tokens')
            is_link = isinstance(record["a"], dict) and "group" in record
            key = "id" if "id" in record or not is_link else "group"
            name = name_in(record, key) if key in record else str(index)
            contents, origins = zip(*(_side(record[side], side) for side in "ab"), strict=True)
            a, b = sentences_of(make_document(name, contents))
        yield NamedPair(name, (a, b), (origins[0], origins[1]))


def _side(given: Any, side: str) -> tuple[Any, tuple[str, int]]:
    if not isinstance(given, dict):
        return given, (side, 0)
    if not isinstance(given.get("text"), str) or not isinstance(given.get("sentence", 0), int):
        raise InputError(f'"{side}" needs a "text", and a number for "sentence", as in links.jsonl')
    doc = name_in(given, "doc") if "doc" in given else side
    return given["text"], (doc, given.get("sentence", 0))
