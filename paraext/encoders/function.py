"""A caller's own function as the encoder."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from paraext.encoders import Encoded
from paraext.model.batches import Batch
from paraext.model.documents import check_vectors


@dataclass(frozen=True)
class FunctionEncoder:
    """A function from texts to an array of (texts, dimensions), as an encoder."""

    function: Callable[[list[str]], ArrayLike]

    def encode(self, batch: Batch, *, words: bool) -> Encoded:
        """Call the function, and check what it returns. There are no word vectors."""
        return Encoded(check_vectors(self.function(list(batch.printed)), len(batch)))
