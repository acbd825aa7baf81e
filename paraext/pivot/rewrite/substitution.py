"""Putting a paraphrase into a sentence."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.model.results import Relation
from paraext.model.sentences import Sentence, WordSpan
from paraext.pivot.store import Store
from paraext.pivot.syntax.inflection import BEFORE_CAPITAL, lemmas_by_tag, mend_article
from paraext.text.tokens import forms_of

POSSESSIVE = re.compile(r"(['’])(?:([sS])\b|(?=\s+\w))")
OPENING_QUOTE = re.compile(r"(?<!\w)['‘]")


class Edit(NamedTuple):
    """One change: `paraphrase` takes the place of the `span`, and that gives the `sentence`."""

    span: WordSpan
    paraphrase: str
    label: str
    sentence: Sentence
    by_rule: bool
    score: float = 0
    relation: Relation | None = None


def find_phrase(sentence: Sentence, forms: list[str]) -> WordSpan:
    """Find the phrase's first occurrence, or raise an InputError."""
    for start in range(len(sentence.forms)):
        if forms and sentence.forms[start : start + len(forms)] == forms:
            return start, start + len(forms)
    raise InputError(f"the phrase {' '.join(forms)!r} is not in the sentence")


def starts_sentence(sentence: Sentence, at: int) -> bool:
    """Tell whether a word would have a capital anyway, as at the start or after a quote."""
    return at == 0 or bool(BEFORE_CAPITAL.search(sentence.text[: sentence.spans[at][0]]))


def substitute(store: Store, sentence: Sentence, span: WordSpan, paraphrase: str) -> Sentence:
    """Make the sentence with the paraphrase in the span's place, spelt as in the table's text."""
    spellings = store.spellings(forms_of(paraphrase))
    return Sentence(substitute_text(sentence, *span, paraphrase, spellings))


def substitute_text(
    sentence: Sentence, start: int, end: int, paraphrase: str, spellings: Mapping[str, str]
) -> str:
    """Replace the words from `start` to before `end`, and return the new text.

    Names and the sentence's start get their capitals, and "a" or "an" and a possessive are mended.
    """
    first, last = sentence.offsets(start, end)
    before, after = sentence.text[:first], sentence.text[last:]
    is_first = starts_sentence(sentence, start)
    known = dict(spellings)
    for word in sentence.words[start + 1 if is_first else start : end]:
        known[word.lower()] = word
    text = re.sub(r"\w+", lambda match: known.get(match[0], match[0]), paraphrase)
    if sentence.text.isupper():
        text = text.upper()
    elif is_first and sentence.words[start][0].isupper():
        text = text[0].upper() + text[1:]
    space = " " if before[-1:].isalnum() else ""
    return mend_article(before, text) + space + text + _mend_possessive(before, text, after)


def _mend_possessive(before: str, text: str, after: str) -> str:
    """Return what comes `after` a text, with a possessive's ending as the text needs it."""
    ending = POSSESSIVE.match(after)
    if not ending:
        return after
    apostrophe, has_s = ending[1], bool(ending[2])
    if not has_s and OPENING_QUOTE.search(before):
        return after
    last_word = text.rpartition(" ")[2].lower()
    if last_word.endswith("s"):
        is_plural = "NNS" in lemmas_by_tag(last_word)
        return apostrophe + after[ending.end() :] if is_plural else after
    if has_s:
        return after
    return apostrophe + ("S" if text.isupper() else "s") + after[1:]
