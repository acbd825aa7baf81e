"""What WordNet and the word lists of `conflicts` say of two English phrases, out of context."""

from functools import lru_cache
from itertools import product

from paraext.conflicts import wordnet
from paraext.conflicts.lexicon import CONTRASTS_OF, MODALS, NEGATORS, differ_by_affix
from paraext.network.reading import possible_lemmas
from paraext.text.numbers import numbers
from paraext.text.tokens import is_content

CLASSES = wordnet.NOUN, wordnet.VERB, wordnet.MODIFIER
# The pronouns that can stand for one referent.
PERSONS = {
    pronoun: person
    for person, pronouns in enumerate(
        [
            "i me my mine myself",
            "we us our ours ourselves",
            "you your yours yourself yourselves thou thee thy thine thyself ye",
            "he him his himself",
            "she her hers herself",
            "it its itself",
            "they them their theirs themselves",
        ]
    )
    for pronoun in pronouns.split()
}


def has_lone_pronoun(a: list[str], b: list[str]) -> bool:
    """Tell whether a phrase with no content word has a pronoun, and the other lacks that person."""
    persons_a, persons_b = ({PERSONS[x] for x in forms if x in PERSONS} for forms in (a, b))
    sides = (a, persons_a), (b, persons_b)
    return persons_a != persons_b and any(persons and not content_of(x) for x, persons in sides)


def content_of(forms: list[str]) -> list[str]:
    return [form for form in forms if is_content(form) and form not in PERSONS]


def is_common(forms: list[str]) -> bool:
    """Tell whether all of a phrase's content words are mostly written without a capital."""
    return all(any(map(wordnet.is_common_word, lemmas_of(form))) for form in content_of(forms))


def relations_of(a: list[str], b: list[str]) -> wordnet.WordRelations:
    """Find the relations between two phrases, or between any content words of theirs."""
    found = [
        wordnet.relations_between(x, y)
        for x, y in product(_entries(a), _entries(b))
        if x[1] == y[1] and x != y
    ]
    nothing = [False] * len(wordnet.WordRelations._fields)
    return wordnet.WordRelations(*map(any, zip(nothing, *found, strict=True)))


def disagree(a: list[str], b: list[str]) -> bool:
    """Tell whether two phrases differ in a negation, a number or a modal, or are opposites."""
    if NEGATORS.isdisjoint(a) != NEGATORS.isdisjoint(b) or numbers(a) != numbers(b):
        return True
    forces_a, forces_b = ({MODALS[form] for form in forms if form in MODALS} for forms in (a, b))
    if forces_a and forces_b and forces_a != forces_b:
        return True
    relations = relations_of(a, b)
    if relations.antonyms or (relations.indirect_antonyms and not relations.similar):
        return True
    lemmas_a, lemmas_b = ({x for form in forms for x in lemmas_of(form)} for forms in (a, b))
    return any(
        y in CONTRASTS_OF.get(x, ()) or (differ_by_affix(x, y) and not relations.similar)
        for x, y in product(lemmas_a, lemmas_b)
    )


@lru_cache(maxsize=1 << 15)
def lemmas_of(form: str) -> frozenset[str]:
    """Give a form's lemmas that WordNet has, and the form itself."""
    return frozenset([form, *filter(wordnet.is_known, possible_lemmas(form))])


def _entries(forms: list[str]) -> list[wordnet.Word]:
    """List the phrase as one term, and its content words, in each class that WordNet has them."""
    terms = {" ".join([lemma, *forms[1:]]) for lemma in lemmas_of(forms[0])} if forms[1:] else set()
    terms.update(*map(lemmas_of, content_of(forms)))
    return [word for word in product(terms, CLASSES) if wordnet.senses_of(*word)]
