"""A caller's own function as the encoder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from paraext.encoders import Encoded
from paraext.model.documents import checked_vectors
from paraext.model.sentences import Sentence


@dataclass(frozen=True)
class FunctionEncoder:
    function: Callable[[list[str]], ArrayLike]

    def encode(self, sentences: Sequence[Sentence], *, words: bool) -> Encoded:
        texts = [sentence.text for sentence in sentences]
        return Encoded(checked_vectors(self.function(texts), len(texts)))
