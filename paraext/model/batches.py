"""Many sentences, with what is worked out for all of them at once."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from paraext.model.documents import Document, sentences_of, shared_language
from paraext.model.sentences import Sentence
from paraext.text.artefacts import remove_artefacts
from paraext.text.chunks import Ragged, Texts, end_to_end, number_chunks


class Batch:
    """The sentences of one or more documents, end to end.

    A `Sentence` is made only if a stage asks for it, which matching alone need not.

    `lengths` are those of the documents that lie end to end in it. `printed` are the texts as
    the user has them, and `texts` the same without print artefacts.
    """

    documents: Sequence[Document] = ()  # If it was made of some.

    def __init__(
        self, printed: list[str], sentences: Iterator[Sentence], lengths: list[int], language: str
    ) -> None:
        self.printed = printed
        self._lazy_sentences = sentences
        self.lengths = lengths
        self.language = language

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Batch":
        """Make a batch of sentences, which count as one document."""
        language = sentences[0].language if sentences else "en"
        texts = [sentence.text for sentence in sentences]
        return cls(texts, iter(sentences), [len(sentences)], language)

    @classmethod
    def of_documents(cls, documents: list[Document]) -> "Batch":
        """Make a batch of the documents' sentences, in the language that they share."""
        texts = [text for document in documents for text in document.sentences]
        language = shared_language(documents)
        sentences = (
            sentence for document in documents for sentence in sentences_of(document, language)
        )
        lengths = [len(document.sentences) for document in documents]
        batch = cls(texts, sentences, lengths, language)
        batch.documents = documents
        return batch

    def with_sentences(self, sentences: Sequence[Sentence]) -> "Batch":
        """Return a copy that has these versions of the same sentences."""
        batch = copy(self)
        batch.sentences = list(sentences)
        return batch

    @cached_property
    def texts(self) -> list[str]:
        return list(map(remove_artefacts, self.printed))

    def __len__(self) -> int:
        return len(self.printed)

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(self._lazy_sentences)

    @cached_property
    def chunks(self) -> tuple[Ragged, Texts]:
        """The chunks between spaces of each text, as indices, and the distinct chunks."""
        return number_chunks(end_to_end(map(str.encode, self.texts)))

    @cached_property
    def has_words(self) -> NDArray[np.bool_]:
        """A flag for each sentence: whether it has a letter or a digit.

        A blank line or a row of stars has none, and is like no other sentence.
        """
        return np.array(
            [text[:1].isalnum() or any(map(str.isalnum, text)) for text in self.texts], bool
        )
