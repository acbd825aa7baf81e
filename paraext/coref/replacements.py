"""What a resolver finds, and putting it in place of the pronouns (Regneri & Wang, section 5.1)."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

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


class Resolver(Protocol):
    def __call__(self, document: Sequence[Sentence], /) -> list[Replacement]:
        """The sentences are parsed."""


def replace_pronouns(sentences: Sequence[Sentence], found: list[Replacement]) -> list[Sentence]:
    named = list(sentences)
    for (index, word, _), antecedent in found:
        source = sentences[antecedent.sentence]
        name = source.text[slice(*source.offsets(antecedent.start, antecedent.end))]
        named[index] = named[index].with_name(word, name, source.words[antecedent.end - 1])
    return named
