"""How two words of a table are related, by WordNet, the list of contrasts and their spelling."""

import re
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Indel

from paraext.base.arrays import Bools, Ints
from paraext.conflicts import wordnet
from paraext.conflicts.lexicon import CONTRASTS_OF, DISTRIBUTIVE, differ_by_affix
from paraext.conflicts.words import ParsedWords, Trait
from paraext.text.wording import may_join, normalise_spelling

RELATIONS = *wordnet.WordRelations._fields, "contrast", "negating affix", "look alike"
OPPOSING = "antonyms", "indirect_antonyms", "contrast", "negating affix"
OF_A_WORD_TO_ITSELF = "known", "synonyms", "main_synonyms", "similar"
LOOK_ALIKE = 0.7  # The likeness of two spellings.
MOST_CHANGED = 2  # Letters that one of two look-alikes has and the other lacks.
# Consonants that transliterations confuse.
SOUNDS = str.maketrans("bvfwgqcdrjzxm", "ppppkkktlsssn", "aeiouyh")


def relations_of(words: ParsedWords, pairs: Ints) -> dict[str, Bools]:
    """Tell, for each of RELATIONS, whether it holds between each two words (n × 2)."""
    entries = _entries(words, pairs.ravel())
    packed = bytearray().join(map(_relations, entries[::2], entries[1::2]))
    holds = np.frombuffer(packed, bool).reshape(-1, len(RELATIONS))
    relations = dict(zip(RELATIONS, holds.T, strict=True))
    forms = words.form_hashes[pairs]
    is_distributive = np.isin(
        forms[:, 0] ^ forms[:, 1], [hash(a) ^ hash(b) for a, b in DISTRIBUTIVE]
    )
    relations["contrast"] |= is_distributive & np.equal(*words.form_hashes[pairs + 1].T)
    return relations


def are_opposed(relations: dict[str, Bools]) -> Bools:
    return np.asarray(np.any([relations[name] for name in OPPOSING], 0))


def _entries(words: ParsedWords, positions: Ints) -> list[wordnet.Word]:
    """Give each word as WordNet has it: with its neighbour if they are one term, as "give up".

    The words come in pairs. A participle that faces an adjective is taken as one.
    """
    lemmas, forms = words.lemmas, words.forms
    is_verb = words.have(Trait.VERB)[positions]
    classes = np.where(is_verb, wordnet.VERB, wordnet.MODIFIER)
    classes[words.have(Trait.NOUN)[positions]] = wordnet.NOUN
    listed = positions.tolist()
    entries = list(zip([lemmas[word].lower() for word in listed], classes.tolist(), strict=True))
    relations = words.relations[[positions - 1, positions]]
    after_modifier, modifies_next = (relations == hash("compound")) | (relations == hash("amod"))
    has_particle = is_verb & (words.relations[positions + 1] == hash("prt"))
    faces_modifier = classes.reshape(-1, 2)[:, ::-1].ravel() == wordnet.MODIFIER
    is_adjectival = words.have(Trait.PARTICIPLE)[positions] & faces_modifier
    after_hyphen = words.form_hashes[positions - 1] == hash("-")
    in_a_term = has_particle | after_hyphen | modifies_next | after_modifier
    for index in np.flatnonzero(in_a_term | is_adjectival):
        word = listed[index]
        if after_hyphen[index]:
            joint = "" if may_join(forms[word - 2], forms[word]) else "-"
            term = forms[word - 2] + joint + lemmas[word], entries[index][1]
        elif is_adjectival[index]:
            term = forms[word], wordnet.MODIFIER
        elif has_particle[index]:
            term = f"{lemmas[word]} {forms[word + 1]}", wordnet.VERB
        elif modifies_next[index]:
            term = f"{forms[word]} {lemmas[word + 1]}", wordnet.NOUN
        else:
            term = f"{forms[word - 1]} {lemmas[word]}", wordnet.NOUN
        if wordnet.senses_of(*term):
            entries[index] = term
    return entries


@lru_cache(maxsize=1 << 16)
def _relations(first: wordnet.Word, second: wordnet.Word) -> bytes:
    a, b = first[0], second[0]
    look_alike = len(set(a) ^ set(b)) <= MOST_CHANGED and likeness(a, b) > LOOK_ALIKE
    if look_alike and normalise_spelling(a) == normalise_spelling(b):
        return bytes(name in OF_A_WORD_TO_ITSELF for name in RELATIONS)
    in_wordnet = wordnet.relations_between(first, second)
    is_negated = differ_by_affix(a, b) and not in_wordnet.similar  # Not so "invaluable".
    return bytes([*in_wordnet, b in CONTRASTS_OF.get(a, ()), is_negated, look_alike])


def likeness(first: str, second: str) -> float:
    """Measure how alike two words are spelt, from 0 to 1."""
    return Indel.normalized_similarity(first, second)


def consonants_of(word: str) -> str:
    """Reduce a name to the consonants that its spellings share.

    >>> consonants_of("mohammed"), consonants_of("muhamat")
    ('nt', 'nt')
    """
    return re.sub(r"(.)\1+", r"\1", word.replace("ch", "s").translate(SOUNDS))
