"""From sentences to vectors."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from paraext.base.arrays import Floats
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence


class Encoded(NamedTuple):
    """Vectors: (sentences, dimensions), and perhaps for each sentence (words, dimensions).

    The words' rows have unit length.
    """

    sentences: Floats
    words: list[Floats] | None = None

    def attached(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Return the sentences with their word vectors, if there are any."""
        if self.words is None:
            return list(sentences)
        return list(map(Sentence.with_word_vectors, sentences, self.words))


class Encoder(Protocol):
    """A model that gives sentences their vectors."""

    def encode(self, batch: Batch, *, words: bool) -> Encoded:
        """Encode the sentences and, on request, their words.

        The result may depend on the set of sentences, but not on their order.
        """
