"""The other forms of a word or phrase, from LemmInflect's dictionary, and "a" or "an"."""

import importlib
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from paraext.text.numbers import is_numeral, numbers
from paraext.text.tokens import is_content, is_word, stem
from paraext.text.wording import normalise_spelling

TAGS_BY_POS = {
    "NOUN": ("NN", "NNS"),
    "VERB": ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG"),
    "ADJ": ("JJ", "JJR", "JJS"),
}
AGREEING_DETERMINERS = frozenset(
    ["a", "an", "this", "that", "these", "those", "each", "every", "one", "many"]
)
# Matches the text before a word that would have a capital anyway.
BEFORE_CAPITAL = re.compile(r"(?:^|[.!?:“\"])\W*$")
LAST_ARTICLE = re.compile(r"\b([Aa])n?(\s+)$")
VOWEL_SOUND = re.compile(
    r"""
      hon(?:est|or|our)|hour|heir | 8 | 1[18](?:,[0-9]{3})*(?![0-9,]) | [aefhilmnorsx](?![a-z'])
    | un(?!animo|animi|i(?!de|ll|m|n|rr|ss))  # The prefix, but not "unit", "union" or "unanimous".
    | (?!eu|ewe|once|one(?![a-z])|u[bfkrstvn][aeiou]|ukr|uga|u(?![a-z]))[aeiou]
    """,
    re.VERBOSE,
)
SPELT_OUT = re.compile(r"[A-Z]{2,3}\b|[B-DF-HJ-NP-TV-Z]{4,}\b")  # As "FBI", and unlike "NATO".


class TagChange(NamedTuple):
    """A change from one Penn tag to another, in a phrase's first verb or its last word."""

    old: str
    new: str

    @property
    def reverse(self) -> "TagChange":
        return TagChange(self.new, self.old)

    def apply(self, forms: Sequence[str]) -> list[str] | None:
        """Inflect the phrase.

        Gives None where it has no such word, or another word would have to agree with that.
        """
        at = 0 if self.old in TAGS_BY_POS["VERB"] else len(forms) - 1
        if not is_content(forms[at]) or (at and not AGREEING_DETERMINERS.isdisjoint(forms)):
            return None
        lemma = lemmas_by_tag(forms[at]).get(self.old)
        new = _inflections(lemma, self.new)[:1] if lemma else ()
        return [*forms[:at], *new, *forms[at + 1 :]] if new else None


def other_inflections(
    forms: Sequence[str], tags: Sequence[str] | None
) -> Iterator[tuple[list[str], TagChange]]:
    """Yield the phrase under each other tag, with the change that gives it.

    Without the words' `tags`, any that they can have will do.
    """
    for pos_tags in TAGS_BY_POS.values():
        at = 0 if pos_tags is TAGS_BY_POS["VERB"] else -1
        for old in (tag for tag in pos_tags if tags is None or tag == tags[at]):
            for change in (TagChange(old, new) for new in pos_tags if new != old):
                if other := change.apply(forms):
                    yield other, change


@lru_cache(maxsize=1 << 16)
def lemmas_by_tag(form: str) -> dict[str, str]:
    """Return the word's lemma under each tag that it can have."""
    lemmas = _dictionary().getAllLemmas(form)
    return {
        tag: lemma
        for pos, pos_tags in TAGS_BY_POS.items()
        for lemma in reversed(lemmas.get(pos, ()))
        for tag in pos_tags
        if form in _inflections(lemma, tag)
    }


def is_variant(phrase: Sequence[str], other: Sequence[str]) -> bool:
    """Tell whether the two differ only in endings, spelling, hyphens or spaces.

    >>> [is_variant(["colour"], [word]) for word in ("colors", "coloured", "shade")]
    [True, True, False]
    """
    a, b = (list(filter(is_word, side)) for side in (phrase, other))
    if stem(normalise_spelling("".join(a))) == stem(normalise_spelling("".join(b))):
        return True
    if all(map(is_numeral, a + b)):
        return numbers(a) == numbers(b)
    a, b = (list(filter(is_content, side)) or side for side in (a, b))
    return len(a) == len(b) and all(_roots(x) & _roots(y) for x, y in zip(a, b, strict=True))


def repeats_content(phrase: Sequence[str], other: Sequence[str]) -> bool:
    """Tell whether `other` has the phrase's content words in some form ("time", "good times")."""
    roots = {root for form in other for root in _roots(form)}
    content = list(filter(is_content, phrase))
    return bool(content) and all(_roots(form) & roots for form in content)


def starts_with_vowel_sound(text: str) -> bool:
    """Tell whether a text takes "an".

    >>> list(map(starts_with_vowel_sound, ["unimportant", "usable", "hour", "honey", "MP"]))
    [True, False, True, False, True]
    """
    return bool(VOWEL_SOUND.match((text[0] if SPELT_OUT.match(text) else text).lower()))


def mend_article(before: str, text: str) -> str:
    """Return what comes `before` a text, with a last "a" or "an" changed to suit the text."""
    article = LAST_ARTICLE.search(before)
    if article and (article[1] == "a" or BEFORE_CAPITAL.search(before[: article.start()])):
        ending = "n" if starts_with_vowel_sound(text) else ""
        return before[: article.end(1)] + ending + article[2]
    return before


@lru_cache(maxsize=1 << 16)
def _roots(form: str) -> frozenset[str]:
    return frozenset(
        stem(normalise_spelling(word)) for word in (form, *lemmas_by_tag(form).values())
    )


@lru_cache(maxsize=1 << 16)
def _inflections(lemma: str, tag: str) -> tuple[str, ...]:
    forms: tuple[str, ...] = _dictionary().getInflection(lemma, tag, inflect_oov=False)
    # A noun that can be uncountable is listed as a later plural of itself.
    return tuple(form for k, form in enumerate(forms) if not (k and form == lemma))


@cache
def _dictionary() -> Any:
    return importlib.import_module("lemminflect")
