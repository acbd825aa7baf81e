"""The one parse type that every parser yields and every rule reads.

Function words head their phrases: a preposition heads its object (`pobj`) and a copula its
predicate (`pred`), so prepositional and verb phrases are subtrees. The last word of a name heads
it. Conjuncts and their conjunctions hang from the first conjunct.
"""

from dataclasses import dataclass
from functools import cached_property

RELATIONS = frozenset(
    """
    root nsubj csubj expl obj iobj pred xcomp ccomp advcl acl relcl prep pobj conj cc aux neg mark
    det poss case amod nummod compound appos advmod prt parataxis punct dep
    """.split()  # noqa: SIM905
)
# Universal parts of speech that behave alike.
VERBAL = frozenset(["VERB", "AUX"])
NOUNS = frozenset(["NOUN", "PROPN"])
NOMINAL = NOUNS | {"PRON", "NUM", "DET", "SYM"}


@dataclass(frozen=True)
class Parse:
    """A dependency forest, with one entry per word in each list.

    A root's head is -1. `relations` are from RELATIONS, `pos` holds Universal Dependencies' parts
    of speech, and `tags` the Penn Treebank's.
    """

    heads: list[int]
    relations: list[str]
    pos: list[str]
    tags: list[str]
    lemmas: list[str]

    @cached_property
    def children(self) -> list[list[int]]:
        """The dependents of each word, from left to right."""
        children: list[list[int]] = [[] for _ in self.heads]
        for word, head in enumerate(self.heads):
            if head >= 0:
                children[head].append(word)
        return children

    @cached_property
    def top_down(self) -> list[int]:
        """The words, each after its head."""
        order = [word for word, head in enumerate(self.heads) if head < 0]
        for word in order:
            order.extend(self.children[word])
        return order

    @cached_property
    def subtrees(self) -> list[int]:
        """A bit mask for each word, of itself and its descendants, without punctuation."""
        masks = [(relation != "punct") << word for word, relation in enumerate(self.relations)]
        for word in reversed(self.top_down):
            if self.heads[word] >= 0:
                masks[self.heads[word]] |= masks[word]
        return masks

    @cached_property
    def punctuation(self) -> int:
        """A bit mask of the words that are punctuation."""
        return sum(1 << word for word, relation in enumerate(self.relations) if relation == "punct")

    def dependents(self, word: int, *relations: str) -> list[int]:
        """Return the word's children that have one of these relations."""
        return [child for child in self.children[word] if self.relations[child] in relations]

    def span(self, mask: int) -> tuple[int, int] | None:
        """Return the span of a mask's words, or None unless only punctuation is between them."""
        if not mask:
            return None
        start = (mask & -mask).bit_length() - 1  # The lowest bit that is set.
        end = mask.bit_length()
        intervening = span_mask(start, end) & ~mask & ~self.punctuation
        return None if intervening else (start, end)


def span_mask(start: int, end: int) -> int:
    """Return the bit mask of the words from `start` up to, and without, `end`."""
    return (1 << end) - (1 << start)
