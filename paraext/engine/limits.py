"""How large a group may be. Below these limits it fits in a few gigabytes."""

from paraext.base.errors import InputError
from paraext.model.documents import Document

SENTENCE = 100_000  # Characters.
DOCUMENT = 200_000  # Sentences.
GROUP = 1_000  # Documents.
PAIRINGS = 20_000_000  # Sentences times the other documents that each is matched with.
# Sentences in a group, for the methods that hold the similarity of every two.
WHOLE_MATRIX = {"msa": 15_000, "cluster": 3_000, "random": 3_000}


def check_size(documents: list[Document], method: str) -> None:
    """Refuse a group that is past one of the limits, with advice."""
    _at_most(len(documents), GROUP, "the group has", "documents", "split it")
    for document in documents:
        name = f"document {document.name!r}"
        sentences = document.sentences
        _at_most(len(sentences), DOCUMENT, f"{name} has", "sentences", "split it into parts")
        longest = max(sentences, key=len, default="")
        if len(longest) > SENTENCE:
            where = f"sentence {sentences.index(longest)} of {name} has"
            _at_most(len(longest), SENTENCE, where, "characters", "split it into sentences")
    total = sum(len(document.sentences) for document in documents)
    if method in WHOLE_MATRIX:
        advice = f"that holds for {method}, and the posterior method takes more"
        _at_most(total, WHOLE_MATRIX[method], "the group has", "sentences", advice)
    pairings = total * (len(documents) - 1)
    _at_most(pairings, PAIRINGS, "the group has", "sentences × other documents", "split it")


def _at_most(size: int, limit: int, subject: str, unit: str, advice: str) -> None:
    if size > limit:
        raise InputError(f"{subject} {size:,} {unit}, and the limit is {limit:,}; {advice}")
