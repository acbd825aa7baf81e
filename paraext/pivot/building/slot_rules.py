"""Rules with slots: what is counted for them, their scores, and which are kept.

Most pairs of patterns that share a pivot only lose, add or exchange a small word, as "of [NP,1]"
and "in [NP,1]" do. Those are mostly wrong, and `is_sound` drops them.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Ints
from paraext.pivot.lookup.meaning_check import without_conflicts
from paraext.pivot.phrases import word_hash
from paraext.pivot.store import RuleRow
from paraext.pivot.syntax.inflection import is_variant, lemmas_by_tag
from paraext.pivot.syntax.patterns import SLOT, swap_slots
from paraext.text.lexicon import ARTICLES, POSSESSIVE_ENDINGS
from paraext.text.tokens import is_content

MIN_SUPPORT = 0.5
SMOOTHING = 2  # Added to each pattern's count, so that a rare rule scores less.
MIN_SCORE = 0.15
MIN_CROSSED_SCORE = 0.03  # Word aligners miss most changes of order, so such rules score less.
CONJUNCTIONS = frozenset(["and", "or"])
# A pattern's key, its pivot's key, and whether their slots cross.
Occurrence = tuple[str, str, bool]
_hash = word_hash.__wrapped__  # Patterns would only crowd its cache.


class PatternRows(NamedTuple):
    """Occurrences of patterns, ready to be counted.

    `rows`, of shape (3, occurrences), has a pattern's hash, its pivot's, and whether they cross.
    `keys` are those of the distinct patterns, and `hashes` go with them.
    """

    rows: Ints
    hashes: Ints
    keys: list[str]

    @classmethod
    def of(cls, occurrences: Sequence[Occurrence]) -> "PatternRows":
        """Hash the occurrences."""
        keys = dict.fromkeys(key for key, _, _ in occurrences)
        hashes = {key: _hash(key) for key in keys}
        rows = [(hashes[key], _hash(pivot), crossed) for key, pivot, crossed in occurrences]
        numbers = np.fromiter(hashes.values(), np.int64, len(hashes))
        return cls(np.array(rows, np.int64).reshape(-1, 3).T, numbers, list(hashes))


def pattern_key(label: str, text: str) -> str:
    """Put the label before a pattern's text, so that only patterns of one label meet."""
    return f"{label} {text}"


def select_rules(pairs: Iterable[tuple[str, str, bool, float, int, int]]) -> Iterator[RuleRow]:
    """Score the pairs from `Counts.pattern_pairs`, and yield those that make a rule."""
    return without_conflicts(_sound_rules(pairs), _fixed_texts)


def _fixed_texts(rule: RuleRow) -> tuple[str, str]:
    a, b = (" ".join(_fixed_words(pattern.split())) or "it" for pattern in rule[:2])
    return a, b


def _sound_rules(pairs: Iterable[tuple[str, str, bool, float, int, int]]) -> Iterator[RuleRow]:
    """Score each pair by the geometric mean of its two probabilities, and yield the sound ones."""
    for key_a, key_b, crossed, support, count_a, count_b in pairs:
        label, phrase = key_a.split(" ", 1)
        paraphrase = key_b.split(" ", 1)[1]
        score = support / sqrt((count_a + SMOOTHING) * (count_b + SMOOTHING))
        min_score = MIN_CROSSED_SCORE if crossed else MIN_SCORE
        if score >= min_score and is_sound(label, phrase, paraphrase, crossed):
            if crossed:
                paraphrase = swap_slots(paraphrase)
            yield phrase, paraphrase, label, round(score, 6), support


def is_sound(label: str, phrase: str, paraphrase: str, crossed: bool) -> bool:
    """Tell whether two patterns can stand for each other, by their words and slots alone."""
    a, b = phrase.split(), paraphrase.split()
    if _has_misplaced_slot(a) or _has_misplaced_slot(b):
        return False
    if label == "NP" and _determiner(a) != _determiner(b):
        return False
    words_a, words_b = _fixed_words(a), _fixed_words(b)
    has_content = any(map(is_content, words_a)), any(map(is_content, words_b))
    if not any(has_content):
        return crossed and _may_reorder(label, a, b)
    if not all(has_content):
        return False
    return crossed or _exchanges_content(words_a, words_b)


def _fixed_words(tokens: list[str]) -> list[str]:
    """Leave out the slots and the articles."""
    return [token for token in tokens if not (SLOT.fullmatch(token) or token in ARTICLES)]


def _may_reorder(label: str, a: list[str], b: list[str]) -> bool:
    """Tell whether the slots change places around a conjunction, or with a possessive.

    Two prepositions seldom reverse each other, and a compound does not say what its relation is.
    """
    words_a, words_b = _fixed_words(a), _fixed_words(b)
    if not CONJUNCTIONS.isdisjoint(words_a + words_b):
        return words_a == words_b
    if label != "NP" or len(words_a) != 1 or len(words_b) != 1:
        return False
    if (words_a[0] in POSSESSIVE_ENDINGS) == (words_b[0] in POSSESSIVE_ENDINGS):
        return False
    # An owner stands in for one article, and each part keeps any other.
    determiners = ARTICLES | POSSESSIVE_ENDINGS
    return sum(token in determiners for token in a) == sum(token in determiners for token in b)


def _exchanges_content(words_a: list[str], words_b: list[str]) -> bool:
    """Tell whether each side has a content word of its own, in a form that suits the other."""
    a, b = (list(filter(is_content, side)) for side in (words_a, words_b))
    if set(a) <= set(b) or set(b) <= set(a) or is_variant(a, b):
        return False
    edges = ((lemmas_by_tag(a[at]).keys(), lemmas_by_tag(b[at]).keys()) for at in (0, -1))
    return not all(tags_a and tags_b and tags_a.isdisjoint(tags_b) for tags_a, tags_b in edges)


def _has_misplaced_slot(tokens: list[str]) -> bool:
    """Tell whether a whole NP follows an article or is in a compound, or a plural opens one."""
    return any(
        (second.startswith("[NP,") and (first in ARTICLES or first.startswith(("[N", "[JJ"))))
        or (first.startswith(("[NP,", "[NNS,")) and second.startswith("[N"))
        for first, second in pairwise(tokens)
    )


def _determiner(tokens: list[str]) -> str:
    """Name a noun phrase's determiner. An owner makes it definite, and an NP slot brings one."""
    first = "a" if tokens[0] == "an" else tokens[0]
    if not POSSESSIVE_ENDINGS.isdisjoint(tokens):
        return "the"
    if first.startswith("[NP,"):
        return "its own"
    return "" if is_content(first) else first
