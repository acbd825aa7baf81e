"""The other forms of a word or phrase, from LemmInflect's dictionary."""

import importlib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from paraext.text.numbers import is_numeral, numbers
from paraext.text.tokens import is_content, is_word, stem
from paraext.text.wording import spelt

FAMILIES = {
    "NOUN": ("NN", "NNS"),
    "VERB": ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG"),
    "ADJ": ("JJ", "JJR", "JJS"),
}
COUNTING = frozenset(["a", "an", "this", "that", "these", "those", "each", "every", "one", "many"])


class Shift(NamedTuple):
    """A change from one Penn tag to another, in a phrase's first verb or its last word."""

    old: str
    new: str

    @property
    def back(self) -> "Shift":
        return Shift(self.new, self.old)

    def of(self, forms: Sequence[str]) -> list[str] | None:
        """None where the phrase has no such word, or another word would have to agree with it."""
        at = 0 if self.old in FAMILIES["VERB"] else len(forms) - 1
        if not is_content(forms[at]) or (at and not COUNTING.isdisjoint(forms)):
            return None
        lemma = readings(forms[at]).get(self.old)
        new = _inflections(lemma, self.new)[:1] if lemma else ()
        return [*forms[:at], *new, *forms[at + 1 :]] if new else None


def relatives(
    forms: Sequence[str], tags: Sequence[str] | None
) -> Iterator[tuple[list[str], Shift]]:
    """The phrase with another tag. Without the words' `tags`, any that they can have will do."""
    for family in FAMILIES.values():
        at = 0 if family is FAMILIES["VERB"] else -1
        for old in (tag for tag in family if tags is None or tag == tags[at]):
            for shift in (Shift(old, new) for new in family if new != old):
                if other := shift.of(forms):
                    yield other, shift


@lru_cache(maxsize=1 << 16)
def readings(form: str) -> dict[str, str]:
    """The word's lemma under each tag that it can have."""
    lemmas = _dictionary().getAllLemmas(form)
    return {
        tag: lemma
        for kind, family in FAMILIES.items()
        for lemma in reversed(lemmas.get(kind, ()))
        for tag in family
        if form in _inflections(lemma, tag)
    }


def is_variant(phrase: Sequence[str], other: Sequence[str]) -> bool:
    """Whether the two differ only in endings, spelling, hyphens or spaces.

    >>> [is_variant(["colour"], [own]) for own in ("colors", "coloured", "shade")]
    [True, True, False]
    """
    a, b = (list(filter(is_word, side)) for side in (phrase, other))
    if stem(spelt("".join(a))) == stem(spelt("".join(b))):
        return True
    if all(map(is_numeral, a + b)):
        return numbers(a) == numbers(b)
    a, b = (list(filter(is_content, side)) or side for side in (a, b))
    return len(a) == len(b) and all(_roots(x) & _roots(y) for x, y in zip(a, b, strict=True))


def is_echo(phrase: Sequence[str], other: Sequence[str]) -> bool:
    """Whether `other` has the phrase's content words in some form, as "good times" has "time"."""
    roots = {root for form in other for root in _roots(form)}
    content = list(filter(is_content, phrase))
    return bool(content) and all(_roots(form) & roots for form in content)


@lru_cache(maxsize=1 << 16)
def _roots(form: str) -> frozenset[str]:
    return frozenset(stem(spelt(own)) for own in (form, *readings(form).values()))


@lru_cache(maxsize=1 << 16)
def _inflections(lemma: str, tag: str) -> tuple[str, ...]:
    found: tuple[str, ...] = _dictionary().getInflection(lemma, tag, inflect_oov=False)
    # A noun that can be uncountable is listed as a later plural of itself.
    return tuple(own for k, own in enumerate(found) if not (k and own == lemma))


@cache
def _dictionary() -> Any:
    return importlib.import_module("lemminflect")
