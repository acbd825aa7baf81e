"""Many sentences, with what is worked out for all of them at once."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from paraext.model.documents import Document, sentences_of
from paraext.model.sentences import Sentence
from paraext.text.chunks import Ragged, numbered


class Batch:
    """A `Sentence` is made only if a stage asks for it, which matching alone need not.

    `lengths` are those of the documents that lie end to end in it.
    """

    def __init__(self, texts: list[str], sentences: Iterator[Sentence], lengths: list[int]) -> None:
        self.texts, self._unmade, self.lengths = texts, sentences, lengths

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Batch":
        return cls([sentence.text for sentence in sentences], iter(sentences), [len(sentences)])

    @classmethod
    def of_documents(cls, documents: list[Document]) -> "Batch":
        texts = [text for document in documents for text in document.sentences]
        sentences = (own for document in documents for own in sentences_of(document))
        return cls(texts, sentences, [len(document.sentences) for document in documents])

    def __len__(self) -> int:
        return len(self.texts)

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
