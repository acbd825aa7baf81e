"""Resolving a pronoun by the name that the other sentence of a link has in its place."""

from itertools import compress, count

from paraext.coref.lexicon import FEMALE, FEMALE_NAMES, MALE, MALE_NAMES
from paraext.model.sentences import Pair, Sentence
from paraext.words.links import WordLinks

OF_OTHER_GENDER = dict.fromkeys(["he", "him", "his"], FEMALE_NAMES | FEMALE)
OF_OTHER_GENDER |= dict.fromkeys(["she", "her"], MALE_NAMES | MALE)
SURE = 0.6  # The score above which a word link is trusted.


def resolve_across_link(a: Sentence, b: Sentence, links: WordLinks) -> Pair:
    """Replace each sentence's pronouns by the names that the other has in their place.

    A sentence that changes is copied, as the replacements hold for this link alone.
    """
    pairs = [(i, j) for i, j in links.pairs[links.scores > SURE].tolist()]
    return _name_pronouns(a, b, pairs), _name_pronouns(b, a, [(j, i) for i, j in pairs])


def _name_pronouns(sentence: Sentence, other: Sentence, pairs: list[tuple[int, int]]) -> Sentence:
    """Give the pronouns of `sentence` the names that the word links lead to in `other`."""
    named = sentence
    partners = dict(pairs)
    is_pronoun = map(OF_OTHER_GENDER.__contains__, map(str.lower, sentence.words))
    for word in compress(count(), is_pronoun):
        head = sentence.parse.heads[word]
        if word in partners:
            names = [partners[word]]
        elif head in partners:  # Take the word in the same role under the head's partner.
            names = other.parse.dependents(partners[head], sentence.parse.relations[word])
        else:
            continue
        if len(names) == 1 and _is_free_name(other, names[0], sentence, word):
            named = named.with_name(word, _whole_name(other, names[0]), other.words[names[0]])
    return named


def _whole_name(sentence: Sentence, head: int) -> str:
    parts = sentence.parse.dependents(head, "compound")
    start = head
    while start - 1 in parts and sentence.words[start - 1][:1].isupper():
        start -= 1
    return sentence.text[slice(*sentence.offsets(start, head + 1))]


def _is_free_name(other: Sentence, name: int, sentence: Sentence, pronoun: int) -> bool:
    """Tell whether a word names one person, and no other party to the pronoun's clause."""
    siblings = sentence.parse.children[sentence.parse.heads[pronoun]]
    return (
        other.parse.tags[name] == "NNP"
        and other.words[name][:1].isupper()
        and other.forms[name] not in OF_OTHER_GENDER[sentence.words[pronoun].lower()]
        and not other.parse.dependents(name, "conj", "det")
        and other.parse.relations[name] != "compound"
        and other.stems[name] not in (sentence.stems[word] for word in siblings)
    )
