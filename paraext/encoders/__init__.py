"""From sentences to vectors."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from paraext.base.arrays import Floats
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence


class Encoded(NamedTuple):
    """A row for each sentence, and perhaps for each sentence a unit row for each word."""

    sentences: Floats
    words: list[Floats] | None = None

    def attached(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The sentences with their word vectors, if there are any."""
        if self.words is None:
            return list(sentences)
        return list(map(Sentence.with_word_vectors, sentences, self.words))


class Encoder(Protocol):
    def encode(self, batch: Batch, *, words: bool) -> Encoded:
        """The result may depend on the set of sentences, but not on their order."""
