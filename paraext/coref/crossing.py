"""Resolving a pronoun by the name that the other sentence of a link has in its place."""

from itertools import compress, count

from paraext.coref.lexicon import FEMALE, FEMALE_NAMES, MALE, MALE_NAMES
from paraext.model.sentences import Pair, Sentence
from paraext.words.links import WordLinks

UNFIT = dict.fromkeys(["he", "him", "his"], FEMALE_NAMES | FEMALE)
UNFIT |= dict.fromkeys(["she", "her"], MALE_NAMES | MALE)
SURE = 0.6


def across(a: Sentence, b: Sentence, links: WordLinks) -> Pair:
    """The two sentences, or copies with these replacements, which hold for this link alone."""
    pairs = [(i, j) for i, j in links.pairs[links.scores > SURE].tolist()]
    return _named(a, b, pairs), _named(b, a, [(j, i) for i, j in pairs])


def _named(own: Sentence, other: Sentence, pairs: list[tuple[int, int]]) -> Sentence:
    result, partners = own, dict(pairs)
    for word in compress(count(), map(UNFIT.__contains__, map(str.lower, own.words))):
        # Its own partner, or else the word in the same role under its head's partner.
        found = [partners[word]] if word in partners else []
        if not found and (head := partners.get(own.parse.heads[word])) is not None:
            found = other.parse.dependents(head, own.parse.relations[word])
        if len(found) != 1 or not _is_free_name(other, found[0], own, word):
            continue
        result = result.with_name(word, _whole_name(other, found[0]), other.words[found[0]])
    return result


def _whole_name(sentence: Sentence, head: int) -> str:
    start, parts = head, sentence.parse.dependents(head, "compound")
    while start - 1 in parts and sentence.words[start - 1][:1].isupper():
        start -= 1
    return sentence.text[slice(*sentence.offsets(start, head + 1))]


def _is_free_name(other: Sentence, name: int, own: Sentence, pronoun: int) -> bool:
    """One person's name, and not that of another who takes part in the pronoun's clause."""
    siblings = own.parse.children[own.parse.heads[pronoun]]
    return (
        other.parse.tags[name] == "NNP"
        and other.words[name][:1].isupper()
        and other.forms[name] not in UNFIT[own.words[pronoun].lower()]
        and not other.parse.dependents(name, "conj", "det")
        and other.parse.relations[name] != "compound"
        and other.stems[name] not in (own.stems[word] for word in siblings)
    )
