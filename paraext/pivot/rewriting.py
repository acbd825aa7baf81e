"""Putting a paraphrase into a sentence."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from paraext.base.arrays import Floats
from paraext.base.errors import InputError
from paraext.base.weights import sigmoid
from paraext.encoders import Encoder
from paraext.fragments.vetoes import contradict
from paraext.model.sentences import Sentence
from paraext.pivot.constituency import Node
from paraext.pivot.ranking import similarities
from paraext.text.tokens import is_content, stem
from paraext.words.training import LONGEST

POOL = 30
THRESHOLD = 0.45
FLUENCY, CLOSENESS = 0.15, 15.0
USUAL_LENGTH, USUAL_SHARE = 4, 0.25  # Of the phrases that those two suit.
OPENS = re.compile(r"(?:^|[.!?:“\"])\W*$")
ARTICLE = re.compile(r"\b([Aa])n?(\s+)$")
VOWEL_SOUND = re.compile("(?!uni|us[eu]|uti|eu|one|once)[aeiou]|hon[eo]|hour|heir", re.IGNORECASE)


def find(sentence: Sentence, forms: list[str]) -> tuple[int, int]:
    if len(sentence.words) > 5 * LONGEST:
        raise InputError(f"the sentence has more than {5 * LONGEST} words")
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
    known, opens = dict(spellings), bool(OPENS.search(before))
    for word in sentence.words[start + opens : end]:
        known[word.lower()] = word
    text = re.sub(r"\w+", lambda match: known.get(match[0], match[0]), paraphrase)
    if sentence.text.isupper():
        text = text.upper()
    elif opens and sentence.words[start][0].isupper():
        text = text[0].upper() + text[1:]
    article = ARTICLE.search(before)
    if article and (article[1] == "a" or OPENS.search(before[: article.start()])):
        before = before[: article.end(1)] + "n" * bool(VOWEL_SOUND.match(text)) + article[2]
    return before + " " * before[-1:].isalnum() + text + after


def rewords(phrase: list[str], paraphrase: list[str]) -> bool:
    """False for opposites, and for a change of endings or stop words alone, which seldom fits."""
    own, other = (
        [stem(form) for form in side if is_content(form)] for side in (phrase, paraphrase)
    )
    return (own != other or not own) and not contradict(phrase, paraphrase)


def agrees(old: Node, new: Node, start: int, end: int) -> bool:
    """Whether the words around the span keep their tags in the new sentence's tree, its first
    verb its form, and its last noun its number."""

    def signature(tags: list[str], stop: int) -> list[list[str]]:
        verbs = [tag for tag in tags[start:stop] if tag.startswith(("VB", "MD"))]
        nouns = [tag.replace("P", "") for tag in tags[start:stop] if tag.startswith("NN")]
        return [tags[:start], tags[stop:], verbs[:1], nouns[-1:] * bool(had_noun)]

    before, after = _tags(old), _tags(new)
    had_noun = before[end - 1].startswith("NN")
    return signature(before, end) == signature(after, end + len(after) - len(before))


def _tags(node: Node) -> list[str]:
    return [tag for child in node.children for tag in _tags(child)] or [node.label]


def in_context(
    encoder: Encoder,
    sentence: Sentence,
    length: int,
    texts: Sequence[str],
    scores: Floats,
    gains: Floats,
) -> Floats:
    """Shift the paraphrases' log odds by the language model's gains, and by how far each new
    sentence strays from the old. A phrase of a large `length` must change more of both."""
    strayed = 1 - similarities(encoder, sentence.text, texts)
    shift = FLUENCY * np.minimum(gains, 0) - CLOSENESS * strayed
    scale = min(1, USUAL_SHARE * len(sentence.words) / length, USUAL_LENGTH / length)
    return sigmoid(np.log(scores / (1 - scores)) + scale * shift)
