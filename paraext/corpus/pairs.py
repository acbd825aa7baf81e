"""Reading sentence pairs, for the commands that start below the sentence."""

from collections.abc import Iterator
from pathlib import Path

from paraext.corpus.sources import name_in
from paraext.documents import make_document, sentences_of
from paraext.errors import InputError
from paraext.files import located, read_records
from paraext.sentences import Pair


def read_pairs(path: Path, encoding: str) -> Iterator[tuple[str, Pair]]:
    """Each pair with its id, which is its position, from 0, where the record has none."""
    for index, (where, record) in enumerate(read_records(path, encoding)):
        with located(where):
            if "a" not in record or "b" not in record:
                raise InputError('a pair needs "a" and "b", each a text or a list of tokens')
            name = name_in(record, "id") if "id" in record else str(index)
            a, b = sentences_of(make_document(name, [record["a"], record["b"]]))
        yield name, (a, b)
