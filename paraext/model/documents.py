"""What goes in: documents, and groups of documents about the same events."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from itertools import count, pairwise, repeat
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from paraext.base.arrays import Floats
from paraext.base.errors import InputError
from paraext.files.reading import located
from paraext.model.sentences import Sentence
from paraext.model.verdicts import Verdicts
from paraext.text.language import LONGEST, language_of, primary
from paraext.text.splitting import split_sentences
from paraext.trees import Parse

DEFAULT_GROUP = "default"
MOST_POWER = 16


class Table(Protocol):
    """A pandas DataFrame or a Hugging Face Dataset."""

    @property
    def shape(self) -> tuple[int, ...]: ...


class Annotated(Protocol):
    """A spaCy Doc."""

    @property
    def sents(self) -> Iterable[Any]: ...


Text = str | Sequence[str | Sequence[str]] | os.PathLike[str] | Annotated
Documents = (
    Iterable["Text | Document | Mapping[str, Any]"] | Mapping[str, Text] | os.PathLike[str] | Table
)
Vectors = Sequence[ArrayLike] | Mapping[str, ArrayLike]


@dataclass(frozen=True)
class Document:
    """A named list of sentences. `offsets` are their spans in the text they were split from.

    `vectors`, if the caller gave them, is an array with a row for each sentence. `language`
    is a code that was given, and never one that was detected. `times` are those of subtitles:
    when each sentence starts and ends, in seconds. `unpunctuated` says that some sentences were
    cut where the text has no stop.
    """

    name: str
    sentences: list[str]
    offsets: list[tuple[int, int]] | None = field(default=None, repr=False)
    tokens: dict[int, list[str]] = field(default_factory=dict, repr=False)
    parses: list[Parse] | None = field(default=None, repr=False, compare=False)
    vectors: Any = field(default=None, repr=False, compare=False)
    language: str | None = field(default=None, repr=False)
    times: list[tuple[float, float]] | None = field(default=None, repr=False)
    unpunctuated: bool = field(default=False, repr=False, compare=False)

    @cached_property
    def spoken(self) -> str | None:
        """Its language without the region, detected unless it was given."""
        code = self.language or language_of(self.sentences)
        return code and primary(code)


@dataclass(frozen=True)
class Group:
    """Documents that tell the same events, and a reviewer's verdicts on their pairs."""

    name: str
    documents: list[Document]
    verdicts: Verdicts = field(default_factory=dict, repr=False)


def make_document(name: str, content: Any, language: str | None = None) -> Document:
    """From raw text, or from a list of sentences that are each a text or a list of tokens."""
    if isinstance(content, str):
        offsets = splitter(content, language)(checked_text(content))
        return replace(split_document(name, content, offsets), language=language)
    if not isinstance(content, list | tuple):
        raise InputError(f"expected a text or a list of sentences, not {type(content).__name__}")
    texts, tokens = list(content), {}
    with suppress(TypeError):  # Unless some are lists of tokens.
        checked_text("".join(texts))
        return Document(name, texts, language=language)
    for index, sentence in enumerate(content):
        if not isinstance(sentence, str):
            if not isinstance(sentence, list | tuple) or not all(
                isinstance(token, str) for token in sentence
            ):
                raise InputError(f"{sentence!r:.60} is neither a text nor a list of tokens")
            texts[index], tokens[index] = " ".join(sentence), list(sentence)
        checked_text(texts[index])
    return Document(name, texts, None, tokens, language=language)


def splitter(text: str, language: str | None) -> Callable[[str], list[tuple[int, int]]]:
    """By the rules of the text's language."""
    code = language or language_of([checked_text(text[:LONGEST])]) or "en"
    return partial(split_sentences, language=primary(code))


def shared_language(documents: list[Document]) -> str:
    """English, unless most of the documents are in one other language and none in a third."""
    known = [own.spoken for own in documents if own.spoken]
    return known[0] if len(set(known)) == 1 and 2 * len(known) >= len(documents) else "en"


def split_document(name: str, text: str, offsets: list[tuple[int, int]]) -> Document:
    unpunctuated = any(
        text[end - 1].isalnum() and text[end:start] in ("", " ")
        for (_, end), (start, _) in pairwise(offsets)
    )
    sentences = [text[start:end] for start, end in offsets]
    return Document(name, sentences, offsets, unpunctuated=unpunctuated)


def make_group(name: str, documents: Documents | Group, vectors: Vectors | None = None) -> Group:
    """From what a caller passes; documents in a list are named "0", "1" and so on."""
    if isinstance(documents, Group):
        name, documents = documents.name, documents.documents
    made: dict[str, Document] = {}
    for key, content in _named(documents, "documents"):
        with located(f"document {key!r}"):
            document = content if isinstance(content, Document) else make_document(key, content)
        if made.setdefault(document.name, document) is not document:
            raise InputError(f"document name {document.name!r} is used twice")
    if vectors is not None:
        given = [own for _, own in _named(vectors, "vectors")]
        names = [str(key) for key in vectors] if isinstance(vectors, Mapping) else list(made)
        if len(given) != len(made) or set(names) != set(made):
            raise InputError(f"vectors must hold one array for each document: {', '.join(made)}")
        for key, own in zip(names, given, strict=True):
            with located(f"document {key!r}"):
                checked = checked_vectors(own, len(made[key].sentences))
            made[key] = replace(made[key], vectors=checked)
        widths = {
            d.vectors.shape[1] for d in made.values() if d.vectors is not None and d.sentences
        }
        if len(widths) > 1:
            raise InputError(f"all vectors must be of one size, not of {sorted(widths)}")
    return Group(name, list(made.values()))


def _named(items: Any, what: str) -> list[tuple[str, Any]]:
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise InputError(f"expected a list or dict of {what}, not {type(items).__name__}")
    pairs = items.items() if isinstance(items, Mapping) else enumerate(items)
    return [(str(key), value) for key, value in pairs]


def checked_vectors(vectors: Any, sentences: int) -> Floats:
    try:
        array = np.asarray(vectors)
        array = array if array.dtype == np.float32 else array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"vectors must be an array of numbers: {error}") from None
    if sentences or array.size:
        if array.ndim != 2 or len(array) != sentences or not array.size:
            raise InputError(f"vectors of shape {array.shape} do not fit {sentences} sentences")
        if not np.isfinite(array).all():
            raise InputError("vectors must not hold NaN or infinity")
        # Only a row's direction counts, and a power of two scales it exactly.
        _, powers = np.frexp(np.abs(array).max(1, keepdims=True))
        if (extreme := np.abs(powers) > MOST_POWER).any():
            array = np.ldexp(array, -powers * extreme)
    return array.astype(np.float32, copy=False)


def sentences_of(document: Document, language: str = "en") -> list[Sentence]:
    tokens, make = map(document.tokens.get, count()), partial(Sentence, language=language)
    return list(map(make, document.sentences, tokens, document.parses or repeat(None)))


def checked_text(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        half = text[error.start]
        raise InputError(f"{half!r} is half of a surrogate pair, which is not text") from None
    return text


@lru_cache(maxsize=4096)
def name_order(name: str) -> str:
    """A sort key that puts "ep2" before "ep10"."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name) + "\x01" + name
