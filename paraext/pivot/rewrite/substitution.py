"""Putting a paraphrase into a sentence."""

import re
from collections.abc import Mapping
from itertools import pairwise

from paraext.base.errors import InputError
from paraext.fragments.vetoes import contradict
from paraext.model.sentences import Sentence
from paraext.pivot.syntax.constituency import Node, tags_of
from paraext.pivot.syntax.inflection import readings
from paraext.text.tokens import is_content, stem
from paraext.words.training import LONGEST

OPENS = re.compile(r"(?:^|[.!?:“\"])\W*$")
ARTICLE = re.compile(r"\b([Aa])n?(\s+)$")
OWNING = re.compile(r"(['’])(?:([sS])\b|(?=\s+\w))")
QUOTED = re.compile(r"(?<!\w)['‘]")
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
    """With capitals where names and the sentence's start need them, and "a" or "an" and a
    possessive's ending to match."""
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
    return (
        with_article(before, text)
        + " " * before[-1:].isalnum()
        + text
        + _owning(before, text, after)
    )


def _owning(before: str, text: str, after: str) -> str:
    """What comes after a text, with a possessive's ending as the text needs it."""
    if not (ending := OWNING.match(after)) or (not ending[2] and QUOTED.search(before)):
        return after
    last = text.rpartition(" ")[2].lower()
    if not last.endswith("s"):
        return after if ending[2] else f"{ending[1]}{'S' if text.isupper() else 's'}{after[1:]}"
    return ending[1] + after[ending.end() :] if "NNS" in readings(last) else after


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
    it the first verb its form, and the first and last nouns their number."""
    before, after = tags_of(old), tags_of(new)
    stop = end + len(after) - len(before)
    if (before[:start], before[end:]) != (after[:start], after[stop:]):
        return False
    (verbs, nouns), (new_verbs, new_nouns) = _heads(before[start:end]), _heads(after[start:stop])
    return not inside or (
        verbs[:1] == new_verbs[:1]
        and (nouns[-1:] == new_nouns[-1:] or not before[end - 1].startswith("NN"))
        and (nouns[:1] == new_nouns[:1] or not (nouns and new_nouns))
    )


def _heads(tags: list[str]) -> tuple[list[str], list[str]]:
    """The verbs' tags, and those of the nouns that end a compound, names or not."""
    pairs = pairwise([*tags, ""])
    nouns = [tag.replace("P", "") for tag, then in pairs if tag[:2] == "NN" != then[:2]]
    return [tag for tag in tags if tag.startswith(("VB", "MD"))], nouns
