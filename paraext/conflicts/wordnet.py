"""How two words are related in WordNet, from the digest of bench/fitting/digest_wordnet.py."""

import zlib
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import starts_of
from paraext.weights import FOLDER

PATH = FOLDER / "wordnet.npz"
POINTERS = "parents", "antonyms", "similar", "related"
NOUN, VERB, MODIFIER = "n", "v", "a"  # The word classes. Adjectives and adverbs are one.
MAIN_SENSES = 2
Word = tuple[str, str]  # A lemma and its word class.
Synsets = frozenset[int]


class Entry(NamedTuple):
    """A word's senses, and the synsets around them.

    The `main` senses are the commonest. `similar` has the senses, and the head adjectives that they
    are like. `classes` are the parents of the main senses; those of a modifier are its noun's, as
    for a colour. `is_name` says that its commonest sense has a capital.
    """

    senses: Synsets
    main: Synsets
    similar: Synsets
    related: Synsets
    antonyms: Synsets
    indirect_antonyms: Synsets
    parents: Synsets
    classes: Synsets
    wider_classes: Synsets
    ancestors: Synsets
    is_name: bool


class WordRelations(NamedTuple):
    """The relations that hold between some senses of two words."""

    known: bool
    synonyms: bool
    main_synonyms: bool
    similar: bool
    related: bool
    hypernym: bool
    antonyms: bool
    indirect_antonyms: bool
    sisters: bool
    main_sisters: bool
    cousins: bool


class _Lists:
    """Many short lists of numbers, end to end."""

    def __init__(self, values: np.ndarray, lengths: np.ndarray) -> None:
        self._values = values.data
        self._starts = starts_of(lengths).data

    def __getitem__(self, index: int) -> memoryview:
        return self._values[self._starts[index] : self._starts[index + 1]]

    def union(self, indices: Iterable[int]) -> Synsets:
        return frozenset([value for index in indices for value in self[index]])


@cache
def _digest() -> tuple[memoryview, dict[str, _Lists]]:
    """Load the lemmas' sorted keys, with the senses of each and the pointers of each sense."""
    with np.load(PATH) as arrays:
        names = "senses", *POINTERS
        lists = {name: _Lists(arrays[name], arrays[f"{name} lengths"]) for name in names}
        return arrays["keys"].data, lists


def lemma_key(lemma: str, word_class: str) -> int:
    """Hash a lemma, whose words have spaces between them."""
    return zlib.crc32(f"{lemma} {word_class}".encode(errors="replace"))


@lru_cache(maxsize=1 << 16)
def senses_of(lemma: str, word_class: str) -> list[int]:
    """List a word's senses, the commonest first, each as twice its synset, plus 1 for a capital."""
    keys, lists = _digest()
    key = lemma_key(lemma, word_class)
    index = bisect_left(keys, key)
    return lists["senses"][index].tolist() if keys[index : index + 1].tolist() == [key] else []


def is_known(lemma: str) -> bool:
    return any(senses_of(lemma, word_class) for word_class in (NOUN, VERB, MODIFIER))


def is_common_word(lemma: str) -> bool:
    """Tell whether the lemma's commonest sense, in some word class, has no capital."""
    firsts = (senses_of(lemma, word_class)[:1] for word_class in (NOUN, VERB, MODIFIER))
    return any(first and first[0] % 2 == 0 for first in firsts)


@lru_cache(maxsize=1 << 13)
def entry_of(word: Word) -> Entry:
    """Look a word up. One that is unknown in its class is taken in any other, or without "re-"."""
    lemma, word_class = word
    _, lists = _digest()
    by_class = (senses_of(lemma, other) for other in (word_class, NOUN, MODIFIER, VERB))
    numbered = next(filter(None, by_class), None) or senses_of(lemma.removeprefix("re"), word_class)
    senses = [sense // 2 for sense in numbered]
    as_noun = senses_of(lemma, NOUN) if word_class == MODIFIER else numbered
    parents = lists["parents"].union
    similar = lists["similar"].union(senses).union(senses)
    classes = parents(sense // 2 for sense in as_noun[:MAIN_SENSES])
    ancestors = generation = parents(senses[: 2 * MAIN_SENSES])
    for _ in range(3):
        generation = parents(generation)
        ancestors |= generation
    return Entry(
        senses=frozenset(senses),
        main=frozenset(senses[:MAIN_SENSES]),
        similar=similar,
        related=lists["related"].union(senses),
        antonyms=lists["antonyms"].union(senses),
        indirect_antonyms=lists["antonyms"].union(similar),
        parents=parents(senses),
        classes=classes,
        wider_classes=classes | parents(classes),
        ancestors=ancestors,
        is_name=bool(numbered and numbered[0] % 2),
    )


@lru_cache(maxsize=1 << 16)
def relations_between(first: Word, second: Word) -> WordRelations:
    """Find how two words are related. Their order makes no difference."""
    a, b = entry_of(first), entry_of(second)

    def meet(x: Synsets, y: Synsets) -> bool:
        return not x.isdisjoint(y)

    return WordRelations(
        known=bool(a.senses and b.senses),
        synonyms=meet(a.senses, b.senses),
        main_synonyms=meet(a.main, b.senses) or meet(b.main, a.senses),
        similar=meet(a.similar, b.similar),
        related=meet(a.related, b.senses) or meet(b.related, a.senses),
        hypernym=meet(a.ancestors, b.senses) or meet(b.ancestors, a.senses),
        antonyms=meet(a.antonyms, b.senses) or meet(b.antonyms, a.senses),
        indirect_antonyms=meet(a.indirect_antonyms, b.similar)
        or meet(b.indirect_antonyms, a.similar),
        sisters=meet(a.parents, b.parents),
        main_sisters=meet(a.classes, b.classes),
        cousins=meet(a.wider_classes, b.wider_classes),
    )
