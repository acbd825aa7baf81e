"""What a resolver finds, and putting it in place of the pronouns (Regneri & Wang, section 5.1)."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from paraext.coref.wording import name_of
from paraext.model.sentences import Sentence


class Mention(NamedTuple):
    """A span of words in one of a document's sentences."""

    sentence: int
    start: int
    end: int


class Replacement(NamedTuple):
    """A pronoun, and the head of its representative mention or the name that ends in it."""

    pronoun: Mention
    antecedent: Mention


class Doubtful(Replacement):
    """A replacement that is likely enough to compare words by, but not to stand in the text."""


class Resolver(Protocol):
    """A pronoun resolver."""

    def __call__(self, document: Sequence[Sentence], /) -> list[Replacement]:
        """Find the replacements for a document, whose sentences are parsed."""


def replace_pronouns(
    sentences: Sequence[Sentence], replacements: list[Replacement]
) -> list[Sentence]:
    """Put the heads of their antecedents in the place of pronouns (Regneri & Wang, section 5.1)."""
    named = list(sentences)
    for replacement in replacements:
        pronoun, antecedent = replacement
        index, word, _end = pronoun
        source = sentences[antecedent.sentence]
        if isinstance(replacement, Doubtful):
            name = ""
        else:
            name = name_of(source, antecedent.start, antecedent.end)
        named[index] = named[index].with_name(word, name, source.words[antecedent.end - 1])
    return named
