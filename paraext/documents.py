"""What goes in: documents, and groups of documents about the same events."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from paraext.errors import InputError
from paraext.files import located
from paraext.sentences import Sentence
from paraext.splitting import split_sentences
from paraext.trees import Parse

DEFAULT_GROUP = "default"
SURROGATE = re.compile("[\ud800-\udfff]")

Text = str | Sequence[str | Sequence[str]]
Documents = Sequence[Text] | Mapping[str, Text]


@dataclass(frozen=True)
class Document:
    """A named list of sentences. `offsets` are their spans in the text they were split from."""

    name: str
    sentences: list[str]
    offsets: list[tuple[int, int]] | None = field(default=None, repr=False)
    _tokens: dict[int, list[str]] = field(default_factory=dict, repr=False)
    _parses: list[Parse] | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Group:
    """Documents that tell the same events."""

    name: str
    documents: list[Document]


def make_document(name: str, content: Any) -> Document:
    """From raw text, or from a list of sentences that are each a text or a list of tokens."""
    if isinstance(content, str):
        offsets = split_sentences(checked_text(content))
        return Document(name, [content[start:end] for start, end in offsets], offsets)
    if not isinstance(content, list | tuple):
        raise InputError(f"expected a text or a list of sentences, not {type(content).__name__}")
    texts, tokens = list(content), {}
    for index, sentence in enumerate(content):
        if not isinstance(sentence, str):
            if not isinstance(sentence, list | tuple) or not all(
                isinstance(token, str) for token in sentence
            ):
                raise InputError(f"{sentence!r:.60} is neither a text nor a list of tokens")
            texts[index], tokens[index] = " ".join(sentence), list(sentence)
        checked_text(texts[index])
    return Document(name, texts, None, tokens)


def make_group(name: str, documents: Documents) -> Group:
    """From what a caller passes; documents in a list are named "0", "1" and so on."""
    if isinstance(documents, str | bytes) or not isinstance(documents, Iterable):
        raise InputError(f"expected a list or dict of documents, not {type(documents).__name__}")
    made: dict[str, Document] = {}
    for key, content in (
        documents.items() if isinstance(documents, Mapping) else enumerate(documents)
    ):
        if str(key) in made:
            raise InputError(f"document name {str(key)!r} is used twice")
        with located(f"document {str(key)!r}"):
            made[str(key)] = make_document(str(key), content)
    return Group(name, list(made.values()))


def sentences_of(document: Document) -> list[Sentence]:
    """Fresh objects for the stages to annotate."""
    tokens = document._tokens
    sentences = [Sentence(text, tokens.get(index)) for index, text in enumerate(document.sentences)]
    for sentence, parse in zip(sentences, document._parses or (), strict=False):
        sentence.parse = parse
    return sentences


def checked_text(text: str) -> str:
    if not text.isascii() and (half := SURROGATE.search(text)):
        raise InputError(f"{half[0]!r} is half of a surrogate pair, which is not text")
    return text


def name_order(name: str) -> str:
    """A sort key that puts "ep2" before "ep10"."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name) + "\x01" + name
