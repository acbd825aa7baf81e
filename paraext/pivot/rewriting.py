"""Putting a paraphrase into a sentence."""

import re
from collections.abc import Mapping

from paraext.base.errors import InputError
from paraext.fragments.vetoes import contradict
from paraext.model.sentences import Sentence
from paraext.pivot.constituency import Node, tags_of
from paraext.text.tokens import is_content, stem
from paraext.words.training import LONGEST

OPENS = re.compile(r"(?:^|[.!?:“\"])\W*$")
ARTICLE = re.compile(r"\b([Aa])n?(\s+)$")
VOWEL_SOUND = re.compile("(?!uni|us[eu]|uti|eu|one|once)[aeiou]|hon[eo]|hour|heir", re.IGNORECASE)


def check_length(sentence: Sentence, *, whole: bool) -> None:
    if len(sentence.words) > (most := LONGEST if whole else 5 * LONGEST):
        raise InputError(f"the sentence has more than {most} words")


def opens(sentence: Sentence, word: int) -> bool:
    """Whether the word would have a capital anyway."""
    return not word or bool(OPENS.search(sentence.text[: sentence.spans[word][0]]))


def find(sentence: Sentence, forms: list[str]) -> tuple[int, int]:
    for start in range(len(sentence.forms)):
        if forms and sentence.forms[start : start + len(forms)] == forms:
            return start, start + len(forms)
    raise InputError(f"the phrase {' '.join(forms)!r} is not in the sentence")


def substituted(
    sentence: Sentence, start: int, end: int, paraphrase: str, spellings: Mapping[str, str]
) -> str:
    """With capitals where names and the sentence's start need them, and "a" or "an" to match."""
    first, last = sentence.offsets(start, end)
    before, after = sentence.text[:first], sentence.text[last:]
    known, is_first = dict(spellings), opens(sentence, start)
    for word in sentence.words[start + is_first : end]:
        known[word.lower()] = word
    text = re.sub(r"\w+", lambda match: known.get(match[0], match[0]), paraphrase)
    if sentence.text.isupper():
        text = text.upper()
    elif is_first and sentence.words[start][0].isupper():
        text = text[0].upper() + text[1:]
    return with_article(before, text) + " " * before[-1:].isalnum() + text + after


def with_article(before: str, text: str) -> str:
    """What comes before a text, with a last "a" or "an" to match it."""
    article = ARTICLE.search(before)
    if article and (article[1] == "a" or OPENS.search(before[: article.start()])):
        return before[: article.end(1)] + "n" * bool(VOWEL_SOUND.match(text)) + article[2]
    return before


def rewords(phrase: list[str], paraphrase: list[str]) -> bool:
    """False for opposites, and for a change of endings or stop words alone, which seldom fits."""
    own, other = (
        [stem(form) for form in side if is_content(form)] for side in (phrase, paraphrase)
    )
    return (own != other or not own) and not contradict(phrase, paraphrase)


def agrees(old: Node, new: Node, start: int, end: int, *, inside: bool) -> bool:
    """Whether the words around the span keep their tags in the new sentence's tree, and `inside`
    it the first verb its form, and the last noun its number."""

    def signature(tags: list[str], stop: int) -> list[list[str]]:
        verbs = [tag for tag in tags[start:stop] if tag.startswith(("VB", "MD"))]
        nouns = [tag.replace("P", "") for tag in tags[start:stop] if tag.startswith("NN")]
        return [tags[:start], tags[stop:], verbs[:1] * inside, nouns[-1:] * (inside and had_noun)]

    before, after = tags_of(old), tags_of(new)
    had_noun = before[end - 1].startswith("NN")
    return signature(before, end) == signature(after, end + len(after) - len(before))
