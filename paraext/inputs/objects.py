"""From whatever a Python caller passes to groups of documents."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, overload

import numpy as np

from paraext.base.errors import InputError
from paraext.files.reading import locate_errors
from paraext.inputs.frames import is_instance_of, is_table
from paraext.inputs.naming import namesakes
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
from paraext.text.language import check_language_code

EXPECTED_DOCUMENT = "a text, a list of sentences, a pathlib.Path or a spaCy Doc"
EXPECTED_DOCUMENTS = (
    f"a list or dict of documents (each {EXPECTED_DOCUMENT}), a folder's Path, "
    "or a pandas DataFrame or Hugging Face Dataset with a document in each row"
)


def group_of(
    documents: object,
    name: str = DEFAULT_GROUP,
    vectors: Vectors | None = None,
    language: str | None = None,
) -> Group:
    """Make one group of whatever a caller passes as its documents."""
    corpus = corpus_of(documents, language)
    if corpus is not None:
        first, *others = list(islice(corpus, 2)) or [Group(name, [])]
        if others:
            raise InputError(
                f"these are {len(corpus):,} groups, and one is expected; "
                "Pipeline().align_groups and extract_groups take many"
            )
        documents = first if name == DEFAULT_GROUP else first.documents
    elif not isinstance(documents, Group):
        named = list(_name_documents(documents))
        paired = namesakes(
            Path(content) for _, content in named if isinstance(content, os.PathLike)
        )
        documents = [_to_document(key, content, language, paired) for key, content in named]
    return make_group(name, documents, vectors)


def groups_of(groups: object, *, translations: bool = False) -> Iterator[Group]:
    """Yield the groups of whatever a caller passes as many groups."""
    corpus = corpus_of(groups, translations=translations)
    if corpus is not None:
        yield from corpus
        return
    expected = "expected a dict of groups, (name, documents) pairs, a Path or a table"
    if isinstance(groups, str | bytes) or not isinstance(groups, Iterable):
        raise InputError(f"{expected}, not {type(groups).__name__}")
    for entry in groups.items() if isinstance(groups, Mapping) else groups:
        if isinstance(entry, Group):
            yield entry
        elif isinstance(entry, tuple | list) and len(entry) == 2:
            name, documents = entry
            with locate_errors(f"group {str(name)!r:.60}"):
                group = group_of(documents, str(name))
            yield group
        else:
            raise InputError(f"{expected}, and {entry!r:.60} is no such pair")


def corpus_of(
    source: Any, language: str | None = None, *, translations: bool = False
) -> Corpus | None:
    """Read a source that names its own documents and groups, as files and tables do.

    Return None for any other.
    """
    if isinstance(source, Corpus):
        return source
    if is_instance_of(source, "datasets", "DatasetDict", "IterableDatasetDict"):
        raise InputError(f"choose one of the data set's splits: {', '.join(map(str, source))}")
    if is_table(source) or isinstance(source, os.PathLike):
        return read_corpus(source, language=language, translations=translations)
    return None


def _name_documents(documents: object) -> Iterator[tuple[str, object]]:
    """Yield each document after its name: its key in a dict, or its index in a list.

    Files in a list are named as on the command line, unless two would share a name.
    """
    single = isinstance(documents, str | bytes) or is_instance_of(documents, "spacy", "Doc", "Span")
    if single or hasattr(documents, "schema") or not isinstance(documents, Iterable):
        raise InputError(f"expected {EXPECTED_DOCUMENTS}; not {type(documents).__name__}")
    if isinstance(documents, Mapping):
        yield from ((str(key), content) for key, content in documents.items())
        return
    listed = list(documents)
    paths = [Path(content) for content in listed if isinstance(content, os.PathLike)]
    file_names = iter(_file_names(paths))
    for index, content in enumerate(listed):
        name = next(file_names) if isinstance(content, os.PathLike) else str(index)
        yield name, content


def _file_names(paths: list[Path]) -> list[str]:
    """Name files by their stems, their names or their whole paths: the first that all differ."""
    for names in [path.stem for path in paths], [path.name for path in paths]:
        if len(set(names)) == len(names):
            return names
    return list(map(str, paths))


def _to_document(name: str, content: Any, language: str | None, paired: set[Path]) -> Document:
    if isinstance(content, Document):
        return content
    if isinstance(content, os.PathLike):
        document = Reader(language=language).only_document(Path(content))
        return replace(document, name=name, has_namesake=Path(content) in paired)
    with locate_errors(f"document {name!r}"):
        if is_instance_of(content, "spacy", "Doc", "Span"):
            return document_of(name, content)
        if is_instance_of(content, "pandas", "Series") or (
            isinstance(content, np.ndarray) and content.ndim
        ):
            content = content.tolist()
        if not isinstance(content, str | list | tuple):
            raise InputError(f"expected {EXPECTED_DOCUMENT}, not {type(content).__name__}")
        if content and all(
            is_instance_of(sentence, "spacy", "Doc", "Span") for sentence in content
        ):
            content = list(map(str, content))
        return make_document(name, content, language)


@overload
def split(documents: str, *, language: str | None = None) -> list[str]: ...  # type: ignore[overload-overlap]
@overload
def split(documents: Documents, *, language: str | None = None) -> dict[str, list[str]]: ...
def split(documents: object, *, language: str | None = None) -> list[str] | dict[str, list[str]]:
    """Return the sentences of a text, or by name those of each document that `align` would take."""
    language = language and check_language_code(language)
    if isinstance(documents, str):
        return make_document("", documents, language).sentences
    group = group_of(documents, language=language)
    return {document.name: document.sentences for document in group.documents}
