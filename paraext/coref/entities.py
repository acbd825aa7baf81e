"""The things that a document talks about, and which pronouns can stand for each."""

from dataclasses import dataclass, field
from typing import Literal

from paraext.coref import lexicon
from paraext.coref.replacements import Mention

Gender = Literal["he", "she", "it", "they"]
Kind = Literal[
    "he", "she", "person", "name", "agent", "creature", "thing", "group", "people", "things", "pair"
]

REFLEXIVE = ("self", "selves")  # Endings.
PRONOUNS: dict[str, Gender] = {
    **dict.fromkeys(["he", "him", "his", "himself"], "he"),
    **dict.fromkeys(["she", "her", "hers", "herself"], "she"),
    **dict.fromkeys(["it", "its", "itself"], "it"),
    **dict.fromkeys(["they", "them", "their", "theirs", "themselves"], "they"),
}
# A "person" is of unknown gender. A "name" or an "agent" ("printer") may be no person at all.
# A "pair" is a coordination.
AGREEING: dict[Kind, tuple[Gender, ...]] = {
    "he": ("he",),
    "she": ("she",),
    "person": ("he", "she"),
    "name": ("he", "she", "it"),
    "agent": ("he", "she", "it"),
    "creature": ("he", "she", "it"),
    "thing": ("it",),
    "group": ("it", "they"),
    "people": ("they",),
    "things": ("they",),
    "pair": ("they",),
}


@dataclass(eq=False)
class Entity:
    """A person or thing that a document talks about.

    `label` is what replaces its pronouns; "Ann and Bob" and "someone" have none.
    """

    kind: Kind
    label: Mention | None = None
    named: bool = False
    mentions: int = 0
    votes: dict[Gender, float] = field(default_factory=dict)

    def vote(self, gender: Gender, weight: float) -> None:
        """Add to the evidence that the entity has this gender."""
        self.votes[gender] = self.votes.get(gender, 0.0) + weight

    def share(self, gender: Gender) -> float:
        """Give this gender's smoothed share of the pronouns that seem to stand for the entity."""
        return (self.votes.get(gender, 0.0) + 0.3) / (sum(self.votes.values()) + 0.6)


def noun_kind(lemma: str, plural: bool) -> Kind:
    """Tell what kind of entity a common noun names.

    >>> [noun_kind(word, False) for word in ("aunt", "fisherman", "pilot", "fox", "gate")]
    ['she', 'he', 'person', 'creature', 'thing']
    """
    kind: Kind = "thing"
    if lemma in lexicon.PEOPLE or lemma.endswith(lexicon.PERSON_ENDINGS):
        kind = "person"
    elif lemma in lexicon.FEMALE or lemma.endswith("woman"):
        kind = "she"
    elif lemma in lexicon.MALE or lemma.endswith("man"):
        kind = "he"
    elif lemma in lexicon.CREATURES:
        kind = "creature"
    elif lemma.endswith(lexicon.AGENT_ENDINGS):
        kind = "agent"
    if plural:
        return "things" if kind in ("thing", "agent") else "people"
    return "group" if lemma in lexicon.GROUPS else kind


def name_kind(words: list[str]) -> Kind:
    """Tell a name's kind from its titles, its first name or its last word, all in lower case.

    >>> [name_kind(name.split()) for name in ("mrs john dee", "dr dee", "dee river", "dee")]
    ['she', 'person', 'thing', 'name']
    """
    if words[-1] in lexicon.GROUPS:
        return "group"
    has_first_name = words[0] in lexicon.MALE_NAMES or words[0] in lexicon.FEMALE_NAMES
    kinds = [noun_kind(word, False) for word in words]
    if (
        len(words) > 1
        and words[-1] in lexicon.PLACES
        and not has_first_name
        and kinds[0] in ("thing", "agent")
    ):
        return "thing"
    for word, kind in zip(words, kinds, strict=True):
        if word in lexicon.MALE_NAMES or word in lexicon.MALE:
            return "he"
        if word in lexicon.FEMALE_NAMES or word in lexicon.FEMALE:
            return "she"
        if kind == "creature" and len(words) == 1:
            return kind
    return "person" if "person" in kinds else "name"
