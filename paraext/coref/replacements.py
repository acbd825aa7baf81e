"""What a resolver finds, and putting it in place of the pronouns (Regneri & Wang, section 5.1)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from paraext.sentences import Sentence


class Mention(NamedTuple):
    """A span of words in one of a document's sentences."""

    sentence: int
    start: int
    end: int


class Replacement(NamedTuple):
    """A pronoun, and the head of its representative mention or the name that ends in it."""

    pronoun: Mention
    antecedent: Mention


Resolver = Callable[[Sequence[Sentence]], list[Replacement]]


def replace_pronouns(sentences: Sequence[Sentence], replacements: list[Replacement]) -> None:
    for pronoun, antecedent in replacements:
        source = sentences[antecedent.sentence]
        name = source.text[slice(*source.offsets(antecedent.start, antecedent.end))]
        sentences[pronoun.sentence].replace(pronoun.start, name, source.words[antecedent.end - 1])
