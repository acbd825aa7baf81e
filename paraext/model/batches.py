"""Many sentences, with what is worked out for all of them at once."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from paraext.model.documents import Document, sentences_of, shared_language
from paraext.model.sentences import Sentence
from paraext.text.artefacts import cleaned
from paraext.text.chunks import Ragged, numbered


class Batch:
    """A `Sentence` is made only if a stage asks for it, which matching alone need not.

    `lengths` are those of the documents that lie end to end in it. `printed` are the texts as
    the user has them, and `texts` the same without print artefacts.
    """

    def __init__(
        self, printed: list[str], sentences: Iterator[Sentence], lengths: list[int], language: str
    ) -> None:
        self.printed, self._unmade, self.lengths = printed, sentences, lengths
        self.language = language

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Batch":
        language = sentences[0].language if sentences else "en"
        return cls([own.text for own in sentences], iter(sentences), [len(sentences)], language)

    @classmethod
    def of_documents(cls, documents: list[Document]) -> "Batch":
        texts = [text for document in documents for text in document.sentences]
        language = shared_language(documents)
        sentences = (own for document in documents for own in sentences_of(document, language))
        return cls(texts, sentences, [len(own.sentences) for own in documents], language)

    def with_sentences(self, sentences: Sequence[Sentence]) -> "Batch":
        new = copy(self)
        new.sentences = list(sentences)
        return new

    @cached_property
    def texts(self) -> list[str]:
        return list(map(cleaned, self.printed))

    def __len__(self) -> int:
        return len(self.printed)

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(self._unmade)

    @cached_property
    def chunks(self) -> tuple[Ragged, list[bytes]]:
        return numbered(map(str.encode, self.texts))

    @cached_property
    def worded(self) -> NDArray[np.bool_]:
        """False for a blank line or a row of stars, which is like no other sentence."""
        return np.array(
            [own[:1].isalnum() or any(map(str.isalnum, own)) for own in self.texts], bool
        )
