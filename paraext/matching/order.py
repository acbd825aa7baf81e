"""Documents are matched in an order that follows from their text, and shown in order of name."""

import numpy as np

from paraext.base.arrays import Floats
from paraext.model.documents import Document
from paraext.text.artefacts import remove_artefacts
from paraext.text.tokens import plain

DIGITS = 4


def in_working_order(documents: list[Document]) -> list[Document]:
    """Sort documents by their text, so that neither names nor formats change what is found."""

    def key(document: Document) -> tuple[int, list[str], list[str]]:
        sentences = document.sentences
        return (
            len(sentences),
            plain(" ".join(map(remove_artefacts, sentences[:3]))).split(),
            sentences,
        )

    return sorted(documents, key=key)


def rounded(scores: Floats) -> Floats:
    """Round scores as they are shown and stored."""
    return np.round(scores.astype(np.float64), DIGITS)
