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
    """Likely enough to compare words by, but not to stand in the text."""


class Resolver(Protocol):
    def __call__(self, document: Sequence[Sentence], /) -> list[Replacement]:
        """The sentences are parsed."""


def replace_pronouns(sentences: Sequence[Sentence], found: list[Replacement]) -> list[Sentence]:
    named = list(sentences)
    for replacement in found:
        (index, word, _), antecedent = replacement
        source = sentences[antecedent.sentence]
        name = "" if isinstance(replacement, Doubtful) else name_of(source, *antecedent[1:])
        named[index] = named[index].with_name(word, name, source.words[antecedent.end - 1])
    return named
