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
from paraext.files.reading import locate_errors
from paraext.model.sentences import Origin, Rewordings, Sentence
from paraext.model.verdicts import Verdicts
from paraext.text.language import SAMPLE_CHARACTERS, language_of, primary_language
from paraext.text.splitting import split_sentences
from paraext.trees import Parse

DEFAULT_GROUP = "default"
LARGEST_EXPONENT = 16  # A vector whose largest value has a binary exponent beyond this is rescaled.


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
    cut where the text has no stop. `has_namesake` says that its file has the name of another in
    its group, but for the folder or the language.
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
    has_namesake: bool = field(default=False, repr=False, compare=False)

    @cached_property
    def effective_language(self) -> str | None:
        """Its language without the region, detected unless it was given."""
        code = self.language or language_of(self.sentences)
        return code and primary_language(code)

    @property
    def is_foreign(self) -> bool:
        """Whether it is in another language than English; False if it is too short to tell."""
        return self.effective_language not in ("en", None)


@dataclass(frozen=True)
class Group:
    """Documents that tell the same events, and a reviewer's verdicts on their pairs.

    `rewordings` are those of its words that the corpus around it has taught.
    """

    name: str
    documents: list[Document]
    verdicts: Verdicts = field(default_factory=dict, repr=False)
    rewordings: Rewordings = field(default=frozenset(), repr=False)


def make_document(name: str, content: Any, language: str | None = None) -> Document:
    """Make a document from raw text, or from sentences that are each a text or a list of tokens."""
    if isinstance(content, str):
        offsets = make_splitter(content, language)(check_text(content))
        return replace(split_document(name, content, offsets), language=language)
    if not isinstance(content, list | tuple):
        raise InputError(f"expected a text or a list of sentences, not {type(content).__name__}")
    texts = list(content)
    tokens = {}
    with suppress(TypeError):  # Unless some are lists of tokens.
        check_text("".join(texts))
        return Document(name, texts, language=language)
    for index, sentence in enumerate(content):
        if not isinstance(sentence, str):
            if not isinstance(sentence, list | tuple) or not all(
                isinstance(token, str) for token in sentence
            ):
                raise InputError(f"{sentence!r:.60} is neither a text nor a list of tokens")
            texts[index] = " ".join(sentence)
            tokens[index] = list(sentence)
        check_text(texts[index])
    return Document(name, texts, None, tokens, language=language)


def make_splitter(text: str, language: str | None) -> Callable[[str], list[tuple[int, int]]]:
    """Return a sentence splitter for the text's language, which is detected unless it is given."""
    code = language or language_of([check_text(text[:SAMPLE_CHARACTERS])]) or "en"
    return partial(split_sentences, language=primary_language(code))


def shared_language(documents: list[Document]) -> str:
    """Return the language in which to treat the documents.

    That is English, unless at least half are in one other language and none is in a different one.
    """
    languages = [
        document.effective_language for document in documents if document.effective_language
    ]
    if len(set(languages)) == 1 and 2 * len(languages) >= len(documents):
        return languages[0]
    return "en"


def is_foreign_group(documents: list[Document]) -> bool:
    """Tell whether some documents are in another language, and no two are known to be English."""
    languages = [document.effective_language for document in documents]
    foreign = sum(document.is_foreign for document in documents)
    return 2 * foreign >= len(documents) > 0 and languages.count("en") < 2


def split_document(name: str, text: str, offsets: list[tuple[int, int]]) -> Document:
    """Make a document of the sentences that stand at these offsets in the text."""
    unpunctuated = any(
        text[end - 1].isalnum() and text[end:start] in ("", " ")
        for (_, end), (start, _) in pairwise(offsets)
    )
    sentences = [text[start:end] for start, end in offsets]
    return Document(name, sentences, offsets, unpunctuated=unpunctuated)


def make_group(name: str, documents: Documents | Group, vectors: Vectors | None = None) -> Group:
    """Make a group from what a caller passes. Documents in a list are named "0", "1" and so on."""
    if isinstance(documents, Group):
        name, documents = documents.name, documents.documents
    by_name: dict[str, Document] = {}
    for key, content in _name_items(documents, "documents"):
        with locate_errors(f"document {key!r}"):
            document = content if isinstance(content, Document) else make_document(key, content)
        if by_name.setdefault(document.name, document) is not document:
            raise InputError(f"document name {document.name!r} is used twice")
    if vectors is not None:
        arrays = [array for _, array in _name_items(vectors, "vectors")]
        names = [str(key) for key in vectors] if isinstance(vectors, Mapping) else list(by_name)
        if len(arrays) != len(by_name) or set(names) != set(by_name):
            raise InputError(f"vectors must hold one array for each document: {', '.join(by_name)}")
        for key, array in zip(names, arrays, strict=True):
            with locate_errors(f"document {key!r}"):
                checked = check_vectors(array, len(by_name[key].sentences))
            by_name[key] = replace(by_name[key], vectors=checked)
        widths = {
            document.vectors.shape[1]
            for document in by_name.values()
            if document.vectors is not None and document.sentences
        }
        if len(widths) > 1:
            raise InputError(f"all vectors must be of one size, not of {sorted(widths)}")
    return Group(name, list(by_name.values()))


def _name_items(items: Any, what: str) -> list[tuple[str, Any]]:
    """Pair each item with its key in a dict, or with its index, as a string."""
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise InputError(f"expected a list or dict of {what}, not {type(items).__name__}")
    pairs = items.items() if isinstance(items, Mapping) else enumerate(items)
    return [(str(key), value) for key, value in pairs]


def check_vectors(vectors: Any, sentences: int) -> Floats:
    """Check a caller's vectors, sentences × dimensions, and return them as float32."""
    try:
        array = np.asarray(vectors)
        if array.dtype != np.float32:
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"vectors must be an array of numbers: {error}") from None
    if sentences or array.size:
        if array.ndim != 2 or len(array) != sentences or not array.size:
            raise InputError(f"vectors of shape {array.shape} do not fit {sentences} sentences")
        if not np.isfinite(array).all():
            raise InputError("vectors must not hold NaN or infinity")
        # Only a row's direction counts, and a power of two scales it exactly.
        _, exponents = np.frexp(np.abs(array).max(1, keepdims=True))
        extreme = np.abs(exponents) > LARGEST_EXPONENT
        if extreme.any():
            array = np.ldexp(array, -exponents * extreme)
    return array.astype(np.float32, copy=False)


def sentences_of(document: Document, language: str = "en") -> list[Sentence]:
    """Make the document's `Sentence`s, with the tokens and parses that it brings."""
    tokens = map(document.tokens.get, count())
    make_sentence = partial(Sentence, language=language)
    return list(map(make_sentence, document.sentences, tokens, document.parses or repeat(None)))


def origins_of(documents: list[Document]) -> list[Origin]:
    """List the document and the index of each sentence, end to end."""
    return [(document.name, k) for document in documents for k in range(len(document.sentences))]


def check_text(text: str) -> str:
    """Return the text, or raise InputError if it holds half of a surrogate pair."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        half = text[error.start]
        raise InputError(f"{half!r} is half of a surrogate pair, which is not text") from None
    return text


@lru_cache(maxsize=4096)
def name_order(name: str) -> str:
    """Return a sort key that puts "ep2" before "ep10"."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name) + "\x01" + name
