"""Documents are matched in an order that follows from their text, and shown in order of name."""

import numpy as np

from paraext.base.arrays import Floats, Ints, starts_of
from paraext.model.documents import Document
from paraext.model.results import Alignment
from paraext.text.artefacts import cleaned
from paraext.text.tokens import plain

DIGITS = 4


def working_order(documents: list[Document]) -> list[int]:
    def key(index: int) -> tuple[int, list[str], list[str]]:
        sentences = documents[index].sentences
        return len(sentences), plain(" ".join(map(cleaned, sentences[:3]))).split(), sentences

    return sorted(range(len(documents)), key=key)


def positions_in(order: list[int], lengths: list[int]) -> Ints:
    """Where the sentences of the working order stand in the order of names."""
    starts = starts_of(lengths)
    return np.concatenate([np.arange(starts[index], starts[index + 1]) for index in order])


def present(found: Alignment, order: list[int], lengths: list[int]) -> Alignment:
    """In the order of names, with links sorted by their two documents and then by sentence."""
    pairs = np.sort(positions_in(order, lengths)[found.pairs], axis=1)
    documents = np.repeat(np.arange(len(lengths)), lengths)[pairs]
    ranks = np.lexsort((pairs[:, 1], pairs[:, 0], documents[:, 1], documents[:, 0]))
    return Alignment(found.rows[:, np.argsort(order)], pairs[ranks], rounded(found.scores[ranks]))


def rounded(scores: Floats) -> Floats:
    return np.round(scores.astype(np.float64), DIGITS)
