"""From whatever a Python caller passes to groups of documents."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, overload

import numpy as np

from paraext.base.errors import InputError
from paraext.files.reading import located
from paraext.inputs.frames import is_of, is_table
from paraext.inputs.sources import Reader
from paraext.inputs.store import Corpus, read_corpus
from paraext.model.documents import (
    DEFAULT_GROUP,
    Document,
    Documents,
    Group,
    Vectors,
    make_document,
    make_group,
)
from paraext.parsing.spacy_docs import document_of
from paraext.text.language import checked_code

ONE = "a text, a list of sentences, a pathlib.Path or a spaCy Doc"
MANY = (
    f"a list or dict of documents (each {ONE}), a folder's Path, or a pandas DataFrame or "
    "Hugging Face Dataset with a document in each row"
)


def group_of(
    documents: object,
    name: str = DEFAULT_GROUP,
    vectors: Vectors | None = None,
    language: str | None = None,
) -> Group:
    if (corpus := corpus_of(documents, language)) is not None:
        first, *others = list(islice(corpus, 2)) or [Group(name, [])]
        if others:
            raise InputError(
                f"these are {len(corpus):,} groups, and one is expected; "
                "Pipeline().align_groups and extract_groups take many"
            )
        documents = first if name == DEFAULT_GROUP else first.documents
    elif not isinstance(documents, Group):
        documents = [_document(key, own, language) for key, own in _named(documents)]
    return make_group(name, documents, vectors)


def groups_of(groups: object) -> Iterator[Group]:
    if (corpus := corpus_of(groups)) is not None:
        yield from corpus
        return
    expected = "expected a dict of groups, (name, documents) pairs, a Path or a table"
    if isinstance(groups, str | bytes) or not isinstance(groups, Iterable):
        raise InputError(f"{expected}, not {type(groups).__name__}")
    for own in groups.items() if isinstance(groups, Mapping) else groups:
        if isinstance(own, Group):
            yield own
        elif isinstance(own, tuple | list) and len(own) == 2:
            with located(f"group {str(own[0])!r:.60}"):
                made = group_of(own[1], str(own[0]))
            yield made
        else:
            raise InputError(f"{expected}, and {own!r:.60} is no such pair")


def corpus_of(given: Any, language: str | None = None) -> Corpus | None:
    """If the thing names its own documents and groups, as files and tables do."""
    if isinstance(given, Corpus):
        return given
    if is_of(given, "datasets", "DatasetDict", "IterableDatasetDict"):
        raise InputError(f"choose one of the data set's splits: {', '.join(map(str, given))}")
    if is_table(given) or isinstance(given, os.PathLike):
        return read_corpus(given, language=language)
    return None


def _named(documents: object) -> Iterator[tuple[str, object]]:
    """Files in a list are named as on the command line, unless two would share a name."""
    single = isinstance(documents, str | bytes) or is_of(documents, "spacy", "Doc", "Span")
    if single or hasattr(documents, "schema") or not isinstance(documents, Iterable):
        raise InputError(f"expected {MANY}; not {type(documents).__name__}")
    if isinstance(documents, Mapping):
        yield from ((str(key), own) for key, own in documents.items())
        return
    listed = list(documents)
    paths = [Path(own) for own in listed if isinstance(own, os.PathLike)]
    spellings = [own.stem for own in paths], [own.name for own in paths], list(map(str, paths))
    names = iter(next((own for own in spellings if len(set(own)) == len(own)), spellings[-1]))
    for index, own in enumerate(listed):
        yield next(names) if isinstance(own, os.PathLike) else str(index), own


def _document(name: str, given: Any, language: str | None) -> Document:
    if isinstance(given, Document):
        return given
    if isinstance(given, os.PathLike):
        return replace(Reader(language=language).only_document(Path(given)), name=name)
    with located(f"document {name!r}"):
        if is_of(given, "spacy", "Doc", "Span"):
            return document_of(name, given)
        if is_of(given, "pandas", "Series") or (isinstance(given, np.ndarray) and given.ndim):
            given = given.tolist()
        if not isinstance(given, str | list | tuple):
            raise InputError(f"expected {ONE}, not {type(given).__name__}")
        if given and all(is_of(own, "spacy", "Doc", "Span") for own in given):
            given = list(map(str, given))
        return make_document(name, given, language)


@overload
def split(documents: str, *, language: str | None = None) -> list[str]: ...  # type: ignore[overload-overlap]
@overload
def split(documents: Documents, *, language: str | None = None) -> dict[str, list[str]]: ...
def split(documents: object, *, language: str | None = None) -> list[str] | dict[str, list[str]]:
    """The sentences of a text, or by name those of each document that `align` would take."""
    language = language and checked_code(language)
    if isinstance(documents, str):
        return make_document("", documents, language).sentences
    return {own.name: own.sentences for own in group_of(documents, language=language).documents}
