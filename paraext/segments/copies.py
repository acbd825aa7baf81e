"""The sentences that a translation repeats from its source."""

from paraext.model.documents import Document
from paraext.text.tokens import tokenise

# Names, numbers and short cries are often the same in two languages.
FEWEST_WORDS, FEWEST_UNCAPITALISED = 3, 2


def untranslated(a: Document, b: Document) -> set[str]:
    """Find the sentences that stand in both documents, where their languages should differ."""
    if a.effective_language == b.effective_language and not (a.has_namesake and b.has_namesake):
        return set()
    return set(filter(_needs_translation, set(a.sentences) & set(b.sentences)))


def _needs_translation(sentence: str) -> bool:
    initials = [token[0] for token in tokenise(sentence) if token[0].isalpha()]
    uncapitalised = sum(not initial.isupper() for initial in initials)
    return len(initials) >= FEWEST_WORDS and uncapitalised >= FEWEST_UNCAPITALISED
